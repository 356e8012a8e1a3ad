import { join } from "node:path";
import { refused } from "../checker/base/errors.ts";
import { timestamp } from "../checker/base/time.ts";
import { fileNameOf } from "../checker/base/words.ts";
import type { Editor, PlanEdit } from "../checker/editors/definition.ts";
import { editorOf } from "../checker/editors/registry.ts";
import { hasTitle, recordIdentityOf } from "../checker/model/identity.ts";
import type { Task } from "../checker/model/plan.ts";
import { progressOf } from "../checker/model/progress.ts";
import { isClosed, type State } from "../checker/model/state.ts";
import { statOf } from "../system/files.ts";
import { branchOf, hasLinkedWorktrees } from "../system/repository.ts";
import { maskSecrets } from "../system/secrets.ts";
import type { Call } from "./call.ts";
import { claimedPaths } from "./constraints.ts";
import { editedBytes, fileIn, type LoadedPlan } from "./load.ts";
import { lessonIn, lessonLine, lessonsOf, logFileOf, logLine } from "./log.ts";
import { hasMadeChecksPass } from "./progress-made.ts";
import { type Moment, planHashOf, proofHash, receiptOf } from "./receipts.ts";
import { jsonBytes, readRecord, readTaskStates, recordFile, WHOLE_PLAN } from "./records.ts";
import type { ReviewFacts } from "./review-schema.ts";
import { reviewFileOf, reviewOf } from "./reviews.ts";
import { tasksBeside } from "./same-plan.ts";
import type { Failure, HistoryFacts, Receipt, TaskState } from "./schema.ts";
import { COMMITTED_KINDS, recordsIn } from "./shelf.ts";
import type { Transaction } from "./transaction.ts";

export const DEFAULT_LEASE_MS = 30 * 60_000;
/** Outcomes are for other worktrees. Without any, only this many are kept, in case one is added. */
const LONE_OUTCOMES = 50;

/**
 * Changes to the tasks of one plan, and to all that is kept about them. The caller has checked that
 * they are legal.
 */
export class PlanChange {
  readonly #transaction: Transaction;
  readonly #loaded: LoadedPlan;
  readonly #call: Call;
  readonly #edits: PlanEdit[] = [];
  /** By task, the histories that this change has written. They reach the disk only at its end. */
  readonly #histories = new Map<string, HistoryFacts>();

  constructor(transaction: Transaction, loaded: LoadedPlan, call: Call) {
    this.#transaction = transaction;
    this.#loaded = loaded;
    this.#call = call;
    this.#takeOverRecords();
  }

