import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { tagsOf } from "../formats/taskmaster.ts";
import { faultsOf } from "../model/decide.ts";
import { byPlace, type Diagnostic, diagnostic, startOf } from "../model/diagnostic.ts";
import { invalid, LoopfileError, requireValid, usage } from "../model/errors.ts";
import { compareGoal, type Difference, type Goal, goalOf, isAccepted } from "../model/guard.ts";
import { validationOf } from "../model/report.ts";
import { quote, sentence, shellWord } from "../model/words.ts";
import { parseJson } from "../syntax/json.ts";
import type { Call } from "./call.ts";
import { isInside, realPath, slashed, statOf, textOf } from "./files.ts";
import { commitOf, git, namesIn, readBlobs } from "./git.ts";
import { type Loaded, load, namedPaths, type Target, targetsOf } from "./load.ts";
import { type Project, projectAt } from "./project.ts";
import type { Guarding } from "./results.ts";

/** A goal, and how to read its plan again. */
export type PlanGoal = Goal & { tag?: string | undefined };

/** Compares plans as they stand now with their goals. A plan with errors gives those instead. */
export function differencesFrom(
  goals: readonly PlanGoal[],
  project: Project,
  call: Call,
): { differences: Difference[]; faults: Diagnostic[] } {
  const faults: Diagnostic[] = [];
  const differences = goals.flatMap((goal) => {
    const isTagged = goal.tag !== undefined && goal.tag !== "master";
    const file = join(project.root, isTagged ? goal.plan.slice(0, -`:${goal.tag}`.length) : goal.plan);
    const path = slashed(realPath(call.cwd), file);
    const stats = statOf(file);
    if (!stats) return compareGoal(goal, undefined, path);
    const { plan } = load(
      { file, path, project, kind: stats.isDirectory() ? "task-folders" : undefined },
      { ...call, tag: goal.tag },
    );
    const errors = faultsOf([plan]).filter(({ severity }) => severity === "error");
    // A plan without its tasks, or without its tag, is weaker and not merely broken.
    const isEmptied = errors.every(({ code }) => ["no-tasks", "unknown-tag", "unknown-dependency"].includes(code));
    const found = isEmptied ? compareGoal(goal, plan, path) : [];
    if (found.length === 0 && !(isEmptied && goal.tasks.length === 0)) faults.push(...errors);
    return found;
  });
  return { differences, faults };
}

export function withAdvice(difference: Difference): Difference {
  return {
    ...difference,
    message: `${sentence(difference.message)} A person accepts this with --accept ${shellWord(difference.change)}`,
  };
}

/** Compares plans with their versions in git. */
export function guardPlans(
  paths: readonly string[],
  call: Call,
  base: string,
  accept: readonly string[] = [],
): Guarding {
  const named = namedPaths(paths);
  if (named.includes("-")) throw usage("Standard input has no version in git. Name a file.");
  const first = resolve(call.cwd, named[0] ?? ".");
  const project = projectAt(statOf(first)?.isDirectory() ? first : dirname(first), call.cwd);
  if (!project.git) throw invalid("store-error", "guard compares with a commit, and this is no git repository.");
  const commit = commitOf(project.root, base);
  if (!commit)
    throw usage(`${quote(base)} is no commit here. In CI, fetch it first: a shallow clone does not have it.`);

  const { goals, unreadable } = goalsAt(commit, named, project, call);
  // With nothing at the base to compare with, a plan must at least exist now.
  if (goals.length === 0)
    requireValid(faultsOf(targetsOf(paths, call, "all").map((target) => load(target, call).plan)));
  const { differences, faults } = differencesFrom(goals, project, call);
  requireValid(faults);
  const accepted = differences.filter((difference) => accept.some((name) => isAccepted(difference, name)));
  const open = differences.filter((difference) => !accepted.includes(difference));
  const diagnostics = open.map((difference) => (difference.severity === "error" ? withAdvice(difference) : difference));
  return {
    ...validationOf([...diagnostics, ...unreadable].sort(byPlace)),
    accepted: accepted.map(({ change }) => change),
    compared: goals.map(({ plan }) => plan),
  };
}

