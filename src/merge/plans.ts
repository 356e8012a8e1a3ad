import { hasErrors } from "../checker/base/diagnostic.ts";
import { addToList } from "../checker/base/lists.ts";
import { quote } from "../checker/base/words.ts";
import { editorOf } from "../checker/editors/registry.ts";
import type { Reading } from "../checker/formats/definition.ts";
import { read } from "../checker/formats/read.ts";
import { faultsOf } from "../checker/model/decide.ts";
import { knownTasksOf, rememberedByIndex } from "../checker/model/identity.ts";
import type { Plan, Task } from "../checker/model/plan.ts";
import { progressOf } from "../checker/model/progress.ts";
import { isClosed, type State } from "../checker/model/state.ts";
import type { Span } from "../checker/syntax/fault.ts";
import type { Edit } from "../checker/syntax/source.ts";
import { mergeLines } from "./lines.ts";

export interface MergedPlan {
  /** With conflict markers, where there are conflicts. */
  bytes: Uint8Array;
  /** Each in words. */
  conflicts: string[];
}

/** A task, or the whole plan, cut into its own text and its subtasks. */
interface Part {
  key: string;
  task: Task | undefined;
  /** The text between the task before it and itself. */
  gap: string;
  whole: string;
  /** The text before its first subtask, and after its last. */
  head: string;
  tail: string;
  children: Map<string, Part>;
}

type Sides<Value> = [base: Value, ours: Value, theirs: Value];

/**
 * Merges two changes of a plan task by task. Nothing when a version is not a plan that can be cut
 * into tasks.
 */
export function mergePlans(path: string, versions: Sides<Uint8Array>): MergedPlan | undefined {
  const readings = versions.map((bytes): Reading => read(path, bytes)) as Sides<Reading>;
  const [base, ours, theirs] = readings;
  const isFit = ({ format, plan, source }: Reading, nth: number) =>
    format === ours.format &&
    !plan.summaryAt &&
    !hasErrors(plan.diagnostics) &&
    plan.tasks.every((task) => task.source.extent) &&
    Buffer.compare(source.encoded(source.text), versions[nth] as Uint8Array) === 0;
  if (!ours.format || ours.format.tree || !readings.every(isFit)) return undefined;

  const parts = readings.map((reading) => cutIntoParts(reading, base.plan)) as Sides<Part>;
  const merge = new Merge(ours.source.text.includes("\r\n") ? "\r\n" : "\n");
  const text = merge.part(parts);
  if (merge.conflicts.length > 0)
    return { bytes: ours.source.encoded(text), conflicts: merge.conflicts };
  const merged = read(path, ours.source.encoded(text), { format: ours.format });
  const fault = faultIn(merged, readings, merge.states);
  if (fault)
    return {
      bytes: ours.source.encoded(marked(ours.source.text, theirs.source.text, merge.lineBreak)),
      conflicts: [fault],
    };
  return { bytes: merged.source.editedBytes(statusEdits(merged, readings)), conflicts: [] };
}

function cutIntoParts({ plan, source: { text } }: Reading, base: Plan): Part {
  const known = knownTasksOf(plan);
  const remembered = rememberedByIndex(knownTasksOf(base), plan);
  const below = new Map<number, number[]>();
  for (const [index, { parent }] of plan.tasks.entries()) addToList(below, parent, index);
  const partOf = (index: number, { start, end }: Span, gap: string): Part => {
    const children = new Map<string, Part>();
    let at: number | undefined;
    let head = text.slice(start, end);
    for (const child of below.get(index) ?? []) {
      const span = plan.tasks[child]?.source.extent?.() as Span;
      if (at === undefined) head = text.slice(start, span.start);
      const part = partOf(child, span, text.slice(at ?? span.start, span.start));
      children.set(part.key, part);
      at = span.end;
    }
    const key = (remembered.get(index) ?? known[index])?.id ?? "";
    return {
      key,
      task: plan.tasks[index],
      gap,
      whole: text.slice(start, end),
      head,
      tail: text.slice(at ?? end, end),
      children,
    };
  };
  return partOf(-1, { start: 0, end: text.length }, "");
}

function marked(ours: string, theirs: string, lineBreak: string): string {
  return ["", "<<<<<<< ours", ours, "=======", theirs, ">>>>>>> theirs", ""].join(lineBreak);
}

class Merge {
  readonly conflicts: string[] = [];
  /** The state that each task of the result must have, in their order. */
  readonly states: State[] = [];
  readonly lineBreak: string;

  constructor(lineBreak: string) {
    this.lineBreak = lineBreak;
  }

  part(sides: Sides<Part>): string {
    const [base, ours, theirs] = sides;
    if (base.whole === theirs.whole || ours.whole === theirs.whole) return this.#take(ours);
    if (base.whole === ours.whole) return this.#take(theirs);
    const name = ours.task ? quote(ours.task.id) : "the text around the tasks";
    const state = ours.task?.state === base.task?.state ? theirs.task?.state : ours.task?.state;
    const clash = stateClash(name, state, sides);
    if (clash) return this.#conflict(clash, ours.whole, theirs.whole);

    if (state) this.states.push(state);
    const lines = (key: "head" | "tail" | "whole") =>
      mergeLines(base[key], ours[key], theirs[key]) ??
      this.#conflict(`Both sides change the same lines of ${name}.`, ours[key], theirs[key]);
    if (sides.every(hasChildren)) return lines("head") + this.#children(sides) + lines("tail");
    // A version has no subtasks, so the result has those of the side that changed their number.
    const { children } = ours.children.size === base.children.size ? theirs : ours;
    for (const child of children.values()) this.#take(child);
    return lines("whole");
  }

