import { decide } from "../checker/model/decide.ts";
import { explain } from "../checker/model/explain.ts";
import { holdWaitingTasks } from "../checker/model/links.ts";
import type { Task } from "../checker/model/plan.ts";
import { cannotFail, type ScriptReader } from "../guard/check-commands.ts";
import { scriptReaderOf } from "../guard/file-goal.ts";
import type { Call } from "../store/call.ts";
import type { LoadedPlan } from "../store/load.ts";
import { loadValid, scopeOf, selectTask, splitName } from "../store/select.ts";
import { WorkTree } from "../store/work-tree.ts";
import type { Exit } from "../system/processes.ts";
import { isPlaceholder } from "./add.ts";
import { couldNotStart, runChecks } from "./checks.ts";
import type { CheckOptions, DryRun, TriedCheck } from "./types.ts";

/** Tries the checks of the open tasks, in the order in which a run would take them. It writes nothing. */
export async function dryRun(
  given: readonly string[],
  call: Call,
  options: CheckOptions & { task?: string | undefined },
): Promise<DryRun> {
  const name = options.task === undefined ? undefined : splitName(options.task, given[0], call);
  const { targets, project } = scopeOf(name?.paths.length ? name.paths : given, call);
  const all = loadValid(targets, call);
  const chosen = name && selectTask(all, name.id);
  const plans = chosen ? [chosen.loaded] : all;
  const { order, unreached } = orderOf(plans, chosen?.loaded.plan.tasks.indexOf(chosen.task), call);

  const trial = new Trial(project.root, scriptReaderOf(new WorkTree(project).view([])), options);
  const planChecks = await trial.tryAll(order.flatMap(({ loaded }) => loaded.plan.checks));
  const tasks: DryRun["tasks"] = [];
  for (const { loaded, task, isPlaceholder } of order) {
    const { id, title, dependsOn } = task;
    const checks = await trial.tryAll(task.checks);
    tasks.push({ path: loaded.path, id, title, dependsOn: [...dependsOn], isPlaceholder, checks });
  }
  const tried = [...planChecks, ...tasks.flatMap(({ checks }) => checks)];
  const isReady =
    !tasks.some((task) => task.isPlaceholder) &&
    tried.every(({ result }) => result !== "cannot-start");
  return { version: 1, isReady, tasks, planChecks, unreached };
}

/** Plays the plans through in memory, as if each task were finished at its first try. */
function orderOf(plans: readonly LoadedPlan[], focus: number | undefined, call: Call) {
  const order: { loaded: LoadedPlan; task: Task; isPlaceholder: boolean }[] = [];
  const options = { now: call.now(), assignee: call.assignee, constraints: () => ({ focus }) };
  for (;;) {
    const { step, planDecisions } = decide(
      plans.map(({ plan }) => plan),
      options,
    );
    if (!step) return { order, unreached: explain(planDecisions) };
    const { plan, task } = step;
    const loaded = plans.find((each) => each.plan === plan) as LoadedPlan;
    if (task) {
      order.push({ loaded, task, isPlaceholder: isPlaceholder(task) });
      task.state = "done";
    } else {
      plan.status = "closed";
    }
    holdWaitingTasks(plans.map((each) => each.plan));
  }
}

/** Runs each command once, however many tasks have it. */
class Trial {
  readonly #root: string;
  readonly #scripts: ScriptReader;
  readonly #options: CheckOptions;
  readonly #known = new Map<string, Exit>();

  constructor(root: string, scripts: ScriptReader, options: CheckOptions) {
    this.#root = root;
    this.#scripts = scripts;
    this.#options = options;
  }

  async tryAll(checks: readonly string[]): Promise<TriedCheck[]> {
    const tried: TriedCheck[] = [];
    for (const check of new Set(checks)) tried.push(await this.#try(check));
    return tried;
  }

  async #try(check: string): Promise<TriedCheck> {
    await runChecks([check], this.#root, this.#options, this.#known);
    const exit = this.#known.get(check) as Exit;
    const { output } = exit;
    if (couldNotStart(exit)) return { check, result: "cannot-start", output };
    if (exit.ending === "timed-out") return { check, result: "times-out", output };
    if (exit.ending !== "passed") return { check, result: "fails", output };
    return { check, result: cannotFail(check, this.#scripts) ? "cannot-fail" : "passes", output };
  }
}
