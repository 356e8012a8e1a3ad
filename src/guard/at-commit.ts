import { linkSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { type Diagnostic, diagnostic, startOf } from "../checker/base/diagnostic.ts";
import { usage } from "../checker/base/errors.ts";
import { FORMATS } from "../checker/formats/registry.ts";
import type { Call } from "../store/call.ts";
import { PLAN_FILE, treeAbove } from "../store/discover.ts";
import { type LoadedPlan, load } from "../store/load.ts";
import type { Project } from "../store/root.ts";
import { type Target, targetsIfAny } from "../store/targets.ts";
import { IS_WINDOWS } from "../system/environment.ts";
import { isInside, realPath, statOf, textOf } from "../system/files.ts";
import { readBlobs, treeEntries } from "../system/git.ts";
import { type Goal, goalOf } from "./goal.ts";

/** The goals of the plans at a commit. Its files go to a scratch folder, so that plans are found and read as they are here. */
export function goalsAt(commit: string, named: readonly string[], project: Project, call: Call) {
  const real = named.map((path) => realPath(resolve(call.cwd, path)));
  const outside = real.find((file) => !isInside(project.root, file));
  if (outside) throw usage(`${outside} lies outside the repository.`);
  const scratch = realPath(mkdtempSync(join(tmpdir(), "loopfile-base-")));
  try {
    copyPossiblePlans(commit, project.root, real, scratch);
    const there = (file: string) =>
      join(scratch, isInside(project.root, file) ? relative(project.root, file) : "");
    const baseCall = { ...call, confine: undefined, cwd: there(realPath(call.cwd)) };
    const base = { ...project, root: scratch, own: join(scratch, ".loopfile") };
    for (const folder of [baseCall.cwd, base.own]) mkdirSync(folder, { recursive: true });
    const present = real.map(there).filter(statOf);
    const targets =
      real.length > 0
        ? present.flatMap((file) => targetsIfAny([file], baseCall))
        : targetsIfAny([], baseCall);
    const goals: Goal[] = [];
    const unreadable: Diagnostic[] = [];
    for (const { plan, key, kind } of targets.flatMap((each) =>
      loadEveryTag({ ...each, project: base }, baseCall),
    )) {
      const fault =
        plan.tasks.length === 0
          ? plan.diagnostics.find(({ severity }) => severity === "error")
          : undefined;
      const message = `${key} cannot be read at the base, so it is not compared: ${fault?.message}`;
      if (fault) unreadable.push(diagnostic("file-unreadable", "warning", message, startOf(key)));
      else if (!plan.summaryAt && !(kind && plan.status === "archived"))
        goals.push(goalOf(key, plan));
    }
    return { goals, unreadable };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function copyPossiblePlans(
  commit: string,
  root: string,
  named: readonly string[],
  scratch: string,
): void {
  // A file that is named needs only Loopfile's records, and what its tool keeps beside it or above it.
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
    const [file, bytes = new Uint8Array()] = [join(scratch, name), blobs[nth]];
    mkdirSync(dirname(file), { recursive: true });
    if (mode === "120000") links.set(file, resolve(dirname(file), textOf(bytes)));
    else writeFileSync(file, bytes);
  }
  // Windows lets only an administrator make a symbolic link, but anyone a junction or a hard link.
  for (const [file, target] of links) {
    if (!isInside(scratch, target)) continue;
    if (!IS_WINDOWS || statOf(target)?.isDirectory()) symlinkSync(target, file, "junction");
    else if (statOf(target)) linkSync(target, file);
  }
}

/** Which tag is current is easily changed and often not committed, so all of them are compared. */
function loadEveryTag(target: Target, call: Call): LoadedPlan[] {
  const loaded = load(target, call);
  const tags = call.tag === undefined ? (loaded.plan.tags ?? []) : [];
  return tags.length > 0 ? tags.map((tag) => load(target, { ...call, tag })) : [loaded];
}
