import type { Path, Scalar } from "../../syntax/data.ts";
import { valueAt } from "../../syntax/data.ts";
import type { JsonDocument } from "../../syntax/json.ts";
import type { Edit } from "../../syntax/source.ts";
import type { DocumentEditor, NewValues } from "./definition.ts";
import type { NewMember } from "./json-members.ts";
import { appendMembers, insertItem, removeMember, renderJson, renderLike } from "./json-members.ts";

export class JsonEditor implements DocumentEditor {
  readonly #document: JsonDocument;

  constructor(document: JsonDocument) {
    this.#document = document;
  }

  update(path: Path, values: NewValues): Edit[] {
    const mapping = this.#document.node(path);
    const edits: Edit[] = [];
    const added: NewMember[] = [];
    for (const [key, value] of Object.entries(values)) {
      const member = mapping.member(key);
      if (value === undefined) {
        if (member) edits.push(...removeMember(this.#document, mapping, member));
      } else if (member) {
        edits.push({ start: member.start, end: member.end, text: renderJson(value) });
      } else {
        added.push({ key, value });
      }
    }
    return [...edits, ...appendMembers(this.#document, mapping, added)];
  }

  append(path: Path, value: unknown, key?: string): Edit[] {
    return appendMembers(this.#document, this.#document.node(path), [{ key, value }]);
  }

  insert(path: Path, value: unknown): Edit[] {
    return [insertItem(this.#document.strict, this.#document.node(path), value)];
  }

  /** Removes the item or entry at `path`. */
  remove(path: Path): Edit[] {
    const document = this.#document;
    return removeMember(document, document.node(path.slice(0, -1)), document.node(path));
  }

  setList(path: Path, key: string, items: readonly Scalar[]): Edit[] {
    const list = this.#document.node(path).member(key);
    if (!list) return this.append(path, items, key);
    const smallEdits = this.#growOrShrink([...path, key], items);
    if (smallEdits) return smallEdits;
    const text = renderLike(this.#document.strict, list, items);
    return [{ start: list.start, end: list.end, text }];
  }

  /** For a list that only gains last items or loses one item: edits that keep its comments. */
  #growOrShrink(path: Path, items: readonly Scalar[]): Edit[] | undefined {
    const old = valueAt(this.#document.value, path);
    if (!Array.isArray(old) || old.length === 0) return undefined;
    const firstChange = old.findIndex((item, nth) => item !== items[nth]);
    if (firstChange < 0) {
      const added = items.slice(old.length).map((value) => ({ value }));
      return appendMembers(this.#document, this.#document.node(path), added);
    }
    const losesOne = JSON.stringify(old.toSpliced(firstChange, 1)) === JSON.stringify(items);
    return losesOne ? this.remove([...path, firstChange]) : undefined;
  }
}
