import { pathToFileURL } from "node:url";
import { onTestFinished } from "vitest";
import { createProtocolConnection } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { until } from "../support/index.js";

/** A real server in a sandbox, and an editor's side of the protocol. */
export async function editorIn(box, { settings, env } = {}) {
  const { child } = box.start("lsp --stdio", env);
  onTestFinished(() => child.kill());
  const client = createProtocolConnection(child.stdout, child.stdin);
  const published = new Map();
  const editor = { client, child, changes: 0, problemsOf: (name) => published.get(uriOf(name)) };
  const uriOf = (name) => pathToFileURL(box.path(name)).href;
  client.onNotification("textDocument/publishDiagnostics", ({ uri, diagnostics }) =>
    published.set(uri, diagnostics),
  );
  client.onNotification("loopfile/changed", () => editor.changes++);
  client.listen();
  await client.sendRequest("initialize", {
    processId: null,
    rootUri: null,
    capabilities: {},
    initializationOptions: settings,
  });

  /** Opens a file, by default as it is on disk. `|` marks the cursor. */
  editor.open = async (name, marked = box.read(name)) => {
    const uri = uriOf(name);
    const languageId = name.endsWith(".md") ? "markdown" : "json";
    const document = TextDocument.create(uri, languageId, 1, marked.replace("|", ""));
    const position = document.positionAt(marked.indexOf("|"));
    const notify = async (method, params) => {
      published.delete(uri);
      client.sendNotification(`textDocument/${method}`, params);
      await until(() => published.has(uri));
      return published.get(uri);
    };
    let version = 1;
    const diagnostics = await notify("didOpen", {
      textDocument: { uri, languageId, version, text: document.getText() },
    });
    const ask = (method, params) =>
      client.sendRequest(method.includes("/") ? method : `textDocument/${method}`, {
        textDocument: { uri },
        position,
        ...params,
      });
    return {
      uri,
      document,
      diagnostics,
      ask,
      report: () => ask("loopfile/report"),
      labels: async () => (await ask("completion")).map(({ label }) => label),
      change: ({ range, newText }) =>
        notify("didChange", {
          textDocument: { uri, version: ++version },
          contentChanges: [{ range, text: newText }],
        }),
      close: () => notify("didClose", { textDocument: { uri } }),
    };
  };
  return editor;
}
