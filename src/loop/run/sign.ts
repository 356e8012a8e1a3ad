import { join } from "node:path";
import { fileNameOf } from "../../model/words.ts";
import type { Call } from "../../project/call.ts";
import type { Project } from "../../project/root.ts";
import { transact } from "../../state/transaction.ts";
import { statOf } from "../../system/files.ts";
import { keepBaseline } from "../baseline.ts";
import type { LoopScope } from "../situation.ts";

/** The file that shows a run that `.loopfile/` is still the one it began with. */
export function runSignOf({ own }: Project, { holder }: Call): string {
  return join(own, "runs", fileNameOf(holder));
}

/** If the run's files have been removed, writes them again from memory, with a note of the loss. */
export function restoreIfLost(scope: LoopScope): LoopScope {
  const { project, call } = scope;
  if (statOf(runSignOf(project, call))) return scope;
  const note = `The loop's files in ${project.own} were removed during the run, with any receipts that were not committed.`;
  const baseline = { ...scope.baseline, notes: [...new Set([...scope.baseline.notes, note])] };
  transact(project, { ...call, remote: undefined }, ({ writes }) => {
    writes.write(runSignOf(project, call), new Uint8Array());
    keepBaseline(writes, project, baseline);
  });
  return { ...scope, baseline };
}
