import { git, tryGit } from "../system/git.ts";
import { changesBetween, pathsOf, treeOf } from "../system/git-trees.ts";

// The agent and the user commit under one name. What tells them apart is that git starts each line
// of its reflog with the variable GIT_REFLOG_ACTION, which a run sets for its agent.

/** The mark of one run's agent. */
export function agentMarkOf(runId: string): string {
  return `loopfile-agent-${runId}`;
}

/**
 * The paths that commits have changed since `start`: the agent's, and all others. A commit that has
 * left the branch since is among the others, as is any that cannot be shown to be the agent's.
 */
export function pathsOfCommitsSince(
  top: string,
  start: string | null,
  head: string | null,
  mark: string,
): { agents: Set<string>; others: Set<string> } {
  const agents = new Set<string>();
  const own = head === start ? new Set<string>() : commitsOfAgent(top, mark);
  const others = new Set<string>();
  // From the newest commit back, for as long as they are new.
  const range = [head ?? [], start ? `^${start}` : []].flat();
  const lines = head ? git(top, ["rev-list", "--first-parent", "--parents", ...range, "--"]) : "";
  let oldest = head;
  for (const line of lines.split("\n").filter(Boolean)) {
    const [commit = "", parent = null, merged] = line.split(" ");
    const paths = pathsOf(changesBetween(top, treeOf(top, parent), commit));
    for (const path of paths) (own.has(commit) && !merged ? agents : others).add(path);
    oldest = parent;
  }
  for (const { path } of changesBetween(top, treeOf(top, start), treeOf(top, oldest)))
    others.add(path);
  return { agents, others };
}

/** A pull or a rebase by the agent has its mark too, but with other words than the commit's subject. */
function commitsOfAgent(top: string, mark: string): Set<string> {
  const query = ["--walk-reflogs", "--no-show-signature", `--grep-reflog=${mark}`];
  const { text } = tryGit(top, ["log", ...query, "--format=%H%x00%gs%x00%s", "HEAD", "--"]);
  const own = new Set<string>();
  for (const line of text.split("\n")) {
    const [commit = "", logged = "", subject = ""] = line.split("\0");
    const words = logged.startsWith(`${mark}: `) ? logged.slice(`${mark}: `.length) : undefined;
    // The reflog has only the first line of a subject that runs over several.
    if (words && subject.replace(/\s+/g, " ").startsWith(words)) own.add(commit);
  }
  return own;
}
