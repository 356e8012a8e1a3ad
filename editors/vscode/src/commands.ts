import { window, workspace } from "vscode";
import type { LanguageClient, Location } from "vscode-languageclient/node";

/** Asks the server about the document in the active editor. */
export async function askAboutActive<Answer>(
  client: LanguageClient,
  method: string,
): Promise<Answer | null> {
  const document = window.activeTextEditor?.document;
  if (!document) return null;
  const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(document);
  return client.sendRequest<Answer | null>(method, { textDocument }).catch(() => null);
}

/** Fills the active Markdown file if it is empty, and otherwise a new one. Nothing is saved. */
export async function newPlan(client: LanguageClient): Promise<void> {
  const content = await client.sendRequest<string>("loopfile/starter");
  const editor = window.activeTextEditor;
  if (editor?.document.languageId === "markdown" && editor.document.getText().trim() === "") {
    await editor.edit((edit) => edit.insert(editor.document.positionAt(0), content));
    return;
  }
  await window.showTextDocument(
    await workspace.openTextDocument({ language: "markdown", content }),
  );
}

export async function goToNextTask(client: LanguageClient): Promise<void> {
  const location = await askAboutActive<Location>(client, "loopfile/nextTask");
  if (!location) {
    void window.showInformationMessage("This file is no plan with a task that is ready.");
    return;
  }
  const { uri, range } = client.protocol2CodeConverter.asLocation(location);
  await window.showTextDocument(uri, { selection: range });
}
