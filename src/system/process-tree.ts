import { randomName } from "./environment.ts";
import { attempt } from "./files.ts";
import { hasEnded, ownerName, startTimeOf } from "./owner.ts";
import { requirePermissionToInspectProcesses } from "./permissions.ts";
import { markedProcesses, statusOf } from "./process-table.ts";

/** Each process that Loopfile starts has a variable whose name starts like this, and passes it on to its own. */
function markOf(owner: string): string {
  return `LOOPFILE_TREE_${owner.split("-").slice(0, 2).join("_")}_`;
}

export function newMark(): string {
  return markOf(ownerName()) + randomName();
}

/** Whether this process descends from the one that a name stands for, also if it has cleared its environment or detached. */
export function wasStartedBy(owner: string): boolean {
  if (Object.keys(process.env).some((name) => name.startsWith(markOf(owner)))) return true;
  requirePermissionToInspectProcesses();
  for (let pid = process.ppid; pid > 1; pid = statusOf(pid)?.parent ?? 0)
    if (owner.startsWith(`${pid}-`)) return hasEnded(owner) === false;
  return false;
}

export function killTree(pid: number | undefined, mark: string, signal: NodeJS.Signals): void {
  // A process that left its group still carries the mark. Some of them have ended already.
  for (const each of [...(pid ? [-pid] : []), ...markedProcesses(mark, pid)])
    attempt(() => process.kill(each, signal));
}

/** Ends what a killed process had started. `last` is the newest of those, which may have cleared its environment. */
export function killOrphans(owner: string, last: { pid: number; start: string } | undefined): void {
  const isSame = last && last.start !== "0" && startTimeOf(last.pid) === last.start;
  killTree(isSame ? last.pid : undefined, markOf(owner), "SIGKILL");
}
