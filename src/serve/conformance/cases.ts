import { basename, extname, join } from "node:path";
import { invalid } from "../../checker/base/errors.ts";
import type { Format } from "../../checker/formats/registry.ts";
import { excerptOf } from "../../checker/syntax/excerpt.ts";
import { mismatches } from "../../checker/syntax/schema-check.ts";
import { parseYaml } from "../../checker/syntax/yaml.ts";
import { isCase, isConformance } from "../../generated/conformance.js";
import { entriesOf, readBytes, textOf } from "../../system/files.ts";
import type { Level } from "./levels.ts";
import type { Case, CaseFile } from "./schema.ts";

export type LoadedCase = Case & { format: Format; level: Level; profiles: string[]; run: string[] };

/** It may be JSON, which is YAML too. */
function readCaseFile(folder: string, name: string): CaseFile {
  const text = textOf(readBytes(join(folder, name)));
  const { document, faults } = parseYaml(excerptOf(text, { start: 0, end: text.length }));
  const file = document?.value as CaseFile;
  const fault =
    faults[0] ??
    mismatches(isConformance, file)[0] ??
    file.cases.flatMap((each) => mismatches(isCase, each))[0];
  if (fault) throw invalid("invalid-value", `${name} is no file of cases. ${fault.message}`, name);
  return file;
}

/** The cases of one file, with their defaults filled in. */
function casesIn(folder: string, name: string): LoadedCase[] {
  const file = readCaseFile(folder, name);
  return file.cases.map((each) => ({
    ...each,
    name: `${basename(name, extname(name))}/${each.name}`,
    format: each.format ?? file.format,
    level: each.level ?? "runtime",
    profiles: each.profiles ?? file.profiles ?? [],
    run: each.run ?? ["next", Object.keys(each.files ?? {})[0] ?? ""],
  }));
}

export function loadCases(folder: string): LoadedCase[] {
  return entriesOf(folder)
    .filter(({ name }) => name.endsWith(".yaml") || name.endsWith(".json"))
    .flatMap(({ name }) => casesIn(folder, name));
}

export function isReadOnly({ before, base, run }: LoadedCase): boolean {
  const asks = ["next", "check-done", "validate"].includes(run[0] ?? "");
  return asks && !before && !base && !run.includes("--claim") && !run.includes("--fix");
}

export function bytesOf(content: NonNullable<Case["files"]>[string]): Buffer {
  if (typeof content === "string") return Buffer.from(content);
  return "base64" in content
    ? Buffer.from(content.base64, "base64")
    : Buffer.from(content.head + content.repeat.repeat(content.times) + content.tail);
}
