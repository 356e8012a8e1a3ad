import { hasErrors } from "../checker/base/diagnostic.ts";
import { editorOf } from "../checker/editors/registry.ts";
import type { Reading } from "../checker/formats/definition.ts";
import { read } from "../checker/formats/read.ts";
import { faultsOf } from "../checker/model/decide.ts";
import type { Plan } from "../checker/model/plan.ts";
import { progressOf } from "../checker/model/progress.ts";
import type { Edit } from "../checker/syntax/source.ts";
import { findHiddenWork, findMisledDependency } from "./new-work.ts";
import { originsOf } from "./origins.ts";
import { cutIntoParts, type Part } from "./parts.ts";
import { faultInResult } from "./read-back.ts";
import { mapSides, type Sides } from "./sides.ts";
import { type Separators, TaskMerge } from "./tasks.ts";

export interface MergedPlan {
  /** With conflict markers, where there are conflicts. */
  bytes: Uint8Array;
  /** Each in words. */
  conflicts: string[];
}

/**
 * Merges two changes of a plan task by task. Nothing when a version is not a plan that can be cut
 * into tasks.
 */
export function mergePlans(path: string, versions: Sides<Uint8Array>): MergedPlan | undefined {
  const readings = mapSides(versions, (bytes): Reading => read(path, bytes));
  const [base, ours, theirs] = readings;
  const isFit = ({ format, plan, source }: Reading, nth: number) =>
    format === ours.format &&
    !plan.summaryAt &&
    !hasErrors(plan.diagnostics) &&
    plan.tasks.every((task) => task.source.extent) &&
    Buffer.compare(source.encoded(source.text), versions[nth] as Uint8Array) === 0;
  if (!ours.format || ours.format.tree || !readings.every(isFit)) return undefined;

  const plans = mapSides(readings, ({ plan }) => plan);
  const origins = originsOf(plans);
  const [baseOrigins, ourOrigins, theirOrigins] = origins;
  const parts: Sides<Part> = [
    cutIntoParts(base, baseOrigins),
    cutIntoParts(ours, ourOrigins),
    cutIntoParts(theirs, theirOrigins),
  ];
  const merge = new TaskMerge(separatorsOf(ours));
  const { conflicts } = merge;
  const merged = merge.part(parts);
  const bytes = ours.source.encoded(merged.text);
  if (conflicts.length > 0) return { bytes, conflicts };

  const result = read(path, bytes, { format: ours.format });
  const fault =
    newFaultIn(result, readings) ??
    faultInResult(merged, readings, result) ??
    findHiddenWork(plans, result.plan) ??
    findMisledDependency(plans, origins);
  if (fault) {
    const why = `The two changes do not fit together. ${fault}`;
    const marked = merge.conflict(why, ours.source.text, theirs.source.text);
    return { bytes: ours.source.encoded(marked), conflicts };
  }
  return { bytes: result.source.editedBytes(statusEdits(result, readings)), conflicts };
}

function separatorsOf({ format, source }: Reading): Separators {
  const lineBreak = source.text.includes("\r\n") ? "\r\n" : "\n";
  return {
    lineBreak,
    betweenTasks: format?.syntax === "json" ? `,${lineBreak}` : lineBreak,
    aroundText: format?.syntax === "markdown" ? lineBreak + lineBreak : lineBreak,
  };
}

/** What makes the result invalid where neither side was, such as a dependency on a removed task. */
function newFaultIn({ plan }: Reading, [, ours, theirs]: Sides<Reading>): string | undefined {
  const faultsIn = (each: Plan) =>
    faultsOf([each], { toleratesDoubts: true }).filter(
      ({ severity, code }) =>
        severity === "error" || code === "duplicate-id" || code === "dependency-cycle",
    );
  const faults = faultsIn(plan);
  const oldFaults = Math.max(faultsIn(ours.plan).length, faultsIn(theirs.plan).length);
  return faults.length > oldFaults ? faults.at(-1)?.message : undefined;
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
