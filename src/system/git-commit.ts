import { resolve } from "node:path";
import { clip, oneLine, sentence } from "../checker/base/words.ts";
import { git, gitBytes, gitWithHooks } from "./git.ts";

const LONGEST_REFUSAL = 600;
/** What the reflog says of a commit that Loopfile has made. */
export const OWN_MARK = "commit (loopfile)";

export interface CommitOptions {
  signal: AbortSignal;
  /** The folder of the hooks to run, or null for none. By default, the work tree's own. */
  hooks?: string | null | undefined;
  /** The index to commit, in place of the work tree's own. */
  indexFile?: string;
  /** Whether it takes the place of the last commit. */
  amends?: boolean;
}

/**
 * The folder of the hooks that a commit in a work tree runs. It may be relative and ignored, as
 * husky's is, and then another worktree does not have it.
 */
export function hooksOf(top: string): string {
  return resolve(top, git(top, ["rev-parse", "--git-path", "hooks"]));
}

/** The setting that makes git use a folder of hooks, or none. */
export function hooksSetting(hooks: string | null): string {
  return `core.hooksPath=${hooks ?? "/dev/null"}`;
}

/**
 * Commits what is staged as the user would: with their name, their signature and their hooks. Gives
 * the words of git or of a hook if the commit is refused.
 */
export async function commitWithHooks(
  cwd: string,
  subject: string,
  { signal, hooks, indexFile, amends }: CommitOptions,
): Promise<string | undefined> {
  const settings = hooks === undefined ? [] : ["-c", hooksSetting(hooks)];
  const message = amends ? ["--amend", "--no-edit"] : ["-m", subject];
  const args = [...settings, "commit", "--quiet", ...message];
  const env = { GIT_INDEX_FILE: indexFile, GIT_REFLOG_ACTION: OWN_MARK };
  const { ending, how, output } = await gitWithHooks(cwd, args, signal, env);
  if (ending === "passed") return undefined;
  return sentence(clip(oneLine(output), LONGEST_REFUSAL) || `git ${how}`);
}

/** The copy has the commit's author and message, and is signed if that was. */
export function copyCommit(
  top: string,
  commit: string,
  tree: string,
  parent: string | null,
): string {
  const bytes = gitBytes(top, ["cat-file", "commit", commit]);
  const end = bytes.indexOf("\n\n");
  const header = bytes.toString("utf8", 0, end);
  const author = /^author (?<name>.*) <(?<email>.*)> (?<date>.*)$/m.exec(header)?.groups;
  const env = {
    GIT_AUTHOR_NAME: author?.name,
    GIT_AUTHOR_EMAIL: author?.email,
    GIT_AUTHOR_DATE: author?.date,
  };
  const flags = [...(parent ? ["-p", parent] : []), ...(/^gpgsig/m.test(header) ? ["-S"] : [])];
  return git(top, ["commit-tree", ...flags, tree], { env, input: bytes.subarray(end + 2) });
}

/** Whether a commit is on one branch, and on no other, no tag and no remote. */
export function isOnlyOn(top: string, commit: string, branch: string | undefined): boolean {
  const places = ["refs/heads", "refs/remotes", "refs/tags"];
  const query = ["--format=%(refname)", "--contains", commit, ...places];
  return git(top, ["for-each-ref", ...query]) === `refs/heads/${branch}`;
}
