import { inspect, statusOf } from "../../actions/status.ts";
import { usage } from "../../checker/base/errors.ts";
import { type LoggedRun, lastRunOf } from "../../loop/history/read.ts";
import { attempt } from "../../system/files.ts";
import { mayInspectProcesses } from "../../system/permissions.ts";
import type { Arguments } from "../arguments.ts";
import { diagnosticLines, showSome } from "../render/diagnostics.ts";
import { mermaid } from "../render/mermaid.ts";
import { headlineOf, localTime } from "../render/run.ts";
import { statusLines } from "../render/status.ts";
import { watchSignals } from "../signals.ts";
import { stdout } from "../terminal.ts";

type Inspection = ReturnType<typeof inspect>;

const POLL_MS = 500;
/** Each look then fetches from the remote. */
const REMOTE_POLL_MS = 5000;
const CLEAR_SCREEN = "\u001b[H\u001b[2J";

export function status(args: Arguments): number | Promise<number> {
  if (args.has("watch")) return watch(args);
  const found = inspect(args.operands, args.call);
  if (args.has("json")) printJson(args, found);
  else printText(args, found);
  return found.isValid ? 0 : 2;
}

/** The last run is only an extra, so it is left out if it cannot be read, or may have been killed unnoticed. */
function lastRunIn({ loaded }: Inspection): LoggedRun | undefined {
  const project = loaded[0]?.project;
  const run = project && attempt(() => lastRunOf(project));
  return run?.ending === "running" && !mayInspectProcesses() ? undefined : run;
}

function printJson(args: Arguments, found: Inspection): void {
  const run = lastRunIn(found);
  stdout.json({
    ...statusOf(found),
    lastRun: run && {
      id: run.id,
      ending: run.ending,
      startedAt: run.startedAt,
      endedAt: run.endedAt,
    },
    graph: args.has("graph") ? mermaid(found.decision) : undefined,
  });
}

function printText(args: Arguments, found: Inspection): void {
  const { decision, loaded, isValid } = found;
  showSome(decision.diagnostics, loaded);
  if (args.has("graph")) {
    if (isValid) stdout.line(mermaid(decision));
    return;
  }
  if (isValid) stdout.lines(statusLines(decision, args.has("all")));
  const run = lastRunIn(found);
  if (!run) return;
  stdout.line(
    ["dim", `Last run (${run.ending}), ${localTime(run.endedAt ?? run.startedAt)}: `],
    headlineOf(run),
    ["dim", ' See "loopfile log".'],
  );
}

/** Polls, because a rename replaces the file that a watcher holds, and a lease expires without any event. */
async function watch(args: Arguments): Promise<number> {
  if (args.operands.includes("-") || args.has("graph"))
    throw usage("--watch takes neither standard input nor --graph.");
  const signal = watchSignals();
  const pause = args.call.remote ? REMOTE_POLL_MS : POLL_MS;
  let shown = "";
  while (!signal.aborted && !stdout.isClosed) {
    const found = inspect(args.operands, args.call);
    shown = args.has("json") ? updateJson(found, shown) : updateText(args, found, shown);
    if (found.decision.verdict === "done") break;
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
  return 0;
}

/** Prints the status unless it is the one that is `shown`, and gives the one that is shown now. */
function updateJson(found: Inspection, shown: string): string {
  const json = statusOf(found);
  const frame = JSON.stringify(json);
  if (frame !== shown) stdout.json(json, "");
  return frame;
}

/** The same in words. On a terminal it replaces the screen. */
function updateText(args: Arguments, found: Inspection, shown: string): string {
  const { decision, loaded, isValid } = found;
  const lines = isValid
    ? statusLines(decision, args.has("all"))
    : diagnosticLines(decision.diagnostics, loaded, stdout);
  const frame = stdout.format(lines);
  if (frame === shown) return frame;
  if (stdout.isTerminal) stdout.raw(CLEAR_SCREEN + fitScreen(frame));
  else stdout.raw(shown === "" ? frame : `\n${frame}`);
  return frame;
}

/** Keeps the bar at the top and the verdict at the bottom in view. */
function fitScreen(frame: string): string {
  const lines = frame.split("\n");
  const rows = process.stdout.rows || 24;
  if (lines.length <= rows) return frame;
  const top = lines.slice(0, Math.max(2, rows - 3));
  return [...top, "  …", ...lines.slice(-2)].join("\n");
}
