import { refused, usage } from "../checker/base/errors.ts";
import { didYouMean, nearest } from "../checker/base/suggest.ts";
import { quote } from "../checker/base/words.ts";
import { cannotEdit } from "../checker/editors/common/prose-edits.ts";
import type { Editor, PlanEdit, Setting } from "../checker/editors/definition.ts";
import { editorOf } from "../checker/editors/registry.ts";
import { faultsOf } from "../checker/model/decide.ts";
import { graphOf, isForeignName } from "../checker/model/graph.ts";
import type { NewTask, TaskKey } from "../checker/model/new-task.ts";
import type { Task } from "../checker/model/plan.ts";
import type { State } from "../checker/model/state.ts";
import { amend, goalBeforeAmendment, isGuarded } from "../guard/amendment-records.ts";
import type { Goal } from "../guard/goal.ts";
import type { Call } from "../store/call.ts";
import {
  afterEdits,
  applyTaskStates,
  editedBytes,
  fileIn,
  type LoadedPlan,
  link,
  taskIn,
} from "../store/load.ts";
import { PlanChange } from "../store/plan-change.ts";
import type { Transaction } from "../store/transaction.ts";
import { changeOf } from "./change.ts";
import type { Replanning } from "./types.ts";

/**
 * Changes to what a plan asks for. Each is made in memory and read back, and then all are saved
 * together.
 */
export class Revision {
  /** The plan as it reads after the changes so far. */
  loaded: LoadedPlan;
  readonly #stored: LoadedPlan;
  readonly #transaction: Transaction;
  readonly #call: Call;
  readonly #goal: Goal | undefined;
  readonly #tasksInCycles: number;

  constructor(transaction: Transaction, stored: LoadedPlan, call: Call) {
    this.loaded = this.#stored = stored;
    this.#transaction = transaction;
    this.#call = call;
    this.#goal = goalBeforeAmendment(stored, call);
    this.#tasksInCycles = graphOf(stored.plan.tasks).cycles.flat().length;
  }

  get isChanged(): boolean {
    return this.loaded !== this.#stored;
  }

  get editor(): Editor {
    const editor = editorOf(this.loaded);
    if (!editor) throw usage(`${this.loaded.path} has no list to add to.`);
    return editor;
  }

  apply(edits: readonly PlanEdit[]): void {
    const isSame = [...editedBytes(this.loaded, edits)].every(
      ([name, bytes]) =>
        Buffer.compare(bytes, fileIn(this.loaded, name)?.bytes ?? Buffer.of()) === 0,
    );
    if (isSame && !edits.some((edit) => "isRemoved" in edit)) return;
    this.loaded = afterEdits(this.loaded, edits);
  }

  /** The task with an id, as it reads now. */
  task(id: string): Task {
    return taskIn(this.loaded, id) as Task;
  }

  /**
   * Gives the new task's id. Any other result than one more task means that the edit changed the
   * plan's structure.
   */
  add(task: NewTask, before?: Task): string {
    if (this.loaded.plan.status === "closed") this.apply(this.editor.setStatus?.("active") ?? []);
    const old = new Set(this.loaded.plan.tasks.map(({ id }) => id));
    const repeats = () => graphOf(this.loaded.plan.tasks).repeats.length;
    const repeated = repeats();
    const parent = before && this.loaded.plan.tasks[this.task(before.id).parent];
    this.apply(this.editor.add(task, before && this.task(before.id)));
    // Tasks with one id go by their order, so a new one above them would take the place of another.
    if (before && repeats() > repeated)
      throw refused(
        "id-taken",
        `${quote(task.title)} would get the id of another task. Give it an --id.`,
      );
    const { tasks, path } = this.loaded.plan;
    const [added, ...more] = tasks.filter(({ id }) => !old.has(id));
    const isBeside = !parent || tasks[added?.parent ?? -1]?.id === parent.id;
    if (added && isBeside && more.length === 0 && tasks.length === old.size + 1) return added.id;
    const message = `A task cannot be added to ${path} without changing others. Close any open fence or comment, or add it by hand.`;
    throw refused("unsafe-edit", message);
  }

