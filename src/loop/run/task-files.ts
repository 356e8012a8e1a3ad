import { isAbsolute, join } from "node:path";
import { LoopfileError } from "../../checker/base/errors.ts";
import { listOf } from "../../checker/base/words.ts";
import { agentMarkOf } from "../../snapshot/agents-commits.ts";
import { RunStop, type StartingBranch } from "../../snapshot/branch.ts";
import type { IgnoredPaths } from "../../snapshot/ignored.ts";
import { setTaskAside } from "../../snapshot/set-aside.ts";
import { type TaskStart, TaskStarts } from "../../snapshot/task-starts.ts";
import { wayBack } from "../../snapshot/way-back.ts";
import { Bookkeeping } from "../../store/bookkeeping.ts";
import { type LoadedPlan, taskIn } from "../../store/load.ts";
import { needsProof } from "../../store/receipts.ts";
import { attempt, pathFrom } from "../../system/files.ts";
import { Lock } from "../../system/lock.ts";
import { headOf } from "../../system/repository.ts";
import type { Claim, Subject } from "./claims.ts";
import { type CommitRequest, Committer, subjectLine } from "./committer.ts";
import { OthersCommits } from "./others-commits.ts";
import type { Reporter } from "./reporter.ts";
import type { RunParts } from "./session.ts";
import type { Watcher } from "./watcher.ts";

/** How long the hooks of a commit may take once the run has been told to end. */
const LAST_COMMIT_MS = 5000;
const MOST_NAMED = 4;

export interface TaskFileParts extends RunParts {
  watcher: Watcher;
  reporter: Reporter;
  branch: StartingBranch;
  ignored: IgnoredPaths;
  plans: readonly LoadedPlan[];
  /** The bookkeeping that had uncommitted edits when the run began. */
  edited: readonly string[];
}

const nameOf = ({ loaded, id }: Subject) => ({ plan: loaded.key, id });

/** A task's own `paths`, from the top of the work tree. */
export function pathsFromTop(top: string, { loaded, task }: Subject): string[] {
  return (task?.paths ?? []).map((path) => pathFrom(top, join(loaded.project.root, path)));
}

/** What becomes of each task's files under `--commit` and `--set-aside`. */
export class TaskFiles {
  /** What was set aside, and what could not be, in words. */
  readonly notes: string[] = [];
  /** Absent without `--commit`. */
  readonly committer: Committer | undefined;
  readonly #parts: TaskFileParts;
  readonly #starts: TaskStarts;
  readonly #others: OthersCommits | undefined;
  /** The newest commit that has been looked at for the current task. */
  #reviewed: string | null | undefined;
  #edited: string[];
  /** The start of the task that is being worked on, until its files are dealt with. */
  #current: TaskStart | undefined;
  /** Tasks that are finished, and wait for their commit. Empty for a renewal of receipts. */
  #finished: readonly Subject[] | undefined;

  constructor(parts: TaskFileParts) {
    const { options, branch, ignored, watcher } = parts;
    this.#parts = parts;
    this.#starts = new TaskStarts(watcher.scope.project, branch.repository);
    this.#edited = [...parts.edited];
    this.committer = options.commit ? new Committer(branch, ignored) : undefined;
    this.#others =
      this.committer && new OthersCommits(branch, options.accept, this.committer.warnings);
  }

  /** Set while the branch holds a commit that keeps the run from going on. */
  get objection(): string | undefined {
    return this.#others?.objection;
  }

