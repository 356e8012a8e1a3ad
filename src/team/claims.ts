import { join } from "node:path";
import { LoopfileError, refused, usage } from "../checker/base/errors.ts";
import { quote } from "../checker/base/words.ts";
import type { Team } from "../checker/formats/team-journal/team.ts";
import { covers, heldBy, requirePath } from "../checker/model/claims.ts";
import { Bookkeeping } from "../store/bookkeeping.ts";
import type { Call } from "../store/call.ts";
import { localRival } from "../store/constraints.ts";
import type { Project } from "../store/root.ts";
import type { SharedState } from "../store/shared-state.ts";
import { targetsOf } from "../store/targets.ts";
import { env } from "../system/environment.ts";
import { pathFrom, realPath } from "../system/files.ts";
import { changedPaths, commitOf, dirtyPaths, git, namesIn } from "../system/git.ts";
import { appendEntry, readTeam, workerOf } from "./journal.ts";

function requireNoRival(
  paths: readonly string[],
  owner: string,
  shared: SharedState,
  call: Call,
): void {
  const leases = shared.liveLeases(call.now()).filter(({ worker }) => worker !== owner);
  for (const path of paths) {
    const rival = localRival(path, owner, leases, shared);
    if (rival) throw refused("path-held", heldBy(path, rival));
  }
}

/** The paths that a worker has claimed, and those that came with its tasks. */
export function claimsOf(name: string, team: Team, shared: SharedState, call: Call): string[] {
  const leased = shared
    .liveLeases(call.now())
    .flatMap(({ worker, paths }) => (worker === name ? paths : []));
  return [...new Set([...team.claims.of(name), ...leased])];
}

export function claimPaths(given: readonly string[], call: Call) {
  const name = workerOf(call);
  const paths = [...new Set(given.map(requirePath))];
  const { written, team, shared } = appendEntry(call, (_team, { shared }) => {
    requireNoRival(paths, name, shared, call);
    return { type: "claim", paths };
  });
  return { ...written, claims: claimsOf(name, team, shared, call) };
}

/** Without paths, all of the caller's. */
export function releasePaths(given: readonly string[], call: Call) {
  const name = workerOf(call);
  const { written, team, shared } = appendEntry(call, ({ claims }) => ({
    type: "release",
    paths: given.length > 0 ? given.map(requirePath) : claims.of(name),
  }));
  return { ...written, claims: claimsOf(name, team, shared, call) };
}

export function transferPath(given: string, to: string, call: Call) {
  const name = workerOf(call);
  const path = requirePath(given);
  const { written, team, shared } = appendEntry(call, (_team, { shared }) => {
    requireNoRival([path], to, shared, call);
    return { type: "transfer", path, to };
  });
  return { ...written, claims: claimsOf(name, team, shared, call) };
}

export function topOf({ git: repository }: Project): string {
  if (!repository) throw usage("This compares with git, and the project is no git repository.");
  return repository.top;
}

/** Git names a path from the top of the repository, and a claim from the project's root, which may be a package. */
function asClaimed(path: string, project: Project): string {
  return pathFrom(project.root, join(topOf(project), path)).normalize("NFC");
}

/** The changed paths that a worker has no claim on. Plans and their records are everyone's to change, through commands. */
export function outsideClaims(
  changed: readonly string[],
  name: string,
  team: Team,
  shared: SharedState,
  call: Call,
): string[] {
  const { project, leases } = shared;
  const plans = [...leases.leases, ...leases.outcomes].map(({ plan }) => join(project.root, plan));
  try {
    plans.push(...targetsOf([], call, "all").map(({ file }) => realPath(file)));
  } catch (error) {
    if (!(error instanceof LoopfileError)) throw error;
  }
  const bookkeeping = new Bookkeeping(
    project,
    plans.map((file) => ({ file })),
  );
  const claims = claimsOf(name, team, shared, call);
  const isClaimed = (path: string) =>
    claims.some((claim) => covers(claim, asClaimed(path, project)));
  return changed.filter((path) => !bookkeeping.has(path) && !isClaimed(path));
}

export function checkClaims(given: { base?: string; staged?: boolean }, call: Call) {
  const name = workerOf(call);
  const { team, shared } = readTeam(call);
  const top = topOf(shared.project);
  const base = given.base === undefined ? undefined : commitOf(top, given.base);
  if (base === null) throw usage(`${quote(given.base)} is no commit here.`);
  // In a pre-commit hook, what is about to be committed may be in an index of its own.
  const staged = () =>
    namesIn(
      git(top, ["diff", "--cached", "--name-only", "--no-renames", "-z"], {
        env: { GIT_INDEX_FILE: env("GIT_INDEX_FILE") },
      }),
    );
  const changed = new Set([
    ...(given.staged ? staged() : dirtyPaths(top)),
    ...(base ? changedPaths(top, `${base}...HEAD`) : []),
  ]);
  const outside = outsideClaims([...changed].sort(), name, team, shared, call);
  return {
    version: 1,
    valid: outside.length === 0,
    outside: outside.map((path) => ({
      path,
      owner: team.claims.rival(asClaimed(path, shared.project), name)?.owner ?? null,
    })),
  };
}