  /** Gives the task's id, which follows its title in some formats. */
  set(id: string, setting: Setting): string {
    const { plan } = this.loaded;
    const task = this.task(id);
    if (!this.editor.keys.includes(setting.key))
      throw usage(
        `A ${plan.format?.name} has no way to hold or change ${FIELD_NAMES[setting.key]}. "loopfile convert" makes a workplan of it.`,
      );
    const others = (all: readonly Task[], own: Task | undefined) =>
      String(
        all.flatMap((each) => (each === own ? [] : JSON.stringify([each.id, each.title]))).sort(),
      );
    this.apply(this.editor.set?.(task, setting) ?? []);
    const { tasks } = this.loaded.plan;
    const now = plan.format?.idsFollowText
      ? tasks[plan.tasks.indexOf(task)]
      : taskIn(this.loaded, id);
    if (!now || !says(now, setting) || others(tasks, now) !== others(plan.tasks, task))
      throw cannotEdit(FIELD_NAMES[setting.key], task);
    return now.id;
  }

  /** Refuses an id that no task has, and gives the others as the plan writes them. */
  knownIds(ids: readonly string[]): string[] {
    const { tasks, canonicalId = String } = this.loaded.plan;
    const known = tasks.map(({ id }) => id);
    const unknown = ids.find((id) => !known.includes(canonicalId(id)) && !isForeignName(id));
    if (unknown !== undefined)
      throw usage(
        `No task has the id ${quote(unknown)} to depend on.${didYouMean(nearest(unknown, known))}`,
      );
    return ids.map((id) => (isForeignName(id) ? id : canonicalId(id)));
  }

  /**
   * Saves and logs the changes, unless they leave the plan invalid.
   *
   * `finish` makes any further changes to states and records. If a task's key has changed, it gives
   * the old key and the new one.
   *
   * If a loop guards the plan, this gives whether that loop will accept the changes as a person's.
   */
  save(
    log: readonly string[],
    finish?: (change: PlanChange) => [old: string, now: string] | undefined,
  ): boolean | undefined {
    const { loaded } = this;
    if (this.isChanged) link([loaded], this.#call);
    const faults = faultsOf([loaded.plan], { toleratesDoubts: true });
    const hasNewCycle = graphOf(loaded.plan.tasks).cycles.flat().length > this.#tasksInCycles;
    const fault = faults.findLast(
      ({ severity, code }) => severity === "error" || (hasNewCycle && code === "dependency-cycle"),
    );
    if (fault)
      throw refused("unsafe-edit", `That would leave ${loaded.path} invalid. ${fault.message}`);

    if (this.isChanged) applyTaskStates(loaded);
    const change = new PlanChange(this.#transaction, loaded, this.#call);
    const renamed = finish?.(change);
    change.save(this.#stored);
    for (const line of log) change.log(line);
    if (!this.#goal) return isGuarded(loaded) ? false : undefined;
    amend(this.#transaction.writes, loaded, this.#goal, log.join("; "), renamed);
    return true;
  }
}

export const FIELD_NAMES: Readonly<Record<TaskKey, string>> = {
  title: "title",
  description: "description",
  priority: "priority",
  dependsOn: "dependencies",
  checks: "checks",
  paths: "paths",
  mayChange: "files that it may change",
  assignee: "assignee",
};

/**
 * Whether a task has the value that was set. It may have more: some formats add text to a
 * description, or make a parent depend on its subtasks.
 */
export function says(task: Task, { key, value }: Setting): boolean {
  const words = (text = "") => text.replace(/[^\p{L}\p{N}]/gu, "");
  if (key === "title")
    return [task.title, `${task.id} ${task.title}`, `${task.id}: ${task.title}`].includes(value);
  if (key === "description") return words(task.source.description()).includes(words(value));
  return (
    key === "priority" ||
    key === "assignee" ||
    (value as readonly string[]).every((item) => task[key].includes(item))
  );
}

/** `isTakenIn` is what `save` gave. */
export function replanningOf(
  loaded: LoadedPlan,
  id: string,
  state: State,
  changed: boolean,
  notes: readonly string[] = [],
  isTakenIn?: boolean,
): Replanning {
  const inLoop = isTakenIn
    ? "The loop takes this in, and names it when it ends."
    : "This comes from a worker or an agent, so the loop holds the plan to what it asked for before.";
  return {
    ...changeOf(loaded, id, state, { changed }),
    notes: [...notes, ...(isTakenIn === undefined ? [] : [inLoop])],
  };
}
