import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { JournalEntry } from "../checker/formats/team-journal/schema.ts";
import { escapeInvisible } from "../checker/syntax/data.ts";
import { parseJsonBytes, statOf, withFileErrors } from "../system/files.ts";
import { type Writes, withLock } from "../system/writes.ts";
import type { Call } from "./call.ts";
import { exemptLiveState, exemptRecords } from "./formatter-files.ts";
import { jsonBytes } from "./records.ts";
import type { Project } from "./root.ts";
import type { Leases } from "./schema.ts";
import { JOURNAL, LEASES, SharedState } from "./shared-state.ts";

const LINE_FEED = 0x0a;
const IGNORE = `# Receipts, states, schemas and settings are meant to be committed. The rest is live state.
/*
!/receipts/
!/states/
!/schemas/
!/settings.json
*.tmp
`;

/** A change to a project's files and to the state that its workers share. */
export class Transaction {
  readonly writes: Writes;
  readonly shared: SharedState;
  /** What goes to the remote, when there is one. */
  readonly outgoing = new Map<string, Uint8Array>();

  constructor(writes: Writes, shared: SharedState) {
    this.writes = writes;
    this.shared = shared;
  }

  share(name: string, bytes: Uint8Array): void {
    if (this.shared.remote) this.outgoing.set(name, bytes);
    else this.writes.write(this.shared.pathOf(name), bytes);
  }

  record(entry: JournalEntry): void {
    const old = this.shared.bytes(JOURNAL) ?? new Uint8Array();
    const lastLine = old.lastIndexOf(LINE_FEED) + 1;
    // A crash can leave the last line unfinished. Half an entry is dropped. A whole entry that
    // lacks only its line break has been read as valid, so it stays.
    const isLastLineWhole = parseJsonBytes(old.subarray(lastLine)) !== undefined;
    const keep = isLastLineWhole ? old.length : lastLine;
    const line = escapeInvisible(JSON.stringify(entry));
    if (this.shared.remote) {
      const added = Buffer.from(`${isLastLineWhole ? "\n" : ""}${line}\n`);
      this.share(JOURNAL, Buffer.concat([old.subarray(0, keep), added]));
    } else {
      this.writes.append(this.shared.pathOf(JOURNAL), line, keep);
    }
  }

  /** Writes the leases if they were changed since `before`. */
  saveLeases(before: Leases): void {
    const { leases } = this.shared;
    if (leases !== before && JSON.stringify(leases) !== JSON.stringify(before))
      this.share(LEASES, jsonBytes(leases));
  }
}

export function transact<Result>(
  project: Project,
  call: Call,
  body: (transaction: Transaction) => Result,
): Result {
  for (const folder of new Set([project.shared, project.own])) prepareStateFolder(folder);
  return withLock(join(project.shared, "lock"), (writes) => {
    const transaction = new Transaction(writes, new SharedState(project, call.remote));
    const { shared, outgoing } = transaction;
    const before = shared.leases;
    const result = body(transaction);
    transaction.saveLeases(before);
    exemptRecords(writes, project);
    writes.publish = () => outgoing.size === 0 || shared.remote?.push(outgoing) === true;
    return result;
  });
}

export function prepareStateFolder(folder: string): void {
  withFileErrors("write", folder, () => {
    if (!statOf(join(folder, ".gitignore"))?.size) {
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, ".gitignore"), IGNORE);
    }
    exemptLiveState(folder);
  });
}
