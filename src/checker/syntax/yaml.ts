import type { ListDocument, Located, Parsed, Path, Scalar } from "./data.ts";
import { type Excerpt, fileSpan } from "./excerpt.ts";
import type { Span } from "./fault.ts";
import { type Edit, lineEnd } from "./source.ts";
import { checkedAppend, checkedInsert, checkedUpdate } from "./yaml-edit.ts";
import { parseFullYaml } from "./yaml-full.ts";
import { parseQuickYaml, type YamlNode } from "./yaml-quick.ts";
import { replaceBlock } from "./yaml-replace.ts";

const NO_FAULTS: Parsed["faults"] = [];

export function parseYaml(excerpt: Excerpt): Parsed<YamlDocument> {
  const quick = parseQuickYaml(excerpt.text);
  if (quick) return { document: new YamlDocument(excerpt, quick), faults: NO_FAULTS };
  const { value, root, faults } = parseFullYaml(excerpt.text);
  if (root) return { document: new YamlDocument(excerpt, value, root), faults };
  return { faults: faults.map((fault) => ({ ...fault, ...fileSpan(excerpt, fault) })) };
}

export class YamlDocument implements ListDocument {
  readonly value: unknown;
  readonly excerpt: Excerpt;
  #root: YamlNode | undefined;

  constructor(excerpt: Excerpt, value: unknown, root?: YamlNode) {
    this.value = value;
    this.excerpt = excerpt;
    this.#root = root;
  }

  locate(path: Path): Located {
    const node = this.node(path);
    // A whole mapping is shown by its first key.
    const first = node.members?.values().next().value;
    const value = fileSpan(this.excerpt, first?.key ?? node);
    return node.key ? { key: fileSpan(this.excerpt, node.key), value } : { value };
  }

  extent(path: Path): Span {
    const { key, start, end } = this.node(path);
    const isInFlow = this.node(path.slice(0, -1)).flow;
    return fileSpan(this.excerpt, {
      start: key?.start ?? start,
      end: isInFlow ? end : lineEnd(this.excerpt.text, end),
    });
  }

  spelling(path: Path, value: number): string {
    const node = this.node(path);
    const { start, end } = node.target ?? node;
    return this.excerpt.text.slice(start, end).replace(/^["']|["']$/g, "") || String(value);
  }

  update(path: Path, values: Readonly<Record<string, Scalar | undefined>>): Edit[] {
    return this.inFile(checkedUpdate(this.excerpt.text, this.value, path, this.node(path), values));
  }

  keys(path: Path): string[] {
    return [...(this.node(path).members?.keys() ?? [])].map(String);
  }

  append(path: Path, value: unknown, key?: string): Edit[] {
    return this.inFile(
      checkedAppend(this.excerpt.text, this.value, path, this.node(path), value, key),
    );
  }

  insert(path: Path, value: unknown): Edit[] {
    return this.inFile(
      checkedInsert(this.excerpt.text, this.value, path, this.node(path.slice(0, -1)), value),
    );
  }

  setList(path: Path, key: string, items: readonly Scalar[]): Edit[] {
    return this.inFile(
      replaceBlock(this.excerpt.text, this.value, path, this.node(path), key, items),
    );
  }

  /** Edits that give a top-level key any value. */
  replace(key: string, value: unknown): Edit[] {
    return this.inFile(replaceBlock(this.excerpt.text, this.value, [], this.node([]), key, value));
  }

  /** Turns edits of the excerpt into edits of the file. */
  inFile(edits: readonly Edit[]): Edit[] {
    const { excerpt } = this;
    return edits.map((edit) => ({
      ...fileSpan(excerpt, edit),
      text: edit.text.replaceAll("\n", `\n${excerpt.prefix}`),
    }));
  }

  /** The node at `path` or the nearest one above it, with offsets into the excerpt. */
  node(path: Path): YamlNode {
    if (!this.#root) {
      this.#root = { start: 0, end: this.excerpt.text.length, members: new Map() };
      parseQuickYaml(this.excerpt.text, this.#root);
    }
    let node = this.#root;
    for (const key of path) {
      const member = ((node.target as YamlNode | undefined) ?? node).members?.get(key);
      if (!member) break;
      node = member;
    }
    return node;
  }
}
