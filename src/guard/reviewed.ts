import { diagnostic } from "../checker/base/diagnostic.ts";
import type { Task } from "../checker/model/plan.ts";
import type { LoadedPlan } from "../store/load.ts";
import type { Review, ReviewFacts } from "../store/review-schema.ts";
import { awaitsPerson, describeReview, reviewFileOf, reviewsOf } from "../store/reviews.ts";
import { isNewerThan } from "./acceptances.ts";
import type { Difference } from "./difference.ts";

// A task that awaits a person, as one of the changes that `guard` and `audit` report and accept by name.

export function differenceOfReview(
  loaded: LoadedPlan,
  task: Task,
  review: ReviewFacts,
): Difference {
  const message = `${task.id} awaits a person. ${describeReview(review)}`;
  const warning = diagnostic("test-weakened", "warning", message, task.source.place());
  return { ...warning, change: `${task.id}:tests`, about: loaded.key };
}

/** Whether some names accept the changes to a judging file: `FILE`, `FILE:test` or `FILE#SCRIPT:test`. */
export function isFileNamed(path: string, names: readonly string[]): boolean {
  return names.some((name) => name.replace(/:test$/, "").replace(/(?<=\.json)#.*/, "") === path);
}

/** The reviews that were made since a commit: those that await a person, and the names of the accepted ones. */
export function reviewsSince(
  commit: string,
  plans: readonly LoadedPlan[],
  names: readonly string[],
): { open: Difference[]; accepted: string[] } {
  const open: Difference[] = [];
  const accepted: string[] = [];
  const isNamed = ({ files }: Review) => files.every(({ path }) => isFileNamed(path, names));
  for (const loaded of plans) {
    for (const { task, review } of reviewsOf(loaded)) {
      if (task.state !== "done" || review.cause === "unchanged") continue;
      const file = reviewFileOf(loaded, task.id);
      if (!isNewerThan({ commit }, loaded.project, file, review.at)) continue;
      const difference = differenceOfReview(loaded, task, review);
      if (awaitsPerson({ task, review }) && !isNamed(review)) open.push(difference);
      else accepted.push(difference.change);
    }
  }
  return { open, accepted };
}
