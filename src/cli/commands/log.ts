import { join } from "node:path";
import { usage } from "../../checker/base/errors.ts";
import { choose, didYouMean, nearest } from "../../checker/base/suggest.ts";
import { formatDuration } from "../../checker/base/time.ts";
import { listOf, plural, quote, shellWord, withoutColours } from "../../checker/base/words.ts";
import { type LoggedRun, lastRunOf, readRun, runIdsOf, totalOf } from "../../loop/history/read.ts";
import { type Project, projectOf } from "../../store/root.ts";
import { scopeOf } from "../../store/select.ts";
import { env } from "../../system/environment.ts";
import { pathFrom, realPath, textIfPresent } from "../../system/files.ts";
import type { Arguments } from "../arguments.ts";
import type { Command } from "../command.ts";
import { causeLines, headlineOf, localTime, turnLines, usageWords } from "../render/run.ts";
import { PATH } from "../shared-syntax.ts";
import { type Piece, respond, stdout } from "../terminal.ts";

function showRun(args: Arguments, project: Project, run: LoggedRun): number {
  const folder = pathFrom(realPath(args.call.cwd), join(project.root, run.cwd));
  const isOver = ["done", "running", "armed", "replaced"].includes(run.ending);
  const resume = `${folder === "." ? "" : `cd ${shellWord(folder)} && `}${run.resume}`;
  if (args.has("json")) return respond(args, { version: 1, ...run, resume });
  const subject = `${run.kind === "run" ? "Run" : "Hook loop"} ${run.id} on ${listOf(run.paths, "and", 3)}${run.agent ? ` with ${run.agent}` : ""}`;
  const waits = run.turns.filter(({ outcome }) => outcome === "waited").length;
  const took = run.endedAt
    ? [formatDuration(Date.parse(run.endedAt) - Date.parse(run.startedAt))]
    : [];
  stdout.lines([
    [["bold", subject], `, from ${localTime(run.startedAt)}`],
    [],
    ...run.turns.flatMap(turnLines),
    ...run.others.map((message) => [stdout.wrap(`· ${message}`, "    ", 0)]),
    ...(run.turns.length + run.others.length > 0 ? [[]] : []),
    [headlineOf(run)],
    ...causeLines(run),
    [
      [
        "dim",
        `${[plural(run.turns.length - waits, "turn"), ...(waits > 0 ? [plural(waits, "wait")] : []), ...took, ...usageWords(run)].join(", ")}.`,
      ],
    ],
    ...(isOver ? [] : [["To resume:"], [`  ${resume}`]]),
  ]);
  return 0;
}

function showTask(args: Arguments, runs: readonly LoggedRun[], id: string): number {
  const all = runs.flatMap((run) => run.turns.map((turn) => ({ run: run.id, ...turn })));
  const own = all.filter(({ task }) => task === id || task?.endsWith(`#${id}`));
  if (own.length === 0)
    throw usage(
      `No run has had a turn on ${quote(id)}.${didYouMean(
        nearest(
          id,
          all.flatMap(({ task }) => task ?? []),
        ),
      )}`,
    );
  const turns = own.map((turn) => ({ ...turn, output: textIfPresent(turn.outputFile) }));
  if (args.has("json")) return respond(args, { version: 1, task: id, ...totalOf(turns), turns });
  for (const turn of turns) {
    const output = turn.output ? withoutColours(turn.output).trimEnd().split(/\r?\n/) : [];
    const prompt: Piece[] = [
      ["dim", `    prompt in ${pathFrom(realPath(args.call.cwd), turn.promptFile)}`],
    ];
    stdout.lines([
      ...turnLines(turn),
      prompt,
      ...output.map((line): Piece[] => [["dim", "  │ "], line]),
      [],
    ]);
  }
  stdout.line([
    "dim",
    `${[plural(turns.length, "turn"), ...usageWords(totalOf(turns))].join(", ")}.`,
  ]);
  return 0;
}

function log(args: Arguments): number {
  const [path] = args.operands;
  const project =
    path === undefined && !env("LOOPFILE_PLAN")
      ? projectOf(args.call)
      : scopeOf(args.operands, args.call).project;
  const ids = runIdsOf(project);
  const chosen = args.has("run") ? [choose("run", args.required("run"), ids)] : ids;
  if (args.has("task") || args.has("all")) {
    const runs = chosen.flatMap((id) => readRun(project, id) ?? []);
    if (args.has("task")) return showTask(args, runs, args.required("task"));
    return respond(
      args,
      { version: 1, runs },
      ...runs.map(
        ({ id, startedAt, ending, turns }) =>
          `${id}  ${localTime(startedAt)}  ${plural(turns.length, "turn")}  ${ending}`,
      ),
    );
  }
  const run = args.has("run") ? readRun(project, chosen[0] as string) : lastRunOf(project);
  return run
    ? showRun(args, project, run)
    : respond(
        args,
        { version: 1, id: null, turns: [] },
        "No run has been recorded in this project.",
      );
}

export const LOG: Record<string, Command> = {
  log: {
    summary: "Show what the last run or hook loop did, and why it ended",
    operands: [PATH],
    details: "A path only says which project is meant.",
    flags: {
      task: {
        kind: "text",
        placeholder: "ID",
        help: "Show this task's turns in all runs, with their output",
      },
      run: { kind: "text", placeholder: "ID", help: "Show an earlier run" },
      all: { kind: "switch", help: "List the runs" },
    },
    example: "loopfile log --task T-02",
    run: log,
  },
};
