import { quote } from "../checker/base/words.ts";
import { isClosed } from "../checker/model/state.ts";
import type { LineClash } from "./additions.ts";
import { mergeLines, type PieceVersions } from "./lines.ts";
import { pairTasks, type TaskVersions } from "./pairs.ts";
import { isLine, isPart, ownLinesOf, type Part, type Piece } from "./parts.ts";
import type { MergedPart } from "./read-back.ts";
import { SectionNames } from "./sections.ts";
import { mapSides, mergedValue, type Sides } from "./sides.ts";
import { spaceBetween } from "./spacing.ts";

/** How a file separates things, for where its versions have no example. */
export interface Separators {
  lineBreak: string;
  betweenTasks: string;
  aroundText: string;
}

/** Merges a plan's tasks, each with its own versions, and writes the text of the result. */
export class TaskMerge {
  readonly conflicts: string[] = [];
  readonly #separators: Separators;

  constructor(separators: Separators) {
    this.#separators = separators;
  }

  part(sides: Sides<Part>): MergedPart {
    const [base, ours, theirs] = sides;
    if (base.text === theirs.text || ours.text === theirs.text) return taken(ours, sides);
    if (base.text === ours.text) return taken(theirs, sides);
    const clash = stateClash(sides) ?? identityClash(sides);
    if (clash) return this.#conflictOver(sides, clash);

    const { versionsOf, ambiguousName } = pairTasks(sides);
    if (ambiguousName !== undefined) {
      const why = `Several tasks are called ${quote(ambiguousName)}, and both sides change them.`;
      return this.#conflictOver(sides, why);
    }
    const pieces = mergeLines(sides, versionsOf);
    if (ours.task && pieces.some(isClash))
      return this.#conflictOver(
        sides,
        `Both sides change the same lines of ${quote(ours.task.id)}.`,
      );
    return this.#join(pieces, sides);
  }

  /** Notes a conflict, and gives both texts between markers. */
  conflict(why: string, ours: string, theirs: string): string {
    this.conflicts.push(why);
    const lines = ["", "<<<<<<< ours", ours, "=======", theirs, ">>>>>>> theirs", ""];
    return lines.join(this.#separators.lineBreak);
  }

  #join(pieces: (PieceVersions | LineClash)[], sides: Sides<Part>): MergedPart {
    const tasks: MergedPart[] = [];
    const sections = new SectionNames(sides);
    let text = mergedSpace(sides, (part) => part.pieces[0]?.spaceBefore ?? "");
    let previous: PieceVersions | undefined;
    for (const versions of pieces) {
      if (isClash(versions)) {
        text += this.#conflictOverLines(versions);
        continue;
      }
      const piece = versions.findLast(Boolean) as Piece;
      const merged = isLine(piece) ? piece : this.#task(versions as TaskVersions, sections);
      if (!merged) continue;
      if ("versions" in merged) tasks.push(merged);
      if (previous) text += this.#space(previous, versions, sides);
      text += merged.text;
      previous = versions;
    }
    text += mergedSpace(sides, (part) => part.spaceAtEnd);
    return { text, versions: sides, tasks };
  }

  #space(first: PieceVersions, second: PieceVersions, sides: Sides<Part>): string {
    const { betweenTasks, aroundText } = this.#separators;
    const areTasks = [...first, ...second].every((piece) => !piece || isPart(piece));
    return spaceBetween(first, second, sides) ?? (areTasks ? betweenTasks : aroundText);
  }

  /** Nothing for a task that one side has removed and the other has left as it was. */
  #task(versions: TaskVersions, sections: SectionNames): MergedPart | undefined {
    const [base, ours, theirs] = versions;
    if (base && ours && theirs) return this.part([base, ours, theirs]);
    const present = ours ?? theirs;
    if (!present || (base && isUntouched(base, present, sections))) return undefined;
    const name = quote(present.task?.id);
    if (base) {
      const why = `${name} was removed or moved on one side, and changed on the other.`;
      return this.#conflictOver(versions, why);
    }
    if (ours && theirs && ours.text !== theirs.text) {
      const why = `Both sides add a task ${name}. Keep both, and give one of them another id.`;
      return this.#conflictOver(versions, why);
    }
    return taken(present, versions);
  }

  #conflictOver(versions: TaskVersions, why: string): MergedPart {
    const [, ours, theirs] = versions;
    return { text: this.conflict(why, ours?.text ?? "", theirs?.text ?? ""), versions, tasks: [] };
  }

  #conflictOverLines({ ours, theirs }: LineClash): string {
    const place = quote((ours[0] ?? theirs[0])?.text.trim());
    const why = `Both sides change the text around the tasks, at ${place}.`;
    return this.conflict(why, this.#textOf(ours), this.#textOf(theirs));
  }

  #textOf(pieces: Piece[]): string {
    let text = "";
    for (const [nth, piece] of pieces.entries()) {
      const isNeighbour = piece.previous === pieces[nth - 1];
      if (nth > 0) text += isNeighbour ? piece.spaceBefore : this.#separators.lineBreak;
      text += piece.text;
    }
    return text;
  }
}

function isClash(piece: PieceVersions | LineClash): piece is LineClash {
  return !Array.isArray(piece);
}

/** A move to another section is a change, as from "Future" to the work that is due. */
function isUntouched(base: Part, side: Part, sections: SectionNames): boolean {
  return (
    base.text === side.text &&
    base.task?.optional === side.task?.optional &&
    sections.of(base) === sections.of(side)
  );
}

/** One version as it stands, with all that is inside it. */
function taken(part: Part, versions: TaskVersions): MergedPart {
  const tasks = part.pieces.filter(isPart).map((task) => taken(task, [task, task, task]));
  return { text: part.text, versions, tasks };
}

function mergedSpace(sides: Sides<Part>, spaceOf: (part: Part) => string): string {
  const [, ours] = sides;
  return mergedValue(mapSides(sides, spaceOf)) ?? spaceOf(ours);
}

/** Why a task that both sides have changed cannot be given one state, if it cannot. */
function stateClash(sides: Sides<Part>): string | undefined {
  const [base, ours, theirs] = sides;
  if (!ours.task) return undefined;
  const name = quote(ours.task.id);
  const state = mergedValue(mapSides(sides, ({ task }) => task?.state));
  if (!state)
    return `${name} is ${ours.task.state} on one side and ${theirs.task?.state} on the other.`;
  // One side closed the task as it stood, which says nothing about the task as the other side has
  // rewritten it.
  const isRewrittenAndOpen = (side: Part) =>
    side.task &&
    !isClosed(side.task.state) &&
    side.pieces.some(isPart) === base.pieces.some(isPart) &&
    ownLinesOf(side).join("\n") !== ownLinesOf(base).join("\n");
  if (isClosed(state) && [ours, theirs].some(isRewrittenAndOpen))
    return `${name} is ${state} on one side, and was changed on the other.`;
  return undefined;
}

/** Why the two sides may not mean the same task, if they may not. */
function identityClash([base, ours, theirs]: Sides<Part>): string | undefined {
  if (!ours.isInDoubt && !theirs.isInDoubt) return undefined;
  const isRewordedAlike =
    ours.isInDoubt && theirs.isInDoubt && ours.task?.title === theirs.task?.title;
  if (isRewordedAlike) return undefined;
  return `${quote(base.task?.id)} was reworded or renumbered on one side, and changed on the other.`;
}
