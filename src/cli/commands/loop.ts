import { WORKER_DEFAULTS } from "../../formats/loop-states.ts";
import { armLoop, disarmLoop, isArmed, readLoop } from "../../loop/armed.ts";
import { install } from "../../loop/install/install.ts";
import { DEFAULT_MAX_ITERATIONS } from "../../loop/policy.ts";
import { type RunSummary, runLoop } from "../../loop/run.ts";
import { alwaysLoop, armWorker, disarmWorker, ownWorkerLoop, peekWorkerLoop } from "../../loop/worker.ts";
import { usage } from "../../model/errors.ts";
import { formatDuration } from "../../model/time.ts";
import { clip, listOf, oneLine, plural, quote } from "../../model/words.ts";
import { DEFAULT_LEASE_MS } from "../../store/plan-change.ts";
import { projectAt } from "../../store/project.ts";
import { statusOf, survey } from "../../store/status.ts";
import { type Arguments, type Command, PLAN_FLAGS } from "../command.ts";
import { diffOf } from "../render/diff.ts";
import { interruption, type Piece, respond, showOutput, stderr, stdout, watchSignals } from "../terminal.ts";

const ENDINGS: Record<RunSummary["ending"], [exit: number, headline: string]> = {
  done: [0, "The plan is done."],
  cap: [1, "Stopped at the cap on iterations, with work left."],
  idle: [1, "Stopped after turns that changed nothing, with work left."],
  invalid: [2, "Stopped: the plan is invalid or was weakened."],
  "agent-failed": [2, "Stopped: the agent cannot run."],
  blocked: [3, "Stopped: a person is needed."],
  waiting: [4, "Stopped waiting: other workers hold what is left."],
  interrupted: [130, "Interrupted. Run it again to resume."],
};
const LOOP_FLAGS = {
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
    say: (line) =>
      stderr.line([line.startsWith("✓") ? "green" : line.startsWith("✗") ? "red" : "bold", stderr.wrap(line, "  ", 0)]),
    onOutput: showOutput,
  });
  const { ending, finished, reasons, iterations, milliseconds } = summary;
  const [exit, headline] = ENDINGS[ending];
  const wasDone = ending === "done" && iterations + finished.length === 0;
  const lines: Piece[][] = [
    ...(wasDone ? [] : [[]]),
    [[exit === 0 ? "green" : "red", wasDone ? "The plan is done already, so no agent was started." : headline]],
    ...finished.map(({ id, title }): Piece[] => [
      "  ",
      ["green", "✓"],
      ` ${clip(oneLine(id === title ? id : `${id}: ${title}`), stdout.width - 4)}`,
    ]),
    ...reasons.map((reason): Piece[] => ["  ", ["red", "!"], ` ${stdout.wrap(reason, "    ")}`]),
    [
      [
        "dim",
        `${plural(finished.length, "task")} finished in ${plural(iterations, "turn")} and ${formatDuration(milliseconds)}.`,
      ],
    ],
  ];
  if (args.has("json")) stdout.json(summary);
  else stdout.lines(lines);
  return ending === "interrupted" ? (interruption.code ?? exit) : exit;
}

function start(args: Arguments): number {
  const { call, operands } = args;
  const session = args.text("session");
  const misplaced = (args.has("worker") ? ["promise", "accept"] : ["max-idle", "poll-interval"]).find((flag) =>
    args.has(flag),
  );
  if (misplaced) throw usage(`--${misplaced} goes ${args.has("worker") ? "without" : "with"} --worker.`);
  if (args.has("worker")) {
    const pollSeconds = (args.duration("poll-interval", 0) ?? WORKER_DEFAULTS.pollSeconds * 1000) / 1000;
    const old = peekWorkerLoop();
    const state = armWorker(operands, call, {
      maxIterations: args.count("max-iterations"),
      maxIdle: args.count("max-idle") ?? WORKER_DEFAULTS.maxIdleChecks,
      pollSeconds,
      session,
    });
    if (old)
      stderr.line(
        ["yellow", "warning: "],
        `This ends the loop of ${old.agent}. Give each worker its own CLAUDE_LOCAL_DIR, or see "loop always".`,
      );
    return respond(
      args,
      { version: 1, ...state },
      `${state.agent} keeps working until ${plural(state.max_idle_checks, "check")} in a row find no task.`,
    );
  }
  const maxIterations = args.count("max-iterations") ?? DEFAULT_MAX_ITERATIONS;
  const wasArmed = isArmed(projectAt(call.cwd, call.cwd));
  const loop = armLoop(operands, call, {
    maxIterations,
    session,
    promise: args.text("promise") ?? "HEUREKA",
    accept: args.all("accept"),
  });
  if (wasArmed) stderr.line(["yellow", "warning: "], "This replaces a loop that was still armed.");
  const owner = session ? `The conversation ${session}` : "The first conversation to stop";
  return respond(
    args,
    loop,
    `The loop is armed on ${listOf(loop.paths)}, for ${plural(maxIterations, "iteration")} at most.`,
    `${owner} owns it.`,
  );
}

