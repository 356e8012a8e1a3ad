import type { Span } from "../../syntax/fault.ts";
import type { Block, Fence, Heading } from "../../syntax/markdown-blocks.ts";
import { unescapeMarkdown } from "../../syntax/markdown-text.ts";
import { withoutTrailingSpace } from "../../syntax/source.ts";
import { isTaskFence } from "../common/markdown-rules.ts";

/** Punctuation, or a hyphen, dash or middle dot between spaces. */
const SEPARATOR = /^(?:\s*[:.)]\s+|\s+[-\u2013\u2014\u00b7]\s+|\s+|:?$)/;
export const FORMER_SEPARATOR = /^(?:\s*[:.)]\s+|\s+[-\u00b7]\s+|\s+|:?$)/;

/** A heading less a leading `Task:` or id; the id when nothing else is left. */
export function titleOf(heading: string, id: string, separators = SEPARATOR): string {
  if (heading.startsWith(id) && heading.startsWith(": ", id.length))
    return unescapeMarkdown(heading.slice(id.length + 2).trim());
  let title = heading;
  if (title[0] === "T" || title[0] === "t")
    title = title.replace(/^task(?::\s*|\s+(?=\S*\d))/i, "");
  // Headings often shorten `WP-0001-T01` to `T01`.
  const label = title.startsWith(id)
    ? id
    : (/^[A-Za-z]{0,8}-?\d[\w.]*/.exec(title)?.[0] ?? "").replace(/\.$/, "");
  const separator = label && id.endsWith(label) ? separators.exec(title.slice(label.length)) : null;
  if (separator) title = title.slice(label.length + separator[0].length);
  else if (heading.length > title.length && !/^task:/i.test(heading)) title = heading;
  return unescapeMarkdown(title) || id;
}

/** The headings of a workplan, and the prose under each. */
export class Sections {
  readonly #text: string;
  readonly #blocks: readonly Block[];
  readonly #prose = new Map<number, string>();

  constructor(text: string, blocks: readonly Block[]) {
    this.#text = text;
    this.#blocks = blocks;
  }

  heading(index: number): string {
    const block = this.#blocks[index];
    return block?.kind === "heading" ? block.text : "";
  }

  /**
   * From the heading to the next that is no deeper or that titles a task. A fence that shares its
   * heading has only itself.
   */
  extent(index: number, fence: Fence): Span {
    const heading = this.#blocks[index];
    if (heading?.kind !== "heading") return fence;
    const end = this.#endOfTask(index, heading, fence);
    return end === undefined
      ? fence
      : withoutTrailingSpace(this.#text, { start: heading.start, end });
  }

  /** Nothing when another task's fence shares the heading. */
  #endOfTask(index: number, heading: Heading, fence: Fence): number | undefined {
    let subheading: number | undefined;
    for (let at = index + 1; at < this.#blocks.length; at++) {
      const block = this.#blocks[at] as Block;
      if (block.kind === "heading") {
        if (block.level <= heading.level) return block.start;
        subheading = block.start;
      } else if (isTaskFence(block) && block !== fence) {
        return block.start < fence.start ? undefined : subheading;
      }
    }
    return this.#text.length;
  }

  /**
   * The section without its task fences, up to the next heading that is no deeper or that titles a
   * task.
   */
  prose(index: number): string {
    let prose = this.#prose.get(index);
    prose ??= this.proseSpans(index)
      .map(({ start, end }) => this.#text.slice(start, end).trim().replaceAll("\r\n", "\n"))
      .filter(Boolean)
      .join("\n\n");
    this.#prose.set(index, prose);
    return prose;
  }

  /** Where that prose stands: above the section's first task fence, and below each. */
  proseSpans(index: number): Span[] {
    const heading = this.#blocks[index];
    if (heading?.kind !== "heading") return [];
    const spans: Span[] = [];
    let from = heading.end;
    let end = this.#text.length;
    let subheading: number | undefined;
    for (let at = index + 1; at < this.#blocks.length; at++) {
      const block = this.#blocks[at] as Block;
      if (block.kind === "heading" && block.level > heading.level) {
        subheading = block.start;
      } else if (block.kind === "heading" || (isTaskFence(block) && subheading !== undefined)) {
        end = block.kind === "heading" ? block.start : (subheading as number);
        break;
      } else if (isTaskFence(block)) {
        spans.push({ start: from, end: block.start });
        from = block.end;
      }
    }
    return [...spans, { start: from, end }];
  }
}
