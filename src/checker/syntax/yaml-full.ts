import {
  type Alias,
  isAlias,
  isCollection,
  isNode,
  isScalar,
  isSeq,
  type YAMLError,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { LIMITS } from "../base/limits.ts";
import { quote } from "../base/words.ts";
import { duplicateKey, type Fault, mergeConflict, tooDeep, tooMuchYaml } from "./fault.ts";
import { lineEnd, lineStart, nextLine } from "./source.ts";
import { NO_BREAK_SPACE, parseWithLibrary } from "./yaml-library.ts";
import type { YamlNode } from "./yaml-quick.ts";

const SECOND_DOCUMENT =
  "A second YAML document starts here, and would not be read. Give each task a fence of its own";

const CORE_TAG = /^tag:yaml.org,2002:(?:str|int|float|bool|null|seq|map)$/;

export interface FullYaml {
  value?: unknown;
  root?: YamlNode;
  faults: Fault[];
}

type LibraryError = Pick<YAMLError, "pos" | "message">;

export function parseFullYaml(text: string): FullYaml {
  const parsed = mergeConflict(text) ?? parseWithLibrary(text);
  if ("code" in parsed) return { faults: [parsed] };
  const { first, second } = parsed;
  const errors: LibraryError[] = first.errors;
  if (second) errors.push({ pos: [second.range[0], second.range[1]], message: SECOND_DOCUMENT });
  if (errors.length > 0) return { faults: faultsOfLibrary(text, errors) };
  const converter = new Converter(text);
  const { value, node } = converter.convert(first.contents, 1);
  const { faults } = converter;
  return faults.length > 0 ? { faults } : { value, root: node, faults };
}

/** Only the first errors count, and one on each line: the others are mostly echoes. */
function faultsOfLibrary(text: string, errors: readonly LibraryError[]): Fault[] {
  const byLine = new Map<number, Fault>();
  for (const { pos, message } of errors.slice(0, 10)) {
    const start = Math.min(pos[0], text.trimEnd().length);
    const end = Math.min(pos[1], lineEnd(text, start));
    const line = lineStart(text, start);
    if (!byLine.has(line)) byLine.set(line, syntaxFault(text, message, start, end));
  }
  return [...byLine.values()];
}

function syntaxFault(text: string, libraryMessage: string, start: number, end: number): Fault {
  const line = text.slice(lineStart(text, start), lineEnd(text, start));
  const { key, value = "" } =
    /^\s*(?<key>[\w-]+):\s+(?<value>.*?)\s*$/.exec(line.slice(0, 500))?.groups ?? {};
  let cause = libraryMessage;
  let mend = "";
  // A line that is indented with one continues the value above it, where the library reports it.
  const hasNoBreakSpace =
    /[\]}"':|>]\u00a0/.test(line) || /^ *\u00a0/.test(text.slice(nextLine(text, start)));
  if (/^ *\t/.test(line)) mend = " Indent with spaces, not tabs.";
  else if (line.startsWith("```")) mend = " A Markdown fence is not YAML. Remove this line.";
  else if (hasNoBreakSpace) mend = ` ${NO_BREAK_SPACE}`;
  else if (/^\s*[\w-]+:\S/.test(line)) mend = " Put a space after the colon.";
  else if (key && /: |:$|^[@`*%]/.test(value) && !/^["'[{]/.test(value)) {
    mend = ` Put the value in quotes: ${key}: ${quote(value)}`;
    if (value.includes(":")) cause = "A colon inside an unquoted value starts a new key";
  }
  return {
    code: "yaml-syntax",
    message: `${cause.replace(/\.?$/, ".")}${mend}`,
    start,
    end: Math.max(start, end),
  };
}

interface Converted {
  value: unknown;
  node: YamlNode;
  /** Nodes and levels, with aliases expanded. */
  size: number;
  height: number;
  /** For a value with an anchor: its characters, with aliases expanded. */
  length?: number;
}

/**
 * Turns the library's tree into data and ranges. An alias shares its anchor's data, so nothing is
 * expanded.
 */
class Converter {
  readonly faults: Fault[] = [];
  readonly #text: string;
  readonly #anchors = new Map<string, Converted>();
  #isPastLimit = false;
  /** The characters that all aliases so far stand for. */
  #aliased = 0;

  constructor(text: string) {
    this.#text = text;
  }

  /** `fallback` is the offset for a value that is not written at all. */
  convert(source: unknown, depth: number, fallback = 0): Converted {
    const [start, end] = (isNode(source) && source.range) || [fallback, fallback];
    const node: YamlNode = { start, end: start + this.#text.slice(start, end).trimEnd().length };
    let result: Converted = {
      value: isScalar(source) ? source.value : null,
      node,
      size: 1,
      height: 0,
    };
    if (!isNode(source)) return result;
    const aliasedBefore = this.#aliased;
    this.#checkTag(source.tag, start);
    if (isAlias(source)) result = this.#resolve(source, result, end);
    else if (isCollection(source)) this.#collect(source, result, depth);
    if (!isCollection(source) && depth - 1 + result.height > LIMITS.nesting)
      this.#exceed(tooDeep(start));
    if (result.size > LIMITS.yamlNodes)
      this.#exceed(tooMuchYaml(LIMITS.yamlNodes, "nodes, with aliases expanded", start));
    if (!isAlias(source) && source.anchor) {
      const length = end - start + this.#aliased - aliasedBefore;
      this.#anchors.set(source.anchor, { ...result, length });
    }
    return result;
  }

  /** Only the first limit that is exceeded is reported. */
  #exceed(fault: Fault): void {
    if (!this.#isPastLimit) this.faults.push(fault);
    this.#isPastLimit = true;
  }

  /** YAML would drop the "!" of a command such as "! grep TODO", and so turn the check around. */
  #checkTag(tag: string | undefined, valueStart: number): void {
    if (!tag || CORE_TAG.test(tag)) return;
    // After a %TAG directive, a tag is not written as it reads, so the search has to be short.
    const isWritten = this.#text.slice(Math.max(0, valueStart - 200), valueStart).includes(tag);
    const start = this.#text.lastIndexOf(isWritten && tag.startsWith("!") ? tag : "!", valueStart);
    const message =
      'In YAML, a leading "!" is a tag and no part of the value. Put the value in quotes.';
    this.faults.push({ code: "yaml-syntax", message, start, end: start + 1 });
  }

  #resolve(alias: Alias, own: Converted, end: number): Converted {
    const anchored = this.#anchors.get(alias.source);
    this.#aliased += anchored?.length ?? 0;
    // Readers walk what an alias stands for, and a plan may have a small YAML for each task.
    if (this.#aliased > LIMITS.aliasGrowth * this.#text.length)
      this.#exceed(tooMuchYaml(LIMITS.aliasGrowth, "times its own length in aliases", end));
    if (anchored) return { ...anchored, node: { ...own.node, target: anchored.node } };
    const message = `The alias ${quote(`*${alias.source}`)} has no finished anchor before it. If it is text, put it in quotes.`;
    this.faults.push({ code: "yaml-syntax", message, start: own.node.start, end });
    return own;
  }

  #collect(source: YAMLMap | YAMLSeq, into: Converted, depth: number): void {
    if (depth > LIMITS.nesting) {
      this.#exceed(tooDeep(into.node.start));
      return;
    }
    into.height = 1;
    into.node.members = new Map();
    if (source.flow) into.node.flow = true;
    into.value = isSeq(source)
      ? source.items.map((item, nth) => addMember(into, nth, this.convert(item, depth + 1)))
      : Object.fromEntries(source.items.map((pair) => this.#entry(pair, into, depth)));
    const last = [...into.node.members.values()].at(-1);
    if (last && !source.flow) into.node.end = last.end;
  }

  #entry(pair: YAMLMap["items"][number], into: Converted, depth: number): [string, unknown] {
    const text = this.#text;
    const key = this.convert(pair.key, depth + 1, into.node.start);
    const { start, end } = key.node;
    const name = key.height > 0 ? text.slice(start, end) : String(key.value ?? "");
    // YAML forbids `x: [a]: b`, which the library reads as `x: [a]` and an empty key.
    const isEmptyKey = start === end && !into.node.flow;
    if (isEmptyKey && /[\]}]\s*$/.test(text.slice(lineStart(text, start), start))) {
      const cause = "A colon follows the closing bracket. Put the value in quotes";
      this.faults.push(syntaxFault(text, cause, start, start + 1));
    }
    if (into.node.members?.has(name)) this.faults.push(duplicateKey(quote(name), key.node));
    const member = this.convert(pair.value, depth + 1, end);
    member.node.key = key.node;
    into.size += key.size;
    return [name, addMember(into, name, member)];
  }
}

/** Gives the member's value. */
function addMember(collection: Converted, key: string | number, member: Converted): unknown {
  collection.node.members?.set(key, member.node);
  collection.size += member.size;
  collection.height = Math.max(collection.height, member.height + 1);
  return member.value;
}
