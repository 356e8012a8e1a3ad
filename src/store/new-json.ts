import { join } from "node:path";
import { escapeInvisible } from "../checker/syntax/data.ts";
import { layOutJson } from "../checker/syntax/json-layout.ts";
import { textIfPresent } from "../system/files.ts";
import type { Project } from "./root.ts";

const BIOME_FILES = ["biome.json", "biome.jsonc"];

/** Biome indents with tabs unless it is told otherwise. Prettier and most people use two spaces. */
function indentIn({ root, git }: Project): string {
  const configuration = [root, git?.top ?? root]
    .flatMap((each) => BIOME_FILES.map((name) => textIfPresent(join(each, name))))
    .find((text) => text !== "");
  return configuration === undefined || /"indentStyle"\s*:\s*"space"/.test(configuration)
    ? "  "
    : "\t";
}

/** A file of JSON that the user goes on to edit, as the project's formatter has it. */
export function newJsonBytes(value: object, project: Project): Uint8Array {
  const text = escapeInvisible(JSON.stringify(value, null, 2));
  return Buffer.from(layOutJson(text, indentIn(project)));
}
