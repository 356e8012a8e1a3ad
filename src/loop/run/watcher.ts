import { isWorkOver } from "../../checker/model/decide.ts";
import { type Baseline, keepBaseline } from "../../guard/baseline.ts";
import { withLandedJudges } from "../../guard/follow.ts";
import { asJudged, unjudgedTasks } from "../../guard/judged.ts";
import type { LoadedPlan } from "../../store/load.ts";
import { transact } from "../../store/transaction.ts";
import { attempt } from "../../system/files.ts";
import type { Recorder } from "../history/recorder.ts";
import { isArmed } from "../hook/loops.ts";
import { begunAt, isSettled, keepLook, leaveBaseline } from "../keeping.ts";
import { assess, type LoopScope, type Situation } from "../situation.ts";
import type { RunSummary } from "../types.ts";
import type { Claim } from "./claims.ts";
import { creditPutBackTasks } from "./put-back.ts";

/** Looks at a run's plans, and keeps the baseline that they are held to. */
export class Watcher {
  /** Its baseline follows the loop. */
  scope: LoopScope;
  readonly #history: Recorder;

  constructor(scope: LoopScope, history: Recorder) {
    this.scope = scope;
    this.#history = history;
  }

  /**
   * Assesses the files, and takes what has been added into the baseline. `working` is the task that
   * the agent was sent to, as `PLAN#ID`.
   */
  observe(working?: string): Situation {
    this.#restoreIfLost();
    const { project, call } = this.scope;
    const situation = assess(this.scope, working);
    this.scope = transact(project, { ...call, remote: undefined }, (transaction) => {
      creditPutBackTasks(transaction, this.scope, situation);
      return keepLook(transaction.writes, this.scope, situation);
    });
    return situation;
  }

  noteJudged({ loaded, task }: Claim): void {
    const { baseline } = this.scope;
    const goals = baseline.goals.map((goal) =>
      goal.plan === loaded.key ? asJudged(goal, loaded.plan, task) : goal,
    );
    this.#replaceBaseline({ ...baseline, goals });
  }

  /** Notes how the files stand as the agent is sent to a task. */
  noteBegun(claim: Claim): void {
    this.#replaceBaseline(begunAt(claim, this.scope));
  }

  /** Jobs land between two looks, and the tests that one leaves judge those that follow. */
  noteLandedJudges(before: readonly LoadedPlan[], landed: readonly Claim[]): void {
    const { baseline, project } = this.scope;
    this.#replaceBaseline(withLandedJudges(baseline, project, before, landed));
  }

  #replaceBaseline(baseline: Baseline): void {
    const { project, call, baseline: before } = this.scope;
    this.scope = { ...this.scope, baseline, call: { ...call, baseline } };
    transact(project, { ...call, remote: undefined }, ({ writes }) =>
      keepBaseline(writes, project, baseline, before),
    );
  }

  owesJudge({ loaded, task }: Claim): boolean {
    const goal = this.scope.baseline.goals.find(({ plan }) => plan === loaded.key);
    return goal !== undefined && unjudgedTasks(goal, loaded.plan).includes(task);
  }

  /** Assesses the files, and writes nothing. */
  peek(): Situation {
    return assess(this.scope);
  }

  /** At the run's end: gives how things stand, and drops the baseline unless it is still needed. */
  close(ending: RunSummary["ending"], keepsBaseline = false): Situation {
    const last = this.observe();
    const { project, call } = this.scope;
    // An armed stop hook is held to the same baseline.
    const isLast = !keepsBaseline && !isArmed(project);
    // A run that is blocked although its plan is done has failed at its very end, as on a commit.
    const isPlainlyBlocked = ending === "blocked" && last.verdict !== "done";
    const isCutShort = ending !== "done" && !isPlainlyBlocked;
    const owesLastCheck = isCutShort && isWorkOver(last.answer.decision.planDecisions);
    const mayDrop = isLast && !owesLastCheck && isSettled(last, call);
    transact(project, { ...call, remote: undefined }, ({ writes }) =>
      leaveBaseline(writes, project, last, { mayDrop, isLast }),
    );
    return last;
  }

  /** If the run's files have been removed, writes them again from memory, and notes the loss. */
  #restoreIfLost(): void {
    const history = this.#history;
    attempt(() => history.restore());
    if (!history.wasLost) return;
    history.wasLost = false;
    const { project, call, baseline: old } = this.scope;
    const note = `The loop's files in ${project.own} were removed during the run, with any receipts that were not committed.`;
    const baseline = { ...old, notes: [...new Set([...old.notes, note])] };
    transact(project, { ...call, remote: undefined }, ({ writes }) =>
      keepBaseline(writes, project, baseline),
    );
    this.scope = { ...this.scope, baseline };
  }
}
