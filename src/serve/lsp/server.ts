import { createConnection, TextDocumentSyncKind, TextDocuments } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { doWithoutGit } from "../../system/git.ts";
import { completionsAt, starterCompletions, starterText, withoutSnippet } from "./completion.ts";
import { definitionAt, hoverAt } from "./hover.ts";
import { locationOf, type OpenDocument } from "./opened.ts";
import { outlineOf } from "./outline.ts";
import { quickFixes } from "./problems.ts";
import { Publisher } from "./publisher.ts";

interface AboutDocument {
  textDocument: { uri: string };
}

export function serveLsp(version: string): void {
  // Git obeys a repository's own settings, and those can name programs.
  doWithoutGit();
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new TextDocuments(TextDocument);
  const publisher = new Publisher(connection, documents);
  const withPlan = <Result>(
    { textDocument }: AboutDocument,
    use: (opened: OpenDocument) => Result,
  ) => publisher.workspace.with(textDocument.uri, use);

  let takesSnippets = false;
  connection.onInitialize(({ initializationOptions, capabilities }) => {
    takesSnippets = capabilities.textDocument?.completion?.completionItem?.snippetSupport === true;
    publisher.configure(initializationOptions);
    return {
      serverInfo: { name: "loopfile", version },
      capabilities: {
        textDocumentSync: TextDocumentSyncKind.Incremental,
        completionProvider: { triggerCharacters: [" ", "[", '"'] },
        codeActionProvider: { codeActionKinds: ["quickfix"] },
        hoverProvider: true,
        definitionProvider: true,
        documentSymbolProvider: true,
      },
    };
  });
  connection.onDidChangeConfiguration(({ settings }) => {
    if (settings?.loopfile) publisher.configure(settings.loopfile);
  });
  connection.onDidChangeWatchedFiles(() => publisher.noteChange());
  documents.onDidChangeContent(({ document }) => publisher.noteChange(document.uri));
  documents.onDidClose(({ document }) => publisher.noteChange(document.uri));

  connection.onCodeAction((asked) => withPlan(asked, (opened) => quickFixes(opened, asked.range)));
  connection.onCompletion(async (asked) => {
    const document = documents.get(asked.textDocument.uri);
    const starter =
      document?.languageId === "markdown" && starterCompletions(document.getText(), asked.position);
    const items =
      starter || (await withPlan(asked, (opened) => completionsAt(opened, asked.position)));
    return items && !takesSnippets ? items.map(withoutSnippet) : items;
  });
  connection.onHover((asked) => withPlan(asked, (opened) => hoverAt(opened, asked.position)));
  connection.onDefinition((asked) =>
    withPlan(asked, (opened) => definitionAt(opened, asked.position)),
  );
  connection.onDocumentSymbol((asked) => withPlan(asked, outlineOf));

  connection.onRequest("loopfile/report", ({ textDocument }: AboutDocument) =>
    publisher.refresh().reportOn(textDocument.uri),
  );
  connection.onRequest("loopfile/nextTask", (asked: AboutDocument) =>
    withPlan(asked, (opened) => {
      const task = opened.answer?.decision.step?.task;
      return task ? locationOf(opened, task.source.place()) : null;
    }),
  );
  connection.onRequest("loopfile/starter", starterText);
  documents.listen(connection);
  connection.listen();
}
