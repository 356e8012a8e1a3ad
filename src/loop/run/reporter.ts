import type { WorkFacts } from "../../actions/types.ts";
import { type Diagnostic, faultLines } from "../../checker/base/diagnostic.ts";
import { hasChecks } from "../../checker/model/plan.ts";
import type { Baseline } from "../../guard/baseline.ts";
import type { Recorder } from "../history/recorder.ts";
import type { Happening } from "../types.ts";
import type { Subject } from "./claims.ts";

export type Outcome = Omit<Extract<Happening, { type: "outcome" }>, "type" | "task">;

const MOST_REOPENINGS_SHOWN = 20;

/** Says in the history what became of each task, and keeps the list of finished ones. */
export class Reporter {
  finished: { id: string; title: string }[] = [];
  readonly #history: Recorder;
  readonly #firstPlans: readonly string[];
  readonly #warned = new Set<string>();

  constructor(history: Recorder, { goals }: Baseline) {
    this.#history = history;
    this.#firstPlans = goals.map(({ plan }) => plan);
  }

  /** A task's id, with its plan where the run has several. */
  nameOf({ loaded, id }: Pick<Subject, "loaded" | "id">): string {
    return this.#firstPlans.every((key) => key === loaded.key) ? id : `${loaded.path}#${id}`;
  }

  note(message: string): void {
    this.#history.record({ type: "note", message });
  }

  /** Each warning is given once in a run. */
  warn(warnings: readonly Diagnostic[]): void {
    const news = warnings.filter(({ path, message }) => !this.#warned.has(path + message));
    for (const { path, message } of news) this.#warned.add(path + message);
    for (const line of faultLines(news)) this.note(`Warning: ${line}`);
  }

  outcome(subject: Subject, outcome: Outcome): void {
    this.#history.record({ type: "outcome", task: this.nameOf(subject), ...outcome });
  }

  work(subject: Subject, facts: WorkFacts): void {
    if (subject.task) this.#history.record({ type: "work", task: this.nameOf(subject), ...facts });
  }

  /** For done tasks whose checks have failed when they were run again. */
  reopenings(failures: readonly Diagnostic[]): void {
    for (const { message } of failures.slice(0, MOST_REOPENINGS_SHOWN))
      this.#history.record({ type: "outcome", outcome: "reopened", checks: "failed", message });
  }

  addFinished(subjects: readonly Subject[]): void {
    this.removeFinished(subjects);
    for (const subject of subjects) {
      if (subject.task) this.finished.push({ id: this.nameOf(subject), title: subject.task.title });
    }
  }

  removeFinished(subjects: readonly Subject[]): void {
    const names = new Set(subjects.map((each) => this.nameOf(each)));
    this.finished = this.finished.filter(({ id }) => !names.has(id));
  }
}

/** What the history says of the checks of a task for which none has failed. */
export function passedOrNone({ loaded, task }: Subject): "passed" | "none" {
  return task && hasChecks(loaded.plan, task) ? "passed" : "none";
}
