import { CompletionItemKind, commands, type ExtensionContext, workspace } from "vscode";
import { LanguageClient, type Middleware, TransportKind } from "vscode-languageclient/node";
import { goToNextTask, newPlan } from "./commands.ts";
import { Problems } from "./problems.ts";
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
  const problems = new Problems();
  const middleware: Middleware = {
    handleDiagnostics: (uri, diagnostics) => problems.set(uri, diagnostics),
    // VS Code completes the keys and words of a file that names its schema, but not its dependencies.
    async provideCompletionItem(document, position, context, token, next) {
      const items = await next(document, position, context, token);
      const hasSchema =
        document.languageId.startsWith("json") && document.getText().includes('"$schema"');
      return hasSchema && Array.isArray(items)
        ? items.filter(({ kind }) => kind === CompletionItemKind.Reference)
        : items;
    },
  };
  const client = new LanguageClient("loopfile", "Loopfile", server, {
    documentSelector,
    middleware,
    initializationOptions: () => workspace.getConfiguration().get("loopfile"),
    synchronize: { configurationSection: "loopfile" },
  });
  context.subscriptions.push(
    client,
    problems,
    commands.registerCommand("loopfile.newPlan", () => newPlan(client)),
    commands.registerCommand("loopfile.goToNextTask", () => goToNextTask(client)),
  );
  await client.start();
  context.subscriptions.push(...showVerdicts(client));
}
