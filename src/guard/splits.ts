import { quote } from "../checker/base/words.ts";
import { type Plan, replacementsOf, type Task } from "../checker/model/plan.ts";
import { type Progress, selfAndAncestors } from "../checker/model/progress.ts";
import type { Goal, GoalTask } from "./goal.ts";
import { widerPaths } from "./wider-paths.ts";

/**
 * The tasks of a plan that were split into parts. Anyone can write "Replaced by" as a reason, so a
 * split is judged by what its parts ask for.
 */
export class Splits {
  readonly #before: Goal;
  readonly #plan: Plan;
  readonly #progress: Progress;
  /** The present indexes of the tasks that the goal has. */
  readonly #known: ReadonlySet<number>;

  constructor(before: Goal, plan: Plan, progress: Progress, known: ReadonlySet<number>) {
    this.#before = before;
    this.#plan = plan;
    this.#progress = progress;
    this.#known = known;
  }

  /** The task whose reason explains a cancellation: the task itself, or its nearest ancestor. */
  causeOf(index: number): Task | undefined {
    const { tasks } = this.#plan;
    return selfAndAncestors(tasks, index)
      .map((each) => tasks[each] as Task)
      .find(({ state, reason }) => state === "cancelled" && reason);
  }

  /** Waiting for every part of a task that was split is as strict as waiting for that task. */
  waitsForPartsOf({ dependsOn }: Task, id: string): boolean {
    const whole = this.causeOf(this.#indexOf(id));
    return [replacementsOf(whole), this.#lastPartsOf(whole)].some(
      (parts) => parts.length > 0 && parts.every((part) => dependsOn.includes(part)),
    );
  }

  /**
   * A sentence on how the parts of `whole` ask for less than `old` did, or nothing if they do not.
   * `old` is what `task` was, and that is `whole` or a subtask of it.
   */
  shortfallOf(old: GoalTask, task: Task, whole: Task): string | undefined {
    const ids = this.#lastPartsOf(whole);
    if (ids.length === 0) return "Its parts only replace each other.";
    const unfit = ids.map((id) => this.#faultOfPart(id, old)).find(Boolean);
    if (unfit) return unfit;
    const parts = ids.map((id) => this.#plan.tasks[this.#indexOf(id)] as Task);
    // Parts take their paths from the whole, so a subtask's own are no measure for them.
    const freer = task === whole && parts.find((part) => this.#mayChangeMore(part, old));
    if (freer) return `Its part ${quote(freer.id)} may change more files.`;
    return this.#lostRequirement(old, parts);
  }

  #indexOf(id: string): number {
    return this.#progress.graph.indexOf.get(id) ?? -1;
  }

  /** The ids of a task's parts. A part that was split in turn gives way to its own. */
  #lastPartsOf(whole: Task | undefined): string[] {
    const last: string[] = [];
    const ids = new Set(replacementsOf(whole));
    // The loop also visits what it adds.
    for (const id of ids) {
      const parts = replacementsOf(this.#plan.tasks[this.#indexOf(id)]);
      if (parts.length === 0) last.push(id);
      for (const part of parts) ids.add(part);
    }
    return last;
  }

  #faultOfPart(id: string, old: GoalTask): string | undefined {
    const index = this.#indexOf(id);
    const { graph, states } = this.#progress;
    if (index < 0) return `The plan has no task ${quote(id)}.`;
    if (this.#known.has(index)) return `${quote(id)} is no new task.`;
    if (states[index] === "cancelled") return `Its part ${quote(id)} is cancelled.`;
    if (old.required && !graph.required[index]) return `Its part ${quote(id)} is optional.`;
    return undefined;
  }

  #mayChangeMore(part: Task, old: GoalTask): boolean {
    const hasNewPattern = part.mayChange.some((pattern) => !old.mayChange?.includes(pattern));
    return hasNewPattern || widerPaths(old, part, this.#before).length > 0;
  }

  #lostRequirement(old: GoalTask, parts: readonly Task[]): string | undefined {
    const checking = parts.filter(({ recheck }) => recheck || !old.recheck);
    const checks = new Set([...this.#plan.checks, ...checking.flatMap((part) => part.checks)]);
    const check = old.checks.find((each) => !checks.has(each));
    if (check !== undefined) return `No part keeps its check ${quote(check)}.`;

    const criteria = new Set(parts.flatMap((part) => part.criteria));
    const criterion = old.criteria.find((each) => !criteria.has(each));
    if (criterion !== undefined) return `No part keeps its criterion ${quote(criterion)}.`;

    // A dependency that is cancelled, as a sibling subtask is, gets its own judgement.
    const awaited = new Set(parts.flatMap((part) => part.dependsOn));
    const dependency = old.dependsOn.find(
      (id) => !awaited.has(id) && this.#progress.states[this.#indexOf(id)] !== "cancelled",
    );
    return dependency === undefined ? undefined : `No part waits for ${quote(dependency)}.`;
  }
}
