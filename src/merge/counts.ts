import type { Reading } from "../checker/formats/definition.ts";
import { mapSides, type Sides } from "./sides.ts";

/**
 * The values whose count in the result is not the base's with both changes applied. What both sides
 * added, or both removed, may be one change that they share or two changes.
 */
export function findMiscounted(sides: Sides<string[]>, result: string[]): string[] {
  const counts = mapSides(sides, countEach);
  const resultCounts = countEach(result);
  return [...new Set([...sides.flat(), ...result])].filter((value) => {
    const [base, ours, theirs] = mapSides(counts, (each) => each.get(value) ?? 0);
    const allowed = [ours + theirs - base];
    if (ours > base && theirs > base) allowed.push(Math.max(ours, theirs));
    if (ours < base && theirs < base) allowed.push(Math.min(ours, theirs));
    const count = resultCounts.get(value) ?? 0;
    return count < Math.min(...allowed) || count > Math.max(...allowed);
  });
}

/**
 * The same count over the whole file, for prose and comments that a side has moved into or out of a
 * task. Only a line that stands once can be followed there, and a status comes and goes with work.
 */
export function findMiscountedInFile(sides: Sides<Reading>, result: Reading): string | undefined {
  const isProseOrComment = (line: string) =>
    result.format?.syntax === "markdown" ? line !== "" : line.startsWith("#");
  const lines = mapSides(sides, linesOf);
  const counts = mapSides(lines, countEach);
  const miscounted = findMiscounted(lines, linesOf(result)).filter(
    (line) => isProseOrComment(line) && counts.every((each) => (each.get(line) ?? 0) <= 1),
  );
  if (miscounted.length === 0) return undefined;
  const statusLines = new Set(sides.flatMap(statusLinesOf));
  return miscounted.find((line) => !statusLines.has(line));
}

function linesOf({ source }: Reading): string[] {
  return source.text.split("\n").map((line) => line.trim());
}

function statusLinesOf(reading: Reading): (string | undefined)[] {
  const lines = linesOf(reading);
  return reading.plan.tasks.map(({ source }) => lines[source.place("status").line - 1]);
}

export function countEach(values: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}
