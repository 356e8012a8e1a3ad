import type { State } from "../../model/state.ts";
import type { Span } from "../../syntax/fault.ts";
import type { Block } from "../../syntax/markdown-blocks.ts";
import { lineStart, nextLine, restOfLine } from "../../syntax/source.ts";
import { isRemark, STATUS_TITLE, statusAt } from "./prose-status.ts";

export interface StatusRow {
  line: Span;
  cells: string[];
  state: State;
}

const DELIMITER = /^[\s>|:]*-[\s|:-]*$/;
/** A table that opens with the status and goes on with one of these explains the statuses. */
const EXPLAINS =
  /^[\s*_]*(?:meaning|description|definition|colou?r|icon|symbol|count|when|behaviou?r)/i;

const cellsOf = (line: string) => line.replace(/^[\s>]*\|?/, "").split(/(?<!\\)\|/);

/** The rows of all tables that have a Status column, as far as their status is known. */
export function statusRowsOf(text: string, blocks: readonly Block[]): StatusRow[] {
  const rows: StatusRow[] = [];
  let column = -1;
  let lastEnd = 0;
  for (const block of blocks) {
    // A comment between two rows does not end their table here, or dismissing one row would dismiss
    // the rest.
    const continues = column >= 0 && nextLine(text, lastEnd) === lineStart(text, block.start);
    if (block.kind === "html" && continues) lastEnd = block.end;
    if (block.kind !== "paragraph") continue;
    if (!continues && !text.slice(block.start, block.end).includes("|")) continue;
    column = addRows(text, block, continues ? column : -1, rows);
    lastEnd = block.end;
  }
  return rows;
}

/**
 * Adds the rows of one paragraph. It takes and gives the index of the Status column, which is -1
 * without one.
 */
function addRows(text: string, paragraph: Span, firstColumn: number, rows: StatusRow[]): number {
  let column = firstColumn;
  let above: string[] = [];
  for (let at = paragraph.start; at < paragraph.end; at = nextLine(text, at)) {
    const line = restOfLine(text, at);
    const cells = cellsOf(text.slice(at, line.end));
    if (DELIMITER.test(text.slice(at, line.end))) {
      column = statusColumnOf(above);
    } else {
      const state = stateInCell(cells[column] ?? "");
      if (state) rows.push({ line, cells, state });
    }
    above = cells;
  }
  return column;
}

function statusColumnOf(titles: readonly string[]): number {
  const column = titles.findIndex((title) => STATUS_TITLE.test(title));
  return column === 0 && EXPLAINS.test(titles[1] ?? "") ? -1 : column;
}

function stateInCell(cell: string): State | undefined {
  const status = statusAt(cell);
  return status && (status.sign || isRemark(cell.slice(status.end))) ? status.state : undefined;
}
