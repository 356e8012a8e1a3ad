import { Input } from "./common/input.ts";
import type { FormatDefinition, Reading } from "./definition.ts";
import { read } from "./read.ts";
import { FORMATS, type Format } from "./registry.ts";

/** Files with such a name often hold boxes or examples, so only a sure plan among them is read. */
export const NOTES_NAME =
  /^(?:\.|(?:readme|changelog|contributing|agents|claude|gemini|index|_?template|pull_request_template)(?:\.(?:md|markdown|txt|rst))?$|(?:package(?:-lock)?|tsconfig.*)\.json$)/i;

/** A template is never read unasked, since an agent would carry it out. */
export function isTemplate(path: string): boolean {
  return /(?:^|[\\/])(?:templates[\\/]|_?template\.\w+$)/i.test(path);
}

/** Whether a file has tasks in one of Loopfile's own formats, which nobody writes by accident. */
export function isSurelyPlan({ format, plan, source }: Reading): boolean {
  if (!format || format.isImported || plan.summaryAt) return false;
  return plan.tasks.length > 0 || (plan.id !== null && source.text.includes("\n```task"));
}

/** Whether a file was read only for its numbered steps, and nothing else shows it to be a plan. */
export function isGuide({ format, source }: Reading): boolean {
  return format?.readsProse === true && format.isIntendedAsPlan?.(new Input({ source })) === false;
}

/**
 * Reads a file that a tool came across and nobody named as a plan. It gives nothing for one that is
 * not meant as one.
 */
export function readIfPlan(
  path: string,
  content: string | Uint8Array,
): ReturnType<typeof read> | undefined {
  const [name = "", folder = "", top = ""] = path.split(/[\\/]/).reverse();
  const format = FORMATS.find(
    ({ tree }) =>
      tree?.folderNames.includes(top) &&
      tree.taskFolders.includes(folder) &&
      tree.sign?.test(`${folder}/${name}`) !== false,
  );
  const reading = read(path, content, { format });
  if (NOTES_NAME.test(name) && (format || isTemplate(name) || !isSurelyPlan(reading)))
    return undefined;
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
    return (format.defaultPath || format.places) && !isNotes && !isGuide(reading)
      ? format
      : undefined;
  }
  return hasPlanExtension && isEmptyOrBroken(reading) ? usualFormatFor(source.path) : undefined;
}

export function isEmptyOrBroken({ format, plan, source }: Reading): boolean {
  const isCutOff = /^\s*(?:$|-{1,3}\s*$|---\s+\w+:(?![\s\S]*\n---))/.test(source.text);
  const has = (code: string) => plan.diagnostics.some((each) => each.code === code);
  return isCutOff || (format ? has("encoding") : !has("unknown-format"));
}
