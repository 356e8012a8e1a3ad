import { findAgain, type KnownTask } from "../checker/model/identity.ts";
import type { Plan, Task } from "../checker/model/plan.ts";
import type { GoalTask } from "./goal.ts";
import { groupBy } from "./group-by.ts";
import { countShared, keywordsOf, labelOf } from "./likeness.ts";

// An item that is known by its text becomes another task when it is rewritten. The task that took
// its place is its successor. That is a guess, so a successor owes all that the old task did, and
// inherits no receipt, trust or recorded state. For those, `findAgain` alone decides.

/** How many keywords two titles must have in common, and what share of the shorter one's. */
interface Threshold {
  count: number;
  share: number;
}

const IN_PLACE: Threshold = { count: 1, share: 1 / 3 };
const NEARBY: Threshold = { count: 2, share: 1 / 3 };
const MOVED_AND_DONE: Threshold = { count: 2, share: 0.6 };
const MOVED: Threshold = { count: 2, share: 0.8 };

// These bound the new tasks that a vanished one is compared with, so that the cost stays linear.
const MOST_PLACES_APART = 8;
const MOST_KEYWORDS_SOUGHT = 4;
const MOST_TASKS_PER_KEYWORD = 16;

/** A task that only one version of the plan has. */
interface Unmatched {
  /** Its index in that version. */
  index: number;
  title: string;
  keywords: ReadonlySet<string>;
  /** The nearest task above it that both versions have, by its present index. At the top, -1. */
  below: number;
  /** How many tasks stand between that one and this. */
  offset: number;
}

interface Pair {
  old: Unmatched;
  now: Unmatched;
}

export interface Succession {
  /** For each remembered task: the present index of that task or of its successor, or -1. */
  indexes: number[];
  /** The present indexes of the successors. */
  successors: ReadonlySet<number>;
}

export function findSuccessors(known: readonly KnownTask[], plan: Plan): Succession {
  const indexes = findAgain(known, plan);
  const successors = new Set<number>();
  if (!indexes.includes(-1)) return { indexes, successors };

  const { format, tasks } = plan;
  const kept = new Set(indexes);
  const ownIndexes = tasks.map((_, index) => (kept.has(index) ? index : -1));
  const newcomers = unmatchedAmong(tasks, ownIndexes).filter(
    ({ index }) => format?.idsFollowText || format?.goesByTitle?.(tasks[index] as Task),
  );
  if (newcomers.length === 0) return { indexes, successors };

  const vanished = unmatchedAmong(known, indexes);
  const pairs = [
    ...pairsByLabel(byUniqueLabel(vanished, known), byUniqueLabel(newcomers, tasks)),
    ...pairsByLikeness(vanished, newcomers, tasks),
  ];
  for (const { old, now } of pairs) {
    if (indexes[old.index] !== -1 || successors.has(now.index)) continue;
    indexes[old.index] = now.index;
    successors.add(now.index);
  }
  return { indexes, successors };
}

/** By present index, the goal's task that each task is or succeeds. A successor was never done. */
export function formerTasksOf(known: readonly GoalTask[], plan: Plan): Map<number, GoalTask> {
  const { indexes, successors } = findSuccessors(known, plan);
  const former = new Map<number, GoalTask>();
  for (const [nth, old] of known.entries()) {
    const index = indexes[nth] as number;
    const losesState = successors.has(index) && old.state === "done";
    former.set(index, losesState ? { ...old, state: "todo" } : old);
  }
  return former;
}

/** `presentIndexes` has -1 for each task that the other version lacks. */
function unmatchedAmong(
  tasks: readonly KnownTask[],
  presentIndexes: readonly number[],
): Unmatched[] {
  const unmatched: Unmatched[] = [];
  let below = -1;
  let offset = 0;
  for (const [index, { title }] of tasks.entries()) {
    const presentIndex = presentIndexes[index] as number;
    if (presentIndex >= 0) {
      below = presentIndex;
      offset = 0;
      continue;
    }
    unmatched.push({ index, title, keywords: keywordsOf(title), below, offset });
    offset++;
  }
  return unmatched;
}

/** A label that several tasks have, such as "**Bug**", is a kind of task and names none. */
function byUniqueLabel(
  unmatched: readonly Unmatched[],
  all: readonly KnownTask[],
): Map<string, Unmatched> {
  const holders = groupBy(all, ({ title }) => [labelOf(title)]);
  const byLabel = new Map<string, Unmatched>();
  for (const task of unmatched) {
    const label = labelOf(task.title);
    if (label !== undefined && holders.get(label)?.length === 1) byLabel.set(label, task);
  }
  return byLabel;
}

function pairsByLabel(
  vanished: ReadonlyMap<string, Unmatched>,
  newcomers: ReadonlyMap<string, Unmatched>,
): Pair[] {
  return [...vanished].flatMap(([label, old]) => {
    const now = newcomers.get(label);
    return now ? { old, now } : [];
  });
}

/** The pairs that are alike enough, the likeliest first. */
function pairsByLikeness(
  vanished: readonly Unmatched[],
  newcomers: readonly Unmatched[],
  tasks: readonly Task[],
): Pair[] {
  const byPlace = groupBy(newcomers, ({ below }) => [below]);
  const byKeyword = groupBy(newcomers, ({ keywords }) => keywords);
  const pairs: (Pair & { score: number })[] = [];
  for (const old of vanished) {
    const first = Math.max(0, old.offset - MOST_PLACES_APART);
    const near = byPlace.get(old.below)?.slice(first, old.offset + MOST_PLACES_APART + 1) ?? [];
    for (const now of new Set([...near, ...sharingRareKeywords(old, byKeyword)])) {
      const score = scoreOf(
        old,
        now,
        thresholdFor(placesApart({ old, now }), tasks[now.index] as Task),
      );
      if (score > 0) pairs.push({ old, now, score });
    }
  }
  return pairs.sort((a, b) => b.score - a.score || placesApart(a) - placesApart(b));
}

function sharingRareKeywords(
  { keywords }: Unmatched,
  byKeyword: ReadonlyMap<string, Unmatched[]>,
): Unmatched[] {
  return [...keywords]
    .map((word) => byKeyword.get(word) ?? [])
    .filter(({ length }) => length > 0 && length <= MOST_TASKS_PER_KEYWORD)
    .sort((a, b) => a.length - b.length)
    .slice(0, MOST_KEYWORDS_SOUGHT)
    .flat();
}

/** Agents move what they tick to a list of finished work. An open item has less reason to move. */
function thresholdFor(apart: number, { state }: Task): Threshold {
  if (apart === 0) return IN_PLACE;
  if (apart <= MOST_PLACES_APART) return NEARBY;
  return state === "done" ? MOVED_AND_DONE : MOVED;
}

/** The share of both titles' keywords that they have in common, or 0 if they overlap too little. */
function scoreOf(old: Unmatched, now: Unmatched, least: Threshold): number {
  const shared = countShared(old.keywords, now.keywords);
  const shorter = Math.min(old.keywords.size, now.keywords.size);
  if (shared < least.count || shared / shorter < least.share) return 0;
  return (2 * shared) / (old.keywords.size + now.keywords.size);
}

function placesApart({ old, now }: Pair): number {
  return old.below === now.below ? Math.abs(old.offset - now.offset) : Number.MAX_SAFE_INTEGER;
}
