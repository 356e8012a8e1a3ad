import { fixPlans } from "../../actions/fix.ts";
import { showTask } from "../../actions/show.ts";
import { inspect, statusOf } from "../../actions/status.ts";
import { faultsAt } from "../../actions/validate.ts";
import { usage } from "../../checker/base/errors.ts";
import { plural } from "../../checker/base/words.ts";
import { FORMATS } from "../../checker/formats/registry.ts";
import { fileOf, validationOf } from "../../checker/report.ts";
import { lastRunOf } from "../../loop/history/read.ts";
import type { LoadedPlan } from "../../store/load.ts";
import { schemaBytes, schemaNames } from "../../store/package-data.ts";
import { attempt } from "../../system/files.ts";
import type { Arguments } from "../arguments.ts";
import type { Command } from "../command.ts";
import { diagnosticLines, showSome } from "../render/diagnostics.ts";
import { report, reporting } from "../render/reporters.ts";
import { headlineOf, localTime } from "../render/run.ts";
import { mermaid, statusLines } from "../render/status.ts";
import { taskLines } from "../render/task.ts";
import { ID, PATH, PATHS, PLAN_FLAGS, PROOF_FLAGS, REPORTER_FLAG } from "../shared-syntax.ts";
import { stdout, watchSignals } from "../terminal.ts";

const WATCH_MS = 500;

async function validate(args: Arguments): Promise<number> {
  const { operands, call, reporter } = args;
  const dryRun = args.has("dry-run");
  if (dryRun && !args.has("fix")) throw usage("--dry-run goes with --fix.");
  const fixed = args.has("fix") ? fixPlans(operands, call, dryRun) : undefined;
  if (fixed && dryRun && reporter === "text") {
    const { diffHeader, hunkLines } = await import("../render/diff.ts");
    stdout.lines(
      fixed.flatMap(({ path, line, before, after }, nth) => [
        ...(path === fixed[nth - 1]?.path ? [] : diffHeader(path)),
        ...hunkLines({
          oldStart: line,
          oldLines: 1,
          newStart: line,
          newLines: 1,
          lines: [`-${before}`, `+${after}`],
        }),
      ]),
    );
  }
  const { loaded, diagnostics } = faultsAt(operands, call, args.has("skip-notes"));
  const errors = diagnostics.filter(({ severity }) => severity === "error").length;
  const fixable = fixed && !dryRun ? 0 : diagnostics.filter(({ fix }) => fix !== undefined).length;
  const parts = [
    diagnostics.length === 0
      ? "no problems"
      : `${plural(errors, "error")}, ${plural(diagnostics.length - errors, "warning")}`,
    ...(fixed && !dryRun ? [`${plural(fixed.length, "line")} fixed`] : []),
    ...(fixable > 0 ? [`--fix mends ${fixable}`] : []),
  ];
  const paths = new Set([...loaded, ...diagnostics].map(({ path }) => path));
  const where =
    paths.size === 1
      ? [...paths][0]
      : paths.size === 0 && operands.length === 0
        ? "The journal"
        : `${paths.size} files`;
  const files = loaded.map(({ plan }) => fileOf(plan));
  const exit = report(
    args,
    { ...validationOf(diagnostics, args.has("strict")), ...{ files, fixed } },
    `${where}: ${parts.join("; ")}`,
    loaded,
  );
  return diagnostics.some(({ code }) => code === "file-unreadable") ? 2 : exit;
}

function status(args: Arguments): number | Promise<number> {
  if (args.has("watch")) return watch(args);
  const found = inspect(args.operands, args.call);
  const { decision, loaded, isValid } = found;
  const run = loaded[0] && attempt(() => lastRunOf((loaded[0] as LoadedPlan).project));
  if (args.has("json")) {
    const lastRun = run && {
      id: run.id,
      ending: run.ending,
      startedAt: run.startedAt,
      endedAt: run.endedAt,
    };
    stdout.json({
      ...statusOf(found),
      lastRun,
      graph: args.has("graph") ? mermaid(decision) : undefined,
    });
  } else {
    showSome(decision.diagnostics, loaded);
    if (isValid)
      stdout.lines(
        args.has("graph") ? [[mermaid(decision)]] : statusLines(decision, args.has("all")),
      );
    if (run && !args.has("graph"))
      stdout.line(
        ["dim", `Last run (${run.ending}), ${localTime(run.endedAt ?? run.startedAt)}: `],
        headlineOf(run),
        ["dim", ' See "loopfile log".'],
      );
  }
  return isValid ? 0 : 2;
}

