import { hasErrors } from "../../base/diagnostic.ts";
import { CONFLICT_DIVIDER, mergeConflict } from "../../syntax/fault.ts";
import type { Block, Fence, Html } from "../../syntax/markdown-blocks.ts";
import { COMMENT } from "../../syntax/markdown-html.ts";
import { lineStart, nextLine, restOfLine } from "../../syntax/source.ts";
import type { Findings } from "./findings.ts";
import type { Input } from "./input.ts";

type TaskFence = Fence & { info: `task${string}` };

export function isTaskFence(block: Block): block is TaskFence {
  return block.kind === "fence" && (block.info === "task" || /^task[ \t]/.test(block.info));
}

/** Reports a merge conflict, unless it is only shown in a closed fence of another language. */
export function reportConflict(findings: Findings, blocks: readonly Block[]): boolean {
  const { text } = findings.source;
  let fault = mergeConflict(text);
  const lastDivider = fault && text.lastIndexOf(CONFLICT_DIVIDER);
  for (let at = 0; fault && at < blocks.length; at++) {
    const block = blocks[at] as Block;
    if (block.start > fault.start) break;
    const isExample = block.kind === "fence" && block.closed && !isTaskFence(block);
    if (isExample && text.slice(fault.start, block.end).includes("\n>>>>>>>"))
      fault = mergeConflict(text, block.end, lastDivider);
  }
  findings.faults([fault]);
  return fault !== undefined;
}

/**
 * Reports a fence or HTML block that runs over a line matching `task` by accident: it never closes,
 * or it closes only with the end of a later fence or comment.
 */
export function reportLeftOpen(findings: Findings, block: Block, task: RegExp): boolean {
  if (block.kind !== "fence" && block.kind !== "html") return false;
  const { source } = findings;
  const from = nextLine(source.text, block.start);
  const content = source.text.slice(from, block.end);
  const hidden = task.exec(content);
  if (!hidden) return false;

  const cause = whyLeftOpen(block, source.text.slice(block.start, block.end));
  if (!cause) return false;
  const { line } = source.place({ start: from + hidden.index, end: from + hidden.index });
  const opener = restOfLine(source.text, block.start);
  findings.error("hidden-task", `${cause}: it hides the task on line ${line}.`, opener);
  return true;
}

/** Nothing for a block that wraps an example on purpose. */
function whyLeftOpen(block: Fence | Html, source: string): string | undefined {
  if (block.kind === "fence") {
    const openers = [...source.matchAll(/\n[ \t>]*(?<marks>`+|~+)[ \t]*[A-Za-z]/g)];
    const isReopened = openers.some(({ groups }) => groups?.marks?.startsWith(block.marker));
    if (block.closed && !isReopened) return undefined;
    return `This fence is left open. Close it with ${block.marker}; to show a fence inside it, give it more marks`;
  }
  if (block.html === COMMENT) {
    if (block.closed && source.indexOf("<!--") === source.lastIndexOf("<!--")) return undefined;
    return 'This comment is left open. Close it with "-->"';
  }
  if (!block.html.closes) return "This HTML block runs on. Put a blank line after the tag";
  if (!block.closed) return "This HTML block is left open. Close it";
  return /^\s*<pre[\s>]/i.test(source)
    ? undefined
    : "This HTML is no place for an example. Use a fence or a comment";
}

/** Reports a file that ends where nobody would end it. */
export function reportCut({ findings, source: { text }, markdown: { blocks }, plan }: Input): void {
  const last = blocks.at(-1);
  if (!last || plan.tasks.length === 0 || hasErrors(plan.diagnostics)) return;
  const start = lineStart(text, text.trimEnd().length);
  const tail = text.slice(start);
  const canEnd = last.kind === "fence" || (last.kind === "html" && last.html === COMMENT);
  const isInBlock = canEnd && !last.closed && text.slice(last.end).trim() === "";
  const isInOpener =
    /^[ \t>]*(?:`{1,2}|~{1,2})\s*$/.test(tail) ||
    /^[ \t>]*(?:[-+*]|\d+[.)]|#{1,6})[ \t]*$/.test(tail);
  if (!isInBlock && !isInOpener) return;
  const message = isInBlock
    ? "This never closes, so the file looks cut off. Restore the rest, or close it."
    : "The file ends here, so it looks cut off. Restore the rest, or remove this line.";
  findings.doubt("cut-off", message, restOfLine(text, isInBlock ? last.start : start));
}
