import type { FormatDefinition, Reading } from "./definition.ts";
import { read } from "./read.ts";
import { FORMATS, type Format } from "./registry.ts";

/**
 * Names of files that may hold boxes or examples, and are passed over unless a person names them.
 */
export const NEVER_PLANS =
  /^(?:\.|(?:readme|changelog|contributing|agents|claude|gemini|index|_?template|pull_request_template)(?:\.(?:md|markdown|txt|rst))?$|(?:package(?:-lock)?|tsconfig.*)\.json$)/i;

/**
 * Reads a file that a tool came across and nobody named as a plan. It gives nothing for one that is
 * not meant as one.
 */
export function readIfPlan(
  path: string,
  content: string | Uint8Array,
): ReturnType<typeof read> | undefined {
  const [name = "", folder = "", top = ""] = path.split(/[\\/]/).reverse();
  if (NEVER_PLANS.test(name)) return undefined;
  const format = FORMATS.find(
    ({ tree }) =>
      tree?.folderNames.includes(top) &&
      tree.taskFolders.includes(folder) &&
      tree.sign?.test(`${folder}/${name}`) !== false,
  );
  const reading = read(path, content, { format });
  return reading.format && reading.format.isIntendedAsPlan?.(reading.input) !== false
    ? reading
    : undefined;
}

/** The first format with a starter that is written in the syntax of a file's extension. */
export function usualFormatFor(name: string): FormatDefinition<Format> {
  const syntax = /\.jsonc?$/i.test(name) ? "json" : "markdown";
  return FORMATS.find(
    (format) => format.defaultPath && format.syntax === syntax,
  ) as FormatDefinition<Format>;
}

/**
 * The kind of plan that a file found by discovery counts as, if any. With the extension of a plan,
 * an empty or broken file counts too, since it may be a plan that was cut off.
 */
export function kindOf(reading: Reading, hasPlanExtension: boolean): FormatDefinition | undefined {
  const { format, plan, source } = reading;
  if (format) {
    const isNotes =
      format.idsFollowText &&
      plan.tasks.length + plan.diagnostics.length + plan.doubts.length === 0;
    return (format.defaultPath || format.places) && !isNotes ? format : undefined;
  }
  return hasPlanExtension && isEmptyOrBroken(reading) ? usualFormatFor(source.path) : undefined;
}

export function isEmptyOrBroken({ format, plan, source }: Reading): boolean {
  const isCutOff = /^\s*(?:$|-{1,3}\s*$|---\s+\w+:(?![\s\S]*\n---))/.test(source.text);
  const has = (code: string) => plan.diagnostics.some((each) => each.code === code);
  return isCutOff || (format ? has("encoding") : !has("unknown-format"));
}
