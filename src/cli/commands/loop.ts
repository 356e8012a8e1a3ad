import { inspect, statusOf } from "../../actions/status.ts";
import { usage } from "../../checker/base/errors.ts";
import { listOf, plural, quote } from "../../checker/base/words.ts";
import { WORKER_DEFAULTS, workerLoopFormat } from "../../checker/formats/worker-loop/format.ts";
import { callingSession } from "../../hosts/registry.ts";
import { armLoop, disarmLoops } from "../../loop/hook/armed.ts";
import { readLoops } from "../../loop/hook/loops.ts";
import { alwaysLoop, armWorker, disarmWorkers, ownWorkerLoops } from "../../loop/hook/worker.ts";
import { DEFAULT_MAX_ITERATIONS } from "../../loop/machine/policy.ts";
import { RUN_OPTIONS } from "../../loop/run/option-table.ts";
import { askRunsToStop } from "../../loop/run/orphans.ts";
import { stopSteps } from "../../loop/step/step.ts";
import { projectOf } from "../../store/root.ts";
import type { ArmedLoop } from "../../store/schema.ts";
import { stepsOf } from "../../store/steps.ts";
import type { Arguments } from "../arguments.ts";
import type { Command } from "../command.ts";
import { PATH, PLAN_FLAGS } from "../shared-syntax.ts";
import { respond, stderr } from "../terminal.ts";

const DEFAULT_PROMISE = "HEUREKA";

function start(args: Arguments): number {
  return args.has("worker") ? startWorkerLoop(args) : startPlanLoop(args);
}

function startWorkerLoop(args: Arguments): number {
  for (const flag of ["promise", "accept"])
    if (args.has(flag)) throw usage(`--${flag} goes without --worker.`);
  const pollMs = args.number("poll-interval");
  const maxIdle = args.number("max-idle") ?? WORKER_DEFAULTS.maxIdleChecks;
  const { state, notes } = armWorker(args.operands, args.call, {
    maxIterations: args.number("max-iterations"),
    maxIdle,
    pollSeconds: pollMs === undefined ? WORKER_DEFAULTS.pollSeconds : pollMs / 1000,
    session: sessionOf(args),
  });
  const outlook = `${state.agent} keeps working until ${plural(maxIdle, "check")} in a row find no task.`;
  return respond(args, { version: 1, ...state }, outlook, ...notes);
}

function startPlanLoop(args: Arguments): number {
  for (const flag of ["max-idle", "poll-interval"])
    if (args.has(flag)) throw usage(`--${flag} goes with --worker.`);
  const session = sessionOf(args);
  const maxIterations = args.number("max-iterations") ?? DEFAULT_MAX_ITERATIONS;
  const { loop, isReplacing, notes } = armLoop(args.operands, args.call, {
    maxIterations,
    session,
    promise: args.text("promise") ?? DEFAULT_PROMISE,
    accept: args.all("accept"),
  });
  if (isReplacing)
    stderr.line(["yellow", "warning: "], "This replaces a loop that was still armed.");
  const owner = session ? `The conversation ${session}` : "The first conversation to stop";
  const armed = `The loop is armed on ${listOf(loop.paths)}, for ${plural(maxIterations, "iteration")} at most.`;
  return respond(args, loop, armed, `${owner} owns it.`, ...notes);
}

function sessionOf(args: Arguments): string | undefined {
  return args.text("session") ?? callingSession();
}

/** Says whether any loop was armed. */
function disarm(args: Arguments): boolean {
  const { call } = args;
  // A worker that has a loop of its own means that one.
  if (call.worker !== undefined && disarmWorkers(call, call.worker, undefined)) return true;
  if (args.has("worker")) return false;
  const session = sessionOf(args);
  const hadPlanLoop = disarmLoops(call, session);
  const hadWorkerLoop = disarmWorkers(call, undefined, session);
  return hadPlanLoop || hadWorkerLoop;
}

/** A conversation that has a loop of its own means that one. Anyone else means all that loops here. */
async function stop(args: Arguments): Promise<number> {
  const { call } = args;
  const hadHook = disarm(args);
  const lines = hadHook ? ["The loop is stopped."] : [];
  const meansHook = args.has("session") || (hadHook && sessionOf(args) !== undefined);
  if (!meansHook) {
    const worker = args.text("worker");
    if (await stopSteps(call, worker)) lines.push('The loop on "step" is stopped.');
    for (const id of askRunsToStop(projectOf(call), worker))
      lines.push(`The run ${id} ends after its present task.`);
  }
  const changed = lines.length > 0;
  return respond(args, { version: 1, changed }, ...(changed ? lines : ["No loop was armed."]));
}

