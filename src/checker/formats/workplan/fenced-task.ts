import type { Place } from "../../base/diagnostic.ts";
import type { DataDocument } from "../../syntax/data.ts";
import type { Span } from "../../syntax/fault.ts";
import type { Fence } from "../../syntax/markdown-blocks.ts";
import { restOfLine } from "../../syntax/source.ts";
import type { Findings } from "../common/findings.ts";
import { TaskFields } from "../common/task-fields.ts";
import { FORMER_SEPARATOR, type Sections, titleOf } from "./sections.ts";

/** A task that is a fence under a heading. */
export class FencedTask extends TaskFields {
  readonly fence: Fence;
  readonly sections: Sections;
  /** The index of the nearest heading above among the blocks, or -1. */
  readonly heading: number;

  constructor(
    findings: Findings,
    document: DataDocument,
    fence: Fence,
    sections: Sections,
    heading: number,
  ) {
    super(findings, document, undefined, document.value);
    this.fence = fence;
    this.sections = sections;
    this.heading = heading;
  }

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
