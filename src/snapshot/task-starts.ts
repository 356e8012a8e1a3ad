import { basename } from "node:path";
import { fileNameOf } from "../checker/base/words.ts";
import { isOwnState } from "../store/bookkeeping.ts";
import { takeOldLeftovers } from "../store/migration.ts";
import { recordFile } from "../store/records.ts";
import type { Project } from "../store/root.ts";
import { pathFrom, statOf } from "../system/files.ts";
import { entryAt, finderWithin, foldersAbove } from "../system/git-paths.ts";
import {
  type Change,
  changesBetween,
  isSameEntry,
  pathsOf,
  reversed,
  treeOf,
  treeWith,
} from "../system/git-trees.ts";
import { hasEnded, ownerName } from "../system/owner.ts";
import type { Repository } from "../system/repository.ts";
import { endOfRun, removeHeartbeat, startHeartbeat } from "./heartbeat.ts";
import type { TaskOfSnapshot } from "./schema.ts";
import {
  deleteRef,
  type Snapshot,
  savedSnapshots,
  saveSnapshot,
  TASK_REFS,
  takeSnapshot,
} from "./snapshot.ts";
import { stashedAmong, usersChangesIn, usersMovedAmong } from "./task-work.ts";
import { type Reading, readWorkTree } from "./work-tree.ts";

export type TaskStart = Snapshot & { task: TaskOfSnapshot };
type TaskName = Pick<TaskOfSnapshot, "plan" | "id">;

/**
 * The snapshot at the start of each task that is not committed yet. It lies under a ref, so a later
 * run can go on with the task, and still tell its files from the user's.
 */
export class TaskStarts {
  readonly #project: Project;
  readonly #repository: Repository;
  readonly #top: string;
  /** Refs are shared by all worktrees, and by all projects in the repository. */
  readonly #refs: string;
  readonly #owner = ownerName();
  /** By ref, the tasks that no run works on now. */
  readonly #left = new Map<string, TaskStart>();
  #stopHeartbeat: (() => void) | undefined;
  #takenOver: string | undefined;

  constructor(project: Project, repository: Repository) {
    const { top, directory, common } = repository;
    const worktree = directory === common ? "" : basename(directory);
    this.#project = project;
    this.#repository = repository;
    this.#top = top;
    this.#refs = `${TASK_REFS}/${fileNameOf(`${worktree}/${pathFrom(top, project.root)}`)}`;
  }

