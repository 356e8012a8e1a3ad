import { oneLine } from "../base/words.ts";

// Code spans match first and stay as they are: nothing in them is markup, and a backslash there
// would show.
const ACTIVE = /(?<!`)`[^`]+`(?!`)|([\\<[\]#|`])/g;
const ESCAPED = /(?<![`\\])`[^`]+`(?!`)|\\([\\<[\]#|`])/g;

/** A user's text as one line of Markdown that cannot open a link, a tag, a comment or a box. */
export function escapeMarkdown(text: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to drop
  const line = oneLine(text.replace(/[\u0000-\u001f\u007f-\u009f]/g, " "));
  return line.replace(ACTIVE, (whole, active?: string) => (active ? `\\${active}` : whole));
}

export function unescapeMarkdown(text: string): string {
  return text.includes("\\")
    ? text.replace(ESCAPED, (whole, active?: string) => active ?? whole)
    : text;
}

/** A user's text as paragraphs of Markdown in which no line can open a block or state a status. */
export function escapeProse(text: string): string {
  const lines = text.trim().split(/\r\n?|\n/);
  return lines
    .map((line) =>
      escapeMarkdown(line)
        .replace(/^[-+*_=~>`]/, "\\$&")
        .replace(/^(?<number>\d+)(?=[.)])/, "$<number>\\")
        .replace(/^(?<label>(?:\S+ ){0,2}\W*status\W{0,3}):/i, "$<label>\\:"),
    )
    .join("\n")
    .replace(/\n{3,}/g, "\n\n");
}
