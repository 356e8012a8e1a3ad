import type { Place } from "../../base/diagnostic.ts";
import type { Span } from "../../syntax/fault.ts";
import type { Fence } from "../../syntax/markdown-blocks.ts";
import { restOfLine } from "../../syntax/source.ts";
import { TaskFields } from "../common/task-fields.ts";
import { FORMER_SEPARATOR, type Sections, titleOf } from "./sections.ts";

/** A task that is a fence under a heading. */
export class FencedTask extends TaskFields {
  fence!: Fence;
  sections!: Sections;
  /** The index of the nearest heading above among the blocks, or -1. */
  heading = -1;

  override place(part?: "id" | "status" | number): Place {
    if (part !== undefined) return super.place(part);
    const { source } = this.findings;
    return source.place(restOfLine(source.text, this.fence.start));
  }

  override extent(): Span {
    return this.sections.extent(this.heading, this.fence);
  }

  formerTitle(): string {
    return (
      this.text("title") ??
      titleOf(this.sections.heading(this.heading), this.text("id") ?? "", FORMER_SEPARATOR)
    );
  }

  override description(): string {
    return this.sections.prose(this.heading);
  }
}
