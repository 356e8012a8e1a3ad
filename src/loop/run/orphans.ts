import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isRunningRun } from "../../generated/running-run.js";
import { runningFolderOf } from "../../guard/amendment-records.ts";
import type { Call } from "../../store/call.ts";
import { jsonBytes, readState } from "../../store/records.ts";
import type { Project } from "../../store/root.ts";
import type { Lease, RunningRun } from "../../store/schema.ts";
import { SharedState } from "../../store/shared-state.ts";
import { transact } from "../../store/transaction.ts";
import { attempt, entriesOf, isInside, statOf } from "../../system/files.ts";
import { hasEnded, ownerName, startTimeOf } from "../../system/owner.ts";
import { killOrphans } from "../../system/process-tree.ts";
import { fileLockOf, withLock } from "../../system/writes.ts";
import { eventsIn } from "../history/read.ts";
import { Recorder } from "../history/recorder.ts";

/** The file that says that a run has not ended, so that the next one can clear up if it is killed. */
export class RunningSign {
  readonly owner = ownerName();
  readonly #project: Project;
  readonly #file: string;
  readonly #run: RunningRun;

  constructor(project: Project, worker: string, folder: string) {
    this.#project = project;
    this.#file = join(runningFolderOf(project), this.owner);
    this.#run = { version: 1, worker, folder };
  }

  /** It is only an aid: without it, a killed run's lease ends by itself. */
  put(pid?: number): void {
    const agent = pid === undefined ? undefined : { pid, start: startTimeOf(pid) };
    attempt(() => {
      mkdirSync(dirname(this.#file), { recursive: true });
      // On a full disk the old sign has to stay whole.
      const temporary = join(this.#project.shared, `running-${this.owner}.tmp`);
      writeFileSync(temporary, jsonBytes({ ...this.#run, agent }));
      renameSync(temporary, this.#file);
    });
  }

  get isStopAsked(): boolean {
    return statOf(stopRequestOf(this.#project, this.owner)) !== undefined;
  }

  /** A run that could not end its leases, as on a full disk, leaves that to the next one. */
  removeUnlessLeasing(call: Call): void {
    attempt(() => {
      rmSync(stopRequestOf(this.#project, this.owner), { force: true });
      const { leases } = new SharedState(this.#project, undefined).leases;
      const isOwn = ({ worker, expires }: Lease) =>
        worker === call.holder && Date.parse(expires) > call.now();
      if (!leases.some(isOwn)) rmSync(this.#file);
    });
  }
}

function stopRequestOf({ shared }: Project, owner: string): string {
  return join(shared, "stop-requests", owner);
}

/** Asks the project's runs, or those of one worker, to end after their present task. Gives their ids. */
export function askRunsToStop(project: Project, worker: string | undefined): string[] {
  return entriesOf(runningFolderOf(project)).flatMap(({ name }) => {
    const file = join(runningFolderOf(project), name);
    const run = attempt(() => readState<RunningRun>(file, isRunningRun));
    const isMeant =
      run && isInside(project.own, run.folder) && (worker ?? run.worker) === run.worker;
    if (!isMeant || hasEnded(name)) return [];
    const request = stopRequestOf(project, name);
    withLock(fileLockOf(request), (writes) => writes.write(request, new Uint8Array()));
    return basename(run.folder);
  });
}

export interface KilledRun {
  id: string;
  /** That of its history, which lies in the work tree that it ran in. */
  folder: string;
  /** What was done about it, in words. */
  message: string;
}

/** Ends the processes and the leases of this machine's killed runs. */
export function clearKilledRuns(project: Project, call: Call): KilledRun[] {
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
      writes.remove(stopRequestOf(project, name));
      return true;
    });
    if (!run || !isFirst) return [];
    const id = basename(run.folder);
    const hasEnd = eventsIn(run.folder).some(({ type }) => type === "end");
    if (hasEnd)
      return {
        id,
        folder: run.folder,
        message: `The run ${id} could not give back its task, which is free now.`,
      };
    if (statOf(run.folder))
      new Recorder(run.folder).record({ type: "end", ending: "killed", reasons: [], warnings: [] });
    return {
      id,
      folder: run.folder,
      message: `The run ${id} was killed. What it had started is ended, and its task is free.`,
    };
  });
}
