import type { CheckOptions } from "../../api/types.ts";
import type { Team, Worker } from "../../formats/team-journal/team.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import { LoopfileError, refused } from "../../model/errors.ts";
import { listOf, quote } from "../../model/words.ts";
import { type Call, callOf } from "../../project/call.ts";
import { branchOf } from "../../project/root.ts";
import { appendEntry, readTeam, workerOf } from "../../state/journal.ts";
import { commitOf, dirtyPaths, git, inScratchWorktree, namesIn, tryGit } from "../../system/git.ts";
import { runProcess } from "../../system/processes.ts";
import { DEFAULT_CHECK_TIMEOUT_MS } from "../checks.ts";
import { differencesSince } from "../guard.ts";
import { outsideClaims, topOf } from "./claims.ts";

function childOf(team: Team, name: string, parent: string): Worker {
  const child = team.children(parent).find((each) => each.name === name);
  if (!child)
    throw refused("not-allowed", `${quote(name)} is no child of ${parent}. "loopfile team children" lists them.`);
  const pending = team.children(name).filter((each) => !team.isAccepted(each) && !each.isDismissed);
  if (pending.length > 0)
    throw refused("child-not-accepted", `${name} has not integrated ${listOf(pending.map((each) => each.name))} yet.`);
  return child;
}

function tipOf({ name, workspace, acceptance }: Worker, top: string, remote: string | undefined): string {
  if (!workspace?.branch)
    throw refused("no-workspace", `${name} has no workspace on a branch. It must run "loopfile team register" there.`);
  const ref = `refs/heads/${workspace.branch}`;
  const fetched =
    remote !== undefined &&
    tryGit(top, ["fetch", "--quiet", "--no-tags", "--refmap=", remote, ref], { timeout: 60_000 }).ok;
  // The branch of work that was accepted once may have been deleted since.
  const tip = commitOf(top, fetched ? "FETCH_HEAD" : ref) ?? (acceptance && commitOf(top, acceptance.entry.commit));
  if (!tip)
    throw refused(
      "no-workspace",
      `The branch ${workspace.branch} of ${name} is not here${remote ? ` or on ${remote}` : ""}.`,
    );
  return tip;
}

/** Merges and validates a child's commits in a scratch worktree. Only what passed there reaches the caller's branch. */
export async function integrate(name: string, command: readonly string[], call: Call, options: CheckOptions = {}) {
  const parent = workerOf(call);
  const { team, shared } = readTeam(call);
  const top = topOf(shared.project);
  const child = childOf(team, name, parent);
  const commit = tipOf(child, top, call.remote);
  const base = commitOf(top, child.origin?.base ?? "");
  if (!base || !tryGit(top, ["merge-base", "--is-ancestor", base, commit]).ok) {
    throw refused("wrong-base", `The branch of ${name} does not start from its recorded base, ${child.origin?.base}.`);
  }
  if (call.remote !== undefined && (commit === base || child.workspace?.branch === branchOf(shared.project))) {
    throw refused(
      "wrong-base",
      `No work of ${name} is on ${call.remote}. It must commit on a branch of its own, register there, and push it.`,
    );
  }
  // What the caller's branch has already, such as an earlier integration, is not held against the child again.
  const changed = namesIn(git(top, ["diff", "--name-only", "--no-renames", "-z", `HEAD...${commit}`]));
  const family = [name, ...[...team.workers.keys()].filter((each) => team.ancestors(each).includes(name))];
  const outside = family.reduce((paths, member) => outsideClaims(paths, member, team, shared, call), changed);
  if (outside.length > 0)
    throw refused("outside-claims", `The work of ${name} is held: it changes ${listOf(outside)} without a claim.`);

  const inTheWay = dirtyPaths(top).filter((path) => changed.includes(path));
  if (inTheWay.length > 0)
    throw refused("merge-conflict", `${name} changes ${listOf(inTheWay)}, and so do you. Commit that first.`);

  const merged = await inScratchWorktree(top, "HEAD", (scratch) =>
    validateMerge(scratch, commit, name, command, options),
  );
  const requireSameContext = ({ revision }: Team) => {
    if (revision !== team.revision)
      throw refused("context-changed", "An answer or a new context came in during the validation. Integrate again.");
  };
  requireSameContext(readTeam(call).team);
  const { ok, error } = tryGit(top, ["merge", "--quiet", "--ff-only", merged]);
  if (!ok)
    throw refused(
      "merge-conflict",
      `The work passed, but your branch has moved or your changes are in its way: ${error}`,
    );
  try {
    const { written } = appendEntry(call, (now) => {
      requireSameContext(now);
      return { type: "accept", child: name, commit, merged, command: [...command] };
    });
    return { ...written, child: name, commit, merged };
  } catch (error) {
    if (!(error instanceof LoopfileError)) throw error;
    const message = `Your branch has the work of ${name} now, but its acceptance was not recorded. ${error.message}`;
    throw new LoopfileError(error.kind, error.code, message);
  }
}

async function validateMerge(
  scratch: string,
  commit: string,
  name: string,
  command: readonly string[],
  options: CheckOptions,
): Promise<string> {
  const before = git(scratch, ["rev-parse", "HEAD"]);
  const merge = tryGit(scratch, ["merge", "--quiet", "--no-edit", "-m", `Integrate the work of ${name}`, commit]);
  if (!merge.ok) {
    const conflicts = namesIn(git(scratch, ["diff", "--name-only", "--diff-filter=U", "-z"]));
    const cause = conflicts.length > 0 ? `${listOf(conflicts)} conflict.` : merge.error;
    throw refused("merge-conflict", `The work of ${name} does not merge: ${cause}`);
  }
  const merged = git(scratch, ["rev-parse", "HEAD"]);
  requireSameGoal(scratch, before, name);
  const { timeout = DEFAULT_CHECK_TIMEOUT_MS, signal, onProgress } = options;
  const exit = await runProcess({ command, cwd: scratch, timeout, signal, onOutput: onProgress });
  signal?.throwIfAborted();
  if (exit.ending === "passed") return merged;
  const output = exit.output ? `\n${exit.output}` : "";
  throw refused("check-failed", `The work of ${name} is not accepted. The validation ${exit.how}.${output}`);
}

/** Anyone may edit a plan without a claim, so this checks that the child has not weakened one. */
function requireSameGoal(scratch: string, before: string, name: string): void {
  let faults: readonly Diagnostic[];
  try {
    faults = differencesSince(before, ["."], callOf({ cwd: scratch })).differences;
  } catch (error) {
    if (!(error instanceof LoopfileError)) throw error;
    faults = error.code === "no-plan" ? [] : error.diagnostics;
  }
  const fault = faults.find(({ severity }) => severity === "error");
  if (fault)
    throw refused(
      "outside-claims",
      `The work of ${name} is held: it weakens or breaks ${fault.path}. ${fault.message}`,
    );
}
