import type { DataDocument, Located, Parsed, Path } from "./data.ts";
import { type Excerpt, fileSpan } from "./excerpt.ts";
import type { Span } from "./fault.ts";
import { lineEnd } from "./source.ts";
import { parseFullYaml } from "./yaml-full.ts";
import { parseQuickYaml, type YamlNode } from "./yaml-quick.ts";
import type { YamlSeries } from "./yaml-series.ts";

const NO_FAULTS: Parsed["faults"] = [];

/** `series` speeds up the reading of many documents that are alike. */
export function parseYaml(excerpt: Excerpt, series?: YamlSeries): Parsed<YamlDocument> {
  const quick = series ? series.parse(excerpt.text) : parseQuickYaml(excerpt.text);
  if (quick) return { document: new YamlDocument(excerpt, quick), faults: NO_FAULTS };
  const { value, root, faults } = parseFullYaml(excerpt.text);
  if (root) return { document: new YamlDocument(excerpt, value, root), faults };
  return { faults: faults.map((fault) => ({ ...fault, ...fileSpan(excerpt, fault) })) };
}

export class YamlDocument implements DataDocument {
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

  keys(path: Path): string[] {
    return [...(this.node(path).members?.keys() ?? [])].map(String);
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
