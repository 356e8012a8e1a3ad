import type { Connection, TextDocuments } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { isMapping } from "../../checker/syntax/data.ts";
import type { FileSettings } from "./plan-files.ts";
import { Workspace } from "./workspace.ts";

const SHORTEST_PAUSE_MS = 1000;
/** The pause is so many times as long as the last reading, which keeps a large plan from costing much. */
const PAUSE_FACTOR = 20;

/**
 * Keeps the editor up to date. A verdict also changes with leases, with other worktrees and with the
 * clock, none of which an editor watches. So everything is read again after a pause.
 */
export class Publisher {
  readonly #connection: Connection;
  readonly #documents: TextDocuments<TextDocument>;
  #settings: FileSettings = { include: [], exclude: [] };
  #workspace: Workspace | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** What was last sent, as JSON: the problems by URI, and the reports. */
  readonly #sent = new Map<string, string>();
  #reports = "";

  constructor(connection: Connection, documents: TextDocuments<TextDocument>) {
    this.#connection = connection;
    this.#documents = documents;
  }

  get workspace(): Workspace {
    return this.#workspace ?? this.refresh();
  }

  configure(settings: unknown): void {
    const globs = (key: string) => {
      const value = isMapping(settings) ? settings[key] : undefined;
      return [value]
        .flat()
        .filter((glob): glob is string => typeof glob === "string" && glob !== "");
    };
    this.#settings = { include: globs("include"), exclude: globs("exclude") };
    this.noteChange();
  }

  /** The document at `uri` gets its problems even if they are the same. Changes that come together are read once. */
  noteChange(uri?: string): void {
    if (uri) this.#sent.set(uri, "");
    this.#workspace = undefined;
    this.#refreshAfter(0);
  }

  refresh(): Workspace {
    const began = performance.now();
    const documents = this.#documents.all();
    const log = (error: unknown) => this.#connection.console.error(String(error));
    const workspace = new Workspace(documents, this.#settings, log);
    this.#workspace = workspace;
    this.#sendProblems(workspace);
    const reports = JSON.stringify(documents.map(({ uri }) => workspace.reportOn(uri)));
    if (reports !== this.#reports) void this.#connection.sendNotification("loopfile/changed");
    this.#reports = reports;
    this.#refreshAfter(Math.max(SHORTEST_PAUSE_MS, PAUSE_FACTOR * (performance.now() - began)));
    return workspace;
  }

  #refreshAfter(pause: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.refresh(), pause);
  }

  #sendProblems(workspace: Workspace): void {
    const problems = workspace.problems();
    for (const uri of new Set([...this.#sent.keys(), ...problems.keys()])) {
      const diagnostics = problems.get(uri) ?? [];
      const version = this.#documents.get(uri)?.version;
      if (this.#sent.get(uri) !== JSON.stringify(diagnostics))
        void this.#connection.sendDiagnostics({
          uri,
          diagnostics,
          ...(version !== undefined && { version }),
        });
      if (problems.has(uri)) this.#sent.set(uri, JSON.stringify(diagnostics));
      else this.#sent.delete(uri);
    }
  }
}
