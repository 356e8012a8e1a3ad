import { join } from "node:path";
import { invalid } from "../../checker/base/errors.ts";
import type { Format } from "../../checker/formats/registry.ts";
import { excerptOf } from "../../checker/syntax/excerpt.ts";
import { mismatches } from "../../checker/syntax/schema-check.ts";
import { parseYaml } from "../../checker/syntax/yaml.ts";
import { isCase, isConformance } from "../../generated/conformance.js";
import { entriesOf, readBytes, textOf } from "../../system/files.ts";
import type { Level } from "./levels.ts";
import type { Case, CaseFile } from "./schema.ts";

export type LoadedCase = Case & { format: Format; level: Level; run: string[] };

export function loadCases(folder: string): LoadedCase[] {
  // JSON is YAML too.
  return entriesOf(folder)
    .filter(({ name }) => /\.(?:yaml|json)$/.test(name))
    .flatMap(({ name }) => {
      const text = textOf(readBytes(join(folder, name)));
      const { document, faults } = parseYaml(excerptOf(text, { start: 0, end: text.length }));
      const file = document?.value as CaseFile;
      const [fault] = [...faults, ...mismatches(isConformance, file)];
      const [caseFault] = fault ? [] : file.cases.flatMap((each) => mismatches(isCase, each));
      if (fault ?? caseFault)
        throw invalid(
          "invalid-value",
          `${name} is no file of cases. ${(fault ?? caseFault)?.message}`,
          name,
        );
      return file.cases.map((each) => ({
        ...each,
        name: `${name.replace(/\.\w+$/, "")}/${each.name}`,
        format: each.format ?? file.format,
        level: each.level ?? "runtime",
        run: each.run ?? ["next", Object.keys(each.files ?? {})[0] ?? ""],
      }));
    });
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
