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
    // A comment between two rows does not end their table here, or dismissing one row would dismiss the rest.
    const continues = column >= 0 && nextLine(text, lastEnd) === lineStart(text, block.start);
    if (block.kind === "html" && continues) lastEnd = block.end;
    if (
      block.kind !== "paragraph" ||
      !(continues || text.slice(block.start, block.end).includes("|"))
    )
      continue;
    if (!continues) column = -1;
    let above: string[] = [];
    for (let at = block.start; at < block.end; at = nextLine(text, at)) {
      const line = restOfLine(text, at);
      const cells = cellsOf(text.slice(at, line.end));
      const cell = cells[column] ?? "";
      const status = statusAt(cell);
      if (DELIMITER.test(text.slice(at, line.end))) {
        column = above.findIndex((title) => STATUS_TITLE.test(title));
        if (column === 0 && EXPLAINS.test(above[1] ?? "")) column = -1;
      } else if (status && (!status.words || status.sign || isRemark(cell.slice(status.end)))) {
        rows.push({ line, cells, state: status.state });
      }
      above = cells;
    }
    lastEnd = block.end;
  }
  return rows;
}
