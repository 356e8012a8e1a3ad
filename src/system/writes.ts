import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { invalid, LoopfileError } from "../checker/base/errors.ts";
import { sleepSync } from "./environment.ts";
import {
  isInside,
  isInUse,
  patiently,
  readIfPresent,
  realPath,
  statOf,
  withFileErrors,
} from "./files.ts";
import { Lock } from "./lock.ts";
import { requirePermissionToChange } from "./permissions.ts";

const MOST_TRIES = 40;

type Operation =
  | { file: string; bytes: Uint8Array; mode?: number | undefined }
  | { file: string; from: string }
  | { file: string; remove: true };

/** The one write path: changes to files, collected under a lock, and then made in the order given or not at all. */
export class Writes {
  /** The last step before files are replaced, such as a push. False makes the change start over. */
  publish = (): boolean => true;
  readonly #lock: Lock;
  readonly #operations: Operation[] = [];
  readonly #appends: { file: string; line: string; keep: number | undefined }[] = [];
  readonly #expected = new Map<string, Uint8Array | undefined>();

  constructor(lock: Lock) {
    this.#lock = lock;
  }

  /** `mode` is for a file that is new. */
  write(file: string, bytes: Uint8Array, mode?: number): void {
    this.#dropWriteOf(file);
    this.#operations.push({ file: realPath(file), bytes, mode });
  }

  /** Writes only if the file still holds `old`, or is still absent: an editor does not take the lock. */
  replace(file: string, old: Uint8Array | undefined, bytes: Uint8Array): void {
    this.#expected.set(file, old);
    this.write(file, bytes);
  }

  move(from: string, file: string): void {
    this.#expected.set(file, undefined);
    this.#operations.push({ file, from });
  }

  remove(file: string): void {
    this.#dropWriteOf(file);
    if (withFileErrors("read", file, () => statOf(file)))
      this.#operations.push({ file, remove: true });
  }

  /** Whether a file is to be written anywhere in a folder. */
  writesInto(folder: string): boolean {
    const real = realPath(folder);
    return this.#operations.some((each) => "bytes" in each && isInside(real, each.file));
  }

  /** The last word on a file counts. */
  #dropWriteOf(file: string): void {
    const name = basename(file);
    const index = this.#operations.findIndex(
      (each) => "bytes" in each && each.file.endsWith(name) && each.file === realPath(file),
    );
    if (index >= 0) this.#operations.splice(index, 1);
  }

  /** Adds a line. With `keep`, what follows that many bytes, such as a torn line, is dropped first. */
  append(file: string, line: string, keep?: number): void {
    this.#appends.push({ file, line, keep });
  }

  /** False when a file changed meanwhile, or `publish` says so. All is staged first, so a full disk replaces nothing. */
  commit(): boolean {
    const staged = new Map<Operation, string>();
    const undo: (() => void)[] = [];
    try {
      for (const operation of this.#operations)
        withFileErrors("write", operation.file, () => this.#stage(operation, staged));
      for (const { file, line, keep } of this.#appends)
        withFileErrors("write", file, () => appendLine(file, line, keep, undo));
      if (!this.#lock.isHeld || !this.#isAsExpected() || !this.publish()) return false;
      for (const operation of this.#operations) {
        withFileErrors("write", operation.file, () => carryOut(operation, staged.get(operation)));
        staged.delete(operation);
      }
      undo.length = 0;
      return true;
    } finally {
      for (const temporary of staged.values()) rmSync(temporary, { force: true });
      for (const operation of undo.reverse()) operation();
    }
  }

  #stage(operation: Operation, staged: Map<Operation, string>): void {
    mkdirSync(dirname(operation.file), { recursive: true });
    if (!("bytes" in operation)) {
      for (const file of "from" in operation ? [operation.from, operation.file] : [operation.file])
        accessSync(dirname(file), constants.W_OK);
      return;
    }
    const old = statOf(operation.file);
    // A rename would replace a file that its owner has made read-only.
    if (old) accessSync(operation.file, constants.W_OK);
    const temporary = this.#lock.temporaryFor(operation.file);
    const descriptor = openSync(temporary, "wx", old?.mode ?? operation.mode);
    staged.set(operation, temporary);
    try {
      if (old && process.getuid?.() === 0) fchownSync(descriptor, old.uid, old.gid);
      if (old) fchmodSync(descriptor, old.mode);
      writeFileSync(descriptor, operation.bytes);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  }

  #isAsExpected(): boolean {
    return [...this.#expected].every(([file, old]) => {
      const now = readIfPresent(file);
      return old && now ? Buffer.compare(old, now) === 0 : old === now;
    });
  }
}

function carryOut(operation: Operation, temporary: string | undefined): void {
  const from = "from" in operation ? operation.from : temporary;
  try {
    patiently(() =>
      from
        ? renameSync(from, operation.file)
        : rmSync(operation.file, { recursive: true, force: true }),
    );
  } catch (error) {
    if (!isInUse(error)) throw error;
    // Windows would let the file be written in place, but a crash in that moment would damage it.
    const message = `Cannot replace ${operation.file}, most likely because another program holds it open. It is unchanged. Close it there, and try again.`;
    throw invalid("store-error", message, operation.file);
  }
}

function appendLine(
  file: string,
  line: string,
  keep: number | undefined,
  undo: (() => void)[],
): void {
  mkdirSync(dirname(file), { recursive: true });
  if (keep !== undefined && statOf(file)) truncateSync(file, keep);
  const descriptor = patiently(() => openSync(file, "a+"));
  try {
    const { size } = fstatSync(descriptor);
    undo.push(() => (size > 0 ? truncateSync(file, size) : rmSync(file, { force: true })));
    const end = Buffer.alloc(2, "\n");
    if (size > 1) readSync(descriptor, end, 0, 2, size - 2);
    const lineBreak = end[0] === 13 ? "\r\n" : "\n";
    writeFileSync(descriptor, (end[1] === 10 ? "" : "\n") + line + lineBreak);
    if (keep !== undefined) fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Lock, read, decide, write. The body runs again when what it read has changed before it could be written. */
export function withLock<Result>(
  folder: string,
  body: (writes: Writes) => Result,
  patience?: number,
): Result {
  requirePermissionToChange(folder);
  for (let tries = 1; tries <= MOST_TRIES; tries++) {
    const lock = new Lock(folder, patience);
    try {
      const writes = new Writes(lock);
      const result = body(writes);
      if (writes.commit()) return result;
    } finally {
      lock.release();
    }
    sleepSync(Math.random() * Math.min(25 * 2 ** tries, 1000));
  }
  const message = `Others changed the same state ${MOST_TRIES} times in a row, so nothing was changed. Try again.`;
  throw new LoopfileError("busy", "contention", message);
}

/** The lock of a state file that belongs to no project. */
export function fileLockOf(file: string): string {
  const real = realPath(file);
  return join(dirname(real), `.${basename(real)}.lock`);
}