/** Polls, because a rename replaces the file that a watcher holds, and a lease expires without any event. */
async function watch(args: Arguments): Promise<number> {
  if (args.operands.includes("-") || args.has("graph"))
    throw usage("--watch takes neither standard input nor --graph.");
  const signal = watchSignals();
  let last = "";
  while (!signal.aborted && !stdout.isClosed) {
    const found = inspect(args.operands, args.call);
    const { decision, loaded, isValid } = found;
    const lines = () =>
      isValid
        ? statusLines(decision, args.has("all"))
        : diagnosticLines(decision.diagnostics, loaded, stdout);
    const json = args.has("json") ? statusOf(found) : undefined;
    const frame = json ? JSON.stringify(json) : stdout.format(lines());
    if (frame !== last && json) stdout.json(json, "");
    else if (frame !== last)
      stdout.raw(
        stdout.isTerminal ? `\u001b[H\u001b[2J${fitScreen(frame)}` : `${last && "\n"}${frame}`,
      );
    last = frame;
    if (decision.verdict === "done") break;
    await new Promise((resolve) =>
      setTimeout(resolve, args.call.remote ? 10 * WATCH_MS : WATCH_MS),
    );
  }
  return 0;
}

/** Keeps the bar at the top and the verdict at the bottom in view. */
function fitScreen(frame: string): string {
  const lines = frame.split("\n");
  const rows = process.stdout.rows || 24;
  return lines.length <= rows
    ? frame
    : [...lines.slice(0, Math.max(2, rows - 3)), "  …", ...lines.slice(-2)].join("\n");
}

export const INSPECT: Record<string, Command> = {
  status: {
    summary: "Show progress, and why anything is stuck",
    operands: [PATHS],
    flags: {
      all: { kind: "switch", help: "List every task" },
      graph: { kind: "switch", help: "Print the dependencies as Mermaid" },
      watch: { kind: "switch", help: "Keep the view current until the plan is done" },
      ...PROOF_FLAGS,
      ...PLAN_FLAGS,
    },
    example: "loopfile status plan.md --watch",
    run: status,
  },
  show: {
    summary: "Show all about one task",
    operands: [ID, PATH],
    flags: PLAN_FLAGS,
    example: "loopfile show T-02",
    run(args) {
      const details = showTask(args.operand(0), args.operands[1], args.call);
      if (args.has("json")) stdout.json(details);
      else stdout.lines(taskLines(details));
      return 0;
    },
  },
  validate: {
    summary: "Report every problem in plans and state files",
    operands: [PATHS],
    details: "Exits 0 when they are valid, 1 with errors, and 2 when it could not run.",
    flags: {
      strict: { kind: "switch", help: "Fail on warnings too" },
      fix: { kind: "switch", help: "Mend what has exactly one right mend" },
      "skip-notes": { kind: "switch", help: "Pass over a plan.md or TODO.md that is only prose" },
      "dry-run": { kind: "switch", help: "With --fix: show the diff, and write nothing" },
      ...REPORTER_FLAG,
      ...PLAN_FLAGS,
    },
    example: "loopfile validate workplans --reporter github",
    run: reporting(validate),
  },
  schema: {
    summary: "Print a JSON Schema, or list their names",
    operands: [
      {
        name: "NAME",
        optional: true,
        get choices() {
          return schemaNames();
        },
      },
    ],
    example: "loopfile schema task-loop > task-loop.schema.json",
    run(args) {
      const name = args.operands[0] === "task" ? "workplan-task" : args.operands[0];
      if (name !== undefined)
        stdout.raw(schemaBytes(FORMATS.find((format) => format.name === name)?.schema ?? name));
      else if (args.has("json")) stdout.json({ version: 1, schemas: schemaNames() });
      else stdout.lines(schemaNames().map((name) => [name]));
      return 0;
    },
  },
};
