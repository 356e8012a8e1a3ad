import { existsSync, readdirSync, readFileSync } from "node:fs";
import { IS_WINDOWS } from "./environment.ts";
import { attempt } from "./files.ts";
import { isAllowed } from "./permissions.ts";
import { runSync } from "./run-sync.ts";

export interface ProcessStatus {
  parent: number;
  /** Tells the process from a later one with its id. `gone` for a zombie. */
  start: string;
}

const hasProc = () => attempt(() => existsSync("/proc/self/stat"));

/** macOS has no /proc, and asks this program. Windows has neither. */
function ps(...args: string[]): string[] {
  if (IS_WINDOWS || !isAllowed({ name: "run" })) return [];
  // Every caller has to print a time alike, whatever its own zone, language and PATH.
  const env = { LC_ALL: "C", TZ: "UTC", PATH: "/bin:/usr/bin" };
  return attempt(() => String(runSync(["ps", ...args], { env }).stdout ?? "").split("\n")) ?? [];
}

export function statusOf(pid: number): ProcessStatus | undefined {
  return hasProc() ? statusFromProc(pid) : statusFromPs(pid);
}

/** The positions of fields in /proc/PID/stat, counted from the one after the program's name. */
const STAT_FIELD = { state: 0, parent: 1, startTime: 19 };

function statusFromProc(pid: number): ProcessStatus | undefined {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, "latin1"));
  if (stat === undefined) return undefined;
  // The name stands in parentheses, and may itself hold spaces and parentheses.
  const fields = stat.replace(/^.*\) /s, "").split(" ");
  const isZombie = fields[STAT_FIELD.state] === "Z";
  const start = isZombie ? "gone" : (fields[STAT_FIELD.startTime] as string);
  return { parent: Number(fields[STAT_FIELD.parent]), start };
}

function statusFromPs(pid: number): ProcessStatus | undefined {
  const [line = ""] = ps("-o", "state=", "-o", "ppid=", "-o", "lstart=", "-p", String(pid));
  const [state = "", parent, ...time] = line.trim().split(/\s+/);
  if (parent === undefined) return undefined;
  const isZombie = state.startsWith("Z");
  return { parent: Number(parent), start: isZombie ? "gone" : time.join("").replace(/\W/g, "") };
}

/**
 * The other processes whose environment holds a mark. `leader` is one that is known to have had it.
 */
export function markedProcesses(mark: string, leader?: number): number[] {
  return hasProc() ? markedInProc(mark) : markedInPs(mark, leader);
}

function markedInProc(mark: string): number[] {
  const isMarked = (pid: number) =>
    attempt(() => readFileSync(`/proc/${pid}/environ`).includes(mark));
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 0 && pid !== process.pid && isMarked(pid));
}

function markedInPs(mark: string, leader: number | undefined): number[] {
  const others: { pid: number; parent: number; isMarked: boolean }[] = [];
  for (const line of ps("axeww", "-o", "pid=", "-o", "ppid=", "-o", "command=")) {
    const ids = /^\s*(?<pid>\d+) +(?<parent>\d+) /.exec(line)?.groups;
    if (ids && Number(ids.pid) !== process.pid)
      others.push({
        pid: Number(ids.pid),
        parent: Number(ids.parent),
        isMarked: line.includes(mark),
      });
  }
  const marked = others.filter(({ pid, isMarked }) => isMarked || pid === leader);
  const found = new Set(marked.map(({ pid }) => pid));
  // macOS hides the environment of its own programs, so descendants count too. The outer loop also
  // visits what is added to the set meanwhile.
  for (const ancestor of found)
    for (const { pid, parent } of others) if (parent === ancestor) found.add(pid);
  return [...found];
}
