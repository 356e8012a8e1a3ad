import { clip, listOf, oneLine } from "../../checker/base/words.ts";
import { findAgain, knownTasksOf } from "../../checker/model/identity.ts";
import type { Task } from "../../checker/model/plan.ts";
import type { Baseline } from "../../guard/baseline.ts";
import type { LoadedPlan } from "../../store/load.ts";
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

  readonly #subject: string | undefined;

  constructor({ goals }: Baseline, committer: Committer | undefined, subject: string | undefined) {
    this.#subject = subject;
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
    for (const each of all)
      if (each.task) this.finished.push({ id: this.nameOf(each), title: each.task.title });
    const subject = subjectLine(
      this.#subject,
      names[0] as string,
      first.task?.title ?? "Close the plan",
    );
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
  async commit(signal: AbortSignal): Promise<string | undefined> {
    const pending = this.#pending;
    this.#pending = undefined;
    return pending && this.#committer?.commit(...pending, signal);
  }
}

export function subjectLine(template: string | undefined, id: string, title: string): string {
  return clip(
    oneLine(
      (template ?? "{id}: {title}").replace(/\{id\}|\{title\}/g, (key) =>
        key === "{id}" ? id : title,
      ),
    ),
    100,
  );
}

/** A claimed task in another copy of its plan, also where its text has gained a remark. */
export function findClaimed(
  claim: CurrentTask,
  all: readonly LoadedPlan[],
): CurrentTask | undefined {
  const loaded = all.find(({ key }) => key === claim.loaded.key);
  const { plan } = claim.loaded;
  const task =
    loaded?.plan.tasks[
      findAgain(knownTasksOf(plan), loaded.plan)[plan.tasks.indexOf(claim.task as Task)] ?? -1
    ];
  return loaded && task && { loaded, id: task.id, task };
}
