import { hostname } from "node:os";
import { join } from "node:path";
import { isLeases } from "../formats/generated/leases.js";
import { readJournal } from "../formats/journal/read.ts";
import type { Team } from "../formats/journal/team.ts";
import type { Lease, Leases } from "../formats/schemas/runtime.ts";
import { requireValid } from "../model/errors.ts";
import { Source } from "../syntax/source.ts";
import { readIfPresent, textOf } from "./files.ts";
import type { Project } from "./project.ts";
import { parseState } from "./records.ts";
import { RemoteState } from "./remote.ts";

export const LEASES = "leases.json";
export const JOURNAL = "journal.jsonl";
const NO_LIMIT = 2 ** 29;

/** The state that workers share, as it stood when it was first asked for: in the main worktree, or on a remote. */
export class Live {
  readonly project: Project;
  readonly remote: RemoteState | undefined;
  readonly #files = new Map<string, Uint8Array | undefined>();
  #leases: Leases | undefined;
  #team: Team | null | undefined;

  constructor(project: Project, remote: string | undefined) {
    this.project = project;
    this.remote = remote === undefined ? undefined : new RemoteState(project, remote);
    const [leases, journal] = this.remote?.read([LEASES, JOURNAL]) ?? [];
    if (this.remote) this.#files.set(LEASES, leases).set(JOURNAL, journal);
  }

  /** Tells this worktree from the others, also on other machines. */
  get worktree(): string {
    return this.remote ? `${hostname()}:${this.project.root}` : this.project.root;
  }

  pathOf(name: string): string {
    return this.remote ? `refs/loopfile/state:${name}` : join(this.project.shared, name);
  }

  bytes(name: string): Uint8Array | undefined {
    if (!this.#files.has(name))
      this.#files.set(name, this.remote ? this.remote.read([name])[0] : readIfPresent(this.pathOf(name), NO_LIMIT));
    return this.#files.get(name);
  }

  get leases(): Leases {
    const bytes = this.bytes(LEASES);
    this.#leases ??= bytes
      ? parseState<Leases>(this.pathOf(LEASES), bytes, isLeases)
      : { version: 1, leases: [], outcomes: [] };
    return this.#leases;
  }

  set leases(leases: Leases) {
    this.#leases = leases;
  }

  liveLeases(now: number): Lease[] {
    return this.leases.leases.filter(({ expires }) => Date.parse(expires) > now);
  }

  journal(forVerdict = false): ReturnType<typeof readJournal> {
    const source = new Source(this.pathOf(JOURNAL), textOf(this.bytes(JOURNAL) ?? new Uint8Array()));
    return readJournal({ source }, { forVerdict });
  }

  /** The team as far as verdicts depend on it; null without a journal. */
  get team(): Team | null {
    if (this.#team === undefined) this.#team = this.bytes(JOURNAL) ? this.wholeTeam(true) : null;
    return this.#team;
  }

  wholeTeam(forVerdict = false): Team {
    const { plan, team } = this.journal(forVerdict);
    requireValid(plan.diagnostics);
    return team;
  }
}
