import { mkdirSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { byPlace, diagnostic } from "../checker/base/diagnostic.ts";
import { requireValid } from "../checker/base/errors.ts";
import { quote } from "../checker/base/words.ts";
import { faultsOf } from "../checker/model/decide.ts";
import { rememberedByIndex } from "../checker/model/identity.ts";
import type { Task } from "../checker/model/plan.ts";
import { progressOf } from "../checker/model/progress.ts";
import type { State } from "../checker/model/state.ts";
import { validationOf } from "../checker/report.ts";
import { cannotFail, type ScriptReader } from "../guard/check-commands.ts";
import { differencesSince } from "../guard/compare.ts";
import { type Difference, splitAccepted, subjectOf, withAdvice } from "../guard/difference.ts";
import { scriptReaderOf } from "../guard/file-goal.ts";
import type { GoalTask } from "../guard/goal.ts";
import type { Call } from "../store/call.ts";
import { type LoadedPlan, load } from "../store/load.ts";
import { isFresh, receiptOf, wasSeenToFail } from "../store/receipts.ts";
import type { Project } from "../store/root.ts";
import { targetsIfAny } from "../store/targets.ts";
import type { WorkTree } from "../store/work-tree.ts";
import { statOf } from "../system/files.ts";
import { inScratchWorktree } from "../system/git.ts";
import type { Exit } from "../system/processes.ts";
import { runChecks } from "./checks.ts";
import type { Audit, AuditOptions, AuditRow, CheckOptions } from "./types.ts";
import { type Recheck, recheckTasks } from "./verify.ts";

/** Installed packages are not in git, so the checkout of the base borrows them. */
const BORROWED = ["node_modules", ".venv", "venv"];
/** With these a shell says that it could not run a command, which is no failure of the code. */
const NOT_RUN = [126, 127];

type Finding = Pick<AuditRow, "outcome" | "detail" | "stale">;

/** Says what became of each task since a commit. It writes nothing, and without `verify` it runs nothing. */
export async function auditPlans(
  paths: readonly string[],
  call: Call,
  options: AuditOptions,
): Promise<Audit> {
  const { differences, unreadable, plans, project, commit, tree } = differencesSince(
    options.base,
    paths,
    call,
  );
  const { open } = splitAccepted(differences, options.accept ?? []);
  const weakened = open.filter(({ severity }) => severity === "error");
  const compared = new Map([...plans].map(([goal, loaded]) => [loaded.key, { goal, loaded }]));
  const present = targetsIfAny(paths, call)
    .filter(({ file }) => statOf(file))
    .map((target) => load(target, call));
  const added = present.filter(
    ({ key, plan }) => !compared.has(key) && !plan.summaryAt && plan.status !== "archived",
  );
  requireValid(faultsOf(added.map(({ plan }) => plan)));
  const all = [...plans.values(), ...added];

  const scriptsOf = scriptReaderOf(tree.view(all));
  const rechecks = new Map(
    (options.verify ? await recheckTasks(all, () => true, options) : []).map((each) => [
      each.task,
      each,
    ]),
  );
  const rows = new Map<Task | Difference, AuditRow>();
  const unexplained = new Set(weakened);
  for (const loaded of all) {
    const { plan, path } = loaded;
    const before = compared.get(loaded.key)?.goal.tasks ?? [];
    const olds = rememberedByIndex(before, plan);
    const { states } = progressOf(plan.tasks);
    const own = weakened.filter((each) => each.path === path || each.path.startsWith(`${path}/`));
    for (const [index, task] of plan.tasks.entries()) {
      const [old, state, recheck] = [olds.get(index), states[index] as State, rechecks.get(task)];
      const faults = own.filter((each) => subjectOf(each) === old?.id);
      for (const fault of faults) unexplained.delete(fault);
      let finding: Finding | undefined;
      if (faults.length > 0)
        finding = { outcome: "weakened", detail: faults.map(({ message }) => message).join(" ") };
      else if (recheck?.failure && (old?.state !== state || !recheck.failure.isPlanWide))
        finding = { outcome: "regressed", detail: recheck.failure.summary };
      else if (old?.state !== state)
        finding =
          state === "done"
            ? proofOf(loaded, task, recheck, tree, scriptsOf)
            : progressIn(state, task, old);
      if (finding) rows.set(task, { path, id: task.id, title: task.title, ...finding });
    }
  }
  for (const fault of unexplained)
    rows.set(fault, {
      path: fault.path,
      id: subjectOf(fault),
      title: "",
      outcome: "weakened",
      detail: fault.message,
    });

  const passing = [...rechecks.values()].filter(
    ({ task, outcome }) => outcome === "passed" && rows.get(task)?.outcome === "checked",
  );
  for (const task of await failingAt(commit, project, passing, options))
    Object.assign(rows.get(task) as AuditRow, {
      outcome: "proven",
      detail: "Its checks fail at the base, and pass now.",
    });

  // A check for the whole plan fails for every task alike, so it is reported once.
  const failures = new Map(
    [...rechecks.values()].flatMap(({ task, failure }) =>
      failure ? [[failure.isPlanWide ? failure.summary : task, { task, failure }] as const] : [],
    ),
  );
  const regressions = [...failures.values()].map(({ task, failure }) =>
    diagnostic(
      "check-failed",
      "error",
      `${task.id} is done, but does not pass. ${failure.summary}`,
      task.source.place(),
    ),
  );
  for (const { task, failure } of failures.values())
    if (!rows.has(task))
      rows.set(task, {
        path: task.source.place().path,
        id: task.id,
        title: task.title,
        outcome: "regressed",
        detail: failure.summary,
      });
  const warnings = open.filter(({ severity }) => severity === "warning");
  const diagnostics = [
    ...weakened.map(withAdvice),
    ...regressions,
    ...warnings,
    ...unreadable,
  ].sort(byPlace);
  return { ...validationOf(diagnostics), base: commit, tasks: [...rows.values()] };
}

function progressIn(state: State, { reason }: Task, old: GoalTask | undefined): Finding {
  if (state === "cancelled" || state === "blocked")
    return { outcome: state, detail: reason ?? "No reason is given." };
  const change = !old
    ? "It was added."
    : state === "in_progress"
      ? "It was started."
      : `It was ${old.state.replace("_", " ")}.`;
  return { outcome: "open", detail: change };
}

/** How well a done task is backed: by its checks if they have just been run, and otherwise by its receipt. */
function proofOf(
  loaded: LoadedPlan,
  task: Task,
  recheck: Recheck | undefined,
  tree: WorkTree,
  scriptsOf: ScriptReader,
): Finding {
  const checks = [...task.checks, ...loaded.plan.checks];
  const receipt = wasSeenToFail(loaded, task) ? undefined : receiptOf(loaded, task);
  if (checks.length === 0) return { outcome: "claimed", detail: "It has no checks." };
  if (checks.every((check) => cannotFail(check, scriptsOf)))
    return { outcome: "claimed", detail: `Its check ${quote(checks[0])} cannot fail.` };
  if (!recheck && !receipt)
    return { outcome: "claimed", detail: "It has no receipt for its checks." };
  const isCurrent = recheck ? recheck.outcome === "passed" : isFresh(receipt, tree);
  const passes = isCurrent ? "pass now" : "passed on earlier code";
  const age = isCurrent ? {} : { stale: true };
  if (receipt?.failedBefore)
    return { outcome: "proven", detail: `Its checks failed before, and ${passes}.`, ...age };
  return { outcome: "checked", detail: `Its checks ${passes}.`, ...age };
}

/** Those of some tasks whose checks fail in a checkout of the base. The plan's count for a task that has none. */
async function failingAt(
  commit: string,
  { git, root }: Project,
  tasks: readonly Recheck[],
  options: CheckOptions,
): Promise<Task[]> {
  if (!git || tasks.length === 0) return [];
  return inScratchWorktree(git.top, commit, async (scratch) => {
    const there = (folder: string) => join(scratch, relative(git.top, folder));
    mkdirSync(there(root), { recursive: true });
    for (const folder of [git.top, root].flatMap((each) =>
      BORROWED.map((name) => join(each, name)),
    ))
      if (statOf(folder) && !statOf(there(folder))) symlinkSync(folder, there(folder), "junction");
    const known = new Map<string, Exit>();
    const failing: Task[] = [];
    for (const { loaded, task } of tasks) {
      const checks = task.checks.length > 0 ? task.checks : loaded.plan.checks;
      await runChecks(checks, there(root), { ...options, onProgress: undefined }, known);
      if (checks.some((check) => ![undefined, 0, ...NOT_RUN].includes(known.get(check)?.code)))
        failing.push(task);
    }
    return failing;
  });
}
