import { DEFAULT_MAX_ITERATIONS } from "../../loop/policy.ts";
import { type RunSummary, runLoop } from "../../loop/run/run.ts";
import { formatDuration } from "../../model/time.ts";
import { clip, oneLine, plural } from "../../model/words.ts";
import { DEFAULT_LEASE_MS } from "../../state/plan-change.ts";
import { type Arguments, type Command, PLAN_FLAGS } from "../command.ts";
import { interruption, type Piece, showOutput, stderr, stdout, watchSignals } from "../terminal.ts";

const ENDINGS: Record<RunSummary["ending"], [exit: number, headline: string]> = {
  done: [0, "The plan is done."],
  cap: [1, "Stopped at the cap on iterations, with work left."],
  idle: [1, "Stopped after turns that changed nothing, with work left."],
  "no-work": [4, "Stopped: no task turned up."],
  invalid: [2, "Stopped: the plan is invalid or was weakened."],
  "agent-failed": [2, "Stopped: the agent cannot run."],
  blocked: [3, "Stopped: a person is needed."],
  waiting: [4, "Stopped waiting: other workers hold what is left."],
  interrupted: [130, "Interrupted. Run it again to resume."],
};
const TONES = { success: ["green", "✓ "], failure: ["red", "✗ "] } as const;
export const LOOP_FLAGS = {
  "max-iterations N": `Stop after this many turns (${DEFAULT_MAX_ITERATIONS})`,
  "accept NAME…": "Accept a change that an earlier loop made to the goal",
};

async function run(args: Arguments): Promise<number> {
  const summary = await runLoop(args.operands, args.call, {
    command: args.command,
    maxIterations: args.count("max-iterations") ?? DEFAULT_MAX_ITERATIONS,
    nonStop: args.has("non-stop"),
    commit: args.has("commit"),
    accept: args.all("accept"),
    timeout: args.duration("timeout"),
    checkTimeout: args.duration("check-timeout"),
    lease: args.duration("lease") ?? DEFAULT_LEASE_MS,
    maxWait: args.duration("max-wait", 0) ?? 2 * DEFAULT_LEASE_MS,
    backoff: args.duration("backoff", 0) ?? 2000,
    signal: watchSignals(),
    say(line, tone) {
      const [style, mark] = tone ? TONES[tone] : (["bold", ""] as const);
      stderr.line([style, stderr.wrap(mark + line, "  ", 0)]);
    },
    onOutput: showOutput,
  });
  const { ending, finished, reasons, warnings, iterations, milliseconds } = summary;
  const [exit, plain] = ENDINGS[ending];
  const headline =
    ending === "done" && warnings.length > 0 ? `The plan is done, with ${plural(warnings.length, "warning")}.` : plain;
  const wasDone = ending === "done" && iterations + finished.length + warnings.length === 0;
  const tally = `${plural(finished.length, "task")} finished in ${plural(iterations, "turn")} and ${formatDuration(milliseconds)}.`;
  const lines: Piece[][] = [
    ...(wasDone ? [] : [[]]),
    [
      [
        exit !== 0 ? "red" : warnings.length > 0 ? "yellow" : "green",
        wasDone ? "The plan is done already, so no agent was started." : headline,
      ],
    ],
    ...finished.map(({ id, title }): Piece[] => [
      "  ",
      ["green", "✓"],
      ` ${clip(oneLine(id === title ? id : `${id}: ${title}`), stdout.width - 4)}`,
    ]),
    ...reasons.map((reason): Piece[] => ["  ", ["red", "!"], ` ${stdout.wrap(reason, "    ")}`]),
    ...warnings.map((warning): Piece[] => ["  ", ["yellow", "warning:"], ` ${stdout.wrap(warning, "    ", 11)}`]),
    [["dim", tally]],
  ];
  if (args.has("json")) stdout.json(summary);
  else stdout.lines(lines);
  return ending === "interrupted" ? (interruption.code ?? exit) : exit;
}

export const RUN: Record<string, Command> = {
  run: {
    summary: "Start a fresh agent for each task until the plan is done",
    operands: "[path] -- COMMAND…",
    details:
      "The prompt goes on standard input, or replaces {prompt} in an argument. Exits 0 when done, 1 at the cap, 2 for a bad plan or an agent that cannot run, 3 when blocked, and 4 after --max-wait.",
    flags: {
      ...LOOP_FLAGS,
      "non-stop": "Go on past a blocked task",
      commit: "Commit each finished task",
      "timeout DURATION": "End a turn after this long",
      "check-timeout DURATION": "End a check after this long (10m)",
      "lease DURATION": "How long a task stays held if this run dies (30m)",
      "max-wait DURATION": "Wait this long for other workers (1h)",
      "backoff DURATION": "First pause after an agent's outage (2s)",
      ...PLAN_FLAGS,
    },
    example: "loopfile run plan.md --timeout 30m -- claude -p",
    run,
  },
};