function status(args: Arguments): number {
  const { call } = args;
  const project = projectAt(call.cwd, call.cwd);
  const loop = readLoop(project) ?? null;
  const file = ownWorkerLoop(project);
  const worker = file ? statusOf(survey([file], call)) : undefined;
  const always = alwaysLoop(call);
  const lines = [
    ...(loop?.ended ? ["The last loop has ended.", ...loop.ended.split("\n")] : []),
    ...(loop && !loop.ended
      ? [
          `Armed on ${listOf(loop.paths)}: iteration ${loop.iteration} of ${loop.maxIterations}, owned by ${loop.session ?? "no conversation yet"}.`,
        ]
      : []),
    ...(worker ? [...worker.view, ...worker.diagnostics.map(({ message }) => message)] : []),
    ...(always ? ["Every named worker in this project keeps looping."] : []),
  ];
  const armed = (loop !== null && !loop.ended) || file !== undefined;
  return respond(
    args,
    { version: 1, armed, loop, workerLoop: file ?? null, always },
    ...(lines.length > 0 ? lines : ["No loop is armed, so the hook allows every stop."]),
  );
}

export const LOOP: Record<string, Command> = {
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
  "loop start": {
    summary: "Arm the stop hook",
    operands: "[path]",
    details: "With --worker it arms a worker loop on task folders instead.",
    flags: {
      ...LOOP_FLAGS,
      "session ID": "The conversation that owns the loop",
      "promise TEXT": "Announce this when the plan is done (HEUREKA)",
      "max-idle N": "With --worker: stop after this many idle checks (10)",
      "poll-interval DURATION": "With --worker: pause between idle checks (5s)",
      ...PLAN_FLAGS,
    },
    example: "loopfile loop start plan.md --max-iterations 30",
    run: start,
  },
  "loop stop": {
    summary: "Disarm the stop hook",
    flags: { "worker NAME": "Stop only the worker loop" },
    example: "loopfile loop stop",
    run(args) {
      const changed = [
        !args.has("worker") && disarmLoop(args.call),
        disarmWorker(args.call, args.text("worker")),
      ].includes(true);
      return respond(args, { version: 1, changed }, changed ? "The loop is stopped." : "No loop was armed.");
    },
  },
  "loop status": {
    summary: "Show the armed loop, or why the last one ended",
    example: "loopfile loop status",
    run: status,
  },
  "loop always": {
    summary: "Keep every named worker looping, without arming",
    operands: "[on|off|show]",
    example: "loopfile loop always on",
    run(args) {
      const [word = "show"] = args.operands;
      if (!["on", "off", "show"].includes(word)) throw usage(`${quote(word)} is unknown. Expected on, off or show.`);
      const always = alwaysLoop(args.call, word === "show" ? undefined : word === "on");
      return respond(args, { version: 1, always }, always ? "on" : "off");
    },
  },
  install: {
    summary: "Add the hook and the skill to a host, or schemas to VS Code",
    operands: "HOST",
    details: "HOST is claude, codex, gemini, cursor or vscode. Only the project's own settings are changed.",
    flags: {
      mcp: "Also register the MCP server; with --uninstall, remove only that",
      "worker NAME": "The worker that the MCP server acts as",
      "remote NAME": "The git remote that it shares state through",
      uninstall: "Take it out again",
      "dry-run": "Show the diff, and write nothing",
    },
    example: "loopfile install claude --mcp",
    run(args) {
      const dryRun = args.has("dry-run");
      const result = install(args.operand(0), args.call, {
        uninstall: args.has("uninstall"),
        mcp: args.has("mcp"),
        dryRun,
      });
      const { changes, todo } = result;
      if (dryRun && !args.has("json"))
        stdout.lines(changes.flatMap(({ path, before, after }) => diffOf(path, before, after)));
      const done = changes.map(
        ({ path, before, after }) =>
          `${dryRun ? "Would have " : ""}${after === null ? "removed" : before === null ? "created" : "changed"} ${path}`,
      );
      return respond(
        args,
        result,
        ...(done.length > 0 ? done : ["Nothing to change."]),
        ...(todo.length > 0 ? ["", "Still to do:", ...todo.map((line) => `  - ${line}`)] : []),
      );
    },
  },
};
