import { type ParseError, parse as parseJsonc, printParseErrorCode } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { usage } from "../../checker/base/errors.ts";
import { isMapping, type Mapping } from "../../checker/syntax/data.ts";
import { textIfPresent, upFrom } from "../../system/files.ts";
import { repositoryOf } from "../../system/repository.ts";
import { mappingOf } from "../agent.ts";

// Reading a host's own settings, to learn what its user has chosen.

/** One file of settings, or what a flag or a variable holds. */
export interface Layer {
  /** As a message names it. */
  name: string;
  settings: Mapping;
}

/** A value that a layer has chosen. */
export interface Choice {
  value: unknown;
  /** Such as `sandbox_mode in /home/ann/.codex/config.toml`. */
  place: string;
}

/** Settings that cannot be read may hold a restriction, so no run begins over them. */
function unreadable(name: string, cause: string): Error {
  return usage(`${name} cannot be read, so what it allows the agent is not known: ${cause}`);
}

/** Without a text, `name` is a file, which may be missing. */
export function jsonLayer(name: string, text = textIfPresent(name)): Layer {
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const settings: unknown = parseJsonc(text, errors, options);
  const [first] = errors;
  if (!first) return { name, settings: mappingOf(settings) };
  const line = text.slice(0, first.offset).split("\n").length;
  throw unreadable(name, `${printParseErrorCode(first.error)} in line ${line}.`);
}

export function tomlLayer(file: string): Layer {
  const text = textIfPresent(file);
  try {
    return { name: file, settings: { ...parseToml(text) } };
  } catch (error) {
    // The rest of the message quotes the file, which may hold a key.
    const { message, line } = error as Error & { line?: number };
    throw unreadable(file, `${message.split("\n")[0]} in line ${line}.`);
  }
}

/** The value at a path such as `sandbox.enabled`. */
function valueAt(settings: Mapping, path: string): unknown {
  let value: unknown = settings;
  for (const key of path.split(".")) value = (value as Mapping | null | undefined)?.[key];
  return value;
}

/** What the layers say at a path. A later layer outranks an earlier one. */
export function choiceIn(layers: readonly Layer[], path: string): Choice | undefined {
  for (const { name, settings } of layers.toReversed()) {
    const value = valueAt(settings, path);
    if (value !== undefined) return { value, place: `${path} in ${name}` };
  }
  return undefined;
}

/** `over` wins, except that two mappings are merged and two lists are joined. */
export function merged(under: Mapping, over: Mapping): Mapping {
  const result = { ...under };
  for (const [key, value] of Object.entries(over)) {
    const old = result[key];
    if (isMapping(old) && isMapping(value)) result[key] = merged(old, value);
    else if (Array.isArray(old) && Array.isArray(value)) result[key] = [...old, ...value];
    else result[key] = value;
  }
  return result;
}

/** The folders in which a project may keep a host's settings, from its top down to `cwd`. */
export function projectFolders(cwd: string): string[] {
  const folders = upFrom(cwd);
  const top = repositoryOf(cwd)?.top ?? cwd;
  return folders.slice(0, folders.indexOf(top) + 1).reverse();
}
