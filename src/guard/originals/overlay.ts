import { join } from "node:path";
import type { Project } from "../../store/root.ts";
import { attempt, readBytes, textOf } from "../../system/files.ts";
import { MODE } from "../../system/git.ts";
import { type JudgeKind, judgeKindOf } from "./kinds.ts";
import { mentions, reachOf, type Texts, withOriginalPart } from "./parts.ts";
import { ABSENT, type Change, changesBetween } from "./record.ts";
import { type Marks, modeIn, readOriginal } from "./stored.ts";

const JUDGE_IN_PART: readonly JudgeKind[] = ["package", "makefile", "sections", "vite"];

/** What a file has to be in order to judge as it did. */
export interface Restoration extends Change {
  mode: string;
  /** Null for a file that has to go. Undefined if no copy of the original is left. */
  bytes: Uint8Array | null | undefined;
}

/** The changes that bear on some checks, each with what takes it back. */
export function restorationsFor(
  project: Project,
  originals: Marks,
  now: Marks,
  checks: readonly string[],
  isPermitted: (path: string) => boolean,
): Restoration[] {
  const changes = changesBetween(originals, now).filter(({ path }) => !isPermitted(path));
  if (changes.length === 0) return [];
  const texts = {
    old: textsOf(originals, (path) => readOriginal(project, path, originals[path] as string)),
    now: textsOf(now, (path) => attempt(() => readBytes(join(project.root, path)))),
  };
  const reach = reachOf(checks, texts.old);
  const hadTests = Object.keys(originals).some((path) => judgeKindOf(path) === "test");
  const counts = (path: string, kind: JudgeKind) =>
    kind === "script"
      ? [...reach.commands].some((command) => mentions(command, path))
      : kind === "test" || hadTests;
  return changes.flatMap((change): Restoration | [] => {
    const { path, before, after } = change;
    const kind = judgeKindOf(path) as JudgeKind;
    const removal = { ...change, mode: MODE.file, bytes: null };
    if (reach.rivals.has(path)) return removal;
    if (JUDGE_IN_PART.includes(kind)) {
      const text = withOriginalPart(path, kind, texts, { reach, hadTests });
      const mode = modeIn(after || before) || MODE.file;
      return text === undefined ? [] : { ...change, mode, bytes: Buffer.from(text) };
    }
    if (!counts(path, kind)) return [];
    if (before === ABSENT) return removal;
    return { ...change, mode: modeIn(before), bytes: readOriginal(project, path, before) };
  });
}

function textsOf(marks: Marks, read: (path: string) => Uint8Array | undefined): Texts {
  const known = new Map<string, string>();
  return {
    paths: Object.keys(marks),
    of(path) {
      const text = known.get(path) ?? textOf((marks[path] && read(path)) || new Uint8Array());
      known.set(path, text);
      return text;
    },
  };
}
