import {
  closeSync,
  constants,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { LoopfileError } from "../checker/base/errors.ts";
import { shortHash } from "../checker/base/words.ts";
import { sleepSync } from "./environment.ts";
import { attempt, codeOf, isInUse, patiently, statOf, withFileErrors } from "./files.ts";
import { hasEnded, ownerName } from "./owner.ts";

const PATIENCE_MS = 60_000;
/** Whether a process on another machine lives cannot be asked, so its lock is given this long. */
const FOREIGN_LIFE_MS = 45_000;

/** What this process has to keep doing while it waits for a lock, since the holder may be waiting for that. */
export const WHILE_WAITING: Set<() => void> = new Set();

function isDead(owner: string, file: string): boolean {
  return (
    hasEnded(owner) ?? Date.now() - (attempt(() => statSync(file).mtimeMs) ?? 0) > FOREIGN_LIFE_MS
  );
}

export function isTemporary(path: string): boolean {
  return /^\.[0-9a-f]{8}\.\d+-\w+-\w+-\w+\.tmp$/.test(basename(path));
}

/**
 * A lock is a folder that holds one file, named for its owner. It is taken by renaming a folder into place, which
 * fails while that file is there. Recovery deletes the dead owner's file by name, so it can never free a successor.
 */
export class Lock {
  readonly #folder: string;
  readonly #owner = ownerName();

  constructor(folder: string, patience = PATIENCE_MS) {
    this.#folder = folder;
    const deadline = Date.now() + patience;
    withFileErrors("write", dirname(folder), () => {
      for (let pause = 2; !this.#take(); pause = Math.min(pause * 1.5, 120)) {
        const [holder] = attempt(() => readdirSync(folder)) ?? [];
        if (holder === undefined) attempt(() => rmdirSync(folder));
        else if (isDead(holder, join(folder, holder))) this.#recover(holder);
        if (Date.now() > deadline) {
          const message = `${folder} is still held, now by process ${holder?.split("-")[0]}. Try again.`;
          throw new LoopfileError("busy", "lock-held", message);
        }
        for (const duty of WHILE_WAITING) duty();
        sleepSync(pause * Math.random());
      }
    });
  }

  #take(): boolean {
    if (attempt(() => readdirSync(this.#folder))?.length) return false;
    const staged = `${this.#folder}.${this.#owner}`;
    // A recursive mkdir reports a read-only folder as a missing one.
    mkdirSync(staged, { recursive: !statOf(dirname(staged)) });
    try {
      writeFileSync(join(staged, this.#owner), "");
      renameSync(staged, this.#folder);
      return true;
    } catch (error) {
      rmSync(staged, { recursive: true, force: true });
      const code = codeOf(error);
      if (code === "ENOTEMPTY" || code === "EEXIST" || isInUse(error)) return false;
      throw error;
    }
  }

  /** Also removes the temporary files that dead processes left. */
  #recover(owner: string): void {
    const file = join(this.#folder, owner);
    for (const left of attempt(() => readFileSync(file, "utf8").split("\n")) ?? []) {
      if (left.endsWith(`.${owner}.tmp`)) attempt(() => unlinkSync(left));
    }
    attempt(() => unlinkSync(file));
    const [parent, prefix] = [dirname(this.#folder), `${basename(this.#folder)}.`];
    for (const name of readdirSync(parent)) {
      const isLeft =
        name.startsWith(prefix) &&
        /^\d+-\w+-\w+-\w+$/.test(name.slice(prefix.length)) &&
        isDead(name.slice(prefix.length), join(parent, name));
      if (isLeft) rmSync(join(parent, name), { recursive: true, force: true });
    }
  }

  /** The name of a temporary file beside `file`, noted so that recovery can remove it. */
  temporaryFor(file: string): string {
    const temporary = join(dirname(file), `.${shortHash(file)}.${this.#owner}.tmp`);
    // Opening must not create the owner's file: if it is gone, another process has taken the lock over.
    const descriptor = openSync(
      join(this.#folder, this.#owner),
      constants.O_WRONLY | constants.O_APPEND,
    );
    try {
      writeFileSync(descriptor, `${temporary}\n`);
    } finally {
      closeSync(descriptor);
    }
    return temporary;
  }

  get isHeld(): boolean {
    return statOf(join(this.#folder, this.#owner)) !== undefined;
  }

  release(): void {
    attempt(() => patiently(() => unlinkSync(join(this.#folder, this.#owner))));
    attempt(() => rmdirSync(this.#folder));
  }
}
