import { objectionsSince } from "../actions/audit-trials.ts";
import { recheckTasks } from "../actions/recheck.ts";
import type { CheckOptions } from "../actions/types.ts";
import { refused, usage } from "../checker/base/errors.ts";
import { listOf, quote } from "../checker/base/words.ts";
import type { Task } from "../checker/model/plan.ts";
import { recordAcceptance } from "../guard/acceptances.ts";
import { runningFolderOf } from "../guard/amendment-records.ts";
import { provingCall } from "../guard/baseline.ts";
import { differencesSince } from "../guard/compare.ts";
import { type Difference, splitAccepted } from "../guard/difference.ts";
import { differenceOfReview, isFileNamed } from "../guard/reviewed.ts";
import { baselineOn } from "../guard/stored-baseline.ts";
import type { Call } from "../store/call.ts";
import { type LoadedPlan, loadAll } from "../store/load.ts";
import { PlanChange } from "../store/plan-change.ts";
import type { ReviewFacts } from "../store/review-schema.ts";
import { awaitsPerson, reviewsOf } from "../store/reviews.ts";
import type { Project } from "../store/root.ts";
import { scopeOf, splitName } from "../store/select.ts";
import { stepsOf } from "../store/steps.ts";
import { transact } from "../store/transaction.ts";
import { entriesOf } from "../system/files.ts";
import { isArmed } from "./hook/loops.ts";
import { isSettled, leaveBaseline } from "./keeping.ts";
import { assess, type LoopScope } from "./situation.ts";

export interface AcceptOptions extends CheckOptions {
  all?: boolean | undefined;
  /** A commit. What `guard` and `audit --verify` report since then is taken in too, so checks are run. */
  base?: string | undefined;
}

/** Something that awaits a person. */
export interface Awaited {
  /** Such as `T-02:tests` or `T-03:checks`. */
  change: string;
  path: string;
  message: string;
  /** For changed tests: what their agent said, and their diff. */
  reason?: string | null;
  diff?: string;
}

/** What `accept --json` prints. */
export interface Accepting {
  version: 1;
  accepted: Awaited[];
  /** What is still to be accepted. */
  awaiting: Awaited[];
}

interface Item {
  difference: Difference;
  reviewed?: { loaded: LoadedPlan; task: Task; review: ReviewFacts };
}

/** Lists what awaits a person, and records that they accept what a name stands for, or all. */
export async function acceptChanges(
  name: string | undefined,
  path: string | undefined,
  call: Call,
  options: AcceptOptions = {},
): Promise<Accepting> {
  const given = path === undefined ? [] : [path];
  const paths = name === undefined || path !== undefined ? given : plansNamedIn(name, call);
  const { project, plans, items } = await awaitedIn(paths, call, options);
  const chosen = options.all ? items : items.filter((item) => isNamed(item, name));
  if (name !== undefined && chosen.length === 0) throw nothingNamed(name, items, options);

  if (chosen.length > 0) {
    requirePerson(project, plans, call);
    record(chosen, project, call);
    dropSettledBaseline(plans, call);
  }
  const left = items.filter((item) => !chosen.includes(item));
  return { version: 1, accepted: chosen.map(awaitedOf), awaiting: left.map(awaitedOf) };
}

/** The plan in `PLAN#ID`. A name such as `package.json#scripts:protected` has none. */
function plansNamedIn(name: string, call: Call): readonly string[] {
  return /:(?:protected|test)$/.test(name) ? [] : splitName(name, undefined, call).paths;
}