  /** The records of a plan that was moved follow it with its first change. */
  #takeOverRecords(): void {
    const { project, key, formerKey } = this.#loaded;
    if (formerKey === undefined) return;
    const { writes } = this.#transaction;
    for (const kind of COMMITTED_KINDS) {
      for (const [name, record] of recordsIn(project, kind, fileNameOf(formerKey))) {
        writes.write(
          join(project.own, kind, fileNameOf(key), name),
          jsonBytes({ ...record, plan: key }),
        );
      }
      writes.remove(join(project.own, kind, fileNameOf(formerKey)));
    }
  }

  setState(task: Task, state: State, reason: string | null): void {
    const loaded = this.#loaded;
    const { writes } = this.#transaction;
    const editor = editorOf(loaded) as Editor;
    if (isClosed(state)) task.feedback = undefined;
    const { edits, written, keepsReason } = editor.setState(
      task,
      state,
      reason,
      this.#leaseOn(task),
    );
    this.#edits.push(...edits);
    const { feedback } = task;
    const file = recordFile("states", loaded, task.id);
    const fileSaysAll = written === state && (reason === null || keepsReason);
    const identity = { ...this.#keyOf(task), ...recordIdentityOf(loaded.plan, task) };
    const record: TaskState = {
      ...identity,
      beside: state === "cancelled" ? tasksBeside(loaded.plan, task) : undefined,
      written,
      state,
      reason: fileSaysAll ? null : reason,
      feedback,
    };
    if (fileSaysAll && !feedback) writes.remove(file);
    else writes.write(file, jsonBytes(record));
    task.state = state;
    task.reason = reason;
  }

  /**
   * Lets what is kept about a task follow it to a new title, and to the new id that may come with
   * that.
   */
  rename(old: Task, task: Task): void {
    const { shared, writes } = this.#transaction;
    const loaded = this.#loaded;
    const move = (kind: Parameters<typeof recordFile>[0], record: object | undefined) => {
      if (!record) return;
      writes.write(recordFile(kind, loaded, task.id), jsonBytes({ ...record, task: task.id }));
      if (old.id !== task.id) writes.remove(recordFile(kind, loaded, old.id));
    };
    const state = readTaskStates(loaded).find(
      (each) => each.task === old.id && hasTitle(old, each.title),
    );
    move("states", state && { ...state, ...recordIdentityOf(loaded.plan, task) });
    if (old.id !== task.id) {
      for (const kind of ["receipts", "failures", "history"] as const)
        move(kind, readRecord(kind, loaded, old.id));
      const review = reviewOf(loaded, old.id);
      if (review) this.review(task, Object.assign(review, { task: task.id }));
      this.review(old, undefined);
    }
    const isOwn = (entry: { plan: string; task: string }) =>
      entry.plan === loaded.key && entry.task === old.id;
    shared.leases = {
      ...shared.leases,
      leases: shared.leases.leases.map((each) => (isOwn(each) ? { ...each, task: task.id } : each)),
      outcomes: shared.leases.outcomes.map((each) =>
        isOwn(each) ? { ...each, task: task.id, title: task.title } : each,
      ),
    };
  }

  /** Lets the lease on a task claim the paths that the task has now. */
  reclaim(task: Task): void {
    const { shared } = this.#transaction;
    const own = this.#leaseOn(task);
    const leases = shared.leases.leases.map((each) =>
      each === own ? { ...each, paths: claimedPaths(task) } : each,
    );
    shared.leases = { ...shared.leases, leases };
  }

  /**
   * Closes a workplan with its last task, and makes it active again with an open one. Gives whether
   * it closed.
   */
  settleStatus(): boolean {
    const { plan } = this.#loaded;
    if (plan.status !== "active" && plan.status !== "closed") return false;
    const status = progressOf(plan.tasks).open === 0 ? "closed" : "active";
    if (status === plan.status) return false;
    this.#edits.push(...(editorOf(this.#loaded)?.setStatus?.(status) ?? []));
    plan.status = status;
    return status === "closed";
  }

  lease(task: Task, ms = DEFAULT_LEASE_MS): string {
    const { shared } = this.#transaction;
    const expires = expiryOf(this.#call, ms);
    const { key } = this.#loaded;
    const own = {
      plan: key,
      task: task.id,
      worker: this.#call.holder,
      expires,
      paths: claimedPaths(task),
    };
    const lease = { ...this.#leaseOn(task), ...own, ...editorOf(this.#loaded)?.leaseKeys?.(task) };
    this.dropLease(task);
    shared.leases = { ...shared.leases, leases: [...shared.leases.leases, lease] };
    return expires;
  }

  /**
   * Also forgets what another worktree did with the task. Gives whether there was anything to drop.
   */
  dropLease(task: Task): boolean {
    const { shared } = this.#transaction;
    const isOther = (entry: { plan: string; task: string }) =>
      entry.task !== task.id || entry.plan !== this.#loaded.key;
    const had = !shared.leases.leases.every(isOther) || !shared.leases.outcomes.every(isOther);
    shared.leases = {
      ...shared.leases,
      leases: shared.liveLeases(this.#call.now()).filter(isOther),
      outcomes: shared.leases.outcomes.filter(isOther),
    };
    return had;
  }

  /** Ends the lease, and tells other worktrees not to hand the task out again. */
  conclude(task: Task): void {
    const { shared } = this.#transaction;
    const { project, key } = this.#loaded;
    this.dropLease(task);
    if (!project.git) return;
    const where = { worktree: shared.worktree, branch: branchOf(project.git) ?? "" };
    const outcomes = [
      ...shared.leases.outcomes,
      { plan: key, task: task.id, title: task.title, state: task.state, ...where },
    ];
    const keepsAll = shared.remote || hasLinkedWorktrees(project.git);
    shared.leases = {
      ...shared.leases,
      outcomes: keepsAll ? outcomes : outcomes.slice(-LONE_OUTCOMES),
    };
  }

  /** Records that a task's checks passed. `tried` stands for the changed tests, if there were any. */
  prove(
    task: Task,
    moment: Moment,
    { note: givenNote, tried }: Pick<Receipt, "note" | "tried"> = {},
  ): void {
    const loaded = this.#loaded;
    const old = receiptOf(loaded, task);
    const isProven = old ? old.failedBefore : hasMadeChecksPass(loaded, task, moment);
    const note = givenNote === undefined ? old?.note : maskSecrets(givenNote);
    const proof = {
      title: task.title,
      hash: proofHash(task),
      planHash: planHashOf(loaded.plan),
      failedBefore: isProven || undefined,
      tried,
      note,
      at: this.#time(),
      worker: this.#call.holder,
    };
    const isSame =
      old &&
      old.note === note &&
      (tried === undefined || old.tried === tried) &&
      JSON.stringify(old.tree) === JSON.stringify(moment.tree);
    if (!isSame) this.#write("receipts", task.id, { ...proof, ...moment });
    const hasFailed = readRecord("history", loaded, task.id)?.failed !== undefined;
    if (!old)
      this.noteHistory(task, { failedOn: hasFailed ? null : undefined, usesFirst: undefined });
    this.forget("failures", task);
    this.notePlanChecks(undefined);
  }

  /** Records what a person has to know of a task. Without a review, it removes that. */
  review(task: Task, review: ReviewFacts | undefined): void {
    const { writes } = this.#transaction;
    const file = reviewFileOf(this.#loaded, task.id);
    if (review)
      writes.write(file, jsonBytes({ ...this.#keyOf(task), at: this.#time(), ...review }));
    else writes.remove(file);
  }

  writeFailure(
    task: Task,
    { summary, output, cause }: Pick<Failure, "summary" | "output" | "cause">,
    since?: string[],
  ): void {
    this.#write("failures", task.id, { at: this.#time(), summary, output, since, cause });
  }

  /** Keeps how the plan's own checks last ended, and if they fail, the task in which that began. */
  notePlanChecks(failure: { summary: string; output: string } | undefined, during?: Task): void {
    const old = readRecord("failures", this.#loaded, WHOLE_PLAN);
    if (failure && old?.summary !== failure.summary) {
      const { summary, output } = failure;
      this.#write("failures", WHOLE_PLAN, {
        at: this.#time(),
        summary,
        output,
        during: during?.id,
      });
    }
    if (!failure && old) this.forget("failures", { id: WHOLE_PLAN });
  }

  /** Changes some keys of a task's history. One that is given as undefined is removed. */
  noteHistory({ id }: { id: string }, changes: HistoryFacts): void {
    const facts = {
      ...(this.#histories.get(id) ?? readRecord("history", this.#loaded, id)),
      ...changes,
    };
    this.#histories.set(id, facts);
    const keys = Object.keys(this.#keyOf({ id }));
    const isEmpty = Object.entries(facts).every(
      ([key, value]) => value === undefined || keys.includes(key),
    );
    if (isEmpty) this.forget("history", { id });
    else this.#write("history", id, facts);
  }

  #write(kind: "receipts" | "failures" | "history", id: string, record: object): void {
    this.#transaction.writes.write(
      recordFile(kind, this.#loaded, id),
      jsonBytes({ ...this.#keyOf({ id }), ...record }),
    );
  }

  forget(kind: "receipts" | "failures" | "history", task: { id: string }): void {
    this.#transaction.writes.remove(recordFile(kind, this.#loaded, task.id));
  }

  log(text: string): void {
    const { worker } = this.#call;
    const line = logLine(this.#call.now(), worker ? `${worker}: ${text}` : text);
    this.#transaction.writes.append(logFileOf(this.#loaded), line);
  }

  /** Adds a lesson to the log, unless it is there. Gives whether it was new. */
  learn(lesson: string): boolean {
    const line = lessonLine(this.#call.now(), lesson);
    if (lessonsOf(this.#loaded).includes(lessonIn(line) ?? "")) return false;
    this.#transaction.writes.append(logFileOf(this.#loaded), line);
    return true;
  }

  /**
   * Hands the changed files to the transaction. `stored` is the plan on disk, where this one was
   * edited in memory first.
   */
  save(stored = this.#loaded): void {
    const { writes } = this.#transaction;
    const pathOf = (name: string) => join(this.#loaded.file, name);
    const edited = this.#loaded.files.filter((file) => !stored.files.includes(file));
    const files = new Map([
      ...edited.map(({ name, bytes }) => [name, bytes] as const),
      ...editedBytes(this.#loaded, this.#edits),
    ]);
    for (const [name, bytes] of files) {
      const old = fileIn(stored, name);
      if (!old && statOf(pathOf(name)))
        throw refused("id-taken", `${pathOf(name)} exists already.`);
      writes.replace(pathOf(name), old?.bytes, bytes);
    }
    const names = new Set(this.#loaded.files.map(({ name }) => name));
    for (const { name } of stored.files) if (!names.has(name)) writes.remove(pathOf(name));
    for (const { file, moveTo } of this.#edits.filter((edit) => "moveTo" in edit)) {
      if (statOf(pathOf(moveTo)))
        throw refused("illegal-move", `Cannot move ${file}: ${moveTo} exists already. Rename one.`);
      writes.move(pathOf(file), pathOf(moveTo));
    }
  }

  #leaseOn({ id }: Task) {
    return this.#transaction.shared.leases.leases.find(
      ({ plan, task }) => task === id && plan === this.#loaded.key,
    );
  }

  #keyOf(task: { id: string }) {
    return { version: 1 as const, plan: this.#loaded.key, task: task.id };
  }

  #time(): string {
    return new Date(this.#call.now()).toISOString();
  }
}

/** A lease of minutes ends on a whole second, which reads better. */
export function expiryOf(call: Call, ms: number): string {
  const end = call.now() + ms;
  return timestamp(ms < 60_000 ? end : end - (end % 1000));
}
