import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isRunningRun } from "../../generated/running-run.js";
import { runningFolderOf } from "../../guard/amendment-records.ts";
import type { Call } from "../../store/call.ts";
import { jsonBytes, readState } from "../../store/records.ts";
import type { Project } from "../../store/root.ts";
import type { RunningRun } from "../../store/schema.ts";
import { transact } from "../../store/transaction.ts";
import { attempt, entriesOf, statOf } from "../../system/files.ts";
import { hasEnded, ownerName, startTimeOf } from "../../system/owner.ts";
import { killOrphans } from "../../system/process-tree.ts";
import { Recorder } from "../history/recorder.ts";

/** The file that says that a run has not ended, so that the next one can clear up if it is killed. */
export class RunningSign {
  readonly owner = ownerName();
  readonly #file: string;
  readonly #run: RunningRun;

  constructor(project: Project, worker: string, folder: string) {
    this.#file = join(runningFolderOf(project), this.owner);
    this.#run = { version: 1, worker, folder };
  }

  /** It is only an aid: without it, a killed run's lease ends by itself. */
  put(pid?: number): void {
    const agent = pid === undefined ? undefined : { pid, start: startTimeOf(pid) };
    attempt(() => {
      mkdirSync(dirname(this.#file), { recursive: true });
      writeFileSync(this.#file, jsonBytes({ ...this.#run, agent }));
    });
  }

  remove(): void {
    attempt(() => rmSync(this.#file));
  }
}

/** Ends the processes and the leases of this machine's killed runs. Gives a sentence for each run. */
export function clearKilledRuns(project: Project, call: Call): string[] {
  const killed = entriesOf(runningFolderOf(project)).filter(
    ({ name }) => /^\d+-/.test(name) && hasEnded(name),
  );
  return killed.flatMap(({ name }) => {
    const file = join(runningFolderOf(project), name);
    const run = attempt(() => readState<RunningRun>(file, isRunningRun));
    killOrphans(name, run?.agent);
    const isFirst = transact(project, call, ({ shared, writes }) => {
      if (!statOf(file)) return false;
      shared.leases = {
        ...shared.leases,
        leases: shared.leases.leases.filter(({ worker }) => worker !== run?.worker),
      };
      writes.remove(file);
      return true;
    });
    if (!run || !isFirst) return [];
    if (statOf(run.folder))
      new Recorder(run.folder).record({ type: "end", ending: "killed", reasons: [], warnings: [] });
    return `The run ${basename(run.folder)} was killed. What it had started is ended, and its task is free.`;
  });
}
