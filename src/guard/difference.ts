import type { Diagnostic } from "../checker/base/diagnostic.ts";
import { sentence, shellWord } from "../checker/base/words.ts";

/** A way in which a plan or a file differs from its goal. */
export interface Difference extends Diagnostic {
  /** The name by which a person accepts it: `SUBJECT:KIND`, such as `T-02:checks`. */
  change: string;
  /** With the name and the message, this tells it from any other: a plan's key, or a file's mark. */
  about: string;
  /**
   * Marks the cancellation of a task whose parts ask for all that it did. `guard` lets that pass.
   * A loop does not, since its agent chose the parts' words and no person has read them.
   */
  isFullSplit?: true;
}

/** The task, plan or file that a difference is about. */
export function subjectOf({ change }: Pick<Difference, "change">): string {
  return change.slice(0, change.lastIndexOf(":"));
}

/** A name accepts one change, such as `T-02:checks`, or all to a task or plan, such as `T-02`. */
function isAcceptedBy(name: string, difference: Difference): boolean {
  const matches = (own: string) => name === own || name === `${difference.path}#${own}`;
  return matches(difference.change) || matches(subjectOf(difference));
}

/** Gives the names of the changes that `names` accepts, and the differences that remain. */
export function splitAccepted(
  differences: readonly Difference[],
  names: readonly string[],
): { accepted: string[]; open: Difference[] } {
  const accepted = new Set<string>();
  const open: Difference[] = [];
  for (const difference of differences) {
    if (names.some((name) => isAcceptedBy(name, difference))) accepted.add(difference.change);
    else open.push(difference);
  }
  return { accepted: [...accepted], open };
}

/** A difference as it is reported. */
export function diagnosticOf({
  about: _about,
  isFullSplit: _isFullSplit,
  ...shown
}: Difference): Diagnostic {
  return shown;
}

export function withAdvice(difference: Difference): Diagnostic {
  const advice = `A person accepts this with --accept ${shellWord(difference.change)}`;
  return { ...diagnosticOf(difference), message: `${sentence(difference.message)} ${advice}` };
}
