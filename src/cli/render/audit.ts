import type { Audit, AuditRow } from "../../actions/types.ts";
import { clip, listOf, oneLine, plural, shellWord } from "../../checker/base/words.ts";
import { type Piece, type Style, stdout } from "../terminal.ts";
import { conclusionLine, diagnosticLines } from "./diagnostics.ts";
import { markdownList, markdownText } from "./markdown.ts";
import { commitAndSize, idAndTitle } from "./task.ts";

const STYLES: Record<AuditRow["outcome"], Style> = {
  proven: "green",
  checked: "green",
  claimed: "yellow",
  cancelled: "yellow",
  blocked: "yellow",
  open: "dim",
  weakened: "red",
  regressed: "red",
};

/** The diagnostics that no row shows already. */
function warningsOf({ diagnostics }: Audit) {
  return diagnostics.filter(
    ({ severity, code }) => severity === "warning" && code !== "task-cancelled",
  );
}

function summaryOf(audit: Audit, base: string): string {
  const counts: string[] = [];
  for (const outcome of Object.keys(STYLES)) {
    const count = audit.tasks.filter((row) => row.outcome === outcome).length;
    if (count > 0) counts.push(`${count} ${outcome}`);
  }
  const warnings = warningsOf(audit).length;
  const stale = audit.tasks.filter((row) => row.stale).length;

  let summary = `Since ${base}: ${counts.join(", ") || "no task has changed"}`;
  summary += warnings > 0 ? `; ${plural(warnings, "warning")}.` : ".";
  if (stale > 0) summary += ` ${stale} passed on earlier code only; --verify runs the checks now.`;
  if (audit.accepted.length > 0) summary += ` Accepted: ${listOf(audit.accepted)}.`;
  if (audit.diagnostics.some(({ code }) => code === "test-weakened"))
    summary += ` "loopfile accept --base ${shellWord(base)}" shows the changed tests.`;
  return summary;
}

/** Names a task with its plan only if the audit spans several. A row without a title is no task. */
function namer({ tasks }: Audit): (row: AuditRow) => string {
  const plans = new Set(tasks.filter(({ title }) => title).map(({ path }) => path));
  return ({ path, id, title }) => {
    if (!title) return id;
    const name = idAndTitle({ id, title });
    return plans.size > 1 ? `${path}#${name}` : name;
  };
}

function noteIn({ note }: AuditRow): string {
  return note ? `Its agent notes: ${oneLine(note)}` : "";
}

export function auditLines(audit: Audit, base: string): Piece[][] {
  const nameOf = namer(audit);
  const indent = " ".repeat(11);
  return [
    ...audit.tasks.flatMap((row): Piece[][] => [
      [
        [STYLES[row.outcome], row.outcome.padEnd(indent.length)],
        clip(oneLine(nameOf(row)), Math.min(stdout.width, 200) - indent.length),
      ],
      ...[clip(oneLine(row.detail), 500), commitAndSize(row), noteIn(row)]
        .filter(Boolean)
        .map((line): Piece[] => [indent, ["dim", stdout.wrap(line, indent)]]),
    ]),
    ...diagnosticLines(warningsOf(audit), [], stdout),
    conclusionLine(audit.valid, summaryOf(audit, base)),
  ];
}

export function auditMarkdown(audit: Audit, base: string): string[] {
  const nameOf = namer(audit);
  const rows = audit.tasks.map((row) => {
    const outcome = STYLES[row.outcome] === "red" ? `**${row.outcome}**` : row.outcome;
    const why = markdownText(`${row.detail} ${noteIn(row)}`.trimEnd());
    return `| ${markdownText(nameOf(row))} | ${outcome} | ${why} | ${commitAndSize(row)} |`;
  });
  const warnings = markdownList(warningsOf(audit));
  const lines = ["## Loopfile audit", "", markdownText(summaryOf(audit, base))];
  if (rows.length > 0)
    lines.push("", "| Task | Outcome | Why | Change |", "|---|---|---|---|", ...rows);
  if (warnings.length > 0) lines.push("", "### Warnings", "", ...warnings);
  return lines;
}
