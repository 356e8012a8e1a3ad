import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Diagnostic } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { type Report, reportOf } from "../../checker/report.ts";
import { attempt, readBytes, realPath, textOf, withUnsavedFiles } from "../../system/files.ts";
import { type OpenDocument, open } from "./opened.ts";
import type { FileSettings } from "./plan-files.ts";
import { problemsByFile } from "./problems.ts";

/** A document that was never saved is read as if it lay in the working folder. */
function fileOf({ uri }: TextDocument): string {
  return realPath(attempt(() => fileURLToPath(uri)) ?? resolve(encodeURIComponent(uri)));
}

/** All open documents at one moment, read as the command would read them if they were saved. */
export class Workspace {
  readonly #unsaved = new Map<string, Uint8Array>();
  readonly #uris = new Map<string, string>();
  readonly #opened = new Map<string, OpenDocument>();

  /** A document that cannot be read goes to `onError`, so that it does not take the others with it. */
  constructor(
    documents: readonly TextDocument[],
    settings: FileSettings,
    onError: (error: unknown) => void,
  ) {
    for (const document of documents) {
      const file = fileOf(document);
      this.#uris.set(file, document.uri);
      // Text that is as it was saved is read from its bytes, whose encoding may be at fault.
      const isSaved = attempt(() => textOf(readBytes(file))) === document.getText();
      if (!isSaved) this.#unsaved.set(file, Buffer.from(document.getText()));
    }
    for (const document of documents) {
      const { uri } = document;
      try {
        const opened = withUnsavedFiles(this.#unsaved, () =>
          open(uri, fileOf(document), document.getText(), settings),
        );
        if (opened) this.#opened.set(uri, opened);
      } catch (error) {
        onError(error);
      }
    }
  }

  /** Null for a document that is not ours. */
  with<Result>(uri: string, use: (opened: OpenDocument) => Result): Result | null {
    const opened = this.#opened.get(uri);
    return opened ? withUnsavedFiles(this.#unsaved, () => use(opened)) : null;
  }

  /** What `check-done --json` prints for a document. A file without tasks, such as a loop's state, has none. */
  reportOn(uri: string): Report | null {
    const { answer, format } = this.#opened.get(uri) ?? {};
    const holdsTasks = !format || format.places !== undefined || format.defaultPath !== undefined;
    return answer && holdsTasks ? reportOf(answer.decision) : null;
  }

  /** By URI. Every open document has an entry, and so has any other file that is at fault. */
  problems(): Map<string, Diagnostic[]> {
    const byUri = new Map<string, Diagnostic[]>([...this.#uris.values()].map((uri) => [uri, []]));
    for (const [file, problems] of problemsByFile([...this.#opened.values()]))
      byUri.set(this.#uris.get(file) ?? pathToFileURL(file).href, problems);
    return byUri;
  }
}
