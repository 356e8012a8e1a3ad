import type { Task } from "../../model/plan.ts";
import { listOf } from "../../model/words.ts";
import type { Baseline } from "../baseline.ts";
import type { Committer } from "./commit.ts";
import { keyOf } from "./leases.ts";
import type { Claim } from "./turns.ts";

/** A task, or without one the plan itself, as a look found it. */
export type CurrentTask = Claim & { task: Task | null };

/** What a run has finished, and the commits for it. */
export class Achievements {
  finished: { id: string; title: string }[] = [];
  /** A commit waits for the run's next step, so that the receipts of the final recheck can go into the last one. */
  #pending: [key: string, subject: string] | undefined;
  readonly #firstPlans: readonly string[];
  readonly #committer: Committer | undefined;

  constructor({ goals }: Baseline, committer: Committer | undefined) {
    this.#firstPlans = goals.map(({ plan }) => plan);
    this.#committer = committer;
  }

  nameOf({ loaded, id }: Claim): string {
    return this.#firstPlans.every((key) => key === loaded.key) ? id : `${loaded.path}#${id}`;
  }

  /** Notes tasks that were finished in one step, and gives their names. */
  add(first: CurrentTask, ...others: readonly CurrentTask[]): string[] {
    const all = [first, ...others];
    const names = all.map((each) => this.nameOf(each));
    this.remove(all);
    for (const each of all) if (each.task) this.finished.push({ id: this.nameOf(each), title: each.task.title });
    const subject = `${names[0]}: ${first.task?.title ?? "Close the plan"}`;
    this.#pending = [keyOf(first), others.length > 0 ? `Finish ${listOf(names)}` : subject];
    return names;
  }

  remove(tasks: readonly Claim[]): void {
    const names = new Set(tasks.map((each) => this.nameOf(each)));
    this.finished = this.finished.filter(({ id }) => !names.has(id));
  }

  noteRenewal(): void {
    this.#pending ??= ["", "Renew the receipts"];
  }

  /** Makes the commit that waits, and gives what there is to say of it. */
  commit(): string | undefined {
    const pending = this.#pending;
    this.#pending = undefined;
    return pending && this.#committer?.commit(...pending);
  }
}