  #children(sides: Sides<Part>): string {
    const [base, ours, theirs] = sides.map(({ children }) => children) as Sides<Map<string, Part>>;
    const lastWithGap = [...ours.values(), ...theirs.values()].findLast(({ gap }) => gap !== "");
    const usualGap = lastWithGap?.gap ?? this.lineBreak;
    let text = "";
    for (const key of orderOf([base, ours, theirs])) {
      const merged = this.#child([base.get(key), ours.get(key), theirs.get(key)]);
      if (!merged) continue;
      // The first task has no gap, and may not be the first any more.
      const gap =
        text === "" ? merged.gap.replace(/^\s*,?\s*(?:- +)?$/, "") : merged.gap || usualGap;
      text += gap + merged.whole;
    }
    return text;
  }

  /** Nothing for a task that one side has removed and the other has left as it was. */
  #child([base, ours, theirs]: Sides<Part | undefined>): Pick<Part, "gap" | "whole"> | undefined {
    const present = (ours ?? theirs) as Part;
    const name = quote(present.task?.id);
    if (base && ours && theirs) {
      const gap =
        mergeLines(base.gap, ours.gap, theirs.gap) ??
        this.#conflict(`Both sides change the text above ${name}.`, ours.gap, theirs.gap);
      return { gap, whole: this.part([base, ours, theirs]) };
    }
    const { gap } = present;
    if (base?.whole === present.whole) return undefined;
    if (base) {
      const why = `${name} was removed or moved on one side, and changed on the other.`;
      return { gap, whole: this.#conflict(why, ours?.whole ?? "", theirs?.whole ?? "") };
    }
    if (ours && theirs && ours.whole !== theirs.whole) {
      const why = `Both sides add a task ${name}. Keep both, and give one of them another id.`;
      return { gap, whole: this.#conflict(why, ours.whole, theirs.whole) };
    }
    return { gap, whole: this.#take(present) };
  }

  #take({ task, children, whole }: Part): string {
    if (task) this.states.push(task.state);
    for (const child of children.values()) this.#take(child);
    return whole;
  }

  #conflict(why: string, ours: string, theirs: string): string {
    this.conflicts.push(why);
    return marked(ours, theirs, this.lineBreak);
  }
}

function hasChildren({ children }: Part): boolean {
  return children.size > 0;
}

/** Why a task that both sides have changed cannot be given `state`, if it cannot. */
function stateClash(
  name: string,
  state: State | undefined,
  sides: Sides<Part>,
): string | undefined {
  const [base, ours, theirs] = sides;
  const allDiffer = new Set(sides.map(({ task }) => task?.state)).size === sides.length;
  if (allDiffer)
    return `${name} is ${ours.task?.state} on one side and ${theirs.task?.state} on the other.`;
  // One side closed the task as it stood, which says nothing about the task as the other side has
  // rewritten it.
  const isRewrittenAndOpen = (side: Part) =>
    side.task &&
    !isClosed(side.task.state) &&
    hasChildren(side) === hasChildren(base) &&
    side.head + side.tail !== base.head + base.tail;
  if (state && isClosed(state) && [ours, theirs].some(isRewrittenAndOpen))
    return `${name} is ${state} on one side, and was changed on the other.`;
  return undefined;
}

/**
 * The order of the side that has moved tasks, or else ours. What only the other has follows what it
 * follows there.
 */
function orderOf([base, ours, theirs]: Sides<Map<string, Part>>): string[] {
  const isMoved = (side: Map<string, Part>) =>
    String([...side.keys()].filter((key) => base.has(key))) !==
    String([...base.keys()].filter((key) => side.has(key)));
  const [first, second] = isMoved(theirs) && !isMoved(ours) ? [theirs, ours] : [ours, theirs];
  const order = [...first.keys()];
  let at = 0;
  for (const key of second.keys()) {
    if (first.has(key)) {
      at = order.indexOf(key, order[at] === key ? at : 0) + 1;
      continue;
    }
    while (at < order.length && !base.has(order[at] as string) && !second.has(order[at] as string))
      at++;
    order.splice(at++, 0, key);
  }
  return order;
}

/**
 * The merged text is read back, so that no slip in cutting it can invent a state or lose a task.
 */
function faultIn(
  { plan }: Reading,
  [, ours, theirs]: Sides<Reading>,
  states: readonly State[],
): string | undefined {
  const faultsIn = (each: Plan) =>
    faultsOf([each], { toleratesDoubts: true }).filter(
      ({ severity, code }) =>
        severity === "error" || code === "duplicate-id" || code === "dependency-cycle",
    );
  const faults = faultsIn(plan);
  const oldFaults = Math.max(faultsIn(ours.plan).length, faultsIn(theirs.plan).length);
  if (faults.length > oldFaults)
    return `The two changes do not fit together. ${faults.at(-1)?.message}`;
  return String(plan.tasks.map(({ state }) => state)) === String(states)
    ? undefined
    : "The two changes cannot be told apart by task.";
}

/**
 * A workplan closes with its last task and opens with a new one, as it would have had the changes
 * been made in turn.
 */
function statusEdits(merged: Reading, [, ...sides]: Sides<Reading>): Edit[] {
  const { plan } = merged;
  const editor = editorOf(merged);
  const isOpen = ({ tasks }: Plan) => progressOf(tasks).open > 0;
  if (plan.status === "closed" && isOpen(plan))
    return (editor?.setStatus?.("active") ?? []) as Edit[];
  const closes =
    plan.status === "active" && !isOpen(plan) && sides.every((side) => isOpen(side.plan));
  return closes ? ((editor?.setStatus?.("closed") ?? []) as Edit[]) : [];
}
