import type { Task } from "../checker/model/plan.ts";
import type { Bookkeeping } from "../store/bookkeeping.ts";
import type { LoadedPlan } from "../store/load.ts";
import { lessonsOf } from "../store/log.ts";
import { readRecord } from "../store/records.ts";
import { lineCountsBetween } from "../system/git-diff.ts";
import type { Size } from "./types.ts";

// What `log` and `audit` say of a finished task, so that a person can review it.

/** The work between two trees or commits. The paths count from the top. */
export function measureWork(
  top: string,
  from: string,
  to: string,
  bookkeeping: Bookkeeping,
): { size: Size; paths: string[] } {
  const counts = lineCountsBetween(top, from, to).filter(({ path }) => !bookkeeping.has(path));
  const size = { files: counts.length, added: 0, removed: 0 };
  for (const { added, removed } of counts) {
    size.added += added;
    size.removed += removed;
  }
  return { size, paths: counts.map(({ path }) => path) };
}

/** Finds what a task's agent said with `finish --note`. A clone has only the receipts. */
export function noteFinder(loaded: LoadedPlan): (task: Task) => string | undefined {
  const lessons = lessonsOf(loaded);
  return ({ id }) =>
    lessons.findLast((lesson) => lesson.startsWith(`${id}: `))?.slice(`${id}: `.length) ??
    readRecord("receipts", loaded, id)?.note;
}
