import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { faultsOf } from "../model/decide.ts";
import { byPlace, type Diagnostic, hasErrors } from "../model/diagnostic.ts";
import { invalid, LoopfileError, requireValid, usage } from "../model/errors.ts";
import { compareGoal, type Difference, type Goal, goalOf, isAccepted } from "../model/guard.ts";
import { type Validation, validationOf } from "../model/report.ts";
import { quote, shellWord } from "../model/words.ts";
import type { Call } from "./call.ts";
import { env } from "./environment.ts";
import { isInside, realPath, slashed, statOf } from "./files.ts";
import { commitOf, git, namesIn, readBlobs } from "./git.ts";
import { load, type Target, targetsOf } from "./load.ts";
import { type Project, projectAt } from "./project.ts";

/** What `guard --json` prints. */
export interface Guarding extends Validation {
  /** The names of the changes that were accepted. */
  accepted: string[];
}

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
    if (found.length === 0) faults.push(...errors);
    return found;
  });
  return { differences, faults };
}

export function withAdvice(difference: Difference, command = ""): Difference {
  return {
    ...difference,
    message: `${difference.message.replace(/\.?$/, ".")} A person accepts this with ${command}--accept ${shellWord(difference.change)}`,
  };
}

/** Compares plans with their versions in git. */
export function guardPlans(
  paths: readonly string[],
  call: Call,
  base: string,
  accept: readonly string[] = [],
): Guarding {
  const named = paths.length > 0 ? paths : [env("LOOPFILE_PLAN") ?? []].flat();
  if (named.includes("-")) throw usage("Standard input has no version in git. Name a file.");
  const first = resolve(call.cwd, named[0] ?? ".");
  const project = projectAt(statOf(first)?.isDirectory() ? first : dirname(first), call.cwd);
  if (!project.git) throw invalid("store-error", "guard compares with a commit, and this is no git repository.");
  const commit = commitOf(project.root, base);
  if (!commit)
    throw usage(`${quote(base)} is no commit here. In CI, fetch it first: a shallow clone does not have it.`);

  const goals = goalsAt(commit, named, project, call);
  // With nothing at the base to compare with, a plan must at least exist now.
  if (goals.length === 0)
    requireValid(faultsOf(targetsOf(paths, call, "all").map((target) => load(target, call).plan)));
  const { differences, faults } = differencesFrom(goals, project, call);
  requireValid(faults);
  const accepted = differences.filter((difference) => accept.some((name) => isAccepted(difference, name)));
  const open = differences.filter((difference) => !accepted.includes(difference));
  const diagnostics = open.map((difference) => (difference.severity === "error" ? withAdvice(difference) : difference));
  return { ...validationOf(diagnostics.sort(byPlace)), accepted: accepted.map(({ change }) => change) };
}

/** The commit's Markdown and JSON go to a scratch folder, so that plans are found and read there as they are here. */
function goalsAt(commit: string, named: readonly string[], project: Project, call: Call): PlanGoal[] {
  const scratch = realPath(mkdtempSync(join(tmpdir(), "loopfile-base-")));
  try {
    const real = named.map((path) => realPath(resolve(call.cwd, path)));
    const outside = real.find((file) => !isInside(project.root, file));
    if (outside) throw usage(`${outside} lies outside the repository.`);
    const listed = namesIn(git(project.root, ["ls-tree", "-r", "-z", commit])).map(
      (entry) => /^100\d+ blob (\w+)\t(.*)$/s.exec(entry) ?? [],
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
      writeFileSync(file, bytes ?? "");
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
    return targets.flatMap((target) => {
      const { plan, key, kind } = load(
        { ...target, project: { ...project, root: scratch, own: join(scratch, ".loopfile") } },
        baseCall,
      );
      if (plan.standing || (kind && plan.status === "archived")) return [];
      const faults = faultsOf([plan]);
      if (
        plan.tasks.length === 0 &&
        hasErrors(faults.filter(({ code }) => code !== "no-tasks" && code !== "unknown-tag"))
      ) {
        throw invalid(
          "file-unreadable",
          `${key} cannot be read at the base, so nothing can be compared: ${faults[0]?.message}`,
          key,
        );
      }
      return [{ ...goalOf(key, plan), tag: plan.tag }];
    });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function targetsOrNone(paths: string[], call: Call): Target[] {
  try {
    return targetsOf(paths, call, "all");
  } catch (error) {
    if (error instanceof LoopfileError && error.code === "no-plan") return [];
    throw error;
  }
}
