import { hasErrors } from "../checker/base/diagnostic.ts";
import { type Stuck, stuckTasks } from "../checker/model/explain.ts";
import type { State } from "../checker/model/state.ts";
import { type Report, refOf, reportOf, type TaskRef } from "../checker/report.ts";
import type { Call } from "../store/call.ts";
import type { Answer } from "./ask.ts";
import { askVerdict } from "./verdict.ts";

/** What `status --json` prints. */
export interface Status extends Omit<Report, "verdict"> {
  /** Null for state files that hold no tasks. */
  verdict: Report["verdict"] | null;
  tasks: (TaskRef & {
    state: State;
    optional: boolean;
    dependsOn: readonly string[];
    assignee: string | null;
    reason: string | null;
  })[];
  stuck: Stuck[];
  /** The lines that show a state file. */
  view: string[];
}

/** Like `ask`, but a state file without tasks is something to show, and no error. */
export function inspect(paths: readonly string[], call: Call): Answer & { isValid: boolean } {
  const answer = askVerdict(paths, call);
  showLeasedAsInProgress(answer, call);
  const diagnostics = answer.decision.diagnostics.filter(({ code }) => code !== "not-a-plan");
  return {
    ...answer,
    decision: { ...answer.decision, diagnostics },
    isValid: !hasErrors(diagnostics),
  };
}

/** A job only leases its task. The plan's file changes when the task lands. */
function showLeasedAsInProgress(answer: Answer, call: Call): void {
  for (const { plan, progress, verdict } of answer.decision.planDecisions) {
    const loaded = answer.loaded.find((each) => each.plan === plan);
    if (!loaded || plan.summaryAt || verdict === "invalid") continue;
    for (const lease of answer.sharedStateOf(loaded.project).liveLeases(call.now())) {
      const index = lease.plan === loaded.key ? progress.graph.indexOf.get(lease.task) : undefined;
      if (index !== undefined && progress.states[index] === "todo")
        progress.states[index] = "in_progress";
    }
  }
}

export function statusOf({ decision, isValid }: ReturnType<typeof inspect>): Status {
  const { planDecisions, verdict } = decision;
  const tasks = planDecisions.flatMap(({ plan, progress }) =>
    plan.tasks.map((task, index) => {
      const { optional, dependsOn, assignee, reason } = task;
      return {
        ...refOf(task),
        state: progress.states[index] as State,
        optional,
        dependsOn,
        assignee,
        reason,
      };
    }),
  );
  const stuck = planDecisions.flatMap((decided) =>
    decided.summary || decided.verdict === "invalid" ? [] : stuckTasks(decided),
  );
  const view = planDecisions.flatMap(({ summary }) => summary?.view ?? []);
  const report = reportOf(decision);
  const plans = report.plans.filter((_, nth) => planDecisions[nth]?.summary?.verdict !== null);
  return {
    ...report,
    verdict: isValid && verdict === "invalid" ? null : verdict,
    plans,
    tasks,
    stuck,
    view,
  };
}
