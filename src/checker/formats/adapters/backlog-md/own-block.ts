import { listOf, quote } from "../../../base/words.ts";
import { isMapping } from "../../../syntax/data.ts";
import { excerptOf } from "../../../syntax/excerpt.ts";
import type { Span } from "../../../syntax/fault.ts";
import { nextLine } from "../../../syntax/source.ts";
import type { Input } from "../../common/input.ts";
import { TaskFields } from "../../common/task-fields.ts";

// Backlog.md writes a task's frontmatter anew from the keys that it knows, and keeps the body. So
// Loopfile's keys stand in a fence in the body.

export const OWN_KEYS = ["checks", "recheck", "paths", "may_change", "needs_human"];
export const OWN_INFO = "yaml loopfile";

/** The span is that of the whole fence. */
export interface OwnBlock extends Span {
  /** Absent while it holds no key. */
  fields?: TaskFields;
}

/** Found by its lines, so that a fence or a comment that is left open above cannot hide the checks. */
const OPENING = /^ {0,3}(?<marks>`{3,}|~{3,})[ \t]*(?:ya?ml[ \t]+)?loopfile[ \t]*$/gim;

export function readOwnBlock(input: Input, body: number): OwnBlock | undefined {
  const { findings } = input;
  const { text } = input.source;
  const [opening, second] = text.slice(body).matchAll(OPENING);
  if (!opening) return undefined;
  const lineOf = ({ index, 0: line }: RegExpExecArray): Span => ({
    start: body + index,
    end: body + index + line.length,
  });
  if (second)
    findings.error("duplicate-key", "A task has one loopfile block. Join the two.", lineOf(second));
  const { start } = lineOf(opening);
  const marks = opening.groups?.marks ?? "";
  const closer = new RegExp(`^ {0,3}${marks[0]}{${marks.length},}[ \\t]*$`, "gm");
  const content = nextLine(text, start);
  closer.lastIndex = content;
  const closing = closer.exec(text);
  if (!closing) {
    findings.error("unclosed-fence", "The loopfile block never closes.", lineOf(opening));
    return undefined;
  }
  const block = { start, end: nextLine(text, closing.index) };
  const document = input.readYaml(
    excerptOf(text, { start: content, end: closing.index }),
  )?.document;
  if (!document || document.value === null || document.value === undefined) return block;
  const fields = new TaskFields(findings, document);
  const expected = `Expected the keys ${listOf(OWN_KEYS, "or")}.`;
  if (!isMapping(document.value))
    findings.error("invalid-value", `The loopfile block is no mapping. ${expected}`, block);
  for (const key of Object.keys(fields.values).filter((each) => !OWN_KEYS.includes(each)))
    fields.report(key, "invalid-value", "error", `${quote(key)} is not read here. ${expected}`);
  return { ...block, fields };
}
