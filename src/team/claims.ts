import { join } from "node:path";
import type { Team } from "../formats/journal/team.ts";
import { covers, heldBy, requirePath } from "../model/claims.ts";
import { LoopfileError, refused, usage } from "../model/errors.ts";
import { quote } from "../model/words.ts";
import type { Call } from "../store/call.ts";
import { leaseOnPath } from "../store/facts.ts";
import { realPath, slashed } from "../store/files.ts";
import { commitOf, dirtyPaths, git, namesIn } from "../store/git.ts";
import type { Live } from "../store/live.ts";
import { targetsOf } from "../store/load.ts";
import { progressFileOf } from "../store/log.ts";
import type { Project } from "../store/project.ts";
import { readTeam, workerOf, write } from "./journal.ts";

function requireNoLease(paths: readonly string[], owner: string, live: Live, call: Call): void {
  const leases = live.liveLeases(call.now()).filter(({ worker }) => worker !== owner);
  for (const path of paths) {
    const rival = leaseOnPath(leases, path);
    if (rival) throw refused("path-held", heldBy(path, rival));
  }
}

/** Those that the worker took, and those that came with its tasks. */
export function claimsOf(name: string, team: Team, live: Live, call: Call): string[] {
  return [
    ...new Set([
      ...team.claims.of(name),
      ...live.liveLeases(call.now()).flatMap(({ worker, paths }) => (worker === name ? paths : [])),
    ]),
  ];
}

export function claimPaths(given: readonly string[], call: Call) {
  const name = workerOf(call);
  const paths = [...new Set(given.map(requirePath))];
  const { written, team, live } = write(call, (_team, { live }) => {
    requireNoLease(paths, name, live, call);
    return { type: "claim", paths };
  });
  return { ...written, claims: claimsOf(name, team, live, call) };
}

/** Without paths, all of the caller's. */
export function releasePaths(given: readonly string[], call: Call) {
  const name = workerOf(call);
  const { written, team, live } = write(call, ({ claims }) => ({
    type: "release",
    paths: given.length > 0 ? given.map(requirePath) : claims.of(name),
  }));
  return { ...written, claims: claimsOf(name, team, live, call) };
}

export function transferPath(given: string, to: string, call: Call) {
  const name = workerOf(call);
  const path = requirePath(given);
  const { written, team, live } = write(call, (_team, { live }) => {
    requireNoLease([path], to, live, call);
    return { type: "transfer", path, to };
  });
  return { ...written, claims: claimsOf(name, team, live, call) };
}

export function topOf({ git: repository }: Project): string {
  if (!repository) throw usage("This compares with git, and the project is no git repository.");
  return repository.top;
}

/** The changed paths that a worker has no claim on. Plans and their records are everyone's to change, through commands. */
export function outsideClaims(changed: readonly string[], name: string, team: Team, live: Live, call: Call): string[] {
  const { project, leases } = live;
  const top = topOf(project);
  const plans = [...leases.leases, ...leases.outcomes].map(({ plan }) => join(project.root, plan));
  try {
    plans.push(...targetsOf([], call, "all").map(({ file }) => realPath(file)));
  } catch (error) {
    if (!(error instanceof LoopfileError)) throw error;
  }
  const shared = [project.own, ...plans, ...plans.map(progressFileOf)].map((file) => slashed(top, file));
  const allowed = [...new Set([...shared, ...claimsOf(name, team, live, call)])];
  return changed.filter((path) => !allowed.some((claim) => covers(claim, path.normalize("NFC"))));
}

export function checkClaims(given: { base?: string | undefined; staged?: boolean | undefined }, call: Call) {
  const name = workerOf(call);
  const { team, live } = readTeam(call);
  const top = topOf(live.project);
  const base = given.base === undefined ? undefined : commitOf(top, given.base);
  if (base === null) throw usage(`${quote(given.base)} is no commit here.`);
  const diff = (...args: string[]) => namesIn(git(top, ["diff", "--name-only", "--no-renames", "-z", ...args]));
  const changed = new Set([
    ...(given.staged ? diff("--cached") : dirtyPaths(top)),
    ...(base ? diff(`${base}...HEAD`) : []),
  ]);
  const outside = outsideClaims([...changed].sort(), name, team, live, call);
  return {
    version: 1,
    valid: outside.length === 0,
    outside: outside.map((path) => ({ path, owner: team.claims.rival(path, name)?.owner ?? null })),
  };
}
