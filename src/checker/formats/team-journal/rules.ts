import { refused } from "../../base/errors.ts";
import { didYouMean, nearest } from "../../base/suggest.ts";
import { listOf, quote } from "../../base/words.ts";
import type { Claims } from "../../model/claims.ts";
import { heldBy, requirePath } from "../../model/claims.ts";
import type { EntryOf, JournalEntry } from "./schema.ts";
import { artifactKey, isFor, type Team, type Worker } from "./team.ts";

export const DEFAULT_CAPS = { workers: 4, children: 16, levels: 3, environments: 2 };
const LONGEST_BODY = 256 * 1024;

/**
 * A rule refuses an entry, or adds it to the team. It gives false for one that repeats what is so
 * already.
 */
type Rule<Entry> = (team: Team, entry: Entry) => boolean;

/**
 * Applies one entry; a refusal leaves the team as it was. The journal is the entries that gave
 * true.
 */
export function applyEntry(team: Team, entry: JournalEntry): boolean {
  if (entry.worker !== null) author(entry);
  const isNew = (RULES[entry.type] as Rule<JournalEntry>)(team, entry);
  if (entry.worker !== null) enrol(team, entry.worker);
  return isNew;
}

function enrol(team: Team, name: string): Worker {
  let worker = team.workers.get(name);
  if (!worker) {
    worker = {
      name,
      status: "idle",
      workspace: null,
      groups: new Set(),
      origin: null,
      acceptance: null,
      isDismissed: false,
    };
    team.workers.set(name, worker);
  }
  return worker;
}

function author({ worker, type }: JournalEntry): string {
  if (worker === null)
    throw refused(
      "no-worker",
      `Only a worker can ${type}. Name one with --worker or LOOPFILE_WORKER.`,
    );
  if (worker === "task" || worker.startsWith("group:"))
    throw refused(
      "no-worker",
      `${quote(worker)} is a destination, so no worker can have that name.`,
    );
  return worker;
}

function requireWorkspace(team: Team, name: string): void {
  if (!team.workers.get(name)?.workspace)
    throw refused(
      "no-workspace",
      `${name} has no workspace. It must run "loopfile team register" first.`,
    );
}

function same<Entry>(a: Entry, b: Entry, ...keys: (keyof Entry)[]): boolean {
  return keys.every((key) => JSON.stringify(a[key]) === JSON.stringify(b[key]));
}

/** An id may be used again for the same payload only. */
function repeats<Entry extends JournalEntry & { id: string }>(
  old: Entry | undefined,
  entry: Entry,
  ...keys: (keyof Entry)[]
): boolean {
  if (!old || same(old, entry, "worker", ...keys)) return old !== undefined;
  throw refused(
    "id-taken",
    `${old.worker ?? "A person"} has used the id ${quote(entry.id)} for something else. Choose another.`,
  );
}

function requireUnverified({ worker, verified }: EntryOf<"note" | "put">): void {
  if (verified && worker !== null)
    throw refused(
      "human-only",
      "A worker cannot mark anything as verified. A person does that, without --worker.",
    );
}

function recipientsOf(team: Team, { to, worker }: EntryOf<"send">): string[] | null {
  if (to === "task") return null;
  if (team.workers.has(to)) return [to];
  const members = to.startsWith("group:")
    ? [...team.workers.values()].filter(({ groups }) => groups.has(to.slice(6)))
    : [];
  if (members.length > 0) return members.flatMap(({ name }) => (name === worker ? [] : [name]));
  const cause = to.startsWith("group:")
    ? `Nobody has joined ${to}.`
    : `No worker is called ${quote(to)}.`;
  throw refused("unknown-worker", cause + didYouMean(nearest(to, team.workers.keys())));
}

