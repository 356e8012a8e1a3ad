import { hostname } from "node:os";
import { join } from "node:path";
import { hasErrors } from "../checker/base/diagnostic.ts";
import { requireValid } from "../checker/base/errors.ts";
import { Input } from "../checker/formats/common/input.ts";
import { readJournal } from "../checker/formats/team-journal/read.ts";
import type { Team } from "../checker/formats/team-journal/team.ts";
import type { Plan } from "../checker/model/plan.ts";
import { Source } from "../checker/syntax/source.ts";
import { isLeases } from "../generated/leases.js";
import { ignoresCase, readIfPresent, textOf } from "../system/files.ts";
import { parseState } from "./records.ts";
import type { Remote } from "./remote.ts";
import { openRemote } from "./remote-relay.ts";
import type { Project } from "./root.ts";
import type { Lease, Leases } from "./schema.ts";

export const LEASES = "leases.json";
export const JOURNAL = "journal.jsonl";
/**
 * For each topic: the types of entry that matter, and text that a journal with any such entry must
 * contain.
 */
const TOPICS = {
  context: { types: "init", substrings: ['"init"'] },
  questions: {
    types: "init|ask|answer|delegate|accept|dismiss",
    substrings: ["human_only", 'environment"'],
  },
  claims: {
    types: "init|register|claim|release|transfer|delegate|accept|dismiss",
    substrings: ["claim"],
  },
};
const NO_LIMIT = 2 ** 29;

/**
 * The state that workers share, as it stood when it was first asked for: in the main worktree, or
 * on a remote.
 */
export class SharedState {
  readonly project: Project;
  readonly remote: Remote | undefined;
  readonly #files = new Map<string, Uint8Array | undefined>();
  #leases: Leases | undefined;
  readonly #teams = new Map<string, Team | null>();
  #ignoresCase: boolean | undefined;

  constructor(project: Project, remote: string | undefined) {
    this.project = project;
    this.remote = remote === undefined ? undefined : openRemote(project, remote);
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
      this.#files.set(
        name,
        this.remote ? this.remote.read([name])[0] : readIfPresent(this.pathOf(name), NO_LIMIT),
      );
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

  journal(text = textOf(this.bytes(JOURNAL) ?? new Uint8Array())): { plan: Plan; team: Team } {
    const input = new Input({ source: new Source(this.pathOf(JOURNAL), text) });
    return { plan: input.plan, team: readJournal(input) };
  }

  wholeTeam(): Team {
    const { plan, team } = this.journal();
    requireValid(plan.diagnostics);
    return team;
  }

  get ignoresCase(): boolean {
    this.#ignoresCase ??= ignoresCase(this.project.root);
    return this.#ignoresCase;
  }

  /**
   * The team as far as one topic's entries describe it, or null if there are none. Skipping the
   * other entries keeps a verdict fast when the journal is long.
   */
  teamFor(topic: keyof typeof TOPICS): Team | null {
    let team = this.#teams.get(topic);
    if (team !== undefined) return team;
    const { buffer, byteOffset, length } = this.bytes(JOURNAL) ?? new Uint8Array();
    const bytes = Buffer.from(buffer, byteOffset, length);
    team = null;
    if (TOPICS[topic].substrings.some((substring) => bytes.includes(substring))) {
      const wanted = new RegExp(`"type":\\s*"(?:${TOPICS[topic].types})"`);
      const lines = textOf(bytes).split("\n");
      const part = this.journal(lines.filter((line) => wanted.test(line)).join("\n"));
      // On a fault the whole journal is read, so that the error has the right line number.
      team = hasErrors(part.plan.diagnostics) ? this.wholeTeam() : part.team;
    }
    this.#teams.set(topic, team);
    return team;
  }
}
