import type { Diagnostic } from "../../checker/base/diagnostic.ts";
import { clip, oneLine } from "../../checker/base/words.ts";

/** A user's text on one line of a pull request, where it can open no markup, end no cell and mention nobody. */
export function markdownText(text: string): string {
  const escaped = clip(oneLine(text), 500).replace(/[\\`*_[\]|~$!]/g, "\\$&");
  return escaped
    .replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`)
    .replace(/@|(?<!&)#(?=\d)|:(?=\/\/)/g, "$&&#8203;");
}

export function markdownList(diagnostics: readonly Diagnostic[]): string[] {
  return diagnostics.map(
    ({ severity, path, line, message }) =>
      `- **${severity}** ${markdownText(`${path}:${line}: ${message}`)}`,
  );
}
