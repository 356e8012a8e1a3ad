import { type Disposable, languages, StatusBarAlignment, ThemeColor, window } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { clip, oneLine } from "../../../src/checker/base/words.ts";
import type { Report } from "../../../src/checker/report.ts";

const ICONS = {
  done: "check",
  ready: "play",
  blocked: "circle-slash",
  waiting: "clock",
  invalid: "error",
};
const SCOPE =
  "Loopfile's verdict on this text alone. Other plans, leases and receipts are not counted.";

/** Keeps the active editor's verdict and next task in the status bar. */
export function showVerdicts(client: LanguageClient): Disposable[] {
  const item = window.createStatusBarItem("verdict", StatusBarAlignment.Left);
  item.name = "Loopfile";
  let latest = 0;
  async function refresh(): Promise<void> {
    const turn = ++latest;
    const document = window.activeTextEditor?.document;
    const textDocument =
      document && client.code2ProtocolConverter.asTextDocumentIdentifier(document);
    const report =
      textDocument &&
      (await client
        .sendRequest<Report | null>("loopfile/report", { textDocument })
        .catch(() => null));
    if (turn !== latest) return;
    if (!report) return item.hide();
    item.text = `$(${ICONS[report.verdict]}) ${summaryOf(report)}`;
    item.tooltip = [...report.reasons, SCOPE].join("\n");
    item.backgroundColor =
      report.verdict === "invalid" ? new ThemeColor("statusBarItem.errorBackground") : undefined;
    item.command = report.task
      ? {
          title: "Go to the next task",
          command: "revealLine",
          arguments: [{ lineNumber: report.task.line - 1, at: "center" }],
        }
      : "workbench.actions.view.problems";
    item.show();
  }
  void refresh();
  // The server sends diagnostics after every change, even none.
  return [
    item,
    window.onDidChangeActiveTextEditor(refresh),
    languages.onDidChangeDiagnostics(refresh),
  ];
}

function summaryOf({ verdict, counts, action, task }: Report): string {
  if (verdict === "invalid") return "Plan: invalid";
  const name = task && (task.title === task.id ? task.id : `${task.id} ${task.title}`);
  const next = [action !== "work" && action, name].filter(Boolean).join(" ");
  // A backslash keeps a title from naming an icon.
  const shown = clip(oneLine(next), 50).replaceAll("$(", "\\$(");
  return `Plan: ${verdict}, ${counts.done} of ${counts.total}${next && `; next: ${shown}`}`;
}
