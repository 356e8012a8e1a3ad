import type { Mapping } from "./data.ts";
import type { Span } from "./fault.ts";
import { nextLine } from "./source.ts";
import { flowOf } from "./yaml-flow.ts";
import type { YamlNode } from "./yaml-quick.ts";
import { parseQuickYaml } from "./yaml-quick.ts";
import { blockScalarOf, PLAIN, QUOTED, scalarOf, UNSURE } from "./yaml-scalars.ts";

/** A mapping or a list of the model, with the members that each document has to get anew. */
interface Collection {
  model: Mapping | unknown[];
  members: Member[];
}

/** Either a nested collection, or a value that a group of the pattern captures. */
interface Member {
  key: string | number;
  nested: Collection | undefined;
  group: number;
  /** The model's text for a scalar. Where a document has the same, the model's value serves. */
  modelText: string | undefined;
  parse(written: string): unknown;
}

const WORD = "[\\w./][\\w./-]*";
/** The usual list of ids. The pattern for every list would take too long to compile. */
const LIST_OF_WORDS = `\\[(?:${WORD}(?:, ?${WORD})*)?\\]`;

/** Reads the documents that differ from a model in their values alone. */
export class Template {
  private readonly pattern: RegExp;
  private readonly top: Collection;

  /** There is none for a text that the YAML shortcut does not read. */
  static of(text: string): Template | undefined {
    const root: YamlNode = { start: 0, end: text.length, members: new Map() };
    const model = parseQuickYaml(text, root);
    return model && new Template(text, model, root);
  }

  private constructor(text: string, model: Mapping, root: YamlNode) {
    const builder = new PatternBuilder(text);
    this.top = builder.collection(model, root);
    this.pattern = builder.finish();
  }

  /** Nothing for a document that does not fit. */
  read(text: string): Mapping | undefined {
    const match = this.pattern.exec(text);
    if (match === null) return undefined;
    const value = fill(this.top, match);
    return value === UNSURE ? undefined : (value as Mapping);
  }
}

function fill({ model, members }: Collection, match: RegExpExecArray): unknown {
  const copy = (Array.isArray(model) ? model.slice() : { ...model }) as Mapping;
  for (let nth = 0; nth < members.length; nth++) {
    const member = members[nth] as Member;
    const written = match[member.group] as string;
    if (written === member.modelText) continue;
    const value = member.nested ? fill(member.nested, match) : member.parse(written);
    if (value === UNSURE) return UNSURE;
    copy[member.key] = value;
  }
  return copy;
}

/**
 * Walks a model in the order of its text. Each value becomes a group, and all between them stays as
 * it is.
 */
class PatternBuilder {
  private readonly text: string;
  private source = "^";
  private groups = 0;
  /** How much of the text the pattern covers so far. */
  private covered = 0;

  constructor(text: string) {
    this.text = text;
  }

  collection(model: Mapping | unknown[], node: YamlNode): Collection {
    const members: Member[] = [];
    for (const [key, member] of node.members ?? []) {
      if (member.members && !member.flow) {
        const nested = this.collection((model as Mapping)[key] as Mapping, member);
        members.push({ key, nested, group: 0, modelText: undefined, parse: scalarOf });
      } else if (member.end > member.start) {
        members.push(this.value(key, member));
      }
    }
    return { model, members };
  }

  finish(): RegExp {
    return new RegExp(`${this.source}${literal(this.text.slice(this.covered))}$`);
  }

  private value(key: string | number, node: YamlNode): Member {
    const written = this.text.slice(node.start, node.end);
    if (/^[|>]/.test(written)) return this.blockScalar(key, node);
    if (node.flow) {
      const group = this.capture(node, `${LIST_OF_WORDS}|${literal(written)}`);
      return { key, nested: undefined, group, modelText: undefined, parse: flowOf };
    }
    const group = this.capture(node, /^["']/.test(written) ? QUOTED : PLAIN);
    return { key, nested: undefined, group, modelText: written, parse: scalarOf };
  }

  /**
   * The header and the indentation stay the model's. A block with blank or deeper lines does not
   * fit.
   */
  private blockScalar(key: string | number, node: YamlNode): Member {
    const { text } = this;
    const header = /^[|>]-?/.exec(text.slice(node.start))?.[0] ?? "";
    const lines = { start: nextLine(text, node.start), end: nextLine(text, node.end) };
    const modelText = text.slice(lines.start, lines.end);
    const indent = /^ */.exec(modelText)?.[0] ?? "";
    const group = this.capture(lines, `(?:${indent}\\S[^\\r\\n]*\\r?\\n)+`);
    const blockValue = (written: string) => blockScalarOf(header, written, indent);
    return { key, nested: undefined, group, modelText, parse: blockValue };
  }

  /**
   * Gives the group's number. It is atomic, so a document that does not fit fails in linear time.
   */
  private capture({ start, end }: Span, pattern: string): number {
    this.groups++;
    this.source += `${literal(this.text.slice(this.covered, start))}(?=(${pattern}))(?:\\${this.groups})`;
    this.covered = end;
    return this.groups;
  }
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
