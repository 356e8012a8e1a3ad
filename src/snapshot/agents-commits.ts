import { git, tryGit } from "../system/git.ts";
import { OWN_MARK } from "../system/git-commit.ts";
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
  const makers = head === start ? undefined : makersOfCommits(top, mark);
  const others = new Set<string>();
  // From the newest commit back, for as long as they are new.
  const range = [head ?? [], start ? `^${start}` : []].flat();
  const lines = head ? git(top, ["rev-list", "--first-parent", "--parents", ...range, "--"]) : "";
  let oldest = head;
  for (const line of lines.split("\n").filter(Boolean)) {
    const [commit = "", parent = null, merged] = line.split(" ");
    const paths = pathsOf(changesBetween(top, treeOf(top, parent), commit));
    const isAgents = makers?.get(commit) === "agent" && !merged;
    for (const path of paths) (isAgents ? agents : others).add(path);
    oldest = parent;
  }
  for (const { path } of changesBetween(top, treeOf(top, start), treeOf(top, oldest)))
    others.add(path);
  return { agents, others };
}

/** Who has made a commit in this work tree. An agent whose turns the caller gives is among the others. */
export type Maker = "agent" | "loopfile" | "other";

/**
 * The commits that were made in this work tree. One that was pulled has a line in the reflog too,
 * even with the agent's mark, but with other words than its subject.
 */
export function makersOfCommits(top: string, mark: string): Map<string, Maker> {
  const query = ["--walk-reflogs", "--no-show-signature", "--format=%H%x00%gs%x00%s"];
  const makers = new Map<string, Maker>();
  for (const line of tryGit(top, ["log", ...query, "HEAD", "--"]).text.split("\n")) {
    const [commit = "", logged = "", subject = ""] = line.split("\0");
    const { action, words } = /^(?<action>.*?): (?<words>.+)$/.exec(logged)?.groups ?? {};
    // The reflog has only the first line of a subject that runs over several.
    if (!words || !subject.replace(/\s+/g, " ").startsWith(words)) continue;
    if (action === mark) makers.set(commit, "agent");
    else if (!makers.has(commit)) makers.set(commit, action === OWN_MARK ? "loopfile" : "other");
  }
  return makers;
}
