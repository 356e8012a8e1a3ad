import { join } from "node:path";
import { usage } from "../../checker/base/errors.ts";
import { choose, didYouMean, nearest } from "../../checker/base/suggest.ts";
import { formatDuration } from "../../checker/base/time.ts";
import {
  listOf,
  oneLine,
  plural,
  quote,
  shellWord,
  withoutColours,
} from "../../checker/base/words.ts";
import {
  type LoggedRun,
  lastRunOf,
  projectOfHistory,
  readRun,
  runIdsOf,
  totalOf,
} from "../../loop/history/read.ts";
import type { Project } from "../../store/root.ts";
import { pathFrom, realPath, textIfPresent } from "../../system/files.ts";
import { requirePermissionToInspectProcesses } from "../../system/permissions.ts";
import type { Arguments } from "../arguments.ts";
import type { Command } from "../command.ts";
import { causeLines, headlineOf, localTime, turnLines, usageWords } from "../render/run.ts";
import { commitAndSize } from "../render/task.ts";
import { PATH } from "../shared-syntax.ts";
import { type Piece, respond, stdout } from "../terminal.ts";

/** There is nothing to resume after these. */
const ENDINGS_WITHOUT_RESUME = ["done", "running", "armed", "replaced"];

/** A killed run has no recorded end either, and only a look at its process tells the two apart. */
function requireKnownEnding({ ending }: LoggedRun): void {
  if (ending === "running") requirePermissionToInspectProcesses();
}

function resumeCommandOf(args: Arguments, project: Project, run: LoggedRun): string {
  const folder = pathFrom(realPath(args.call.cwd), join(project.root, run.cwd));
  return folder === "." ? run.resume : `cd ${shellWord(folder)} && ${run.resume}`;
}

const KINDS = { run: "Run", hook: "Hook loop", step: "Step loop" };

function finishedLines({ finished }: LoggedRun): Piece[][] {
  const lines = finished.flatMap((each): Piece[][] => {
    const facts = commitAndSize(each);
    if (!facts && !each.note) return [];
    const note = each.note ? [[`    ${stdout.wrap(oneLine(each.note), "    ")}`]] : [];
    return [["  ", ["bold", oneLine(each.task)], facts && `  ${facts}`], ...note];
  });
  return lines.length > 0 ? [[["bold", "To review"]], ...lines, []] : [];
}

function titleOf({ kind, id, paths, agent }: LoggedRun): string {
  const title = `${KINDS[kind]} ${id} on ${listOf(paths, "and", 3)}`;
  return agent ? `${title} with ${agent}` : title;
}

function totalsOf(run: LoggedRun): string {
  const { turns, startedAt, endedAt } = run;
  const waits = turns.filter(({ outcome }) => outcome === "waited").length;
  const totals = [plural(turns.length - waits, "turn")];
  if (waits > 0) totals.push(plural(waits, "wait"));
  if (endedAt) totals.push(formatDuration(Date.parse(endedAt) - Date.parse(startedAt)));
  return `${[...totals, ...usageWords(run)].join(", ")}.`;
}

function showRun(args: Arguments, project: Project, run: LoggedRun): number {
  requireKnownEnding(run);
  const resume = resumeCommandOf(args, project, run);
  if (args.has("json")) return respond(args, { version: 1, ...run, resume });

  stdout.lines([[["bold", titleOf(run)], `, from ${localTime(run.startedAt)}`], []]);
  const events = [
    ...run.turns.flatMap(turnLines),
    ...run.others.map((message) => [stdout.wrap(`· ${message}`, "    ", 0)]),
  ];
  if (events.length > 0) stdout.lines([...events, []]);
  stdout.lines([
    ...finishedLines(run),
    [headlineOf(run)],
    ...causeLines(run),
    [["dim", totalsOf(run)]],
  ]);
  if (!ENDINGS_WITHOUT_RESUME.includes(run.ending)) stdout.lines([["To resume:"], [`  ${resume}`]]);
  return 0;
}

function listRuns(args: Arguments, runs: readonly LoggedRun[]): number {
  runs.forEach(requireKnownEnding);
  const lines = runs.map(
    ({ id, startedAt, ending, turns }) =>
      `${id}  ${localTime(startedAt)}  ${plural(turns.length, "turn")}  ${ending}`,
  );
  return respond(args, { version: 1, runs }, ...lines);
}

function showTask(args: Arguments, runs: readonly LoggedRun[], id: string): number {
  const all = runs.flatMap((run) => run.turns.map((turn) => ({ run: run.id, ...turn })));
  const own = all.filter(({ task }) => task === id || task?.endsWith(`#${id}`));
  if (own.length === 0) {
    const known = all.flatMap(({ task }) => task ?? []);
    throw usage(`No run has had a turn on ${quote(id)}.${didYouMean(nearest(id, known))}`);
  }
  const turns = own.map((turn) => ({ ...turn, output: textIfPresent(turn.outputFile) }));
  if (args.has("json")) return respond(args, { version: 1, task: id, ...totalOf(turns), turns });

  for (const turn of turns) {
    const promptPath = pathFrom(realPath(args.call.cwd), turn.promptFile);
    const output = turn.output ? withoutColours(turn.output).trimEnd().split(/\r?\n/) : [];
    stdout.lines([
      ...turnLines(turn),
      [["dim", `    prompt in ${promptPath}`]],
      ...output.map((line): Piece[] => [["dim", "  │ "], line]),
      [],
    ]);
  }
  const totals = [plural(turns.length, "turn"), ...usageWords(totalOf(turns))];
  stdout.line(["dim", `${totals.join(", ")}.`]);
  return 0;
}

function log(args: Arguments): number {
  const project = projectOfHistory(args.operands, args.call);
  const ids = runIdsOf(project);
  const chosen = args.has("run") ? choose("run", args.required("run"), ids) : undefined;
  const readRuns = () => (chosen ? [chosen] : ids).flatMap((id) => readRun(project, id) ?? []);

  if (args.has("task")) return showTask(args, readRuns(), args.required("task"));
  if (args.has("all")) return listRuns(args, readRuns());
  const run = chosen ? readRun(project, chosen) : lastRunOf(project);
  if (run) return showRun(args, project, run);
  const nothing = { version: 1, id: null, turns: [] };
  return respond(args, nothing, "No run has been recorded in this project.");
}

export const LOG: Record<string, Command> = {
  log: {
    summary: "Show what the last loop did, and why it ended",
    operands: [PATH],
    details: "A path only says which project is meant.",
    flags: {
      task: {
        kind: "text",
        placeholder: "ID",
        isTaskId: true,
        help: "Show this task's turns in all runs, with their output",
      },
      run: { kind: "text", placeholder: "ID", help: "Show an earlier run" },
      all: { kind: "switch", help: "List the runs" },
    },
    example: "loopfile log --task T-02",
    run: log,
  },
};
