import type { Place } from "../../../base/diagnostic.ts";
import type { TaskSource } from "../../../model/plan.ts";
import type { Span } from "../../../syntax/fault.ts";
import type { Item } from "../../../syntax/markdown-blocks.ts";
import { nextLine, type Source } from "../../../syntax/source.ts";
import { type Box, FORMER_LABEL, idAndTitleOf, textAfter } from "./box.ts";

/** A list item that is a task. */
export class BoxedItem implements TaskSource {
  readonly source: Source;
  readonly item: Item;
  readonly box: Box;
  readonly isLabelled: boolean;
  /** Where the first subtask starts. */
  firstChild: number | undefined;

  constructor(source: Source, item: Item, box: Box, isLabelled: boolean) {
    this.source = source;
    this.item = item;
    this.box = box;
    this.isLabelled = isLabelled;
  }

  place(): Place {
    return this.source.place(this.box);
  }

  description(): string {
    const { text } = this.source;
    const lines = text
      .slice(nextLine(text, this.box.end), this.firstChild ?? this.item.end)
      .trimEnd()
      .split(/\r?\n/);
    const firstLine = lines.find((line) => line.trim() !== "") ?? "";
    const indent = new RegExp(`^[ \\t>]{0,${firstLine.search(/[^ \t>]|$/)}}`);
    return lines
      .map((line) => line.replace(indent, ""))
      .join("\n")
      .trim();
  }

  extent(): Span {
    return { start: this.item.start, end: this.item.end };
  }

  formerTitle(): string {
    return idAndTitleOf(textAfter(this.source.text, this.box).line, FORMER_LABEL).title;
  }

  data(): Record<string, unknown> {
    return {};
  }
}