async function awaitedIn(paths: readonly string[], call: Call, options: AcceptOptions) {
  const since =
    options.base === undefined ? undefined : differencesSince(options.base, paths, call);
  const plans = since?.all ?? loadAll(scopeOf(paths, call).targets, call);
  const project = since?.project ?? scopeOf(paths, call).project;
  const results = since ? await recheckTasks(plans, () => true, options) : [];
  const objected = since ? await objectionsSince(since, results, options) : [];
  const recorded = plans.flatMap((loaded) =>
    reviewsOf(loaded)
      .filter((each) => awaitsPerson(each) && !objected.some(({ task }) => task === each.task))
      .map((each) => ({ loaded, ...each })),
  );
  const scope = scopeOfLeftLoop(plans, call);
  const situation = scope && assess(scope);
  const inLoop = situation ? [...situation.weakened, ...situation.cancelled] : [];
  const differences = new Map(
    [...inLoop, ...(since?.differences ?? [])].map((each) => [
      each.change + each.message + each.about,
      each,
    ]),
  );
  const items: Item[] = [
    ...[...recorded, ...objected].map(({ loaded, task, review }) => ({
      difference: differenceOfReview(loaded, task, review),
      reviewed: { loaded, task, review },
    })),
    ...[...differences.values()].map((difference) => ({ difference })),
  ];
  return { project, plans, items };
}

function scopeOfLeftLoop(plans: readonly LoadedPlan[], call: Call): LoopScope | undefined {
  const baseline = baselineOn(plans, call);
  const project = plans[0]?.project;
  if (!baseline || !project) return undefined;
  const guarded = plans.filter(({ key }) => baseline.goals.some(({ plan }) => plan === key));
  const paths = guarded.map(({ path }) => path);
  return { paths, project, baseline, call: provingCall(call, baseline) };
}

/** A plan's path stands for all in it, as it does for `run --accept`. */
function isNamed({ difference, reviewed }: Item, name: string | undefined): boolean {
  if (name === undefined) return false;
  if (name === difference.path || splitAccepted([difference], [name]).open.length === 0)
    return true;
  return reviewed?.review.files.every(({ path }) => isFileNamed(path, [name])) === true;
}

function nothingNamed(name: string, items: readonly Item[], { base }: AcceptOptions): Error {
  const names = items.map(({ difference }) => difference.change);
  const others = names.length > 0 ? ` These do: ${listOf(names, "and", 10)}.` : "";
  const advice =
    base === undefined ? ' For what "guard" or "audit" reports, add their --base.' : "";
  return usage(`Nothing by the name ${quote(name)} awaits a person.${others}${advice}`);
}

function requirePerson(project: Project, plans: readonly LoadedPlan[], call: Call): void {
  const keys = plans.length > 0 ? plans : [{ key: "", project }];
  if (keys.every((plan) => call.isPerson?.(plan))) return;
  throw refused(
    "needs-person",
    'Only a person may accept a change. This call comes from a loop\'s agent or a named worker, or a turn of "step" is open.',
  );
}

function record(items: readonly Item[], project: Project, call: Call): void {
  const acceptedAt = new Date(call.now()).toISOString();
  transact(project, { ...call, remote: undefined }, (transaction) => {
    for (const { difference, reviewed } of items) {
      if (!reviewed) {
        recordAcceptance(transaction.writes, project, difference, call.now());
        continue;
      }
      const change = new PlanChange(transaction, reviewed.loaded, call);
      change.review(reviewed.task, { ...reviewed.review, acceptedAt });
    }
  });
}

/** A baseline that an ended loop has left would go on holding a person's own edits against them. */
function dropSettledBaseline(plans: readonly LoadedPlan[], call: Call): void {
  const scope = scopeOfLeftLoop(plans, call);
  if (!scope?.baseline.files.originals.left) return;
  const { project } = scope;
  const hasOpenTurn = stepsOf(project).some(({ loop }) => loop.turn);
  if (hasOpenTurn || isArmed(project) || entriesOf(runningFolderOf(project)).length > 0) return;
  const situation = assess(scope);
  if (!isSettled(situation, scope.call)) return;
  transact(project, { ...call, remote: undefined }, ({ writes }) =>
    leaveBaseline(writes, project, situation, { mayDrop: true, isLast: true }),
  );
}

function awaitedOf({ difference: { change, path, message }, reviewed }: Item): Awaited {
  if (!reviewed) return { change, path, message };
  const { summary, reason, diff } = reviewed.review;
  return { change, path, message: summary, reason, diff };
}
