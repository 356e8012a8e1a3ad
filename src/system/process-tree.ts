import { randomName } from "./environment.ts";
import { attempt } from "./files.ts";
import { hasEnded, ownerName, startTimeOf, UNKNOWN_START } from "./owner.ts";
import { requirePermissionToInspectProcesses } from "./permissions.ts";
import { markedProcesses, statusOf } from "./process-table.ts";

/**
 * Each process that Loopfile starts has a variable whose name starts like this, and passes it on to
 * its own.
 */
function markOf(owner: string): string {
  const pidAndStart = owner.split("-", 2);
  return `LOOPFILE_TREE_${pidAndStart.join("_")}_`;
}

export function newMark(): string {
  return markOf(ownerName()) + randomName();
}

/**
 * Whether this process descends from the one that a name stands for, also if it has cleared its
 * environment or detached.
 */
export function wasStartedBy(owner: string): boolean {
  if (Object.keys(process.env).some((name) => name.startsWith(markOf(owner)))) return true;
  requirePermissionToInspectProcesses();
  for (let pid = process.ppid; pid > 1; pid = statusOf(pid)?.parent ?? 0)
    if (owner.startsWith(`${pid}-`)) return hasEnded(owner) === false;
  return false;
}

export function killTree(pid: number | undefined, mark: string, signal: NodeJS.Signals): void {
  // A negative id stands for a process group. A process that left the group still has the mark.
  const group = pid ? [-pid] : [];
  for (const each of [...group, ...markedProcesses(mark, pid)])
    attempt(() => process.kill(each, signal));
}

/**
 * Ends what a killed process had started. `last` is the newest of those, which may have cleared its
 * environment.
 */
export function killOrphans(owner: string, last: { pid: number; start: string } | undefined): void {
  const isSame = last && last.start !== UNKNOWN_START && startTimeOf(last.pid) === last.start;
  killTree(isSame ? last.pid : undefined, markOf(owner), "SIGKILL");
}
