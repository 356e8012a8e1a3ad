import { quote } from "../checker/base/words.ts";
import type { Reading } from "../checker/formats/definition.ts";
import { findMiscounted, findMiscountedInFile } from "./counts.ts";
import { cutIntoParts, isPart, ownLinesOf, type Part } from "./parts.ts";
import { SectionNames } from "./sections.ts";
import { mapSides, mergedValue, type Sides } from "./sides.ts";

/** A task or the plan as it was merged, and the versions that it was merged from. */
export interface MergedPart {
  text: string;
  versions: Sides<Part | undefined>;
  /** The tasks directly inside it, in their order. */
  tasks: MergedPart[];
}

/**
 * The rule that every clean merge keeps. When its text is read again, each task has the id, state
 * and section that the sides gave it, and each task and line is there as often as they left it.
 * Says how the result breaks that rule, if it does.
 */
export function faultInResult(
  merged: MergedPart,
  sides: Sides<Reading>,
  result: Reading,
): string | undefined {
  const names = mapSides(merged.versions, (part) => (part ? taskNamesIn(part) : []));
  const [name] = findMiscounted(names, mergedTaskNamesIn(merged));
  if (name !== undefined) return `The task ${quote(name)} would be lost or doubled.`;
  const line = findMiscountedInFile(sides, result);
  if (line !== undefined) return `The line ${quote(line)} would be lost or doubled.`;
  return faultInPart(merged, cutIntoParts(result));
}

function faultInPart(merged: MergedPart, result: Part): string | undefined {
  if (merged.versions.every((part) => part?.text === result.text)) return undefined;
  // A part that only one side has must be as it is there.
  const present = merged.versions.findLast(Boolean) as Part;
  const sides = mapSides(merged.versions, (part) => part ?? present);
  const [line] = findMiscounted(mapSides(sides, trimmedLinesOf), trimmedLinesOf(result));
  if (line !== undefined)
    return `The line ${quote(line)} would be lost, doubled or made part of another task.`;

  const tasks = result.pieces.filter(isPart);
  if (tasks.length !== merged.tasks.length) return "A task would get another parent.";
  if (tasks.length === 0) return undefined;
  const facts = factsIn(sides, result);
  for (const [nth, expected] of merged.tasks.entries()) {
    const task = tasks[nth] as Part;
    for (const [fact, factOf] of facts) {
      const given = mapSides(expected.versions, (version) => version && factOf(version));
      if (mergedValue(given) !== factOf(task))
        return `The ${fact} of ${quote(task.name)} would not be what the two sides gave it.`;
    }
    const fault = faultInPart(expected, task);
    if (fault) return fault;
  }
  return undefined;
}

/** What a merge must not change by itself about a task that stands directly in the given part. */
function factsIn(sides: Sides<Part>, result: Part): [string, (task: Part) => unknown][] {
  const sections = new SectionNames(sides, result);
  // The subtasks of an optional task are optional with it, whichever side added them.
  const isOptional = (task: Part) => !result.task?.optional && task.task?.optional;
  return [
    ["id", ({ name }) => name],
    ["state", ({ task }) => task?.state],
    ["section", (task) => sections.of(task)],
    ["optional flag", isOptional],
  ];
}

function trimmedLinesOf(part: Part): string[] {
  return ownLinesOf(part).map((line) => line.trim());
}

function taskNamesIn(part: Part): string[] {
  return part.pieces.filter(isPart).flatMap((task) => [task.baseName, ...taskNamesIn(task)]);
}

function mergedTaskNamesIn({ tasks }: MergedPart): string[] {
  return tasks.flatMap((task) => {
    const { baseName } = task.versions.findLast(Boolean) as Part;
    return [baseName, ...mergedTaskNamesIn(task)];
  });
}
