import type { Diagnostic } from "../../checker/base/diagnostic.ts";
import { clip, oneLine } from "../../checker/base/words.ts";

const MARKUP_SIGNS = /[\\`*_[\]|~$!]/g;
const HTML_SIGNS = /[&<>]/g;
/** What a code host links by itself: `@name`, `#12` (but not the entity `&#12;`), and `https://`. */
const AUTOLINK_STARTS = /@|(?<!&)#(?=\d)|:(?=\/\/)/g;
const ZERO_WIDTH_SPACE = "&#8203;";

/** A user's text on one line of a pull request, where it can open no markup, end no cell and mention nobody. */
export function markdownText(text: string): string {
  return clip(oneLine(text), 500)
    .replace(MARKUP_SIGNS, (sign) => `\\${sign}`)
    .replace(HTML_SIGNS, (sign) => `&#${sign.charCodeAt(0)};`)
    .replace(AUTOLINK_STARTS, (sign) => sign + ZERO_WIDTH_SPACE);
}

export function markdownList(diagnostics: readonly Diagnostic[]): string[] {
  return diagnostics.map(
    ({ severity, path, line, message }) =>
      `- **${severity}** ${markdownText(`${path}:${line}: ${message}`)}`,
  );
}
