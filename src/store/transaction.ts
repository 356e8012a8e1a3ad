import { mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { JournalEntry } from "../formats/schemas/journal.ts";
import type { Leases } from "../formats/schemas/runtime.ts";
import { LoopfileError } from "../model/errors.ts";
import { escapeInvisible } from "../syntax/data.ts";
import type { Call } from "./call.ts";
import { sleepSync } from "./environment.ts";
import { realPath, statOf, textOf, touching } from "./files.ts";
import { JOURNAL, LEASES, Live } from "./live.ts";
import { Lock } from "./lock.ts";
import type { Project } from "./project.ts";
import { jsonBytes } from "./records.ts";
import { Writes } from "./writes.ts";

const MOST_TRIES = 40;
const IGNORE = `# Receipts, states, schemas and settings are meant to be committed. The rest is live state.
/*
!/receipts/
!/states/
!/schemas/
!/settings.json
*.tmp
`;

/** Lock, read, decide, write. The body runs again when what it read has changed before it could be written. */
export function withLock<Result>(folder: string, body: (writes: Writes) => Result, patience?: number): Result {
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
  throw new LoopfileError(
    "busy",
    "contention",
    `Others changed the same state ${MOST_TRIES} times in a row, so nothing was changed. Try again.`,
  );
}

/** The lock of a state file that belongs to no project. */
export function fileLockOf(file: string): string {
  const real = realPath(file);
  return join(dirname(real), `.${basename(real)}.lock`);
}

/** A change to a project's files and to the state that its workers share. */
export class Transaction {
  readonly writes: Writes;
  readonly live: Live;
  /** What goes to the remote, when there is one. */
  readonly outgoing = new Map<string, Uint8Array>();

  constructor(writes: Writes, live: Live) {
    this.writes = writes;
    this.live = live;
  }

  share(name: string, bytes: Uint8Array): void {
    if (this.live.remote) this.outgoing.set(name, bytes);
    else this.writes.write(this.live.pathOf(name), bytes);
  }

  record(entry: JournalEntry): void {
    const old = this.live.bytes(JOURNAL) ?? new Uint8Array();
    const tail = old.lastIndexOf(10) + 1;
    // Half a line is dropped; a whole entry that only lacks its line break has been counted, and stays.
    const keep = isJson(textOf(old.subarray(tail))) ? old.length : tail;
    const line = escapeInvisible(JSON.stringify(entry));
    if (this.live.remote)
      this.share(JOURNAL, Buffer.concat([old.subarray(0, keep), Buffer.from(`${keep > tail ? "\n" : ""}${line}\n`)]));
    else this.writes.append(this.live.pathOf(JOURNAL), line, keep);
  }

  /** Writes the leases if they were changed since `before`. */
  saveLeases(before: Leases): void {
    const { leases } = this.live;
    if (leases !== before && JSON.stringify(leases) !== JSON.stringify(before)) this.share(LEASES, jsonBytes(leases));
  }
}

function isJson(text: string): boolean {
  try {
    return JSON.parse(text) !== undefined;
  } catch {
    return false;
  }
}

export function transact<Result>(project: Project, call: Call, body: (transaction: Transaction) => Result): Result {
  for (const folder of new Set([project.shared, project.own])) prepare(folder);
  return withLock(join(project.shared, "lock"), (writes) => {
    const transaction = new Transaction(writes, new Live(project, call.remote));
    const { live, outgoing } = transaction;
    const before = live.leases;
    const result = body(transaction);
    transaction.saveLeases(before);
    writes.publish = () => outgoing.size === 0 || live.remote?.push(outgoing) === true;
    return result;
  });
}

export function prepare(folder: string): void {
  touching("write", folder, () => {
    if (statOf(join(folder, ".gitignore"))?.size) return;
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, ".gitignore"), IGNORE);
  });
}
