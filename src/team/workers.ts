import { resolve } from "node:path";
import { refused, usage } from "../checker/base/errors.ts";
import { quote, shortHash } from "../checker/base/words.ts";
import { DEFAULT_CAPS } from "../checker/formats/team-journal/rules.ts";
import type { EntryOf } from "../checker/formats/team-journal/schema.ts";
import { type Call, requireAllowed } from "../store/call.ts";
import { projectOf } from "../store/root.ts";
import { statOf } from "../system/files.ts";
import { commitOf } from "../system/git.ts";
import { branchOf } from "../system/repository.ts";
import { claimsOf } from "./claims.ts";
import { appendEntry, type Paging, page, readTeam, workerOf } from "./journal.ts";

export function initTeam(
  given: {
    objective: string;
    constraints?: string[];
    source?: string;
    caps?: Partial<typeof DEFAULT_CAPS>;
  },
  call: Call,
) {
  const { objective, constraints = [], source = call.worker ?? "a person" } = given;
  return appendEntry(call, (team) => {
    if (team.context && call.worker && team.context.worker !== call.worker) {
      throw refused(
        "not-allowed",
        `The context was set by ${team.context.worker ?? "a person"}. Only its author or a person can change it.`,
      );
    }
    const caps = { ...DEFAULT_CAPS, ...team.context?.caps, ...given.caps };
    return { type: "init", objective, constraints, source, caps };
  }).written;
}

/** The objective, its constraints, the caller's own assignment and all knowledge, in that order. */
export function readContext(paging: Paging, call: Call) {
  const { team } = readTeam(call);
  const { context } = team;
  const origins = [call.worker ?? "", ...team.ancestors(call.worker ?? null)]
    .flatMap((name) => team.workers.get(name)?.origin ?? [])
    .reverse();
  const items = [
    ...(context ? [{ kind: "objective", text: context.objective, source: context.source }] : []),
    ...(context?.constraints.map((text) => ({
      kind: "constraint",
      text,
      source: context.source,
    })) ?? []),
    ...origins.map(({ assignment, worker }) => ({
      kind: "assignment",
      text: assignment,
      source: worker ?? "",
    })),
    ...team.notes.map((note) => ({
      kind: `note:${note.kind}`,
      text: note.content,
      source: note.provenance,
      verified: note.verified,
    })),
  ];
  return {
    version: 1,
    ...page(items, paging, shortHash(JSON.stringify([context, origins.length]))),
  };
}

export function register(given: { path?: string; branch?: string; base?: string }, call: Call) {
  const name = workerOf(call);
  const folder = resolve(call.cwd, given.path ?? ".");
  requireAllowed(call, folder);
  if (!statOf(folder)?.isDirectory()) throw usage(`The workspace ${folder} is no folder.`);
  const project = projectOf({ cwd: folder });
  const path = project.git?.top ?? project.root;
  const branch = given.branch ?? branchOf(project.git);
  const base = project.git ? commitOf(path, given.base ?? "HEAD") : null;
  if (given.base !== undefined && !base) throw usage(`${quote(given.base)} is no commit here.`);
  const { written, team } = appendEntry(call, ({ workers }) => {
    // Registering again must not move the base past the worker's own commits.
    const old = workers.get(name)?.workspace;
    const isAgain = given.base === undefined && old?.path === path && old.branch === branch;
    return { type: "register", path, branch, base: isAgain ? old.base : base };
  });
  return { ...written, path, branch, base: team.workers.get(name)?.workspace?.base ?? null };
}

export function setStatus(status: string, call: Call) {
  workerOf(call);
  return appendEntry(call, () => ({
    type: "status",
    status: status as EntryOf<"status">["status"],
  })).written;
}

export function teamStatus(paging: Paging, call: Call) {
  const { team, shared } = readTeam(call);
  const leases = shared.liveLeases(call.now());
  const names = new Set([...team.workers.keys(), ...leases.map(({ worker }) => worker)]);
  const { items, nextCursor } = page([...names], paging);
  const workers = items.map((name) => {
    const worker = team.workers.get(name);
    const own = leases.filter((lease) => lease.worker === name);
    const status = worker?.status ?? "idle";
    return {
      name,
      status: status === "idle" && own.length > 0 ? "working" : status,
      branch: worker?.workspace?.branch ?? null,
      parent: worker?.origin?.worker ?? null,
      tasks: own.map(({ task }) => task),
      claims: claimsOf(name, team, shared, call),
      unread: team.inbox(name).length,
    };
  });
  const objective = team.context?.objective ?? null;
  return {
    version: 1,
    objective,
    openQuestions: team.openQuestions().length,
    items: workers,
    nextCursor,
  };
}
