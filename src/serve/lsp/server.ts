import { fileURLToPath } from "node:url";
import { createConnection, TextDocumentSyncKind, TextDocuments } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { attempt } from "../../system/files.ts";
import { completionsAt } from "./completion.ts";
import {
  definitionAt,
  diagnosticsOf,
  hoverAt,
  outlineOf,
  quickFixes,
  reportOn,
} from "./features.ts";
import { type OpenDocument, open } from "./opened.ts";

export function serveLsp(version: string): void {
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new TextDocuments(TextDocument);
  const cache = new Map<string, OpenDocument | undefined>();
  const withPlan = <Result>({ uri }: { uri: string }, use: (opened: OpenDocument) => Result) => {
    const opened = cache.get(uri);
    return opened ? use(opened) : null;
  };

  connection.onInitialize(() => ({
    serverInfo: { name: "loopfile", version },
    capabilities: {
      textDocumentSync: TextDocumentSyncKind.Incremental,
      completionProvider: { triggerCharacters: [" ", "["] },
      codeActionProvider: { codeActionKinds: ["quickfix"] },
      hoverProvider: true,
      definitionProvider: true,
      documentSymbolProvider: true,
    },
  }));
  documents.onDidChangeContent(({ document }) => {
    const { uri } = document;
    const opened = open(document, attempt(() => fileURLToPath(uri)) ?? uri);
    cache.set(uri, opened);
    const diagnostics = opened ? diagnosticsOf(opened) : [];
    void connection.sendDiagnostics({ uri, version: document.version, diagnostics });
  });
  documents.onDidClose(({ document: { uri } }) => {
    cache.delete(uri);
    void connection.sendDiagnostics({ uri, diagnostics: [] });
  });
  connection.onCodeAction(({ textDocument, range }) =>
    withPlan(textDocument, (opened) => quickFixes(opened, range)),
  );
  connection.onCompletion(({ textDocument, position }) =>
    withPlan(textDocument, (opened) => completionsAt(opened, position)),
  );
  connection.onHover(({ textDocument, position }) =>
    withPlan(textDocument, (opened) => hoverAt(opened, position)),
  );
  connection.onDefinition(({ textDocument, position }) =>
    withPlan(textDocument, (opened) => definitionAt(opened, position)),
  );
  connection.onDocumentSymbol(({ textDocument }) => withPlan(textDocument, outlineOf));
  connection.onRequest("loopfile/report", ({ textDocument }: { textDocument: { uri: string } }) =>
    withPlan(textDocument, reportOn),
  );
  documents.listen(connection);
  connection.listen();
}
