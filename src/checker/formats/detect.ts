import type { Input } from "./common/input.ts";
import type { FormatDefinition } from "./definition.ts";
import { FORMATS } from "./registry.ts";

export function syntaxOf({ name, source }: Input): FormatDefinition["syntax"] {
  if (name.endsWith(".jsonl")) return "jsonl";
  const opening = /\.(?:md|markdown)$/.test(name)
    ? /^\s*(?:\[\s*)?\{\s*"/
    : /^\s*(?:\{|\[\s*[{\]"]|\/[/*])/;
  return /\.jsonc?$/.test(name) || opening.test(source.text.slice(0, 1000)) ? "json" : "markdown";
}

/** The content decides; the name settles what the content leaves open. */
export function detect(input: Input): FormatDefinition | undefined {
  const syntax = syntaxOf(input);
  // Any text is Markdown, so only a format can tell that some is its YAML.
  const candidates = FORMATS.filter(
    (format) => (format.syntax === "yaml" ? "markdown" : format.syntax) === syntax,
  );
  const hinted =
    FORMATS.find(({ names }) => names?.includes(input.name)) ??
    candidates.find(({ folderName }) => folderName && input.folders.includes(folderName));
  if (hinted && candidates.includes(hinted) && hinted.confirmsHint?.(input)) return hinted;
  return (
    candidates.find((format) =>
      format.detect?.(input, hinted && (format === hinted ? "own" : "other")),
    ) ?? hinted
  );
}
