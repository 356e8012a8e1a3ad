import { ask } from "../../actions/ask.ts";
import { faultLines } from "../../checker/base/diagnostic.ts";
import { listOf } from "../../checker/base/words.ts";
import { explain } from "../../checker/model/explain.ts";
import type { Verdict } from "../../checker/model/plan.ts";
import { diagnosticOf, withAdvice } from "../../guard/difference.ts";
import type { StartingBranch } from "../../snapshot/branch.ts";
import { madeNoProgress } from "../machine/state.ts";
import { closingWarnings, type LoopScope, planWarnings, type Situation } from "../situation.ts";
import type { RunSummary } from "../types.ts";
import type { Subject } from "./claims.ts";
import type { Findings, Session } from "./session.ts";
import type { RunWork, WorkParts } from "./single-run.ts";

/** Tidies up after a run's work, which has ended as `driven`, and says how things stand. */
export async function concludeWork(
  driven: RunSummary["ending"],
  work: RunWork,
  session: Session,
  { watcher, reporter, turns }: WorkParts,
  branch: StartingBranch | undefined,
): Promise<Findings> {
  const last = await session.tidyUp(() => work.close(driven));
  const ending = session.ending(driven === "done" && work.hasFailed ? "blocked" : driven);
  const isObstructed = branch?.obstacle !== undefined;
  const situation = last ?? watcher.peek();
  const findings = findingsOf(ending, situation, watcher.scope, isObstructed);
  if (!isObstructed) reporter.removeFinished(undoneIn(situation));
  if (ending === "blocked" && madeNoProgress(work.driver.state))
    findings.reasons.unshift(
      "Turns on two tasks in a row changed nothing, so the agent may not be working. The rest is left open.",
    );
  return {
    ...findings,
    iterations: turns.spending.turnsOfAllJobs ?? work.driver.state.iteration,
    finished: reporter.finished,
    reasons: [...findings.reasons, ...work.reasons],
    warnings: [...findings.warnings, ...work.warnings],
  };
}

/** A task that the run has finished may have been opened again since, by whatever means. */
function undoneIn({ answer }: Situation): Subject[] {
  return answer.loaded.flatMap((loaded) =>
    loaded.plan.tasks.flatMap((task) =>
      task.state === "done" ? [] : { loaded, id: task.id, task },
    ),
  );
}

/** With `isObstructed` the work tree is not the run's any more, and its plan says nothing of the run. */
function findingsOf(
  ending: RunSummary["ending"],
  last: Situation,
  scope: LoopScope,
  isObstructed: boolean,
): Omit<Findings, "iterations" | "finished"> {
  if (isObstructed)
    return { ending, verdict: "blocked", reasons: [], warnings: [], diagnostics: [] };
  const advised = [...last.errors, ...[...last.weakened, ...last.cancelled].map(withAdvice)];
  // A run on one task may end as done, but the verdict is always that of the whole plan.
  const { verdict } = scope.call.focus
    ? ask(scope.paths, { ...scope.call, focus: undefined }).decision
    : last;
  const reasons = faultLines(advised);
  if (last.mail.length > 0)
    reasons.push(`Mail that asks for action is not acknowledged: ${listOf(last.mail)}`);
  reasons.push(...explain(last.answer.decision.planDecisions));
  return {
    ending,
    verdict: guardedVerdict(verdict, last),
    reasons,
    warnings: closingWarnings(last),
    diagnostics: [...advised, ...planWarnings(last), ...last.warnings().map(diagnosticOf)],
  };
}

/** The plan's own verdict does not know what it asked for when the loop began. */
function guardedVerdict(verdict: Verdict, { faults, cancelled }: Situation): Verdict {
  if (faults.length > 0) return "invalid";
  return verdict === "done" && cancelled.length > 0 ? "blocked" : verdict;
}
