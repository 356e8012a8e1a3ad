import { type Diagnostic, diagnostic } from "../checker/base/diagnostic.ts";
import { quote } from "../checker/base/words.ts";
import { dismissesFile } from "../checker/formats/common/dismissals.ts";
import { Input } from "../checker/formats/common/input.ts";
import { isEmptyOrBroken, isGuide } from "../checker/formats/recognise.ts";
import { unreadWorkIn } from "../checker/formats/unread.ts";
import { isFinished } from "../checker/model/progress.ts";
import { isClosed } from "../checker/model/state.ts";
import type { LoadedPlan } from "./loaded-plan.ts";

// Which of the files that were found in a folder count as its plans. One that was named always does.

/** A page in a format's own folder that shows no sign of being a plan. */
function isNotes({ kind, plan, files: [reading] }: LoadedPlan): boolean {
  if (!kind?.ownsFolder || !reading) return false;
  if (plan.tasks.length > 0) return isGuide(reading);
  return (
    !isEmptyOrBroken(reading) && !kind.detect?.(new Input({ source: reading.source }), undefined)
  );
}

export function isLeftOut(loaded: LoadedPlan): boolean {
  return (loaded.kind !== undefined && loaded.plan.status === "archived") || isNotes(loaded);
}

/** If nothing else is left, the archived plans that are finished count, so that such a folder is done. */
export function plansAmong(all: readonly LoadedPlan[]): LoadedPlan[] {
  const present = all.filter((each) => !isLeftOut(each));
  const kept = present.length > 0 ? present : all.filter(({ plan }) => isFinished(plan));
  const isKept = new Set(kept);
  if (kept.length < all.length)
    kept[0]?.plan.doubts.push(...all.filter((each) => !isKept.has(each)).flatMap(doubtsLeftBy));
  return kept;
}

/** Notes are passed over, but may not hide work. Nor may the doubts about a folder go with its first plan. */
function doubtsLeftBy(loaded: LoadedPlan): Diagnostic[] {
  const [reading] = loaded.files;
  const own = reading && isNotes(loaded) ? unreadWorkIn(reading) : undefined;
  return [...(loaded.unread ?? []), ...(own ? [own] : [])];
}

/** A plan that gave way to finished ones may hold the work that the caller asks about. */
export function doubtPassedOver(kept: readonly LoadedPlan[], others: readonly LoadedPlan[]): void {
  const [first] = kept;
  if (!first) return;
  const { doubts } = first.plan;
  for (const { path, plan, files } of others) {
    const open = plan.tasks.find(({ state, optional }) => !isClosed(state) && !optional);
    const place = open?.source.place();
    if (!open || !place || doubts.some((doubt) => doubt.path === place.path)) continue;
    if (files.some(({ source }) => dismissesFile(source.text))) continue;
    const message = `${path} is a plan too, and its task ${quote(open.id)} is open. Name the plan that you mean, or set LOOPFILE_PLAN.`;
    doubts.push(diagnostic("unread-file", "warning", message, place));
  }
}

/** A draft is on hold whatever it holds, so its faults need not stop the plans beside it. */
export function excuseDrafts(plans: readonly LoadedPlan[]): void {
  if (plans.length < 2) return;
  for (const { plan, kind } of plans) plan.isExcused = plan.stage === "draft" && kind !== undefined;
}