  get #top(): string {
    return this.#parts.branch.repository.top;
  }

  get #bookkeeping(): Bookkeeping {
    return new Bookkeeping(this.#parts.watcher.scope.project, this.#parts.plans);
  }

  get edited(): string[] {
    return this.#edited;
  }

  /**
   * Commits the tasks that earlier runs finished, and were stopped before they could commit. `inHand` is
   * the task that an earlier process of this very loop has begun.
   */
  async recover(inHand?: Claim): Promise<void> {
    const { reporter, plans, watcher, branch } = this.#parts;
    this.#current = inHand && this.#starts.takeOver(nameOf(inHand));
    branch.requireUndisturbed();
    for (const note of this.#starts.recover()) reporter.note(note);
    for (const start of this.#starts.left.filter(({ task }) => task.unreviewed)) {
      this.#review(start, true);
      this.#starts.keepLeft(asReviewed(start));
    }
    for (const { task: left } of this.#starts.left) {
      const loaded = plans.find(({ key }) => key === left.plan);
      if (!loaded) continue;
      // What that run's agent wrote into the plan is no edit of the user's.
      this.#edited = this.#edited.filter((path) => left.edited.includes(path));
      const task = taskIn(loaded, left.id);
      if (!task || task.state === "cancelled") this.#starts.forget(left);
      if (task?.state !== "done" || needsProof(loaded, task, watcher.scope.call)) continue;
      const claim = { loaded, id: task.id, task };
      // A commit takes all that has changed since the current task began.
      if (this.#current || watcher.owesJudge(claim)) continue;
      this.noteFinished([claim]);
      await this.commitFinished();
    }
  }

  requireUndisturbed(): void {
    this.#parts.branch.requireUndisturbed();
    if (this.objection) throw new RunStop(this.objection);
  }

  /** Looks at the commits that have been made since the current task began. Mostly there are none. */
  #reviewCurrent(): void {
    const { branch } = this.#parts;
    if (!this.#current || headOf(branch.repository) === this.#reviewed || branch.obstacle) return;
    this.#review(this.#current, false);
    this.#reviewed = headOf(branch.repository);
  }

  #review(start: TaskStart, isLate: boolean): void {
    const { plans, watcher, id: runId } = this.#parts;
    const { plan, id, unreviewed: agent = agentMarkOf(runId) } = start.task;
    if (!this.#others || headOf(this.#parts.branch.repository) === start.head) return;
    // The task's paths may be newer than the run.
    const now = isLate ? plans : watcher.peek().answer.loaded;
    const loaded = now.find(({ key }) => key === plan);
    const paths = loaded
      ? pathsFromTop(this.#top, { loaded, id, task: taskIn(loaded, id) ?? null })
      : [];
    const bookkeeping = this.#bookkeeping;
    const isBookkeeping = (path: string) => bookkeeping.has(path);
    this.#others.review(start, { name: id, agent, paths, isBookkeeping }, isLate);
  }

  begin(claim: Claim): void {
    this.leave();
    const unreviewed = this.#others && agentMarkOf(this.#parts.id);
    this.#current = this.#starts.begin(nameOf(claim), { edited: this.#edited, unreviewed });
    this.#reviewed = this.#current.head;
    this.#parts.ignored.add(this.#current.ignored);
  }

  /** Notes what the current task has done so far, for the run that goes on with it. */
  leave(): void {
    const start = this.#current;
    if (!start) return;
    const isReviewed = headOf(this.#parts.branch.repository) === this.#reviewed;
    const { moved } = this.#starts.leave(isReviewed ? asReviewed(start) : start);
    this.#parts.ignored.hold(moved);
    this.#current = undefined;
  }

  /** At the run's end. On a full disk this may fail, and the next run then takes it for a kill. */
  close(): void {
    attempt(() => this.leave());
    this.#starts.close(this.#current === undefined);
  }

  /** For a loop whose next process goes on with the current task. */
  suspend(): void {
    this.#starts.close(true);
  }

  noteFinished(subjects: readonly Subject[]): void {
    this.#finished = subjects;
  }

  noteRenewal(): void {
    this.#finished ??= [];
  }

  /** Makes the commit that waits, if one does. `hooks: null` is for one that has only receipts. */
  async commitFinished({ hooks }: { hooks?: null } = {}): Promise<void> {
    this.#reviewCurrent();
    // A commit on top would make it harder for the user to mend the one below.
    if (this.objection) return;
    const finished = this.#finished;
    this.#finished = undefined;
    if (!finished) return;
    // A task that was left earlier, and has been finished without a turn.
    const resumed = finished.find((each) => this.#starts.isLeft(nameOf(each)));
    if (resumed && !this.#current) this.begin(resumed as Claim);
    const start = finished.length > 0 ? this.#current : undefined;
    const names = finished.map((each) => this.#parts.reporter.nameOf(each));
    const paths = finished.flatMap((each) => pathsFromTop(this.#top, each));
    const task = start && { name: listOf(names), start, paths };
    const { repository } = this.#parts.branch;
    const before = headOf(repository);
    const isCommitted = await this.#commit({ subject: this.#subjectOf(finished), task, hooks });
    const commit = headOf(repository);
    if (isCommitted && commit && commit !== before)
      for (const each of finished) this.#parts.reporter.work(each, { commit });
    const isCurrent = ({ loaded, id }: Subject) =>
      loaded.key === start?.task.plan && id === start.task.id;
    if (start && isCommitted && finished.some(isCurrent)) this.#forgetCurrent(start);
  }

  #forgetCurrent(start: TaskStart): void {
    this.#starts.forget(start.task);
    this.#current = undefined;
  }

  #subjectOf(finished: readonly Subject[]): string {
    const { reporter, options } = this.#parts;
    const [first, second] = finished;
    if (!first) return "Renew the receipts";
    if (second)
      return subjectLine("Finish {id}", listOf(finished.map((each) => reporter.nameOf(each))), "");
    return subjectLine(
      options.subject,
      reporter.nameOf(first),
      first.task?.title ?? "Close the plan",
    );
  }

  /** The lock keeps two runs in one work tree from using git's index at once. */
  async #commit(
    request: Pick<CommitRequest, "subject" | "task" | "paths" | "hooks">,
  ): Promise<boolean> {
    if (!this.committer) return true;
    const { signal, watcher, reporter } = this.#parts;
    const lock = new Lock(join(watcher.scope.project.own, "commit-lock"));
    try {
      const { note, isCommitted } = await this.committer.commit({
        ...request,
        bookkeeping: this.#bookkeeping,
        edited: this.#edited,
        signal: signal.aborted ? AbortSignal.timeout(LAST_COMMIT_MS) : signal,
      });
      reporter.note(note);
      return isCommitted;
    } finally {
      lock.release();
    }
  }

  async requireCommitPasses(): Promise<void> {
    const { watcher, options, signal } = this.#parts;
    if (this.objection) throw new RunStop(this.objection);
    await this.committer?.requireCommitPasses({
      scope: watcher.scope,
      bookkeeping: this.#bookkeeping,
      accepted: options.accept.filter(isPlainPath),
      options: { timeout: options.checkTimeout, signal },
    });
  }

  /** `isAlone` is false if other workers were busy in the work tree during the task's turn. */
  async setAside(claim: Claim, isAlone: boolean): Promise<void> {
    const { options, reporter, branch, id } = this.#parts;
    const start = this.#current;
    if (!options.setAside || !start) return;
    const name = reporter.nameOf(claim);
    const staying = `The changes of ${name} stay in the work tree`;
    if (!isAlone) return this.#note(`${staying}: other workers are busy in it.`);
    try {
      const task = { name, agent: agentMarkOf(id), bookkeeping: this.#bookkeeping };
      const { ref, moved, stayed, committed } = setTaskAside(branch, start, task);
      if (stayed.length > 0)
        this.#note(
          `${listOf(stayed, "and", MOST_NAMED)} could not be set aside with ${name} without touching what is not its own.`,
        );
      if (!ref) return;
      const undone =
        committed.length > 0
          ? " What it had committed stays in the history, and is undone in the work tree."
          : "";
      this.#note(
        `The changes of ${name} (${listOf(moved, "and", MOST_NAMED)}) are set aside.${undone} ${wayBack(this.#top, ref)}`,
      );
      if (undone) await this.#commit({ subject: `Set ${claim.id} aside`, paths: committed });
      this.#forgetCurrent(start);
    } catch (error) {
      if (!(error instanceof LoopfileError)) throw error;
      this.#note(`${staying}: ${error.message}`);
    }
  }

  #note(message: string): void {
    this.notes.push(message);
    this.#parts.reporter.note(message);
  }
}

function asReviewed(start: TaskStart): TaskStart {
  return { ...start, task: { ...start.task, unreviewed: undefined } };
}

/** Whether a name that was given to `--accept` can be a path from the top of the work tree. */
function isPlainPath(name: string): boolean {
  return (
    !isAbsolute(name) &&
    name.split(/[/\\]/).every((part) => !["", ".", "..", ".git"].includes(part))
  );
}
