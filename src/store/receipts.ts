import { basename, dirname } from "node:path";
import { hasChecks, isRechecked, NONE, type Plan, type Task } from "../checker/model/plan.ts";
import { attempt, entriesOf } from "../system/files.ts";
import { ifGitIsInstalled } from "../system/git-version.ts";
import { sha256 } from "../system/hash.ts";
import { headOf } from "../system/repository.ts";
import type { Call } from "./call.ts";
import { readRecord, recordFile } from "./records.ts";
import type { PlanKey, Project } from "./root.ts";
import type { Receipt } from "./schema.ts";
import { type Target, usualPlansOf } from "./targets.ts";
import { WorkTree } from "./work-tree.ts";

/** Each text is hashed with its length. That is unambiguous, and needs no agreed JSON layout. */
export function proofHash({ checks, criteria }: Pick<Task, "checks" | "criteria">): string {
  const lines = (kind: string, texts: readonly string[]) =>
    texts.map((text) => `${kind} ${Buffer.byteLength(text)}\n${text}\n`).join("");
  return sha256(lines("check", checks) + lines("criterion", criteria));
}

type PlanOnDisk = PlanKey & { plan: Plan };

export function planHashOf({ checks }: Plan): string | undefined {
  return checks.length > 0 ? proofHash({ checks, criteria: NONE }) : undefined;
}

/** The task's receipt, if it is for the checks as they are written now. */
export function receiptOf(loaded: PlanOnDisk, task: Task): Receipt | undefined {
  const { plan } = loaded;
  const receipt =
    task.checksInDoubt || plan.checksInDoubt ? undefined : readRecord("receipts", loaded, task.id);
  const coversPlan = plan.checks.length === 0 || receipt?.planHash === planHashOf(plan);
  return coversPlan && receipt?.hash === proofHash(task) ? receipt : undefined;
}

/** A `receiptOf` for one decision, which reads each receipt once. */
export function receiptFinder(): typeof receiptOf {
  const read = new Map<Task, Receipt | undefined>();
  return (loaded, task) => {
    if (!read.has(task)) read.set(task, receiptOf(loaded, task));
    return read.get(task);
  };
}

export function lacksReceipt(loaded: PlanOnDisk, task: Task, find = receiptOf): boolean {
  return hasChecks(loaded.plan, task) && !find(loaded, task);
}

/**
 * Whether the task's checks failed when they last ran. This outranks a receipt: git can bring an
 * old receipt back, but the record of a failure is ignored by git, and only a pass removes it.
 */
export function wasSeenToFail(loaded: PlanOnDisk, task: Task): boolean {
  return hasChecks(loaded.plan, task) && readRecord("failures", loaded, task.id) !== undefined;
}

/** A `wasSeenToFail` for many tasks. Few have a failure on record, so it lists those first. */
export function failureFinder(loaded: PlanOnDisk): (task: Task) => boolean {
  let names: Set<string> | undefined;
  return (task) => {
    const fileOf = (id: string) => recordFile("failures", loaded, id);
    names ??= new Set(entriesOf(dirname(fileOf(""))).map(({ name }) => name));
    return names.size > 0 && names.has(basename(fileOf(task.id))) && wasSeenToFail(loaded, task);
  };
}

/**
 * Whether a done task has to pass its checks before it counts, for a caller that asks for proof.
 */
export function needsProof(loaded: PlanOnDisk, task: Task, call: Call): boolean {
  return wasSeenToFail(loaded, task) || owesReceipt(loaded, task, call);
}

export function owesReceipt(
  loaded: PlanOnDisk,
  task: Task,
  { trusts }: Call,
  find = receiptOf,
): boolean {
  return !trusts?.(loaded, task) && lacksReceipt(loaded, task, find);
}

export function isFresh(moment: Pick<Moment, "tree"> | undefined, tree: WorkTree): boolean {
  if (!moment) return false;
  const { hash, without } = moment.tree;
  // The file that this process prints into may be newer than the receipt, and does not count.
  return hash === tree.hash(without) || hash === tree.hash([...without, ...tree.outputs]);
}

/** Whether the task has a receipt, but none that was made on the present content. */
export function isStale(loaded: PlanOnDisk, task: Task, tree: WorkTree, find = receiptOf): boolean {
  if (!isRechecked(loaded.plan, task) || isFresh(find(loaded, task), tree)) return false;
  return readRecord("receipts", loaded, task.id) !== undefined;
}

/** What a receipt says of the moment at which checks passed. */
export type Moment = Pick<Receipt, "commit" | "tree">;

/**
 * The project as it is now. Every plan is left out of its content: those given, and those in the
 * usual places.
 */
export function momentOf(
  project: Project,
  plans: readonly Target[],
  tree = new WorkTree(project),
): Moment {
  const usual = attempt(() => usualPlansOf(project)) ?? [];
  const repository = project.git;
  const without = [...tree.pathsOf([...plans, ...usual]), ...tree.outputs];
  return {
    commit: (repository && ifGitIsInstalled(() => headOf(repository))) ?? null,
    tree: { hash: tree.hash(without), without },
  };
}
