import type { LoopStep, Originals } from "../../store/baseline-types.ts";
import type { LoadedPlan } from "../../store/load.ts";
import { readRecord } from "../../store/records.ts";
import type { Project } from "../../store/root.ts";
import type { FileView } from "../../store/work-tree.ts";
import { MODE } from "../../system/git.ts";
import { sha256 } from "../../system/hash.ts";
import { judgeKindOf } from "./kinds.ts";
import { keepContents, type Marks } from "./stored.ts";

// How a loop keeps track of the files that judge its tasks.

/** Stands for a file that is not there. */
export const ABSENT = "";

/** A judging file that differs from the original. */
export interface Change {
  path: string;
  before: string;
  after: string;
}

/** The files in a view that judge work. */
export function marksIn(view: FileView): Record<string, string> {
  const marks: Record<string, string> = {};
  for (const [path, id] of view.ids) {
    const mode = view.modeOf(path);
    if (mode !== MODE.repository && judgeKindOf(path)) marks[path] = `${mode} ${id}`;
  }
  return marks;
}

/** A new test or script judges nothing yet. Any other new file may say what runs. */
export function changesBetween(originals: Marks, now: Marks): Change[] {
  const paths = new Set([...Object.keys(originals), ...Object.keys(now)]);
  return [...paths].sort().flatMap((path) => {
    const change = { path, before: originals[path] ?? ABSENT, after: now[path] ?? ABSENT };
    const isNewTest = change.before === ABSENT && isTestOrScript(path);
    return change.before === change.after || isNewTest ? [] : change;
  });
}

export function isTestOrScript(path: string): boolean {
  const kind = judgeKindOf(path);
  return kind === "test" || kind === "script";
}

/** What a receipt says of the changes with which its checks were tried. Nothing if there were none. */
export function hashOfChanges(originals: Marks, now: Marks): string | undefined {
  const changes = changesBetween(originals, now);
  return changes.length > 0 ? sha256(JSON.stringify(changes)) : undefined;
}

export function originalsIn(project: Project, view: FileView, now: number): Originals {
  const files = marksIn(view);
  keepContents(project, files);
  return { files, earlier: [], since: new Date(now).toISOString() };
}

/**
 * For a loop that follows one which did not end as done. What was changed after that one's end is a
 * person's doing, and counts as original.
 */
export function continuedOriginals(project: Project, old: Originals, view: FileView): Originals {
  const { left, since } = old;
  if (!left) return old;
  const now = marksIn(view);
  const isPersons = (path: string) => now[path] !== left[path];
  const ofLoop = (marks: Marks) => Object.entries(marks).filter(([path]) => !isPersons(path));
  const ofPerson = Object.entries(now).filter(([path]) => isPersons(path));
  keepContents(project, Object.fromEntries(ofPerson));
  return {
    files: Object.fromEntries([...ofLoop(old.files), ...ofPerson]),
    earlier: old.earlier.map((marks) => Object.fromEntries(ofLoop(marks))),
    steps: old.steps,
    since,
  };
}

/**
 * For a look after a task was finished. Changed files become the originals of the next task only if a
 * receipt says that its checks were tried with these very changes. New tests always do.
 */
export function followOriginals(
  project: Project,
  before: Originals,
  view: FileView,
  plans: readonly LoadedPlan[],
  step: LoopStep,
): Originals {
  const now = marksIn(view);
  const tried = hashOfChanges(before.files, now);
  const isTried = (loaded: LoadedPlan) =>
    loaded.plan.tasks.some(
      ({ id, state }) => state === "done" && readRecord("receipts", loaded, id)?.tried === tried,
    );
  const isVouchedFor = tried === undefined || plans.some(isTried);
  const added = Object.entries(now).filter(([path]) => !before.files[path] && isTestOrScript(path));
  const files = isVouchedFor ? now : { ...before.files, ...Object.fromEntries(added) };
  return { ...withStep(project, before, files, step), isBehind: isVouchedFor ? undefined : true };
}

/** The originals once some finished tasks have left the judges as `files`. */
export function withStep(
  project: Project,
  before: Originals,
  files: Marks,
  step: LoopStep,
): Originals {
  const paths = [...new Set([...Object.keys(before.files), ...Object.keys(files)])];
  const changed = paths.filter((path) => files[path] !== before.files[path]);
  const marksOf = (marks: Marks) => changed.map((path) => [path, marks[path] ?? ABSENT] as const);
  keepContents(project, presentOf(Object.fromEntries(marksOf(files))));
  const earlier = [...before.earlier];
  const steps = [...(before.steps ?? [])];
  if (changed.length > 0) {
    earlier.push(Object.fromEntries(marksOf(before.files)));
    // Changes that were left untried are those of a task which is done already.
    steps.push(before.isBehind ? { ...step, spent: [] } : step);
  }
  return { files, earlier, steps, since: before.since };
}

function presentOf(marks: Marks): Marks {
  return Object.fromEntries(Object.entries(marks).filter(([, mark]) => mark !== ABSENT));
}

/** The files that finished tasks have changed, each as the loop first saw it. */
export function changedSinceFirst({ earlier }: Originals): Marks {
  const changes = earlier.flatMap((marks) => Object.entries(marks));
  const ofJudges = changes.filter(([path, mark]) => mark !== ABSENT || !isTestOrScript(path));
  return Object.fromEntries(ofJudges.reverse());
}

/** Each file as the loop first saw it. They need not all have been so at one time. */
export function firstMarksOf(originals: Originals): Marks {
  return presentOf({ ...originals.files, ...changedSinceFirst(originals) });
}

/** All files as they were before each entry of `earlier`, the oldest first. */
export function marksBeforeEachStep({ files, earlier }: Originals): Marks[] {
  const starts: Marks[] = [];
  for (const changes of earlier.toReversed())
    starts.unshift(presentOf({ ...(starts[0] ?? files), ...changes }));
  return starts;
}

/** The same, but only before the tasks that changed a judge. */
export function marksAtStarts(originals: Originals): Marks[] {
  const starts = marksBeforeEachStep(originals);
  return starts.filter(
    (marks, nth) => changesBetween(marks, starts[nth + 1] ?? originals.files).length > 0,
  );
}
