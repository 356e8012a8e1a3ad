import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { requireValid } from "../checker/base/errors.ts";
import { fileNameOf } from "../checker/base/words.ts";
import { Input } from "../checker/formats/common/input.ts";
import { readQueue } from "../checker/formats/queue/read.ts";
import type { ActiveTask, QueueState } from "../checker/formats/queue/state.ts";
import { type Source, sourceOf } from "../checker/syntax/source.ts";
import type { Call } from "../store/call.ts";
import { logLine } from "../store/log.ts";
import { originBytes, originFileIn, QUEUE_TASKS_FOLDER } from "../store/origin.ts";
import { projectOf } from "../store/root.ts";
import { readIfPresent, statOf } from "../system/files.ts";
import { fileLockOf, type Writes, withLock } from "../system/writes.ts";
import { idsOf } from "./machine.ts";
import { EMPTY_QUEUE, writeQueue } from "./write.ts";

const PLAIN_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]{0,70}$/u;

/** A queue's state file, and the task folders beside it. */
export class QueueFile {
  /** As it is shown. */
  readonly path: string;
  readonly file: string;
  readonly #call: Call;

  constructor(path: string | undefined, call: Call) {
    this.path = path ?? join(homedir(), ".claude", "loop-recipes", "workhorse-state.md");
    this.file = resolve(call.cwd, this.path);
    this.#call = call;
  }

  /** A task's folder, from the state file's. An odd id is replaced, so that it cannot be a path. */
  folderOf(id: string): string {
    return `${QUEUE_TASKS_FOLDER}/${PLAIN_NAME.test(id) ? id : fileNameOf(id)}`;
  }

  /** Where a new copy of a task's plan goes, from the state file's folder. */
  manifestPathOf(id: string): string {
    return `${this.folderOf(id)}/manifest.md`;
  }

  /** Where the stored copy of a task's plan is, or will be. */
  manifestOf({ id, manifest_path }: ActiveTask): string {
    return this.resolve(manifest_path ?? this.manifestPathOf(id));
  }

  /** Ties a task to the caller's project, unless it has one. */
  noteOrigin(writes: Writes, id: string): void {
    const folder = this.resolve(this.folderOf(id));
    if (!statOf(originFileIn(folder)))
      writes.write(originFileIn(folder), originBytes(folder, projectOf(this.#call)));
  }

  resolve(path: string): string {
    return resolve(dirname(this.file), path.replace(/^~(?=\/)/, homedir));
  }

  /** A missing file reads as an empty queue. */
  read(): { state: QueueState; source: Source; bytes: Uint8Array | undefined } {
    const bytes = readIfPresent(this.file);
    const input = new Input(sourceOf(this.path, bytes ?? EMPTY_QUEUE));
    const state = readQueue(input) as QueueState;
    requireValid(
      input.plan.diagnostics,
      ' Mend it, or run "loopfile queue reset", which keeps a copy.',
    );
    return { state, source: input.source, bytes };
  }

  locked<Result>(body: (writes: Writes) => Result): Result {
    return withLock(fileLockOf(this.file), body);
  }

  /** Changes the state and logs a line; `decide` gives nothing when there is nothing to change. */
  change(
    decide: (state: QueueState, writes: Writes) => { state: QueueState; log?: string } | undefined,
  ): QueueState {
    return this.locked((writes) => {
      const { state: before, source, bytes } = this.read();
      const decided = decide(before, writes);
      if (!decided) return before;
      const { state, log } = decided;
      writes.replace(
        this.file,
        bytes,
        writeQueue(source, before, state, log && logLine(this.#call.now(), log)),
      );
      this.#removeDroppedFolders(writes, before, state);
      return state;
    });
  }

  /** Only the newest completed tasks stay in the file. The folders of the others go with them. */
  #removeDroppedFolders(writes: Writes, before: QueueState, after: QueueState): void {
    // On some disks, two ids that differ only in case share a folder.
    const keyOf = (id: string) => this.folderOf(id).toLowerCase();
    const kept = new Set(idsOf(after).map(keyOf));
    for (const { id } of before.completed)
      if (!kept.has(keyOf(id))) writes.remove(this.resolve(this.folderOf(id)));
  }
}