  get left(): TaskStart[] {
    return [...this.#left.values()];
  }

  /** Finds the tasks that earlier runs have left. Gives a sentence for each that was killed. */
  recover(): string[] {
    const notes: string[] = [];
    for (const [ref, { task, ...snapshot }] of savedSnapshots(this.#top, this.#refs)) {
      if (ref === this.#takenOver) continue;
      if (task?.left) this.#left.set(ref, { ...snapshot, task });
      else if (task && hasEnded(task.owner))
        notes.push(...this.#recoverKilled({ ...snapshot, task }));
    }
    return notes;
  }

  #recoverKilled(start: TaskStart): string[] {
    const { plan, id, owner } = start.task;
    // The agent may have outlived the run, and have gone on until it finished the task.
    const receipt = statOf(recordFile("receipts", { project: this.#project, key: plan }, id));
    const end = Math.max(endOfRun(this.#repository, owner) ?? start.takenAt, receipt?.mtimeMs ?? 0);
    const { own, later } = this.leave(start, end);
    removeHeartbeat(this.#repository, owner);
    const notes: string[] = [];
    const [tasks, users] = [own, later].map((paths) => paths.filter((path) => !isOwnState(path)));
    if (tasks?.length)
      notes.push(`${id} goes on with what the killed run left: ${tasks.join(", ")}.`);
    if (users?.length)
      notes.push(
        `These changed after that run was killed, so they are yours: ${users.join(", ")}.`,
      );
    return notes;
  }

  /** Takes the snapshot at a task's start. What an earlier try at it has left is no part of that. */
  begin(name: TaskName, facts: Pick<TaskOfSnapshot, "edited" | "unreviewed">): TaskStart {
    this.#stopHeartbeat ??= startHeartbeat(this.#repository, this.#owner);
    const ref = this.#refOf(name);
    const earlier = this.#left.get(ref);
    const reading = readWorkTree(this.#top);
    const now = takeSnapshot(this.#top, reading);
    const snapshot = earlier ? this.#without(earlier, now) : this.#withoutOldLeftovers(name, now);
    const start = { ...snapshot, task: { ...name, owner: this.#owner, ...facts } };
    this.#save(start);
    this.#left.delete(ref);
    return start;
  }

  /** Goes on with a task that an earlier process of the same loop has begun. Call this before `recover`. */
  takeOver(name: TaskName): TaskStart | undefined {
    const ref = this.#refOf(name);
    const { task, ...snapshot } = savedSnapshots(this.#top, ref).get(ref) ?? {};
    if (!task || task.left) return undefined;
    this.#takenOver = ref;
    return { ...(snapshot as Snapshot), task };
  }

  isLeft(name: TaskName): boolean {
    return this.#left.has(this.#refOf(name));
  }

  /** A snapshot of the present, less what a task had done and nobody has touched since. */
  #without(earlier: TaskStart, present: Snapshot): Snapshot {
    const top = this.#top;
    const { tree: leftTree = earlier.tree, made = [] } = earlier.task.left ?? {};
    const isMade = finderWithin(made);
    const outside = present.outside.filter((path) => !isMade(path));
    const ignored = present.ignored.filter((path) => !isMade(path));
    const marks = present.marks?.filter(({ path }) => !isMade(path));
    const now = readWorkTree(top, { ...present, outside, ignored, marks });

    const byPath = (from: string, to: string) =>
      new Map(changesBetween(top, from, to).map((change) => [change.path, change]));
    const left = byPath(earlier.tree, leftTree);
    const usersBefore = byPath(treeOf(top, earlier.head), earlier.tree);
    const takenBack = this.#uncommitted(now).flatMap(({ path, before, after }) => {
      const own = left.get(path);
      if (!own || !isSameEntry(own.after, after)) return [];
      return { path, after: usersBefore.has(path) ? own.before : before };
    });
    const tree = treeWith(top, now.tree, takenBack);
    return { ...present, tree, outside, ignored, marks, takenAt: earlier.takenAt };
  }

  #withoutOldLeftovers({ plan, id }: TaskName, present: Snapshot): Snapshot {
    const isLeftover = takeOldLeftovers(this.#project, `${plan}#${id}`);
    if (!isLeftover) return present;
    const uncommitted = changesBetween(this.#top, treeOf(this.#top, present.head), present.tree);
    const own = uncommitted.filter(({ path }) => isLeftover(path));
    return { ...present, tree: treeWith(this.#top, present.tree, reversed(own)) };
  }

  /**
   * Notes what an unfinished task has done, for the run that goes on with it. What was written after
   * the time `end` is not the task's. Gives the paths of both kinds, and those to which the task has
   * moved ignored files of the user's.
   */
  leave(
    start: TaskStart,
    end = Number.POSITIVE_INFINITY,
  ): Record<"own" | "later" | "moved", string[]> {
    const now = readWorkTree(this.#top, start);
    const uncommitted = new Set(pathsOf(this.#uncommitted(now)));
    for (const path of now.status.unmerged) uncommitted.delete(path);
    const changes = changesBetween(this.#top, start.tree, now.tree).filter(({ path }) =>
      uncommitted.has(path),
    );
    const isOwn = (path: string) => this.#lastChangeOf(path) <= end;
    const usersMoved = usersMovedAmong(this.#top, usersChangesIn(this.#top, start), changes);
    const popped = stashedAmong(this.#top, start, now.tree, changes).taken;
    const isTasks = (path: string) => !usersMoved.includes(path) && !popped.has(path);
    const own = changes.filter(({ path }) => isOwn(path) && isTasks(path));
    const moved = pathsOf(now.omitted.filter(({ kind }) => kind === "moved"));
    const isUsers = finderWithin([...start.outside, ...moved]);
    const made = [...now.status.ignored, ...pathsOf(now.omitted), ...now.flattened].filter(
      (path) => !isUsers(path) && !isOwnState(`${path}/`) && isOwn(path),
    );
    const left = { tree: treeWith(this.#top, start.tree, own), made };
    this.keepLeft({ ...start, task: { ...start.task, left } });
    return { own: pathsOf(own), later: pathsOf(changes).filter((path) => !isOwn(path)), moved };
  }

  /** Stores the start of a task that no run works on now. */
  keepLeft(start: TaskStart): void {
    this.#save(start);
    this.#left.set(this.#refOf(start.task), start);
  }

  /** For a task whose files are committed, set aside, or no longer wanted. */
  forget(name: TaskName): void {
    deleteRef(this.#top, this.#refOf(name));
    this.#left.delete(this.#refOf(name));
  }

  /** `isComplete` is false if a task could not be left. Its heartbeat then says when the run ended. */
  close(isComplete: boolean): void {
    this.#stopHeartbeat?.();
    if (isComplete) removeHeartbeat(this.#repository, this.#owner);
  }

  #uncommitted({ status, tree }: Reading): Change[] {
    return changesBetween(this.#top, treeOf(this.#top, status.head), tree);
  }

  /** A file that is gone went no later than the last change to the folder above it. */
  #lastChangeOf(path: string): number {
    for (const each of [path, ...foldersAbove(path), "."]) {
      const stats = entryAt(this.#top, each);
      if (stats) return stats.ctimeMs;
    }
    return Number.POSITIVE_INFINITY;
  }

  #save(start: TaskStart): void {
    saveSnapshot(this.#top, this.#refOf(start.task), "The work tree when a task began", start);
  }

  #refOf({ plan, id }: TaskName): string {
    return `${this.#refs}/${fileNameOf(`${plan}#${id}`)}`;
  }
}
