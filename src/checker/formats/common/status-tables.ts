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

/** What a table's head says of its columns. */
interface Columns {
  /** The index of the Status column, or -1. */
  status: number;
  isLegend: boolean;
}

/** The rows of all tables, as far as their status is known. */
export function statusRowsOf(text: string, blocks: readonly Block[]): StatusRow[] {
  const rows: StatusRow[] = [];
  let columns: Columns | undefined;
  let lastEnd = 0;
  for (const block of blocks) {
    // A comment between two rows does not end their table here, or dismissing one row would dismiss
    // the rest.
    const continues =
      columns !== undefined && nextLine(text, lastEnd) === lineStart(text, block.start);
    if (block.kind === "html" && continues) lastEnd = block.end;
    if (block.kind !== "paragraph") continue;
    if (!continues && !text.slice(block.start, block.end).includes("|")) continue;
    columns = addRows(text, block, continues ? columns : undefined, rows);
    lastEnd = block.end;
  }
  return rows;
}

/** Adds the rows of one paragraph. It takes and gives the columns of the table that is under way. */
function addRows(
  text: string,
  paragraph: Span,
  firstColumns: Columns | undefined,
  rows: StatusRow[],
): Columns | undefined {
  let columns = firstColumns;
  let above: string[] = [];
  for (let at = paragraph.start; at < paragraph.end; at = nextLine(text, at)) {
    const line = restOfLine(text, at);
    const cells = cellsOf(text.slice(at, line.end));
    if (DELIMITER.test(text.slice(at, line.end))) {
      columns = columnsOf(above);
    } else if (columns) {
      const state = stateBySign(cells, columns) ?? stateInCell(cells[columns.status] ?? "");
      if (state) rows.push({ line, cells, state });
    }
    above = cells;
  }
  return columns;
}

function columnsOf(titles: readonly string[]): Columns {
  const status = titles.findIndex((title) => STATUS_TITLE.test(title));
  const isLegend = status <= 0 && EXPLAINS.test(titles[1] ?? "");
  return { status: isLegend ? -1 : status, isLegend };
}

/** An empty square or an hourglass says "open" in any column and any language. */
function stateBySign(cells: readonly string[], { isLegend }: Columns): State | undefined {
  const column = cells.findIndex((cell) => /^[\s*_]*[\u23f3\u2b1c\u2610]/.test(cell));
  const isExplained = column === 0 && isLegend && !/\d/.test(cells.join(""));
  return column < 0 || isExplained ? undefined : "todo";
}

function stateInCell(cell: string): State | undefined {
  const status = statusAt(cell);
  return status && (status.sign || isRemark(cell.slice(status.end))) ? status.state : undefined;
}
