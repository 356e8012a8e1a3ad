import type { Audit, AuditRow } from "../../actions/types.ts";
import { clip, oneLine, plural } from "../../checker/base/words.ts";
import { type Piece, type Style, stdout } from "../terminal.ts";
import { diagnosticLines } from "./diagnostics.ts";
import { markdownList, markdownText } from "./markdown.ts";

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

/** The rows say all the rest. */
const warningsOf = ({ diagnostics }: Audit) =>
  diagnostics.filter(({ severity, code }) => severity === "warning" && code !== "task-cancelled");

function summaryOf(audit: Audit, base: string): string {
  const counts = Object.keys(STYLES).flatMap((outcome) => {
    const { length } = audit.tasks.filter((row) => row.outcome === outcome);
    return length > 0 ? `${length} ${outcome}` : [];
  });
  const { length: warnings } = warningsOf(audit);
  const { length: stale } = audit.tasks.filter((row) => row.stale);
  const doubt =
    stale > 0 ? ` ${stale} passed on earlier code only; --verify runs the checks now.` : "";
  return `Since ${base}: ${counts.join(", ") || "no task has changed"}${warnings > 0 ? `; ${plural(warnings, "warning")}` : ""}.${doubt}`;
}

function namer({ tasks }: Audit): (row: AuditRow) => string {
  const isOnePlan = new Set(tasks.flatMap(({ path, title }) => (title ? path : []))).size < 2;
  return ({ path, id, title }) =>
    `${isOnePlan || !title ? "" : `${path}#`}${id}${title && title !== id ? `: ${title}` : ""}`;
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
      [indent, ["dim", stdout.wrap(clip(oneLine(row.detail), 500), indent)]],
    ]),
    ...diagnosticLines(warningsOf(audit), [], stdout),
    [
      [audit.valid ? "green" : "red", audit.valid ? "✓ " : "✗ "],
      stdout.wrap(summaryOf(audit, base), "  "),
    ],
  ];
}

export function auditMarkdown(audit: Audit, base: string): string[] {
  const nameOf = namer(audit);
  const rows = audit.tasks.map((row) => {
    const outcome = STYLES[row.outcome] === "red" ? `**${row.outcome}**` : row.outcome;
    return `| ${markdownText(nameOf(row))} | ${outcome} | ${markdownText(row.detail)} |`;
  });
  const warnings = markdownList(warningsOf(audit));
  return [
    ...["## Loopfile audit", "", markdownText(summaryOf(audit, base))],
    ...(rows.length > 0 ? ["", "| Task | Outcome | Why |", "|---|---|---|", ...rows] : []),
    ...(warnings.length > 0 ? ["", "### Warnings", "", ...warnings] : []),
  ];
}
