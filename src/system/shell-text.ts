// Reads just enough of a POSIX shell's text to find its operators. Where that is not sure, the text is
// left whole.

/** Quoted text, escapes, comments and what stands in parentheses, innermost first. */
const QUOTED = /\\.|'[^']*'|"(?:[^"\\]|\\.)*"|`[^`]*`|(?<=^|\s)#[^\n]*/gs;
const IN_PARENTHESES = /\([^()]*\)/g;
const HAS_BLOCKS = /(?:^|[\s;&|])(?:if|for|while|until|case|\{)(?=\s)|<</;
/** What may stand before the first command of a pipeline. */
const LEAD = /^\s*(?:(?:if|then|else|elif|do|while|until|!|\{)\s+)*/;
const ENDS_A_BLOCK = /^\s*(?:done|fi|esac|\})(?:\s|$)/;
/** These only show or keep what they are given, and exit 0 whatever became of the command before. */
const PASSES_ON = /^\s*(?:\S*\/)?(?:tee|tail|cat)(?:\s|$)/;

/** The text at its own length, with all blanked out that holds no operator of the outermost shell. */
function masked(text: string): string {
  const blank = (found: string) => (found.startsWith("#") ? "\0" : "_").repeat(found.length);
  let result = text.replace(QUOTED, blank);
  while (result.search(IN_PARENTHESES) >= 0) result = result.replace(IN_PARENTHESES, blank);
  return result;
}

/** Splits a text where its mask has a separator. The separators are at the odd places. */
function splitAt(text: string, separator: RegExp): string[] {
  const pieces: string[] = [];
  let from = 0;
  for (const { index, 0: found } of masked(text).matchAll(separator)) {
    pieces.push(text.slice(from, index), text.slice(index, index + found.length));
    from = index + found.length;
  }
  return [...pieces, text.slice(from)];
}

function withoutSeparators(pieces: readonly string[]): string[] {
  return pieces.filter((_, nth) => nth % 2 === 0);
}

/** The commands of a pipeline. */
export function stagesOf(pipeline: string): string[] {
  return withoutSeparators(splitAt(pipeline, /(?<![|>])\|(?!\|)/g));
}

export function isOnePipeline(text: string): boolean {
  return !/&&|\|\||[;\n]/.test(masked(text));
}

/** The command of a pipeline whose status counts in a check. */
export function decidingStageOf(pipeline: string): string {
  return stagesOf(pipeline).findLast((stage) => !PASSES_ON.test(stage)) ?? pipeline;
}

/** The parts of a text that all have to pass: its lines, and what `&&` joins. */
export function requiredParts(text: string): string[] {
  const mask = masked(text);
  if (HAS_BLOCKS.test(mask) || /\|\||;|\|\s*\n/.test(mask)) return [text];
  const parts = withoutSeparators(splitAt(text, /&&|\0+|\n/g));
  return parts.map((part) => part.trim()).filter(Boolean);
}

/** The words of one command, without their quotes. */
export function wordsOf(command: string): string[] {
  const words = withoutSeparators(splitAt(command.trim(), /\s+/g));
  return words.map((word) => word.replace(/["']/g, ""));
}

/** The files that a text names as its output: after `>` or `>>`, and as the operand of `tee` or `touch`. */
export function outputsOf(text: string): string[] {
  const found = masked(text).matchAll(/(?:>>?\s*|\b(?:tee|touch)\s+(?:-\w+\s+)*)([^\s;&|<>]+)/dg);
  return [...found].flatMap(({ indices }) => wordsOf(text.slice(...(indices?.[1] ?? [0, 0]))));
}

/**
 * Makes `npm test | tail` fail when `npm test` does. A POSIX shell has no `pipefail`, and that would
 * also fail `yes | grep -q y`. So the command's status is sent past the pipe, on a descriptor of its own.
 */
export function withStatusThroughPipes(text: string): string {
  if (!text.includes("|") || /<<|\bcase\s/.test(masked(text))) return text;
  const pieces = splitAt(text, /&&|\|\||;|\0+|(?<!\|\s*)\n|(?<![<>])&/g);
  return pieces.map((piece, nth) => (nth % 2 === 0 ? rewritePipeline(piece) : piece)).join("");
}

function rewritePipeline(pipeline: string): string {
  if (/^\s*\(/.test(pipeline) && /^\s*_+\s*$/.test(masked(pipeline)))
    return rewriteSubshell(pipeline);
  const lead = LEAD.exec(pipeline)?.[0] ?? "";
  const stages = stagesOf(pipeline.slice(lead.length));
  const deciding = stages.findLastIndex((stage) => !PASSES_ON.test(stage));
  if (deciding < 0 || deciding === stages.length - 1 || ENDS_A_BLOCK.test(pipeline))
    return pipeline;
  const command = stages.slice(0, deciding + 1).join("|");
  const rest = stages.slice(deciding + 1).join("|");
  const reporting = `{ { ${command}; } 7>&- 8>&- && echo 0 >&7 || echo $? >&7; }`;
  return `${lead}{ { ${reporting} | { ${rest}; } >&8; } 7>&1 | { read -r status; exit "$status"; }; } 8>&1 `;
}

function rewriteSubshell(text: string): string {
  const start = text.indexOf("(") + 1;
  const end = text.lastIndexOf(")");
  // Two opening parentheses are arithmetic to some shells.
  if (text[start] === "(") return text;
  return text.slice(0, start) + withStatusThroughPipes(text.slice(start, end)) + text.slice(end);
}
