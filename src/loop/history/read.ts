import { join } from "node:path";
import type { WorkFacts } from "../../actions/types.ts";
import { isRunEvent } from "../../generated/run-event.js";
import type { Call } from "../../store/call.ts";
import { type Project, projectOf } from "../../store/root.ts";
import { scopeOf } from "../../store/select.ts";
import { namedPaths } from "../../store/targets.ts";
import { attempt, entriesOf, statOf, textIfPresent } from "../../system/files.ts";
import { hasEnded } from "../../system/owner.ts";
import type { RunEvent, TaskOutcome, Usage } from "../types.ts";
import { eventsFileIn, runsFolderOf, turnFileIn } from "./recorder.ts";

type EventOf<Type> = Extract<RunEvent, { type: Type }>;

export interface LoggedTurn extends Usage {
  turn: number;
  task: string | null;
  title: string;
  at: string;
  /** These are null while the turn lasts, and when its run was killed in it. */
  how: string | null;
  milliseconds: number | null;
  files: string[];
  outcome: TaskOutcome | "waited" | null;
  checks: EventOf<"outcome">["checks"] | null;
  message: string | null;
  /** The files with its prompt and its output. */
  promptFile: string;
  outputFile: string;
}

/** What `log --json` prints of one run. */
export interface LoggedRun
  extends Usage,
    Pick<EventOf<"start">, "id" | "kind" | "paths" | "agent" | "cwd" | "resume"> {
  startedAt: string;
  endedAt: string | null;
  /** Without an end in its history, `running`, `armed` or `killed`. */
  ending: string;
  reasons: string[];
  warnings: string[];
  turns: LoggedTurn[];
  /** The tasks that it has finished, each with what a review needs. */
  finished: ({ task: string } & WorkFacts)[];
  /** What became of tasks outside any turn. */
  others: string[];
}

/** A plan's path only says which project is meant. */
export function projectOfHistory(paths: readonly string[], call: Call): Project {
  return namedPaths(paths).length > 0 ? scopeOf(paths, call).project : projectOf(call);
}

/** The ids of a project's runs, the oldest first. */
export function runIdsOf(project: Project): string[] {
  const folder = runsFolderOf(project);
  return entriesOf(folder).flatMap(({ name }) =>
    statOf(eventsFileIn(join(folder, name))) ? name : [],
  );
}

/** A line that was only half written is skipped, and so is an event of a later version. */
export function eventsIn(folder: string): RunEvent[] {
  const lines = textIfPresent(eventsFileIn(folder)).split("\n");
  return lines.map((line) => attempt(() => JSON.parse(line))).filter(isRunEvent);
}

export function totalOf(all: readonly Usage[]): Usage {
  const sum = (counts: readonly number[]) => counts.reduce((total, count) => total + count, 0);
  const tokens = all.flatMap((usage) => usage.tokens ?? []);
  const costs = all.flatMap((usage) => usage.cost ?? []);
  return {
    tokens:
      tokens.length > 0
        ? {
            input: sum(tokens.map(({ input }) => input)),
            output: sum(tokens.map(({ output }) => output)),
          }
        : undefined,
    cost: costs.length > 0 ? Number(sum(costs).toFixed(9)) : undefined,
  };
}

export function readRun(project: Project, id: string): LoggedRun | undefined {
  const folder = join(runsFolderOf(project), id);
  const events = eventsIn(folder);
  const start = events.find((event) => event.type === "start");
  if (!start) return undefined;
  const { turns, others } = turnsIn(events, folder);
  const end = events.findLast((event) => event.type === "end");
  return {
    id,
    kind: start.kind,
    paths: start.paths,
    agent: start.agent,
    cwd: start.cwd,
    resume: start.resume,
    startedAt: start.at,
    endedAt: end?.at ?? null,
    ending: end?.ending ?? stateWithoutEnd(start),
    reasons: end?.reasons ?? [],
    warnings: end?.warnings ?? [],
    ...totalOf(turns),
    turns,
    finished: finishedIn(events),
    others,
  };
}

function finishedIn(events: readonly RunEvent[]): LoggedRun["finished"] {
  const byTask = new Map<string, LoggedRun["finished"][number]>();
  for (const event of events) {
    if (event.type === "outcome" && event.task && event.outcome !== "done")
      byTask.delete(event.task);
    if (event.type !== "work") continue;
    const { task } = event;
    const old = byTask.get(task);
    const { commit = old?.commit, size = old?.size, note = old?.note } = event;
    byTask.set(task, { task, commit, size, note });
  }
  return [...byTask.values()];
}

function stateWithoutEnd({ kind, owner }: EventOf<"start">): string {
  if (kind !== "run") return "armed";
  return owner && hasEnded(owner) ? "killed" : "running";
}

function turnsIn(events: readonly RunEvent[], folder: string): Pick<LoggedRun, "turns" | "others"> {
  const turns = new Map<number | undefined, LoggedTurn>();
  const others: string[] = [];
  for (const event of events) {
    if (event.type === "turn") turns.set(event.turn, newTurn(event, folder));
    const turn = "turn" in event ? turns.get(event.turn) : undefined;
    if (turn) Object.assign(turn, newsIn(event));
    else if (event.type === "outcome") others.push(event.message);
  }
  return { turns: [...turns.values()], others };
}

/** What an event says about its turn. */
function newsIn(event: RunEvent): Partial<LoggedTurn> {
  switch (event.type) {
    case "turn-end": {
      const { how, milliseconds, files, tokens, cost } = event;
      return { how, milliseconds, files, tokens, cost };
    }
    case "wait":
      return { outcome: "waited", message: event.message };
    case "outcome":
      return { outcome: event.outcome, checks: event.checks ?? null, message: event.message };
    default:
      return {};
  }
}

function newTurn({ turn, task, title, at }: EventOf<"turn">, folder: string): LoggedTurn {
  return {
    turn,
    task: task ?? null,
    title,
    at,
    how: null,
    milliseconds: null,
    files: [],
    outcome: null,
    checks: null,
    message: null,
    promptFile: turnFileIn(folder, turn, "prompt.md"),
    outputFile: turnFileIn(folder, turn, "output.log"),
  };
}

export function lastRunOf(project: Project): LoggedRun | undefined {
  for (const id of runIdsOf(project).reverse()) {
    const run = readRun(project, id);
    if (run) return run;
  }
  return undefined;
}
