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
  if (hasProc()) {
    const fields = attempt(() => readFileSync(`/proc/${pid}/stat`, "latin1"))
      ?.replace(/^.*\) /s, "")
      .split(" ");
    return (
      fields && {
        parent: Number(fields[1]),
        start: fields[0] === "Z" ? "gone" : (fields[19] as string),
      }
    );
  }
  const [line = ""] = ps("-o", "state=", "-o", "ppid=", "-o", "lstart=", "-p", String(pid));
  const [state = "", parent, ...time] = line.trim().split(/\s+/);
  return parent === undefined
    ? undefined
    : {
        parent: Number(parent),
        start: state.startsWith("Z") ? "gone" : time.join("").replace(/\W/g, ""),
      };
}

/** The other processes whose environment holds a mark. `leader` is one that is known to have had it. */
export function markedProcesses(mark: string, leader?: number): number[] {
  if (hasProc()) {
    const isMarked = (pid: number) =>
      attempt(() => readFileSync(`/proc/${pid}/environ`).includes(mark));
    return readdirSync("/proc")
      .map(Number)
      .filter((pid) => pid > 0 && pid !== process.pid && isMarked(pid));
  }
  const all = ps("axeww", "-o", "pid=", "-o", "ppid=", "-o", "command=").flatMap((line) => {
    const [, pid, parent] = /^\s*(\d+) +(\d+) /.exec(line) ?? [];
    return pid ? { pid: Number(pid), parent: Number(parent), isMarked: line.includes(mark) } : [];
  });
  // macOS hides the environment of its own programs, so descendants count too.
  const found = new Set(
    all.flatMap(({ pid, isMarked }) => (isMarked || pid === leader ? pid : [])),
  );
  found.delete(process.pid);
  for (const above of found)
    for (const { pid, parent } of all) if (parent === above && pid !== process.pid) found.add(pid);
  return [...found];
}
