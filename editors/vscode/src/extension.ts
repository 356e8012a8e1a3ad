import type { ExtensionContext } from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";
import { showVerdicts } from "./status-bar.ts";

const LANGUAGES = ["markdown", "json", "jsonc", "yaml"];

export async function activate(context: ExtensionContext): Promise<void> {
  // The server is the extension's own copy, and runs in the editor's Node. Nothing of the workspace is started.
  const server = {
    module: context.asAbsolutePath("server.js"),
    transport: TransportKind.stdio,
    options: { cwd: context.extensionPath },
  };
  const documentSelector = ["file", "untitled"].flatMap((scheme) =>
    LANGUAGES.map((language) => ({ scheme, language })),
  );
  const client = new LanguageClient("loopfile", "Loopfile", server, { documentSelector });
  context.subscriptions.push(client);
  await client.start();
  context.subscriptions.push(...showVerdicts(client));
}
