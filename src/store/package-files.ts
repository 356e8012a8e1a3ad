import { join } from "node:path";
import { usage } from "../model/errors.ts";
import { didYouMean, nearest } from "../model/suggest.ts";
import { listOf, quote } from "../model/words.ts";
import { entriesOf, readBytes, statOf, upFrom } from "./files.ts";

const SUFFIX = ".schema.json";

/** A path in Loopfile's own package, whether it runs from source or from a bundle. */
export function packageFile(...parts: string[]): string {
  const root = upFrom(import.meta.dirname).find((folder) => statOf(join(folder, "schemas", `report${SUFFIX}`)));
  if (!root) throw new Error("The package's schemas folder is missing. Install it again.");
  return join(root, ...parts);
}

export function schemaNames(): string[] {
  return entriesOf(packageFile("schemas")).flatMap(({ name }) =>
    name.endsWith(SUFFIX) ? [name.slice(0, -SUFFIX.length)] : [],
  );
}

export function schemaBytes(name: string): Uint8Array {
  const names = schemaNames();
  const own = { workplan: "workplan-frontmatter", task: "workplan-task" }[name] ?? name;
  if (names.includes(own)) return readBytes(packageFile("schemas", own + SUFFIX));
  throw usage(
    `There is no schema ${quote(name)}. Expected ${listOf(names, "or", 30)}.${didYouMean(nearest(name, names))}`,
  );
}
