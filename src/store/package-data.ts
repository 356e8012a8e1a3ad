// What the package ships beside its code. It comes from a module, since a copy that is loaded by URL has no files.
import { choose } from "../checker/base/suggest.ts";
import { schemaTexts, skillText, writingGuide } from "../generated/package-data.js";

export { packageVersion } from "../generated/package-data.js";

export function schemaNames(): string[] {
  return Object.keys(schemaTexts());
}

/** The same bytes as the file in schemas/. */
export function schemaBytes(name: string): Uint8Array {
  const compact = schemaTexts()[choose("schema", name, schemaNames())] ?? "";
  return Buffer.from(`${JSON.stringify(JSON.parse(compact), null, 2)}\n`);
}

export function skillBytes(): Uint8Array {
  return Buffer.from(skillText());
}

/** What stands under one heading of spec/writing.md. */
export function writingRules(heading: "The file" | "The tasks"): string {
  const sections = writingGuide().split(/^## (?=The )/m);
  const section = sections.find((each) => each.startsWith(heading)) ?? "";
  return section
    .slice(heading.length)
    .replace(/markdown example=.*/, "")
    .trim();
}
