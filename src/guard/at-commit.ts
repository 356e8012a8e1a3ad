import { linkSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { type Diagnostic, diagnostic, startOf } from "../checker/base/diagnostic.ts";
import { usage } from "../checker/base/errors.ts";
import { FORMATS } from "../checker/formats/registry.ts";
import { isFinished } from "../checker/model/progress.ts";
import type { Call } from "../store/call.ts";
import { treeAbove } from "../store/discover.ts";
import { PLAN_FILE } from "../store/folder-files.ts";
import { isLeftOut } from "../store/left-out.ts";
import { type LoadedPlan, load } from "../store/load.ts";
import type { Project } from "../store/root.ts";
import { type Target, targetsIfAny } from "../store/targets.ts";
import { IS_WINDOWS } from "../system/environment.ts";
import { isInside, realPath, statOf, textOf, withFileErrors } from "../system/files.ts";
import { readBlobs, treeEntries } from "../system/git.ts";
import { type Awaited, awaitedFinder } from "./awaited-plans.ts";
import { type Goal, goalOf } from "./goal.ts";
import { signatureOf } from "./retired.ts";

const LINK_MODE = "120000";

/**
 * The goals of the plans at a commit. The commit's files are copied to a scratch folder, so that
 * plans are discovered and read by the same code as in the work tree.
 */
export function goalsAt(commit: string, named: readonly string[], project: Project, call: Call) {
  const real = named.map((path) => realPath(resolve(call.cwd, path)));
  const outside = real.find((file) => !isInside(project.root, file));
  if (outside) throw usage(`${outside} lies outside the repository.`);
  const scratch = withFileErrors("write", tmpdir(), () =>
    realPath(mkdtempSync(join(tmpdir(), "loopfile-base-"))),
  );
  try {
    withFileErrors("write", scratch, () => copyPossiblePlans(commit, project.root, real, scratch));
    const there = (file: string) =>
      join(scratch, isInside(project.root, file) ? relative(project.root, file) : "");
    const baseCall = { ...call, confine: undefined, cwd: there(realPath(call.cwd)) };
    const base = { ...project, root: scratch, own: join(scratch, ".loopfile") };
    for (const folder of [baseCall.cwd, base.own])
      withFileErrors("write", folder, () => mkdirSync(folder, { recursive: true }));
    const present = real.map(there).filter(statOf);
    const targets =
      real.length > 0
        ? present.flatMap((file) => targetsIfAny([file], baseCall))
        : targetsIfAny([], baseCall);
    const plans = targets.flatMap((each) => loadEveryTag({ ...each, project: base }, baseCall));
    return goalsOf(plans, baseCall);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

export interface GoalsAtCommit {
  goals: Goal[];
  /** Those of the goals whose plans were done, each with its signature. */
  finished: Map<Goal, string>;
  unreadable: Diagnostic[];
  /** The plan that each goal was made from. Its files are no longer there. */
  plans: Map<Goal, LoadedPlan>;
  /** What each open goal waited for in other plans. */
  awaited: Map<Goal, Awaited>;
}

function goalsOf(plans: readonly LoadedPlan[], call: Call): GoalsAtCommit {
  const found: GoalsAtCommit = {
    goals: [],
    finished: new Map(),
    unreadable: [],
    plans: new Map(),
    awaited: new Map(),
  };
  const awaitedBy = awaitedFinder(plans, call);
  for (const loaded of plans) {
    const { plan, key } = loaded;
    const isDone = isFinished(plan);
    // A draft asks for nothing yet.
    if (plan.summaryAt || plan.stage === "draft" || (isLeftOut(loaded) && !isDone)) continue;
    const error = plan.diagnostics.find(({ severity }) => severity === "error");
    if (error && plan.tasks.length === 0) {
      const message = `${key} cannot be read at the base, so it is not compared: ${error.message}`;
      found.unreadable.push(diagnostic("file-unreadable", "warning", message, startOf(key)));
      continue;
    }
    const goal = goalOf(key, plan);
    found.goals.push(goal);
    found.plans.set(goal, loaded);
    if (isDone) found.finished.set(goal, signatureOf(plan));
    else found.awaited.set(goal, awaitedBy(plan));
  }
  return found;
}

function copyPossiblePlans(
  commit: string,
  root: string,
  named: readonly string[],
  scratch: string,
): void {
  // If only files are named, it is enough to copy their folders, the folders above those, and
  // Loopfile's own records.
  const folders = named.flatMap((path) => [dirname(path), dirname(dirname(path))]);
  const areFiles =
    named.length > 0 && named.every((path) => statOf(path)?.isFile() && !treeAbove(path));
  const isNear = (name: string) =>
    !areFiles ||
    /^\.loopfile\/(?!receipts\/)/.test(name) ||
    folders.includes(dirname(join(root, name)));
  const isWanted = (name: string) =>
    named.some((path) => [join(root, name), dirname(join(root, name))].includes(path)) ||
    name.split("/").some((part) => FORMATS.some(({ folderName }) => folderName === part)) ||
    PLAN_FILE.test(name);
  const files = treeEntries(root, commit).filter(
    ({ name }) => isNear(name) && isWanted(name) && !/(?:^|\/)(?:node_modules|\.\.)\//.test(name),
  );
  const hashes = files.map(({ hash }) => hash);
  const blobs = readBlobs(root, hashes);
  const links = new Map<string, string>();
  for (const [nth, { mode, name }] of files.entries()) {
    const file = join(scratch, name);
    const bytes = blobs[nth] ?? new Uint8Array();
    mkdirSync(dirname(file), { recursive: true });
    if (mode === LINK_MODE) links.set(file, resolve(dirname(file), textOf(bytes)));
    else writeFileSync(file, bytes);
  }
  // Windows lets only an administrator make a symbolic link, but anyone a junction or a hard link.
  for (const [file, target] of links) {
    if (!isInside(scratch, target)) continue;
    if (!IS_WINDOWS || statOf(target)?.isDirectory()) symlinkSync(target, file, "junction");
    else if (statOf(target)) linkSync(target, file);
  }
}

/** Every tag of a file is compared: the choice of the current one is often not committed. */
function loadEveryTag(target: Target, call: Call): LoadedPlan[] {
  const loaded = load(target, call);
  const tags = call.tag === undefined ? (loaded.plan.tags ?? []) : [];
  return tags.length > 0 ? tags.map((tag) => load(target, { ...call, tag })) : [loaded];
}
