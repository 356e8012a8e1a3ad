import { schemaBytes, schemaNames } from "../../store/package-data.ts";
import { parseJsonBytes } from "../../system/files.ts";

/** As much of a published schema as hints need. */
export interface Schema {
  description?: string;
  $comment?: string;
  type?: string;
  const?: unknown;
  enum?: string[];
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
}

export function schemaNamed(name: string | undefined): Schema | undefined {
  return name && schemaNames().includes(name)
    ? (parseJsonBytes(schemaBytes(name)) as Schema)
    : undefined;
}

/** A schema, and those that it offers as alternatives or for its items. */
export function branchesOf(schema: Schema | undefined): Schema[] {
  if (!schema) return [];
  return [schema, ...(schema.anyOf ?? []).flatMap(branchesOf), ...branchesOf(schema.items)];
}

/** The words that a value may be, each with its meaning. */
export function wordsOf(
  schema: Schema | undefined,
): { word: string; meaning: string | undefined }[] {
  return branchesOf(schema).flatMap((branch) => {
    const { type, description } = branch;
    if (type === "boolean")
      return ["true", "false"].map((word) => ({ word, meaning: description }));
    if (typeof branch.const === "string") return { word: branch.const, meaning: description };
    // The description of an enum has a line for each of its words.
    const lines = description?.split("\n") ?? [];
    const meaningOf = (word: string) =>
      lines.find((line) => line.startsWith(`- ${word}: `))?.slice(`- ${word}: `.length);
    return (branch.enum ?? []).map((word) => ({ word, meaning: meaningOf(word) }));
  });
}
