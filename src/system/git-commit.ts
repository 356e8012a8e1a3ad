import { resolve } from "node:path";
import { clip, oneLine, sentence } from "../checker/base/words.ts";
import { git, gitWithHooks } from "./git.ts";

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