/** The commit's Markdown and JSON go to a scratch folder, so that plans are found and read there as they are here. */
function goalsAt(
  commit: string,
  named: readonly string[],
  project: Project,
  call: Call,
): { goals: PlanGoal[]; unreadable: Diagnostic[] } {
  const scratch = realPath(mkdtempSync(join(tmpdir(), "loopfile-base-")));
  try {
    const real = named.map((path) => realPath(resolve(call.cwd, path)));
    const outside = real.find((file) => !isInside(project.root, file));
    if (outside) throw usage(`${outside} lies outside the repository.`);
    const listed = namesIn(git(project.root, ["ls-tree", "-r", "-z", commit])).map(
      (entry) => /^\d+ blob (\w+)\t(.*)$/s.exec(entry) ?? [],
    );
    const isWanted = (name: string) =>
      real.some((file) => file === join(project.root, name)) ||
      (/\.(?:md|markdown|jsonc?)$/i.test(name) && !/(?:^|\/)(?:node_modules|\.\.)\//.test(name));
    const files = listed.filter(([, , name]) => name && isWanted(name));
    mkdirSync(join(scratch, ".loopfile"));
    readBlobs(
      project.root,
      files.map(([, hash]) => hash as string),
    ).forEach((bytes, nth) => {
      const file = join(scratch, files[nth]?.[2] as string);
      mkdirSync(dirname(file), { recursive: true });
      const link = files[nth]?.[0]?.startsWith("120")
        ? resolve(dirname(file), textOf(bytes ?? new Uint8Array()))
        : undefined;
      if (link === undefined) writeFileSync(file, bytes ?? "");
      else if (isInside(scratch, link)) symlinkSync(link, file);
    });

    const there = (file: string) => join(scratch, isInside(project.root, file) ? relative(project.root, file) : "");
    const baseCall = { ...call, cwd: there(realPath(call.cwd)) };
    mkdirSync(baseCall.cwd, { recursive: true });
    const targets = (
      real.length > 0
        ? real
            .map(there)
            .filter(statOf)
            .map((file) => [file])
        : [[]]
    ).flatMap((paths) => targetsOrNone(paths, baseCall));
    const base = { ...project, root: scratch, own: join(scratch, ".loopfile") };
    const goals: PlanGoal[] = [];
    const unreadable: Diagnostic[] = [];
    for (const { plan, key, kind } of targets.flatMap((target) =>
      loadEveryTag({ ...target, project: base }, baseCall),
    )) {
      const fault = plan.tasks.length === 0 ? plan.diagnostics.find(({ severity }) => severity === "error") : undefined;
      const message = `${key} cannot be read at the base, so it is not compared: ${fault?.message}`;
      if (fault) unreadable.push(diagnostic("file-unreadable", "warning", message, startOf(key)));
      else if (!plan.standing && !(kind && plan.status === "archived"))
        goals.push({ ...goalOf(key, plan), tag: plan.tag });
    }
    return { goals, unreadable };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Which Task Master tag is current is easily changed, and often not committed. */
function loadEveryTag(target: Target, call: Call): Loaded[] {
  const loaded = load(target, call);
  const isTagged = loaded.plan.format === "taskmaster" && call.tag === undefined;
  const tags = isTagged ? tagsOf(parseJson(loaded.document?.source.text ?? "").document?.value) : [];
  return tags.length > 0 ? tags.map((tag) => load(target, { ...call, tag })) : [loaded];
}

function targetsOrNone(paths: string[], call: Call): Target[] {
  try {
    return targetsOf(paths, call, "all");
  } catch (error) {
    if (error instanceof LoopfileError && error.code === "no-plan") return [];
    throw error;
  }
}
