import { DEFAULT_CHECK_TIMEOUT_MS } from "../actions/checks.ts";
import type { CheckOptions } from "../actions/types.ts";
import { LoopfileError, refused } from "../checker/base/errors.ts";
import { listOf, quote } from "../checker/base/words.ts";
import type { Team, Worker } from "../checker/formats/team-journal/team.ts";
import { changedPlansIn, merge, moveBranch, weakeningsIn } from "../merge/landing.ts";
import type { Call } from "../store/call.ts";
import { pathFrom } from "../system/files.ts";
import { changedPaths, commitOf, dirtyPaths, git, isAncestor, tryGit } from "../system/git.ts";
import { inScratchWorktree } from "../system/git-checkouts.ts";
import { commitWithHooks, hooksOf } from "../system/git-commit.ts";
import { runProcess } from "../system/processes.ts";
import { branchOf, commitOfWorkspace } from "../system/repository.ts";
import { outsideClaims, topOf } from "./claims.ts";
import { appendEntry, readTeam, workerOf } from "./journal.ts";

function childOf(team: Team, name: string, parent: string): Worker {
  const child = team.children(parent).find((each) => each.name === name);
  if (!child)
    throw refused(
      "not-allowed",
      `${quote(name)} is no child of ${parent}. "loopfile team children" lists them.`,
    );
  const pending = team.children(name).filter((each) => !team.isAccepted(each) && !each.isDismissed);
  if (pending.length > 0)
    throw refused(
      "child-not-accepted",
      `${name} has not integrated ${listOf(pending.map((each) => each.name))} yet.`,
    );
  return child;
}

function tipOf(
  { name, workspace, acceptance }: Worker,
  top: string,
  remote: string | undefined,
): string {
  if (!workspace?.branch)
    throw refused(
      "no-workspace",
      `${name} has no workspace on a branch. It must run "loopfile team register" there.`,
    );
  const ref = `refs/heads/${workspace.branch}`;
  const fetched =
    remote !== undefined &&
    tryGit(top, ["fetch", "--quiet", "--no-tags", "--refmap=", remote, ref], { timeout: 60_000 })
      .ok;
  // The branch of work that was accepted once may have been deleted since.
  const tip =
    (fetched
      ? commitOf(top, "FETCH_HEAD")
      : commitOfWorkspace(top, workspace.branch, workspace.path)) ??
    (acceptance && commitOf(top, acceptance.entry.commit));
  if (!tip)
    throw refused(
      "no-workspace",
      `The branch ${workspace.branch} of ${name} is not here${remote ? ` or on ${remote}` : ""}.`,
    );
  return tip;
}

/** Merges and validates a child's commits in a scratch worktree. Only what passed there reaches the caller's branch. */
export async function integrate(
  name: string,
  command: readonly string[],
  call: Call,
  options: CheckOptions = {},
) {
  const parent = workerOf(call);
  const { team, shared } = readTeam(call);
  const top = topOf(shared.project);
  const child = childOf(team, name, parent);
  const commit = tipOf(child, top, call.remote);
  const base = commitOf(top, child.origin?.base ?? "");
  if (!base || !isAncestor(top, base, commit)) {
    throw refused(
      "wrong-base",
      `The branch of ${name} does not start from its recorded base, ${child.origin?.base}.`,
    );
  }
  if (
    call.remote !== undefined &&
    (commit === base || child.workspace?.branch === branchOf(shared.project.git))
  ) {
    throw refused(
      "wrong-base",
      `No work of ${name} is on ${call.remote}. It must commit on a branch of its own, register there, and push it.`,
    );
  }
  // What the caller's branch has already, such as an earlier integration, is not held against the child again.
  const changed = changedPaths(top, `HEAD...${commit}`);
  const family = [
    name,
    ...[...team.workers.keys()].filter((each) => team.ancestors(each).includes(name)),
  ];
  const outside = family.reduce(
    (paths, member) => outsideClaims(paths, member, team, shared, call),
    changed,
  );
  if (outside.length > 0)
    throw refused(
      "outside-claims",
      `The work of ${name} is held: it changes ${listOf(outside)} without a claim.`,
    );

  const inTheWay = dirtyPaths(top).filter((path) => changed.includes(path));
  if (inTheWay.length > 0)
    throw refused(
      "merge-conflict",
      `${name} changes ${listOf(inTheWay)}, and so do you. Commit that first.`,
    );

  const merged = await inScratchWorktree(top, "HEAD", (scratch) =>
    validateMerge(scratch, pathFrom(top, shared.project.root), commit, name, command, {
      ...options,
      hooks: hooksOf(top),
    }),
  );
  const requireSameContext = ({ revision }: Team) => {
    if (revision !== team.revision)
      throw refused(
        "context-changed",
        "An answer or a new context came in during the validation. Integrate again.",
      );
  };
  requireSameContext(readTeam(call).team);
  const error = moveBranch(top, merged);
  if (error !== undefined)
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
  root: string,
  commit: string,
  name: string,
  command: readonly string[],
  { hooks, ...options }: CheckOptions & { hooks: string },
): Promise<string> {
  const before = git(scratch, ["rev-parse", "HEAD"]);
  const {
    timeout = DEFAULT_CHECK_TIMEOUT_MS,
    signal = new AbortController().signal,
    onProgress,
  } = options;
  const clash = merge(scratch, commit);
  if (clash) throw refused("merge-conflict", `The work of ${name} does not merge: ${clash.why}`);
  const subject = `Integrate the work of ${name}`;
  const refusal =
    commitOf(scratch, "MERGE_HEAD") && (await commitWithHooks(scratch, subject, { signal, hooks }));
  if (refusal)
    throw refused("merge-conflict", `The work of ${name} cannot be committed: ${refusal}`);
  const merged = git(scratch, ["rev-parse", "HEAD"]);
  // Anyone may edit a plan without a claim, so the child must not have weakened one.
  const fault = [root, ...changedPlansIn(scratch, before)]
    .flatMap((path) => weakeningsIn(scratch, before, [path]))
    .find(({ severity }) => severity === "error");
  if (fault)
    throw refused(
      "outside-claims",
      `The work of ${name} is held: it weakens or breaks ${fault.path}. ${fault.message}`,
    );
  const exit = await runProcess({ command, cwd: scratch, timeout, signal, onOutput: onProgress });
  signal.throwIfAborted();
  if (exit.ending === "passed") return merged;
  const output = exit.output ? `\n${exit.output}` : "";
  throw refused(
    "check-failed",
    `The work of ${name} is not accepted. The validation ${exit.how}.${output}`,
  );
}
