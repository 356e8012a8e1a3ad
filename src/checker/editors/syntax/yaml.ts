import type { Path, Scalar } from "../../syntax/data.ts";
import { fileSpan } from "../../syntax/excerpt.ts";
import type { Edit } from "../../syntax/source.ts";
import type { YamlDocument } from "../../syntax/yaml.ts";
import type { DocumentEditor, NewValues } from "./definition.ts";
import { appendToYaml, insertIntoYaml, updateEntries } from "./yaml-entries.ts";
import { replaceBlock } from "./yaml-replace.ts";

export class YamlEditor implements DocumentEditor {
  readonly #document: YamlDocument;

  constructor(document: YamlDocument) {
    this.#document = document;
  }

  update(path: Path, values: NewValues): Edit[] {
    return this.#inFile(updateEntries(this.#document, path, values));
  }

  append(path: Path, value: unknown, key?: string): Edit[] {
    return this.#inFile(appendToYaml(this.#document, path, value, key));
  }

  insert(path: Path, value: unknown): Edit[] {
    return this.#inFile(insertIntoYaml(this.#document, path, value));
  }

  setList(path: Path, key: string, items: readonly Scalar[]): Edit[] {
    return this.#inFile(replaceBlock(this.#document, path, key, items));
  }

  /** Gives a top-level key any value. */
  replace(key: string, value: unknown): Edit[] {
    return this.#inFile(replaceBlock(this.#document, [], key, value));
  }

  /** Turns edits of the excerpt into edits of the file. */
  #inFile(edits: readonly Edit[]): Edit[] {
    const { excerpt } = this.#document;
    return edits.map((edit) => ({
      ...fileSpan(excerpt, edit),
      text: edit.text.replaceAll("\n", `\n${excerpt.prefix}`),
    }));
  }
}
