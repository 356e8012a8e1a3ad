import { quote } from "../checker/base/words.ts";
import type { Task } from "../checker/model/plan.ts";

// A gate is a block that only a person may lift, such as the approval of a release.

/** The reasons that a loop gives when it blocks a task itself. */
const GIVEN_UP =
  /^\d+ tr(?:y|ies) failed\.|^Its work did not land\.|keep breaking each other\.|fails when it is checked again\./;
/** Work that waits for a review or a date reads as blocked too, and moves on in the usual course. */
const PASSING_STATUS = /review|qa|defer|awaiting/i;

export function isGate({ state, reason, source }: Task): boolean {
  if (state !== "blocked") return false;
  const { status, needs_human, defer_until } = source.data();
  if (needs_human === true) return true;
  const isInReview = /(?:^|\/)review\/[^/]+$/.test(source.place().path);
  const isPassing =
    source.isPassingWait || isInReview || defer_until || PASSING_STATUS.test(String(status ?? ""));
  return !isPassing && !GIVEN_UP.test(reason ?? "");
}

/** The change that lifting a gate is. `plan` is the key of its plan. */
export function liftingOf(plan: string, id: string) {
  const message = `${quote(id)} waited for a person, and is no longer blocked.`;
  return { change: `${id}:gate`, message, about: plan };
}
