import { type Disposable, StatusBarAlignment, ThemeColor, window } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { clip, oneLine } from "../../../src/checker/base/words.ts";
import type { Report } from "../../../src/checker/report.ts";
import { askAboutActive } from "./commands.ts";

const ICONS = {
  done: "check",
  ready: "play",
  blocked: "circle-slash",
  waiting: "clock",
  invalid: "error",
};
const SCOPE = "What check-done says about this file, with your unsaved changes.";

/** Keeps the active editor's verdict and next task in the status bar. */
export function showVerdicts(client: LanguageClient): Disposable[] {
  const item = window.createStatusBarItem("verdict", StatusBarAlignment.Left);
  item.name = "Loopfile";
  let latest = 0;
  async function refresh(): Promise<void> {
    const turn = ++latest;
    const report = await askAboutActive<Report>(client, "loopfile/report");
    if (turn !== latest) return;
    if (!report) return item.hide();
    item.text = `$(${ICONS[report.verdict]}) ${summaryOf(report)}`;
    item.tooltip = [...report.reasons, SCOPE].join("\n");
    item.backgroundColor =
      report.verdict === "invalid" ? new ThemeColor("statusBarItem.errorBackground") : undefined;
    item.command = report.task ? "loopfile.goToNextTask" : "workbench.actions.view.problems";
    item.show();
  }
  void refresh();
  return [
    item,
    window.onDidChangeActiveTextEditor(refresh),
    client.onNotification("loopfile/changed", refresh),
  ];
}

function summaryOf({ verdict, counts, action, task, reasons }: Report): string {
  if (verdict === "invalid") return "Plan: invalid";
  const name = task && (task.title === task.id ? task.id : `${task.id} ${task.title}`);
  const next = [action !== "work" && action, name].filter(Boolean).join(" ");
  // Without a next step, the first reason says who works on what, or what needs a person.
  const detail = next ? `next: ${next}` : (reasons[0] ?? "");
  // A backslash keeps a title from naming an icon.
  const shown = clip(oneLine(detail), 56).replaceAll("$(", "\\$(");
  return `Plan: ${verdict}, ${counts.done} of ${counts.total}${shown && `; ${shown}`}`;
}
