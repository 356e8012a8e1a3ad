import {
  type Document,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Node,
  parseDocument,
} from "yaml";
import { LIMITS } from "../base/limits.ts";
import { quote } from "../base/words.ts";
import { duplicateKey, type Fault, mergeConflict, tooDeep } from "./fault.ts";
import { lineEnd, lineStart } from "./source.ts";
import type { YamlNode } from "./yaml-quick.ts";

const SECOND_DOCUMENT =
  "A second YAML document starts here, and would not be read. Give each task a fence of its own";

const CORE_TAG = /^tag:yaml.org,2002:(?:str|int|float|bool|null|seq|map)$/;

export interface FullYaml {
  value?: unknown;
  root?: YamlNode;
  faults: Fault[];
}

function parseWithLibrary(text: string): Document.Parsed {
  // The library prints a trace when LOG_TOKENS or LOG_STREAM is set, and Deno would ask for permission to read them.
  const runtime = (globalThis as { process?: { env?: object } }).process ?? {};
  const { env } = runtime;
  runtime.env = {};
  try {
    // Duplicate keys are found in one pass below; the library's own search is quadratic.
    return parseDocument(text, {
      schema: "core",
      uniqueKeys: false,
      prettyErrors: false,
      logLevel: "error",
    });
  } finally {
    runtime.env = env;
  }
}

export function parseFullYaml(text: string): FullYaml {
  const refusal = mergeConflict(text) ?? overLimit(text);
  if (refusal) return { faults: [refusal] };
  const { errors, contents } = parseWithLibrary(text);
  if (errors.length > 0) {
    const byLine = new Map<number, Fault>();
    for (const { pos, message, code } of errors.slice(0, 10)) {
      const start = Math.min(pos[0], text.trimEnd().length);
      const end = Math.min(pos[1], lineEnd(text, start));
      const line = lineStart(text, start);
      const fault =
        code === "RESOURCE_EXHAUSTION"
          ? tooDeep(start)
          : syntaxFault(text, code === "MULTIPLE_DOCS" ? SECOND_DOCUMENT : message, start, end);
      if (!byLine.has(line)) byLine.set(line, fault);
    }
    return { faults: [...byLine.values()] };
  }
  const faults: Fault[] = [];
  const { value, node } = converter(text, faults)(contents, 1);
  return faults.length > 0 ? { faults } : { value, root: node, faults };
}

function syntaxFault(text: string, libraryMessage: string, start: number, end: number): Fault {
  const line = text.slice(lineStart(text, start), lineEnd(text, start));
  const [, key, value = ""] = /^\s*([\w-]+):\s+(.*?)\s*$/.exec(line.slice(0, 500)) ?? [];
  let [cause, mend] = [libraryMessage, ""];
  if (/^ *\t/.test(line)) mend = " Indent with spaces, not tabs.";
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

function tooManyNodes(start: number): Fault {
  const message = `The YAML has more than the limit of ${LIMITS.yamlNodes.toLocaleString("en")} nodes, with aliases expanded. Split it.`;
  return { code: "limit-exceeded", message, start, end: start };
}

/** The library needs seconds and gigabytes for YAML far past a limit, so such text is refused unparsed, by counting signs. */
function overLimit(text: string): Fault | undefined {
  const run = /[[{]{101}|(?:- ){101}/.exec(text);
  if (run) return tooDeep(run.index);
  if (text.length < LIMITS.yamlNodes) return undefined;
  const marks = /[,[{]|[-:]\s/g;
  let count = 0;
  while (marks.test(text)) if (++count > 2 * LIMITS.yamlNodes) return tooManyNodes(0);
  return undefined;
}

interface Converted {
  value: unknown;
  node: YamlNode;
  /** Nodes and levels, with aliases expanded. */
  size: number;
  height: number;
}

/** Turns the library's tree into data and ranges. An alias shares its anchor's data, so nothing is expanded. */
function converter(text: string, faults: Fault[]) {
  const anchors = new Map<string, Converted>();
  let pastLimit = false;
  const limit = (fault: Fault) => {
    if (!pastLimit) faults.push(fault);
    pastLimit = true;
  };

  const convert = (source: unknown, depth: number, fallback = 0): Converted => {
    const [start, end] = (isNode(source) && source.range) || [fallback, fallback];
    const node: YamlNode = { start, end: start + text.slice(start, end).trimEnd().length };
    let result: Converted = {
      value: isScalar(source) ? source.value : null,
      node,
      size: 1,
      height: 0,
    };
    if (isNode(source) && source.tag && !CORE_TAG.test(source.tag)) {
      // YAML would drop the "!" of a command such as "! grep TODO", and so turn the check around.
      const at = text.lastIndexOf(source.tag.startsWith("!") ? source.tag : "!", start);
      const message =
        'In YAML, a leading "!" is a tag and no part of the value. Put the value in quotes.';
      faults.push({ code: "yaml-syntax", message, start: at, end: at + 1 });
    }
    if (isAlias(source)) {
      const anchored = anchors.get(source.source);
      const message = `The alias ${quote(`*${source.source}`)} has no finished anchor before it. If it is text, put it in quotes.`;
      if (anchored) result = { ...anchored, node: { ...node, target: anchored.node } };
      else faults.push({ code: "yaml-syntax", message, start, end });
    } else if (isCollection(source) && depth <= LIMITS.nesting) {
      collect(source, result, depth);
    }
    if (isCollection(source) ? depth > LIMITS.nesting : depth - 1 + result.height > LIMITS.nesting)
      limit(tooDeep(start));
    if (result.size > LIMITS.yamlNodes) limit(tooManyNodes(start));
    if (isNode(source) && !isAlias(source) && source.anchor) anchors.set(source.anchor, result);
    return result;
  };

  const collect = (source: Node, into: Converted, depth: number) => {
    const members = new Map<string | number, YamlNode>();
    const add = (key: string | number, member: Converted) => {
      members.set(key, member.node);
      into.size += member.size;
      into.height = Math.max(into.height, member.height + 1);
      return member.value;
    };
    into.height = 1;
    into.node.members = members;
    if (isCollection(source) && source.flow) into.node.flow = true;
    if (isSeq(source))
      into.value = source.items.map((item, nth) => add(nth, convert(item, depth + 1)));
    const entries = (isMap(source) ? source.items : []).map((pair) => {
      const key = convert(pair.key, depth + 1, into.node.start);
      const name =
        key.height > 0 ? text.slice(key.node.start, key.node.end) : String(key.value ?? "");
      // YAML forbids `x: [a]: b`, which the library reads as `x: [a]` and an empty key.
      const { start, end } = key.node;
      if (
        start === end &&
        !into.node.flow &&
        /[\]}]\s*$/.test(text.slice(lineStart(text, start), start))
      )
        faults.push(
          syntaxFault(
            text,
            "A colon follows the closing bracket. Put the value in quotes",
            start,
            start + 1,
          ),
        );
      if (members.has(name)) faults.push(duplicateKey(quote(name), key.node));
      const member = convert(pair.value, depth + 1, key.node.end);
      member.node.key = key.node;
      into.size += key.size;
      return [name, add(name, member)];
    });
    if (isMap(source)) into.value = Object.fromEntries(entries);
    const last = [...members.values()].at(-1);
    if (last && !into.node.flow) into.node.end = last.end;
  };

  return convert;
}
