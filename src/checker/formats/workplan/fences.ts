import { quote } from "../../base/words.ts";
import { isClosed, stateOfWord } from "../../model/state.ts";
import type { Block, Fence } from "../../syntax/markdown-blocks.ts";
import { restOfLine } from "../../syntax/source.ts";
import type { Findings } from "../common/findings.ts";
import { isTaskFence, reportLeftOpen } from "../common/markdown-rules.ts";

const TASK_OPENER = /^[ \t>]*(?:[-+*] +|\d+[.)] +)?(`{3,}|~{3,})[ \t]*task(?!\S)/im;
/** In a paragraph: too few marks, the wrong marks, or too much indentation. */
const BROKEN_OPENER = /(?:``|~~|'{3})[ \t]{0,9}task(?:[ \t]{0,9}\r?$| id:)/im;

/** The word "task" or "tasks" before any attribute, or a first word that is one slip away from it. */
const NEAR_TASK =
  /^(?:(?:[^=]*[^a-z=])?tasks?|.?ask|t.?sk|ta.?k|tas.?|.task|t.ask|ta.sk|tas.k|task.|atsk|tsak|taks)(?![a-z=])/i;
const ID_KEY = /(?:^|[\s{,])["']?id["']?[ \t]*:/;
const STATUS_KEY = /(?:^|[\s{,])["']?status["']?[ \t]*:[ \t]*["']?(?<word>[\w -]*)/g;

function hasIdAndStatus(text: string): boolean {
  return ID_KEY.test(text) && text.search(STATUS_KEY) >= 0;
}

function holdsOpenStatus(text: string): boolean {
  const words = [...text.matchAll(STATUS_KEY)];
  return words.some(({ groups }) => !isClosed(stateOfWord(groups?.word ?? "") ?? "done"));
}

function isNearMiss({ info }: Fence): boolean {
  return NEAR_TASK.test(info);
}

/** Whether a block shows that its file is meant as a workplan. */
export function isMeantAsTask(text: string, block: Block): boolean {
  if (block.kind !== "fence") return false;
  const { start, end } = block;
  return isTaskFence(block) || (isNearMiss(block) && hasIdAndStatus(text.slice(start, end)));
}

/** Whether a task fence has a closing line of its own; reports it when not. */
export function isWhole(findings: Findings, fence: Fence): boolean {
  const { text } = findings.source;
  const { start, end } = fence.content;
  // A fence that lacks its own end runs on over the opening of the next task.
  const content = text.slice(start, end);
  const holdsNextTask = content.includes(fence.marker) && TASK_OPENER.test(content);
  if (fence.closed && !holdsNextTask) return true;
  const message = `This task fence never closes: the file is cut off, or a line with ${fence.marker} is missing after the task.`;
  findings.error("unclosed-fence", message, restOfLine(text, fence.start));
  return false;
}

/** Reports a block that is no task fence, but hides one or is nearly one. */
export function reportHidden(findings: Findings, block: Block): void {
  // Keys between two "---" lines are an underlined heading to Markdown.
  if (block.kind === "paragraph" || block.kind === "code" || block.kind === "heading")
    reportUnfencedTask(findings, block);
  else if (!reportLeftOpen(findings, block, TASK_OPENER) && block.kind === "fence")
    reportNearMiss(findings, block);
}

function reportUnfencedTask(findings: Findings, block: Block): void {
  const { text } = findings.source;
  const content = text.slice(block.start, block.end);
  if (!content.includes("status") || !hasIdAndStatus(content)) return;
  // A task in the text of a description has its fence escaped.
  if (content.includes("\\`")) return;
  const opener = BROKEN_OPENER.exec(content);
  const idLine = /^[ \t>]*status:/m.test(content) ? /^[ \t>]*id:/m.exec(content) : null;
  const start = opener ?? idLine;
  if (!start) return;
  const line = restOfLine(text, block.start + start.index);
  const message =
    "This looks like a task, but is no fence. Open it with ```task on a line of its own, indented by 3 spaces at most.";
  if (opener && block.kind !== "code") findings.error("near-miss-fence", message, line);
  else if (holdsOpenStatus(content)) findings.doubt("near-miss-fence", message, line);
}

function reportNearMiss(findings: Findings, fence: Fence): void {
  const { text } = findings.source;
  const content = text.slice(fence.start, fence.end);
  const opener = restOfLine(text, fence.start);
  if (!fence.closed && "task".startsWith(fence.info) && text.slice(opener.end).trim() === "") {
    findings.error(
      "unclosed-fence",
      "The file ends in the first line of a fence, so it was cut off.",
      opener,
    );
    return;
  }
  const isNear = isNearMiss(fence);
  const holdsTask =
    (isNear || /^(?:ya?ml|te?xt|todo)?$/i.test(fence.info)) &&
    hasIdAndStatus(content) &&
    !TASK_OPENER.test(text.slice(opener.end, fence.end));
  if (!isNear && !holdsTask) return;
  const marked = fence.info === "" ? "without an info string" : `marked ${quote(fence.info)}`;
  const message = `A fence ${marked} is not read as a task. Did you mean "task"?`;
  const mend = { suggestion: `${fence.marker}task` };
  if (isNear && holdsTask) findings.error("near-miss-fence", message, opener, mend);
  else if (!isNear && holdsOpenStatus(content))
    findings.doubt("near-miss-fence", message, opener, mend);
  else findings.warn("near-miss-fence", message, opener, mend);
}
