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
import { dirname } from "node:path";
import { readIfPresent, realPath, statOf, touching } from "./files.ts";
import type { Lock } from "./lock.ts";

type Step = { file: string; bytes: Uint8Array } | { file: string; from: string } | { file: string; remove: true };

/** The one write path: changes to files, collected under a lock, and then made in the order given or not at all. */
export class Writes {
  /** The last step before files are replaced, such as a push. False makes the change start over. */
  publish = (): boolean => true;
  readonly #lock: Lock;
  readonly #steps: Step[] = [];
  readonly #appends: { file: string; line: string; keep: number | undefined }[] = [];
  readonly #expected = new Map<string, Uint8Array | undefined>();

  constructor(lock: Lock) {
    this.#lock = lock;
  }

  write(file: string, bytes: Uint8Array): void {
    this.#steps.push({ file: realPath(file), bytes });
  }

  /** Writes only if the file still holds `old`, or is still absent: an editor does not take the lock. */
  replace(file: string, old: Uint8Array | undefined, bytes: Uint8Array): void {
    this.#expected.set(file, old);
    this.write(file, bytes);
  }

  move(from: string, file: string): void {
    this.#expected.set(file, undefined);
    this.#steps.push({ file, from });
  }

  remove(file: string): void {
    if (touching("read", file, () => statOf(file))) this.#steps.push({ file, remove: true });
  }

  /** Adds a line. With `keep`, what follows that many bytes, such as a torn line, is dropped first. */
  append(file: string, line: string, keep?: number): void {
    this.#appends.push({ file, line, keep });
  }

  /** False when a file changed meanwhile, or `publish` says so. Whatever needs room is written before anything is replaced. */
  commit(): boolean {
    const staged = new Map<Step, string>();
    const undo: (() => void)[] = [];
    try {
      for (const step of this.#steps) touching("write", step.file, () => this.#stage(step, staged));
      for (const { file, line, keep } of this.#appends)
        touching("write", file, () => appendLine(file, line, keep, undo));
      if (!this.#lock.isHeld || !this.#isAsExpected() || !this.publish()) return false;
      for (const step of this.#steps) {
        const from = "from" in step ? step.from : staged.get(step);
        touching("write", step.file, () =>
          from ? renameSync(from, step.file) : rmSync(step.file, { recursive: true, force: true }),
        );
        staged.delete(step);
      }
      undo.length = 0;
      return true;
    } finally {
      for (const temporary of staged.values()) rmSync(temporary, { force: true });
      for (const step of undo.reverse()) step();
    }
  }

  #stage(step: Step, staged: Map<Step, string>): void {
    mkdirSync(dirname(step.file), { recursive: true });
    if (!("bytes" in step)) {
      for (const file of "from" in step ? [step.from, step.file] : [step.file])
        accessSync(dirname(file), constants.W_OK);
      return;
    }
    const old = statOf(step.file);
    // A rename would replace a file that its owner has made read-only.
    if (old) accessSync(step.file, constants.W_OK);
    const temporary = this.#lock.temporaryFor(step.file);
    const descriptor = openSync(temporary, "wx", old?.mode);
    staged.set(step, temporary);
    try {
      if (old && process.getuid?.() === 0) fchownSync(descriptor, old.uid, old.gid);
      if (old) fchmodSync(descriptor, old.mode);
      writeFileSync(descriptor, step.bytes);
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

function appendLine(file: string, line: string, keep: number | undefined, undo: (() => void)[]): void {
  mkdirSync(dirname(file), { recursive: true });
  if (keep !== undefined && statOf(file)) truncateSync(file, keep);
  const descriptor = openSync(file, "a+");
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
