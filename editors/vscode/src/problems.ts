import { type Diagnostic, type Disposable, languages, type Uri } from "vscode";

/** VS Code's own JSON server finds these too, in any JSON file or in one with a schema. */
const SHARED_CODES = [
  "json-syntax",
  "json-extension",
  "duplicate-key",
  "missing-key",
  "invalid-value",
  "unknown-status",
  "status-spelling",
];

/** Shows the server's problems, less those that VS Code has marked already, so that one fault is listed once. */
export class Problems implements Disposable {
  readonly #shown = languages.createDiagnosticCollection("loopfile");
  readonly #all = new Map<string, readonly Diagnostic[]>();
  readonly #listener = languages.onDidChangeDiagnostics(({ uris }) => {
    for (const uri of uris) {
      // Showing problems raises this event again, so it has to come to rest.
      const ours = this.#oursAlone(uri);
      if (ours.length !== (this.#shown.get(uri)?.length ?? 0)) this.#shown.set(uri, ours);
    }
  });

  set(uri: Uri, diagnostics: readonly Diagnostic[]): void {
    this.#all.set(uri.toString(), diagnostics);
    this.#shown.set(uri, this.#oursAlone(uri));
  }

  #oursAlone(uri: Uri): Diagnostic[] {
    const others = languages
      .getDiagnostics(uri)
      .filter(({ source }) => source === undefined || /^jsonc?$/.test(source));
    const isMarked = ({ code, range }: Diagnostic) =>
      SHARED_CODES.includes(String(code)) &&
      others.some((other) => other.range.intersection(range));
    return (this.#all.get(uri.toString()) ?? []).filter((each) => !isMarked(each));
  }

  dispose(): void {
    this.#listener.dispose();
    this.#shown.dispose();
  }
}
