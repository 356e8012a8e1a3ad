import { basename, join } from "node:path";
import type { Failure, Receipt, TaskState } from "../formats/schemas/runtime.ts";
import { FOLDER_BY_STATE, folderOf, noteMove, statusEdits } from "../formats/task-folders.ts";
import { refused } from "../model/errors.ts";
import type { Task } from "../model/plan.ts";
import { progressOf } from "../model/progress.ts";
import type { State } from "../model/state.ts";
import { timestamp } from "../model/time.ts";
import type { Edit } from "../syntax/source.ts";
import type { Call } from "./call.ts";
import { claimedPaths } from "./facts.ts";
import { statOf } from "./files.ts";
import { type Loaded, namesakesOf } from "./load.ts";
import { logFileOf, logLine } from "./log.ts";
import { branchOf, hasLinkedWorktrees } from "./project.ts";
import { proofHash } from "./receipts.ts";
import { jsonBytes, recordFile } from "./records.ts";
import type { TaskFile } from "./task-tree.ts";
import type { Transaction } from "./transaction.ts";

export const DEFAULT_LEASE_MS = 30 * 60_000;
/** Kept while there is one worktree, for the sake of one that is added later. */
const LONE_OUTCOMES = 50;

/** Changes to the tasks of one plan, and to all that is kept about them. It asks no questions: the caller has. */
export class PlanChange {
  readonly #transaction: Transaction;
  readonly #loaded: Loaded;
  readonly #call: Call;
  readonly #edits: Edit[] = [];

  constructor(transaction: Transaction, loaded: Loaded, call: Call) {
    this.#transaction = transaction;
    this.#loaded = loaded;
    this.#call = call;
  }

  setState(task: Task, state: State, reason: string | null): void {
    const loaded = this.#loaded;
    const { writes } = this.#transaction;
    const edited = loaded.document?.editor?.setState(task, state, reason);
    const written = edited?.written ?? this.#move(task, state);
    this.#edits.push(...(edited?.edits ?? []));
    const file = recordFile("states", loaded, task.id);
    if (written === state && (reason === null || edited?.keepsReason)) writes.remove(file);
    else
      writes.write(
        file,
        jsonBytes({
          ...this.#keyOf(task),
          title: task.title,
          namesakes: namesakesOf(loaded.plan, task),
          written,
          state,
          reason,
        } satisfies TaskState),
      );
    task.state = state;
    task.reason = reason;
  }

  #move(task: Task, state: State): State {
    const { file: tree, taskFiles = [], written } = this.#loaded;
    const { writes } = this.#transaction;
    const standing = written.get(task) ?? task.state;
    // No folder means cancelled. Such a task lies with the blocked ones, where no worker looks for work.
    const shown = state === "cancelled" ? "blocked" : state;
    if (shown === standing) return standing;
    const { name, bytes, source } = taskFiles.find(({ plan }) => plan.tasks[0] === task) as TaskFile;
    const folder = shown === "todo" && this.#leaseOn(task)?.rework ? "needs-changes" : FOLDER_BY_STATE[shown];
    const target = join(tree, folder, name.slice(folderOf(task).length));
    if (statOf(target))
      throw refused("illegal-move", `Cannot move ${task.id}: ${folder}/ has another ${basename(name)}. Rename one.`);
    const edits = statusEdits(task, folder);
    if (edits.length > 0) writes.replace(join(tree, name), bytes, source.editedBytes(edits));
    writes.move(join(tree, name), target);
    noteMove(task, `${this.#loaded.path}/${folder}${name.slice(folderOf(task).length)}`);
    return shown;
  }

  /** Closes a workplan with its last task, and makes it active again with an open one. Gives whether it closed. */
  settleStatus(): boolean {
    const { plan, document } = this.#loaded;
    if (plan.status !== "active" && plan.status !== "closed") return false;
    const status = progressOf(plan.tasks).open === 0 ? "closed" : "active";
    if (status === plan.status) return false;
    this.#edits.push(...(document?.editor?.setStatus?.(status) ?? []));
    plan.status = status;
    return status === "closed";
  }

  lease(task: Task, ms = DEFAULT_LEASE_MS): string {
    const { live } = this.#transaction;
    const expires = expiryOf(this.#call, ms);
    const rework = this.#leaseOn(task)?.rework || folderOf(task) === "needs-changes" || undefined;
    this.dropLease(task);
    const lease = {
      plan: this.#loaded.key,
      task: task.id,
      worker: this.#call.holder,
      expires,
      paths: claimedPaths(task),
      rework,
    };
    live.leases = { ...live.leases, leases: [...live.leases.leases, lease] };
    return expires;
  }

  /** Also forgets what another worktree did with the task. Gives whether there was anything to drop. */
  dropLease(task: Task): boolean {
    const { live } = this.#transaction;
    const isOther = (entry: { plan: string; task: string }) =>
      entry.task !== task.id || entry.plan !== this.#loaded.key;
    const had = !live.leases.leases.every(isOther) || !live.leases.outcomes.every(isOther);
    live.leases = {
      ...live.leases,
      leases: live.liveLeases(this.#call.now()).filter(isOther),
      outcomes: live.leases.outcomes.filter(isOther),
    };
    return had;
  }

  /** Ends the lease, and tells other worktrees not to hand the task out again. */
  conclude(task: Task): void {
    const { live } = this.#transaction;
    const { project, key } = this.#loaded;
    this.dropLease(task);
    if (!project.git) return;
    const outcome = {
      plan: key,
      task: task.id,
      title: task.title,
      state: task.state,
      worktree: live.worktree,
      branch: branchOf(project) ?? "",
    };
    live.leases = {
      ...live.leases,
      outcomes: [...live.leases.outcomes, outcome].slice(
        live.remote || hasLinkedWorktrees(project) ? 0 : -LONE_OUTCOMES,
      ),
    };
  }

  writeReceipt(task: Task, commit: string | null): void {
    const receipt: Receipt = {
      ...this.#keyOf(task),
      hash: proofHash(task),
      at: this.#time(),
      worker: this.#call.holder,
      commit,
    };
    this.#transaction.writes.write(recordFile("receipts", this.#loaded, task.id), jsonBytes(receipt));
  }

  writeFailure(task: Task, { summary, output }: { summary: string; output: string }): void {
    const failure: Failure = { ...this.#keyOf(task), at: this.#time(), summary, output };
    this.#transaction.writes.write(recordFile("failures", this.#loaded, task.id), jsonBytes(failure));
  }

  forget(kind: "receipts" | "failures", task: Task): void {
    this.#transaction.writes.remove(recordFile(kind, this.#loaded, task.id));
  }

  log(text: string): void {
    const { worker } = this.#call;
    this.#transaction.writes.append(
      logFileOf(this.#loaded),
      logLine(this.#call.now(), worker ? `${worker}: ${text}` : text),
    );
  }

  /** Hands the edits of the plan's own file to the transaction. */
  save(): void {
    const { file, document } = this.#loaded;
    if (document && this.#edits.length > 0)
      this.#transaction.writes.replace(file, document.bytes, document.source.editedBytes(this.#edits));
  }

  #leaseOn({ id }: Task) {
    return this.#transaction.live.leases.leases.find(({ plan, task }) => task === id && plan === this.#loaded.key);
  }

  #keyOf(task: Task) {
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
