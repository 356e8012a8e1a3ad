import { invalid } from "../../checker/base/errors.ts";
import { JsonEditor } from "../../checker/editors/syntax/json.ts";
import { isMapping, type Path, valueAt } from "../../checker/syntax/data.ts";
import { type JsonDocument, parseJson } from "../../checker/syntax/json.ts";
import { type Edit, type Source, sourceOf } from "../../checker/syntax/source.ts";

/** Someone else's JSON settings, changed without disturbing a byte of the rest. */
export class SettingsEdit {
  #source: Source;

  constructor(path: string, content: string | Uint8Array) {
    const { source, fault } = sourceOf(path, content);
    if (fault) throw invalid(fault.code, `${path}: ${fault.message}`, path);
    this.#source =
      source.text.trim() === ""
        ? source.after([{ start: 0, end: source.text.length, text: "{}\n" }])
        : source;
    if (!isMapping(this.at([])))
      throw invalid(
        "invalid-value",
        `${path} does not hold a JSON object, so it is left as it is.`,
        path,
      );
  }

  get bytes(): Uint8Array {
    return this.#source.editedBytes([]);
  }

  get text(): string {
    return this.#source.text;
  }

  at(path: Path): unknown {
    return valueAt(this.#document().value, path);
  }

  /** Sets a value that is absent, with the mappings above it. */
  put(path: readonly string[], value: unknown): void {
    const above = path.slice(0, -1);
    const key = path.at(-1) as string;
    if (this.at(above) === undefined) this.put(above, { [key]: value });
    else if (!isMapping(this.at(above))) throw this.#wrongShape(above, "an object");
    else if (this.at(path) === undefined) this.#apply(this.#editor().append(above, value, key));
  }

  /** Adds an item to a list, which is made if need be. */
  push(path: readonly string[], item: unknown): void {
    if (this.at(path) === undefined) this.put(path, [item]);
    else if (Array.isArray(this.at(path))) this.#apply(this.#editor().append(path, item));
    else throw this.#wrongShape(path, "a list");
  }

  /** Removes a value, and what that leaves empty above it, unless a comment would go too. */
  remove(path: Path): void {
    if (this.at(path) === undefined) return;
    const above = path.slice(0, -1);
    const countComments = (edits: Edit[]) => {
      const text = this.#source.edited(edits);
      return parseJson(text).faults.filter(({ start }) => text[start] === "/").length;
    };
    const isOnly = above.length > 0 && Object.keys(this.at(above) as object).length === 1;
    if (isOnly && countComments(this.#editor().remove(above)) === countComments([]))
      this.remove(above);
    else this.#apply(this.#editor().remove(path));
  }

  #apply(edits: Edit[]): void {
    this.#source = this.#source.after(edits);
  }

  #editor(): JsonEditor {
    return new JsonEditor(this.#document());
  }

  #document(): JsonDocument {
    const source = this.#source;
    const { document, faults } = parseJson(source.text);
    if (document) return document;
    const [{ code, message, ...span }] = faults as [(typeof faults)[number]];
    throw invalid(
      code,
      `${source.path}:${source.place(span).line} is left as it is. ${message}`,
      source.path,
    );
  }

  #wrongShape(path: Path, expected: string): Error {
    const { path: file } = this.#source;
    const message = `In ${file}, "${path.join(".")}" is not ${expected}, so the file is left as it is.`;
    return invalid("invalid-value", message, file);
  }
}
