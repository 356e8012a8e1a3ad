import { shellWord } from "../checker/base/words.ts";
import { commitTree, git } from "../system/git.ts";
import { UNINTERRUPTED } from "./snapshot.ts";

/** A change between two trees that a person may want to make. */
export interface Difference {
  from: string;
  to: string;
  subject: string;
  /** Commits that are to stay as long as this does. */
  parents: readonly (string | null)[];
}

/** Keeps a difference under a ref, as the last commit there. */
export function keepDifference(top: string, ref: string, difference: Difference): void {
  const { from, to, subject, parents } = difference;
  const base = commitTree(top, from, "The work tree without these changes", parents);
  git(top, ["update-ref", ref, commitTree(top, to, subject, [base])], UNINTERRUPTED);
}

/**
 * The command that makes such a difference in the work tree. It works from any folder and under any
 * of git's settings, and it refuses to overwrite what has changed since.
 */
export function wayBack(top: string, ref: string): string {
  const there = `git -C ${shellWord(top)}`;
  const patch = `${there} diff-tree -p --binary --no-commit-id ${ref}`;
  return `To get them back: ${patch} | ${there} apply --whitespace=nowarn`;
}
