import { join } from "node:path";
import type { WorkFacts } from "../../actions/types.ts";
import { measureWork, noteFinder } from "../../actions/work-facts.ts";
import { readWorkTree } from "../../snapshot/work-tree.ts";
import { Bookkeeping } from "../../store/bookkeeping.ts";
import type { Call } from "../../store/call.ts";
import type { LoadedPlan } from "../../store/load.ts";
import { PlanChange } from "../../store/plan-change.ts";
import { readRecord, WHOLE_PLAN } from "../../store/records.ts";
import type { HistoryFacts } from "../../store/schema.ts";
import { transact } from "../../store/transaction.ts";
import { attempt, pathFrom } from "../../system/files.ts";
import { patchBetween } from "../../system/git-diff.ts";
import { changesBetween, treeOf, treeWith } from "../../system/git-trees.ts";
import type { Claim } from "./claims.ts";

// What a loop notes of each task's work: for its judge, for later prompts, and for the morning.

const MOST_FILES_KEPT = 40;

export function noteFacts(loaded: LoadedPlan, id: string, facts: HistoryFacts, call: Call): void {
  transact(loaded.project, { ...call, remote: undefined }, (transaction) =>
    new PlanChange(transaction, loaded, call).noteHistory({ id }, facts),
  );
}

/** A work tree at one moment: its files as a tree in git, and the commit that was checked out. */
export interface Mark {
  tree: string;
  commit: string | null;
}

function markOf(top: string): Mark {
  const { tree, status } = readWorkTree(top);
  return { tree, commit: status.head };
}

/**
 * Notes how the files stand before a task's first turn. A run that goes on with the task keeps that.
 * `known` spares the reading.
 */
export function noteStart({ loaded, id }: Claim, call: Call, known?: Mark): void {
  const { git } = loaded.project;
  if (!git || readRecord("history", loaded, WHOLE_PLAN)?.start?.task === id) return;
  const mark = known ?? attempt(() => markOf(git.top));
  noteFacts(loaded, WHOLE_PLAN, { start: mark && { task: id, ...mark } }, call);
}

/** Whether an earlier run has begun a task, and files have changed since. */
export function hasEarlierWork({ loaded, id }: Claim): boolean {
  const { git } = loaded.project;
  const start = readRecord("history", loaded, WHOLE_PLAN)?.start;
  if (!git || start?.task !== id) return false;
  const work = attempt(() => workBetween(loaded, start.tree, markOf(git.top).tree));
  return work !== undefined && work.files.length > 0;
}

/**
 * What has changed since the last task began, as a unified diff. A task that was finished beside that
 * one gets the same. If none was begun, it is all that is uncommitted. Null outside a repository.
 */
export function diffOf({ loaded }: Claim): string | null {
  const top = loaded.project.git?.top;
  if (!top) return null;
  const { tree: to, commit } = markOf(top);
  const from = readRecord("history", loaded, WHOLE_PLAN)?.start?.tree ?? treeOf(top, commit);
  const bookkeeping = new Bookkeeping(loaded.project, [loaded]);
  const work = changesBetween(top, from, to).filter(({ path }) => !bookkeeping.has(path));
  return patchBetween(top, from, treeWith(top, from, work));
}

/** For a task that is finished. `turnFiles` are the files of its last turn, which do outside git. */
export function noteEnd(
  claim: Claim,
  turnFiles: readonly string[],
  call: Call,
): { facts: WorkFacts; end?: Mark | undefined } {
  const { loaded, id, task } = claim;
  const { git } = loaded.project;
  const note = noteFinder(loaded)(task);
  const start = readRecord("history", loaded, WHOLE_PLAN)?.start;
  if (!git || start?.task !== id) {
    if (turnFiles.length > 0)
      noteFacts(loaded, id, { files: turnFiles.slice(0, MOST_FILES_KEPT) }, call);
    return { facts: { note } };
  }
  const end = attempt(() => markOf(git.top));
  const work = end && attempt(() => workBetween(loaded, start.tree, end.tree));
  transact(loaded.project, { ...call, remote: undefined }, (transaction) => {
    const change = new PlanChange(transaction, loaded, call);
    change.noteHistory(task, { files: (work?.files ?? turnFiles).slice(0, MOST_FILES_KEPT) });
    change.noteHistory({ id: WHOLE_PLAN }, { start: undefined });
  });
  const commit = end?.commit && end.commit !== start.commit ? end.commit : undefined;
  return { facts: { commit, size: work?.size, note }, end };
}

/** For a job's task, which has landed as one commit. */
export function noteLanding(claim: Claim, commit: string, call: Call): WorkFacts {
  const { loaded, id, task } = claim;
  const { size, files } = workBetween(loaded, `${commit}^`, commit);
  const past = { blockedFor: undefined, savedWork: undefined };
  noteFacts(loaded, id, { ...past, files: files.slice(0, MOST_FILES_KEPT) }, call);
  return { commit, size, note: noteFinder(loaded)(task) };
}

function workBetween(loaded: LoadedPlan, from: string, to: string) {
  const { project } = loaded;
  const top = project.git?.top ?? project.root;
  const { size, paths } = measureWork(top, from, to, new Bookkeeping(project, [loaded]));
  return { size, files: paths.map((path) => pathFrom(project.root, join(top, path))) };
}

/** Gives a job's worktree what its prompt needs of the notes in the user's own. */
export function shareNotes(from: Claim, to: Claim, call: Call): void {
  for (const id of [from.id, ...from.task.dependsOn]) {
    const { files, blockedFor, savedWork } = readRecord("history", from.loaded, id) ?? {};
    if (files || blockedFor) noteFacts(to.loaded, id, { files, blockedFor, savedWork }, call);
  }
}
