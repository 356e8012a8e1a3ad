import type { LoopfileError } from "../../base/errors.ts";
import { refused } from "../../base/errors.ts";
import type { Task } from "../../model/plan.ts";
import type { Span } from "../../syntax/fault.ts";
import { escapeMarkdown, escapeProse } from "../../syntax/markdown-text.ts";
import type { Edit } from "../../syntax/source.ts";
import { insertion } from "../../syntax/source.ts";

/**
 * An edit that gives a line of Markdown another title, if the old one can be found in it. An id
 * that stood alone stays.
 */
export function retitle(
  text: string,
  { start, end }: Span,
  task: Task,
  title: string,
): Edit | undefined {
  const line = text.slice(start, end);
  const old = [escapeMarkdown(task.title), task.title].find((each) => line.includes(each));
  if (!old) return undefined;
  const at = start + line.lastIndexOf(old);
  return {
    start: at,
    end: at + old.length,
    text: escapeMarkdown(task.title === task.id ? `${task.id}: ${title}` : title),
  };
}

/** Straight under a paragraph, a rule would make it a heading, and a definition would be text. */
const JOINS_PARAGRAPH = /^\r?\n {0,3}(?:-{3,}\s|\[[^\]\n]+\]:)/;

/**
 * Edits that put a description in place of the prose in some spans, each of which starts at the end
 * of a line. It goes where the last prose stood. A rule that closes a section stays.
 */
export function replaceProse(
  text: string,
  spans: readonly Span[],
  description = "",
  lead = "\n\n",
): Edit[] {
  const filled = spans.map(({ start, end }) => {
    const prose = text
      .slice(start, end)
      .replace(/\n-{3,}\s*$/, "")
      .replace(/(?<=\n[ \t>]*)>[ \t]*$/, "");
    return { start, end: start + prose.trimEnd().length };
  });
  const home = filled.findLast(({ start, end }) => end > start) ?? filled.at(-1);
  const indent = lead.slice(lead.lastIndexOf("\n"));
  const prose = description && lead + escapeProse(description).replaceAll("\n", indent);
  const gap = prose && JOINS_PARAGRAPH.test(text.slice(home?.end)) ? "\n" : "";
  return filled.map((span) => ({ ...span, text: span === home ? prose + gap : "" }));
}

export function cannotEdit(what: string, { id }: Task): LoopfileError {
  return refused(
    "unsafe-edit",
    `As ${id} is written, its ${what} cannot be changed without changing something else. Edit it by hand.`,
  );
}

/** An edit that puts whole lines at an offset, with a blank line on each side. */
export function insertSection(text: string, at: number, section: string): Edit {
  const gapBelow = at < text.length ? "\n" : "";
  return insertion(at, gapAfter(text.slice(0, at)) + section + gapBelow);
}

function gapAfter(text: string): string {
  if (text === "" || /\n\r?\n$/.test(text)) return "";
  return text.endsWith("\n") ? "\n" : "\n\n";
}

/** A description as the paragraphs that end a section. */
export function renderDescription(description: string | undefined): string {
  return description ? `\n${escapeProse(description)}\n` : "";
}