function requireRoom(team: Team, parent: string, environment: boolean): void {
  const caps = team.context?.caps ?? DEFAULT_CAPS;
  const children = team.children();
  const active = children.filter(
    (child) => child.status !== "stopped" && !child.acceptance && !child.isDismissed,
  );
  const needed = {
    children: children.length + 1,
    levels: team.ancestors(parent).length + 1,
    workers: active.length + 2,
    environments: environment ? active.filter((child) => child.origin?.environment).length + 1 : 0,
  };
  const cap = (["children", "levels", "workers", "environments"] as const).find(
    (each) => needed[each] > caps[each],
  );
  if (!cap) return;
  const holders =
    cap === "workers" || cap === "environments"
      ? ` Active children: ${listOf(active.map(({ name }) => name))}.`
      : "";
  throw refused(
    "cap-reached",
    `One more child would pass the cap of ${caps[cap]} ${cap}.${holders}`,
  );
}

const RULES: { [Type in JournalEntry["type"]]: Rule<EntryOf<Type>> } = {
  init(team, entry) {
    if (team.context && same(team.context, entry, "objective", "constraints", "source", "caps"))
      return false;
    const [parent] = team.ancestors(entry.worker);
    if (parent)
      throw refused(
        "not-allowed",
        `${entry.worker} inherits its context from ${parent}, and cannot change it.`,
      );
    team.context = entry;
    team.revision++;
    return true;
  },
  register(team, entry) {
    const worker = enrol(team, author(entry));
    if (worker.workspace && same(worker.workspace, entry, "path", "branch", "base")) return false;
    worker.workspace = entry;
    return true;
  },
  status(team, entry) {
    const isNew = team.workers.get(author(entry))?.status !== entry.status;
    enrol(team, author(entry)).status = entry.status;
    return isNew;
  },
  claim(team, entry) {
    const name = author(entry);
    const paths = entry.paths.map(requirePath);
    requireWorkspace(team, name);
    for (const path of paths) {
      const rival = team.claims.rival(path, name);
      if (rival) throw refused("path-held", heldBy(path, rival));
    }
    const fresh = paths.filter((path) => !team.claims.owners.has(path));
    for (const path of fresh) team.claims.set(path, name);
    return fresh.length > 0;
  },
  release(team, entry) {
    const name = author(entry);
    const { claims } = team;
    const paths = entry.paths.map(requirePath);
    for (const path of paths) requireReleasable(claims, path, name);
    const before = claims.owners.size;
    for (const path of paths) {
      for (const each of claims.below(path))
        if (claims.owners.get(each) === name) claims.delete(each);
      claims.delete(path);
    }
    return claims.owners.size < before;
  },
  transfer(team, entry) {
    const name = author(entry);
    const { claims } = team;
    const path = requirePath(entry.path);
    const owner = claims.owners.get(path);
    if (owner !== name)
      throw refused(
        "not-owner",
        `${name} does not own exactly ${path}${owner ? `: ${owner} does` : ""}.`,
      );
    requireWorkspace(team, entry.to);
    if (entry.to === name) return false;
    const above = claims.above(path);
    if (above)
      throw refused(
        "path-held",
        `${path} lies inside ${above}, which ${name} would still hold. Transfer or release that.`,
      );
    for (const each of [path, ...claims.below(path)]) claims.set(each, entry.to);
    return true;
  },
  join(team, entry) {
    const { groups } = enrol(team, author(entry));
    return groups.size < groups.add(entry.group).size;
  },
  send(team, entry) {
    if (repeats(team.messages.get(entry.id)?.entry, entry, "to", "body", "refs", "actionable"))
      return false;
    if (
      entry.body.length * 3 > LONGEST_BODY &&
      new TextEncoder().encode(entry.body).length > LONGEST_BODY
    ) {
      throw refused(
        "too-large",
        'The body is larger than the limit of 256 KiB. Store it with "team put", and send its name.',
      );
    }
    team.messages.set(entry.id, { entry, recipients: recipientsOf(team, entry), acknowledged: [] });
    return true;
  },
  ack(team, entry) {
    const name = author(entry);
    const message = team.messages.get(entry.id);
    if (!message || !isFor(message, name))
      throw refused("unknown-id", `${name} has no message with the id ${quote(entry.id)}.`);
    return !message.acknowledged.includes(name) && message.acknowledged.push(name) > 0;
  },
  ask(team, entry) {
    author(entry);
    if (
      repeats(
        team.questions.get(entry.id)?.entry,
        entry,
        "text",
        "evidence",
        "recommendation",
        "human_only",
      )
    )
      return false;
    team.questions.set(entry.id, { entry, answer: null });
    return true;
  },
  answer(team, entry) {
    const question = team.questions.get(entry.id);
    if (!question) throw refused("unknown-id", `No question has the id ${quote(entry.id)}.`);
    const { worker: asker, human_only } = question.entry;
    const chain = team.ancestors(asker);
    if (entry.worker !== null && human_only)
      throw refused("human-only", `Only a person can answer ${entry.id}, without --worker.`);
    if (
      entry.worker !== null &&
      (entry.worker === asker || (chain.length > 0 && !chain.includes(entry.worker)))
    ) {
      throw refused(
        "not-allowed",
        `${entry.id} is for ${listOf([...(chain.length > 0 ? chain : ["another worker"]), "a person"], "or")} to answer.`,
      );
    }
    if (repeats(question.answer ?? undefined, entry, "text")) return false;
    question.answer = entry;
    team.revision++;
    return true;
  },
  note(team, entry) {
    requireUnverified(entry);
    const last = team.notes.at(-1);
    return (
      !(last && same(last, entry, "content", "worker", "kind", "provenance", "verified")) &&
      team.notes.push(entry) > 0
    );
  },
  put(team, entry) {
    requireUnverified(entry);
    const key = artifactKey(entry.name, entry.inputs);
    const old = team.artifacts.get(key);
    if (old?.sha256 === entry.sha256 && (old.verified || !entry.verified)) return false;
    team.artifacts.set(key, entry);
    return true;
  },
  delegate(team, entry) {
    const parent = author(entry);
    const old = team.children().find(({ origin }) => origin?.id === entry.id)?.origin ?? undefined;
    if (repeats(old, entry, "assignment", "environment", "child")) return false;
    author({ ...entry, worker: entry.child });
    if (team.workers.has(entry.child) || entry.child === parent)
      throw refused("id-taken", `A worker is called ${quote(entry.child)} already.`);
    requireRoom(team, parent, entry.environment);
    enrol(team, entry.child).origin = entry;
    return true;
  },
  accept(team, entry) {
    const child = team.workers.get(entry.child);
    if (child?.origin?.worker !== author(entry))
      throw refused("not-allowed", `${quote(entry.child)} is no child of ${entry.worker}.`);
    child.acceptance = { entry, revision: team.revision };
    return true;
  },
  dismiss(team, entry) {
    if (entry.worker !== null)
      throw refused("human-only", "Only a person can dismiss a child, without --worker.");
    const child = team.workers.get(entry.child);
    if (!child?.origin)
      throw refused("unknown-worker", `No child is called ${quote(entry.child)}.`);
    const claims = team.claims.of(child.name);
    for (const path of claims) team.claims.delete(path);
    const isNew = !child.isDismissed || claims.length > 0;
    child.isDismissed = true;
    return isNew;
  },
  propose: (_team, entry) => author(entry) !== "",
};

function requireReleasable(claims: Claims, path: string, worker: string): void {
  const claim = claims.owners.has(path) ? path : claims.above(path);
  if (!claim) return;
  const owner = claims.owners.get(claim);
  if (owner && owner !== worker)
    throw refused("path-held", `${owner} holds ${claim}, so only ${owner} can release it.`);
  if (claim !== path)
    throw refused("not-owner", `${path} is held as a part of ${claim}. Release that.`);
}
