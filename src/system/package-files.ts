import { join } from "node:path";
import { choose } from "../model/suggest.ts";
import { entriesOf, readBytes, statOf, textOf, upFrom } from "./files.ts";

const SUFFIX = ".schema.json";

/** A path in Loopfile's own package, whether it runs from source or from a bundle. */
export function packageFile(...parts: string[]): string {
  const root = upFrom(import.meta.dirname ?? "").find((folder) => statOf(join(folder, "schemas", `report${SUFFIX}`)));
  if (!root) throw new Error("The package's schemas folder is missing. Install it again.");
  return join(root, ...parts);
}

export function schemaNames(): string[] {
  return entriesOf(packageFile("schemas")).flatMap(({ name }) =>
    name.endsWith(SUFFIX) ? [name.slice(0, -SUFFIX.length)] : [],
  );
}

export function schemaBytes(name: string): Uint8Array {
  return readBytes(packageFile("schemas", choose("schema", name, schemaNames()) + SUFFIX));
}

export function packageVersion(): string {
  return JSON.parse(textOf(readBytes(packageFile("package.json")))).version;
}
