import { refused, usage } from "../checker/base/errors.ts";
import { listOf } from "../checker/base/words.ts";
import { entryFault } from "../checker/formats/team-journal/read.ts";
import { applyEntry } from "../checker/formats/team-journal/rules.ts";
import type { EntryOf, JournalEntry } from "../checker/formats/team-journal/schema.ts";
import type { Team } from "../checker/formats/team-journal/team.ts";
import type { Call } from "../store/call.ts";
import { loadAll } from "../store/load.ts";
import { projectOf } from "../store/root.ts";
import { select, splitName } from "../store/select.ts";
import { SharedState } from "../store/shared-state.ts";
import { targetsOf } from "../store/targets.ts";
import { type Transaction, transact } from "../store/transaction.ts";

/** An entry without what every entry has. */
export type NewEntry = {
  [Type in JournalEntry["type"]]: Omit<EntryOf<Type>, "version" | "at" | "worker">;
}[JournalEntry["type"]];

export interface Written {
  version: 1;
  /** False when everything was so already. */
  changed: boolean;
}

export function readTeam(call: Call): { team: Team; shared: SharedState } {
  const shared = new SharedState(projectOf(call), call.remote);
  return { team: shared.wholeTeam(), shared };
}

export function workerOf({ worker }: Call): string {
  if (worker === undefined)
    throw usage("This acts as a worker. Name one with --worker or LOOPFILE_WORKER.");
  return worker;
}

/** Appends one entry as the caller, if the rules allow it. Gives the team as it is then. */
export function appendEntry(
  call: Call,
  makeEntry: (team: Team, transaction: Transaction) => NewEntry,
): { written: Written; team: Team; shared: SharedState } {
  return transact(projectOf(call), call, (transaction) => {
    const team = transaction.shared.wholeTeam();
    const entry = {
      version: 1,
      at: new Date(call.now()).toISOString(),
      worker: call.worker ?? null,
      ...makeEntry(team, transaction),
    } as JournalEntry;
    const fault = entryFault(entry);
    if (fault) throw usage(fault);
    const changed = applyEntry(team, entry);
    if (changed) transaction.record(entry);
    return { written: { version: 1, changed }, team, shared: transaction.shared };
  });
}

/** The task that was named, or else the one that the caller has a lease on. */
export function ownTask(
  name: string | undefined,
  shared: SharedState,
  call: Call,
): { plan: string; task: string } | null {
  const leases = shared.liveLeases(call.now());
  const own = leases.filter(
    (lease) => lease.worker === call.holder && (name === undefined || lease.task === name),
  );
  if (own.length > 1)
    throw usage(
      `${call.holder} holds ${listOf(own.map(({ task }) => task))}. Name one with --task.`,
    );
  const [held] = own;
  if (held) return { plan: held.plan, task: held.task };
  if (name === undefined) return null;
  const { id, paths } = splitName(name, undefined, call);
  const { key } = select(loadAll(targetsOf(paths, call), call), id).loaded;
  const rival = leases.find(
    (lease) => lease.plan === key && lease.task === id && lease.worker !== call.holder,
  );
  if (rival)
    throw refused(
      "lease-held",
      `${id} is held by ${rival.worker}, so it is not ${call.holder}'s task.`,
    );
  return { plan: key, task: id };
}

export interface Paging {
  cursor?: string | undefined;
  limit?: number | undefined;
}

/**
 * One page of a list. A cursor is `EDITION-OFFSET`, and stays valid while the list only grows at
 * its end. After any other change the caller passes a new `edition`, and old cursors are refused.
 */
export function page<Item>(
  items: readonly Item[],
  { cursor, limit = 50 }: Paging,
  edition = "0",
): { items: Item[]; nextCursor: string | null } {
  const from = cursor === undefined ? 0 : offsetIn(cursor, edition);
  return {
    items: items.slice(from, from + limit),
    nextCursor: from + limit < items.length ? `${edition}-${from + limit}` : null,
  };
}

function offsetIn(cursor: string, edition: string): number {
  const prefix = `${edition}-`;
  const offset = Number(cursor.slice(prefix.length));
  if (cursor.startsWith(prefix) && Number.isInteger(offset) && offset >= 0) return offset;
  throw usage("This cursor is unknown or out of date. Read again from the start, without one.");
}
