import { dirname, join } from "node:path";
import { clip, fileNameOf, oneLine, sentence, shellWord } from "../checker/base/words.ts";
import type { Plan, Task } from "../checker/model/plan.ts";
import { isAcceptance } from "../generated/acceptance.js";
import { isReview } from "../generated/review.js";
import { entriesOf } from "../system/files.ts";
import { beforeMove, readState, recordFile } from "./records.ts";
import type { Acceptance, Review, ReviewFacts } from "./review-schema.ts";
import type { PlanKey, Project } from "./root.ts";

// Both kinds of record lie among the receipts, so they are committed and merged as those are.

const REVIEW = ".review.json";

export function reviewFileOf(plan: PlanKey, id: string): string {
  return recordFile("receipts", plan, id).replace(/\.json$/, REVIEW);
}

export function reviewOf(plan: PlanKey, id: string): Review | undefined {
  const review = readState<Review>(reviewFileOf(plan, id), isReview);
  if (review) return review.plan === plan.key && review.task === id ? review : undefined;
  const former = beforeMove(plan);
  return former && reviewOf(former, id);
}

/** The reviews of a plan's tasks, the oldest first. A damaged one is an error: read as absent, it could make the plan done. */
export function reviewsOf(loaded: PlanKey & { plan: Plan }): { task: Task; review: Review }[] {
  const former = beforeMove(loaded);
  const moved = former ? reviewsOf({ ...former, plan: loaded.plan }) : [];
  if (moved.length > 0) return moved;
  const folder = dirname(reviewFileOf(loaded, ""));
  return entriesOf(folder)
    .flatMap(({ name }) => {
      const review = name.endsWith(REVIEW)
        ? readState<Review>(join(folder, name), isReview)
        : undefined;
      const task =
        review?.plan === loaded.key && loaded.plan.tasks.find(({ id }) => id === review.task);
      return task && review ? { task, review } : [];
    })
    .sort((a, b) => Date.parse(a.review.at) - Date.parse(b.review.at));
}

export function needsAcceptance({ cause, acceptedAt }: ReviewFacts): boolean {
  return cause !== "unchanged" && !acceptedAt;
}

export function awaitsPerson({ task, review }: { task: Task; review: ReviewFacts }): boolean {
  return task.state === "done" && needsAcceptance(review);
}

/** What was found, and what the agent said to it. */
export function describeReview({ summary, reason }: ReviewFacts): string {
  return reason ? `${summary} Its agent says: ${sentence(clip(oneLine(reason), 300))}` : summary;
}

export function describeAwaiting({ task, review }: { task: Task; review: Review }): string {
  const advice = `"loopfile accept" shows the change, and "loopfile accept ${shellWord(task.id)}" accepts it.`;
  return `${task.id} awaits a person. ${describeReview(review)} ${advice}`;
}

/** For a summary: what a person should know of a done task that awaits none. */
export function describeSettled({ task, review }: { task: Task; review: Review }): string[] {
  if (task.state !== "done" || awaitsPerson({ task, review })) return [];
  const how = review.acceptedAt ? "was accepted by a person" : "is done on its agent's word";
  return [`${task.id} ${how}. ${describeReview(review)}`];
}

export function acceptancesFolderOf({ own }: Project): string {
  return join(own, "receipts", "accepted");
}

type Named = Pick<Acceptance, "change" | "message" | "about">;

export function acceptanceFileOf(project: Project, { change, message, about }: Named): string {
  return join(acceptancesFolderOf(project), `${fileNameOf(`${change} ${message} ${about}`)}.json`);
}

export function acceptanceOf(project: Project, change: Named): Acceptance | undefined {
  return readState<Acceptance>(acceptanceFileOf(project, change), isAcceptance);
}
