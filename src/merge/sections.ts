import { addToList } from "../checker/base/lists.ts";
import { isLine, isPart, type Line, type Part } from "./parts.ts";
import type { Sides } from "./sides.ts";

/**
 * Names the section that a task stands in, alike in all versions of the part that holds it and in
 * their merge. A heading that one side reworded goes by its text in the base.
 */
export class SectionNames {
  readonly #headings = new Map<Part, string[]>();
  readonly #baseHeadings = new Map<string, string>();

  constructor([base, ours, theirs]: Sides<Part>, merged?: Part) {
    for (const part of [base, ours, theirs]) this.#readHeadings(part);
    if (merged) this.#readHeadings(merged);
    this.#findRewordedHeadings(base, ours);
    this.#findRewordedHeadings(base, theirs);
  }

  of(task: Part): string {
    return this.#headingsAbove(task)
      .map((heading) => this.#baseHeadings.get(heading) ?? heading)
      .join("\n");
  }

  #headingsAbove(task: Part): string[] {
    return this.#headings.get(task) ?? [];
  }

  #readHeadings(part: Part): void {
    const title = titleOf(part);
    let open: Line[] = [];
    for (const piece of part.pieces) {
      const level = piece.headingLevel;
      if (level) open = open.filter(({ headingLevel = 0 }) => headingLevel < level);
      if (isPart(piece)) this.#headings.set(piece, open.map(trimmedText));
      else if (level && piece !== title) open.push(piece);
    }
  }

  /** A heading was reworded if it is gone, and all its remaining tasks are under one new heading. */
  #findRewordedHeadings(base: Part, side: Part): void {
    const inBase = new Set(base.pieces.filter(isLine).map(trimmedText));
    const inSide = new Set(side.pieces.filter(isLine).map(trimmedText));
    for (const [heading, successors] of this.#successorsOfHeadings(base, side)) {
      const [successor] = successors;
      if (!successor || inSide.has(heading) || inBase.has(successor)) continue;
      if (successors.every((each) => each === successor))
        this.#baseHeadings.set(successor, heading);
    }
  }

  /** By heading of the base: what stands in its place above each of its tasks on one side. */
  #successorsOfHeadings(base: Part, side: Part): Map<string, (string | undefined)[]> {
    const successors = new Map<string, (string | undefined)[]>();
    const tasksOfSide = tasksByName(side);
    for (const [name, [before, namesake]] of tasksByName(base)) {
      const [after, newNamesake] = tasksOfSide.get(name) ?? [];
      if (!before || !after || namesake || newNamesake) continue;
      for (const [depth, heading] of this.#headingsAbove(before).entries())
        addToList(successors, heading, this.#headingsAbove(after)[depth]);
    }
    return successors;
  }
}

export function tasksByName(part: Part): Map<string, Part[]> {
  const tasks = new Map<string, Part[]>();
  for (const task of part.pieces.filter(isPart)) addToList(tasks, task.baseName, task);
  return tasks;
}

/** The heading of the task or plan itself, which opens no section inside it. */
function titleOf({ task, pieces }: Part) {
  if (task) return pieces[0];
  const first = pieces.find((piece) => isPart(piece) || piece.headingLevel);
  return first?.headingLevel === 1 ? first : undefined;
}

function trimmedText({ text }: Line): string {
  return text.trim();
}
