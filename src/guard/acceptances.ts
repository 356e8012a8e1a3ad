import { listOf } from "../checker/base/words.ts";
import { jsonBytes } from "../store/records.ts";
import type { Acceptance } from "../store/review-schema.ts";
import { acceptanceFileOf, acceptanceOf } from "../store/reviews.ts";
import type { Project } from "../store/root.ts";
import { isInside, pathFrom, textOf } from "../system/files.ts";
import { readBlobs } from "../system/git.ts";
import type { Writes } from "../system/writes.ts";
import type { Difference } from "./difference.ts";

/** What a goal was taken from: a commit, or a loop that began at some time. */
export type GoalOrigin = { commit: string } | { since: string };

/** Whether a record was made after the goal was taken. An older one was about an older change. */
export function isNewerThan(
  origin: GoalOrigin,
  project: Project,
  file: string,
  at: string,
): boolean {
  if ("since" in origin) return at >= origin.since;
  const top = project.git?.top ?? project.root;
  const [old] = isInside(top, file)
    ? readBlobs(top, [`${origin.commit}:${pathFrom(top, file)}`])
    : [];
  return !old || !textOf(old).includes(JSON.stringify(at));
}

/** Splits off the differences that a person has accepted with `loopfile accept`, and gives their names. */
export function withoutAccepted(
  differences: readonly Difference[],
  project: Project,
  origin: GoalOrigin,
): { accepted: string[]; open: Difference[] } {
  const isAccepted = (difference: Difference) => {
    const found = acceptanceOf(project, difference);
    if (!found) return false;
    return isNewerThan(origin, project, acceptanceFileOf(project, difference), found.at);
  };
  const accepted = differences.filter(isAccepted);
  return {
    accepted: [...new Set(accepted.map(({ change }) => change))],
    open: differences.filter((each) => !accepted.includes(each)),
  };
}

export function recordAcceptance(
  writes: Writes,
  project: Project,
  difference: Pick<Difference, "change" | "message" | "about">,
  now: number,
): void {
  const { change, message, about } = difference;
  const record: Acceptance = {
    version: 1,
    change,
    message,
    about,
    at: new Date(now).toISOString(),
  };
  writes.write(acceptanceFileOf(project, difference), jsonBytes(record));
}

/** What a loop's last message says of them. */
export function noteOfAccepted(names: readonly string[]): string[] {
  return names.length > 0 ? [`A person has accepted: ${listOf(names)}.`] : [];
}