function describeLoop({ ended, paths, iteration, maxIterations, session }: ArmedLoop): string[] {
  if (ended)
    return [
      `The last loop has ended. It was on ${listOf(paths)}${session ? `, owned by ${session}` : ""}.`,
      ...ended.split("\n"),
    ];
  const owner = session ?? "no conversation yet";
  return [
    `Armed on ${listOf(paths)}: iteration ${iteration} of ${maxIterations}, owned by ${owner}.`,
  ];
}

function status(args: Arguments): number {
  const { call } = args;
  const project = projectOf(call);
  const loops = readLoops(project).map(({ loop }) => loop);
  const session = callingSession();
  const loop =
    loops.find((each) => each.session === session) ??
    loops.find(({ ended }) => !ended) ??
    loops[0] ??
    null;
  const workerLoops = ownWorkerLoops(project).map(({ file }) => file);
  const workers = workerLoops.map((file) =>
    statusOf(inspect([file], { ...call, format: workerLoopFormat })),
  );
  const always = alwaysLoop(call);
  const lines = [
    ...loops.flatMap(describeLoop),
    ...workers.flatMap(({ view, diagnostics }) => [
      ...view,
      ...diagnostics.map(({ message }) => message),
    ]),
    ...stepsOf(project).flatMap(({ loop }) =>
      loop.turn ? `Turn ${loop.turns} of "step" on ${listOf(loop.paths)} is open.` : [],
    ),
    ...(always ? ["Every named worker in this project keeps looping."] : []),
  ];
  const armed = loops.some(({ ended }) => !ended) || workerLoops.length > 0;
  if (lines.length === 0) lines.push("No loop is armed, so the hook allows every stop.");
  return respond(
    args,
    { version: 1, armed, loop, loops, workerLoop: workerLoops[0] ?? null, workerLoops, always },
    ...lines,
  );
}

export const LOOP: Record<string, Command> = {
  "loop start": {
    summary: "Arm the stop hook",
    operands: [PATH],
    details: "With --worker it arms a worker loop on task folders instead.",
    flags: {
      "max-iterations": {
        kind: "count",
        help: `Stop after this many turns (${DEFAULT_MAX_ITERATIONS})`,
      },
      accept: RUN_OPTIONS.accept,
      session: {
        kind: "text",
        placeholder: "ID",
        help: "The conversation that owns the loop (by default the caller's)",
      },
      promise: { kind: "text", help: `Announce this when the plan is done (${DEFAULT_PROMISE})` },
      "max-idle": { kind: "count", help: "With --worker: stop after this many idle checks (10)" },
      "poll-interval": {
        kind: "duration",
        allowsZero: true,
        help: "With --worker: pause between idle checks (5s)",
      },
      ...PLAN_FLAGS,
    },
    example: "loopfile loop start plan.md --max-iterations 30",
    run: start,
  },
  "loop stop": {
    summary: "Disarm the stop hook, end a run after its task, or close a turn of step",
    flags: {
      session: {
        kind: "text",
        placeholder: "ID",
        help: "Stop only this conversation's loop (by default the caller's)",
      },
      worker: { kind: "text", placeholder: "NAME", help: "Stop only this worker's loop" },
    },
    example: "loopfile loop stop",
    run: stop,
  },
  "loop status": {
    summary: "Show the armed loop, or why the last one ended",
    example: "loopfile loop status",
    run: status,
  },
  "loop always": {
    summary: "Keep every named worker looping, without arming",
    operands: [{ name: "on|off|show", optional: true }],
    example: "loopfile loop always on",
    run(args) {
      const [word = "show"] = args.operands;
      if (!["on", "off", "show"].includes(word))
        throw usage(`${quote(word)} is unknown. Expected on, off or show.`);
      const always = alwaysLoop(args.call, word === "show" ? undefined : word === "on");
      return respond(args, { version: 1, always }, always ? "on" : "off");
    },
  },
};
