import { join } from "node:path";
import { isRunEvent } from "../../generated/run-event.js";
import type { Project } from "../../store/root.ts";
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
  /** What became of tasks outside any turn. */
  others: string[];
}

/** The ids of a project's runs, the oldest first. */
export function runIdsOf(project: Project): string[] {
  const folder = runsFolderOf(project);
  return entriesOf(folder).flatMap(({ name }) =>
    statOf(eventsFileIn(join(folder, name))) ? name : [],
  );
}

/** A torn line, and an event of a later version, is passed over. */
export function eventsIn(folder: string): RunEvent[] {
  const lines = textIfPresent(eventsFileIn(folder)).split("\n");
  return lines.map((line) => attempt(() => JSON.parse(line))).filter(isRunEvent);
}

export function totalOf(all: readonly Usage[]): Usage {
  const sum = (counts: readonly number[]) => counts.reduce((total, count) => total + count, 0);
  const [tokens, costs] = [
    all.flatMap(({ tokens }) => tokens ?? []),
    all.flatMap(({ cost }) => cost ?? []),
  ];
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
  const turns = new Map<number | undefined, LoggedTurn>();
  const others: string[] = [];
  for (const event of events) {
    if (event.type === "turn") turns.set(event.turn, begun(event, folder));
    const own = "turn" in event ? turns.get(event.turn) : undefined;
    if (own && event.type === "turn-end") {
      const { how, milliseconds, files, tokens, cost } = event;
      Object.assign(own, { how, milliseconds, files, tokens, cost });
    }
    if (own && event.type === "wait")
      Object.assign(own, { outcome: "waited", message: event.message });
    if (event.type !== "outcome") continue;
    if (own)
      Object.assign(own, {
        outcome: event.outcome,
        checks: event.checks ?? null,
        message: event.message,
      });
    else others.push(event.message);
  }
  const end = events.findLast((event) => event.type === "end");
  const { kind, paths, agent, cwd, resume, owner, at: startedAt } = start;
  const unended = kind === "hook" ? "armed" : owner && hasEnded(owner) ? "killed" : "running";
  const { ending = unended, reasons = [], warnings = [], at: endedAt = null } = end ?? {};
  const all = [...turns.values()];
  return {
    id,
    kind,
    paths,
    agent,
    cwd,
    resume,
    startedAt,
    endedAt,
    ending,
    reasons,
    warnings,
    ...totalOf(all),
    turns: all,
    others,
  };
}

function begun({ turn, task, title, at }: EventOf<"turn">, folder: string): LoggedTurn {
  const files = {
    promptFile: turnFileIn(folder, turn, "prompt.md"),
    outputFile: turnFileIn(folder, turn, "output.log"),
  };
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
    ...files,
  };
}

export function lastRunOf(project: Project): LoggedRun | undefined {
  for (const id of runIdsOf(project).reverse()) {
    const run = readRun(project, id);
    if (run) return run;
  }
  return undefined;
}
