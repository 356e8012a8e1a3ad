import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { invalid, LoopfileError } from "../../checker/base/errors.ts";
import { isJob } from "../../generated/job.js";
import { PathList } from "../../snapshot/ignored.ts";
import { deleteRef, stashesOf, UNINTERRUPTED } from "../../snapshot/snapshot.ts";
import { type TaskWork, taskWorkOf } from "../../snapshot/task-work.ts";
import { type Reading, readWorkTree } from "../../snapshot/work-tree.ts";
import { isOwnState } from "../../store/bookkeeping.ts";
import { migrateJob, migrateSavedWork, SAVED_WORK_MESSAGE } from "../../store/migration.ts";
import { jsonBytes, readState } from "../../store/records.ts";
import { JOBS_FOLDER, type Project } from "../../store/root.ts";
import type { JobRecord, StoredJobRecord } from "../../store/schema.ts";
import { randomName } from "../../system/environment.ts";
import { entriesOf, statOf, withFileErrors } from "../../system/files.ts";
import { commitOf, commitTree, git, isAncestor, refNameOf, tryGit } from "../../system/git.ts";
import { checkOutSubmodules } from "../../system/git-checkouts.ts";
import { hooksSetting } from "../../system/git-commit.ts";
import { entryAt } from "../../system/git-paths.ts";
import { type Status, statusOf } from "../../system/git-status.ts";
import { pathsOf, treeOf, treeWith } from "../../system/git-trees.ts";
import { hasEnded, ownerName } from "../../system/owner.ts";
import { hasRef } from "../../system/repository.ts";
import type { Branch } from "./branch.ts";
import {
  baseOfWork,
  gitFoldersAround,
  type Inventory,
  ignoredSince,
  inventoryOf,
  unsavedIn,
} from "./job-work.ts";
import { KeptFiles } from "./kept-files.ts";

export const WORK_BRANCHES = "loopfile/work/";

const folderOf = ({ own }: Project) => join(own, JOBS_FOLDER);
const WITHOUT_HOOKS = { ...UNINTERRUPTED, settings: [hooksSetting(null)] };

/** What the last saving of a job's work has found. */
export interface Saved extends Pick<TaskWork, "heldBack" | "likeAStash"> {
  /** The paths in which the agent left a merge unfinished. */
  unmerged: string[];
  /** Whether files that `--setup` made were changed, and so were moved out with the task's. */
  hasMovedSetup: boolean;
}

/**
 * The worktree of one job. It is on no branch. Before anything replaces its files, the task's work
 * is saved on a scratch branch and the rest of what it made is kept. A record beside the worktree
 * says how far that had come.
 */
export class JobWorktree {
  readonly folder: string;
  readonly kept: KeptFiles;
  saved: Saved = { heldBack: [], likeAStash: [], unmerged: [], hasMovedSetup: false };
  readonly #branch: Branch;
  #record: JobRecord;
  /** The stashes at the start of a try that popped one. Its files come back for the next try, and are still the user's. */
  readonly #earlierStashes: PathList;
  /** The commit on the scratch branch. Its first parent is what the work was done on. */
  #work: string | null;
  /** The ignored files that are not the task's. After a kill that is not known, so all are kept. */
  #inventory: Inventory = new Map();

  private constructor(branch: Branch, folder: string, record: JobRecord) {
    this.#branch = branch;
    this.folder = folder;
    this.#record = record;
    const name = record.branch.slice(WORK_BRANCHES.length);
    this.kept = new KeptFiles(branch.repository, name);
    this.#earlierStashes = new PathList(branch.repository, `stashes-${name}`);
    const ref = `refs/heads/${record.branch}`;
    const work = hasRef(branch.repository, ref) ? commitOf(branch.top, ref) : null;
    this.#work = work && migrateSavedWork(branch.top, work);
  }

  /** `paths` are the task's own, from the top. */
  static open(
    project: Project,
    branch: Branch,
    name: string,
    tip: string,
    paths: string[],
  ): JobWorktree {
    const worktree = new JobWorktree(
      branch,
      join(folderOf(project), `${name}-${randomName().slice(0, 4)}`),
      {
        version: 1,
        owner: ownerName(),
        branch: WORK_BRANCHES + name,
        isUnsaved: false,
        start: tip,
        stashes: [],
        ignored: [],
        paths,
      },
    );
    worktree.note({});
    git(
      branch.top,
      ["worktree", "add", "--quiet", "--detach", worktree.folder, tip],
      UNINTERRUPTED,
    );
    return worktree;
  }

  /** Saves the work in the worktrees of runs that have ended, and removes them. Gives what is kept, in words. */
  static recover(project: Project, branch: Branch): string[] {
    const notes: string[] = [];
    for (const { name } of entriesOf(folderOf(project))) {
      if (!name.endsWith(".json")) continue;
      const file = join(folderOf(project), name);
      const stored = readState<StoredJobRecord>(file, isJob);
      if (!stored || !hasEnded(stored.owner)) continue;
      const folder = file.slice(0, -".json".length);
      const record = migrateJob(stored, branch.top, folder);
      const worktree = new JobWorktree(branch, folder, record);
      rmSync(join(worktree.#gitFolder, "index.lock"), { force: true });
      if (record.landing && isAncestor(branch.top, record.landing, "HEAD")) {
        worktree.dropWork();
        worktree.kept.dropWhatIsRemade(folder);
        const note = worktree.kept.retireLanded("A task of a killed run");
        if (note) notes.push(note);
      }
      worktree.close();
    }
    return notes;
  }

  get work(): string | null {
    return this.#work;
  }

  get #gitFolder(): string {
    return join(this.#branch.repository.common, "worktrees", basename(this.folder));
  }

  note(changes: Partial<JobRecord>): void {
    this.#record = { ...this.#record, ...changes };
    withFileErrors("write", `${this.folder}.json`, () => {
      mkdirSync(dirname(this.folder), { recursive: true });
      writeFileSync(`${this.folder}.tmp`, jsonBytes(this.#record));
      renameSync(`${this.folder}.tmp`, `${this.folder}.json`);
    });
  }

  /** Notes that all ignored files are the setup's so far. Gives how the worktree stands. */
  noteSetUp(): Status {
    const status = statusOf(this.folder);
    this.#inventory = inventoryOf(this.folder, status);
    this.saved.hasMovedSetup = false;
    this.#record.ignored = status.ignored.filter((path) => !isOwnState(`${path}/`));
    return status;
  }

  /** From now on the worktree holds work that is nowhere else. `start` is the commit that it is on. */
  beginWork(start: string): void {
    const stashes = hasRef(this.#branch.repository, "refs/stash") ? stashesOf(this.folder) : [];
    const earlier = this.#earlierStashes.read().filter((stash) => commitOf(this.folder, stash));
    this.note({ isUnsaved: true, start, stashes: [...new Set([...stashes, ...earlier])] });
    this.kept.giveBack(this.folder);
  }

  save(): void {
    if (!this.#record.isUnsaved) return;
    try {
      if (this.#relink()) this.#saveWork();
      else if (statOf(this.folder)) this.kept.take(dirname(this.folder), basename(this.folder));
    } catch (error) {
      if (!(error instanceof LoopfileError)) throw error;
      const message = `The work in ${this.folder} cannot be saved, so that folder stays. ${error.message}`;
      throw new LoopfileError(error.kind, error.code, message);
    }
    this.note({ isUnsaved: false });
  }

  /**
   * Without its link to the repository, git would take the folder for a part of the user's own work
   * tree. Gives false if the link cannot be made again.
   */
  #relink(): boolean {
    const link = entryAt(this.folder, ".git");
    if (!statOf(this.folder) || !statOf(this.#gitFolder)) return false;
    if (link?.isDirectory()) {
      renameSync(join(this.folder, ".git"), join(this.folder, "agents.git"));
      this.kept.take(this.folder, "agents.git");
    }
    if (link?.isFile()) return true;
    const file = join(this.folder, ".git");
    withFileErrors("write", file, () => writeFileSync(file, `gitdir: ${this.#gitFolder}\n`));
    return true;
  }

  #saveWork(): void {
    const { folder } = this;
    const { start, stashes, paths } = this.#record;
    const ignored = [...this.#branch.ignored, ...this.#record.ignored];
    // Any other of the user's files is absent from a job's worktree, and would count as moved.
    const marks = this.#branch.marks.filter(({ isSecret }) => isSecret);
    const atStart = { head: start, tree: treeOf(folder, start), ignored, outside: ignored, marks };
    const now = readWorkTree(folder, atStart);
    const base = baseOfWork(folder, start, now, this.#branch.name);
    const baseTree = treeOf(folder, base);
    const work = taskWorkOf(folder, { ...atStart, tree: baseTree, stashes }, now, paths);
    const tree = work.heldBack.length > 0 ? treeWith(folder, baseTree, work.changes) : now.tree;
    this.#work = commitTree(folder, tree, SAVED_WORK_MESSAGE, [base, now.status.head, this.#work]);
    git(folder, ["update-ref", `refs/heads/${this.#record.branch}`, this.#work], UNINTERRUPTED);

    if (work.heldBack.some(({ cause }) => cause === "stash")) this.#earlierStashes.write(stashes);
    const moved = this.#keepTheRest(now, work);
    const hasMovedSetup = moved.some((path) => this.#inventory.has(path));
    this.saved = { ...work, unmerged: now.status.unmerged, hasMovedSetup };
  }

  /** Moves out what the task has made and the saved work does not hold, and gives those paths. */
  #keepTheRest(now: Reading, work: TaskWork): string[] {
    const { folder } = this;
    const gitFolders = new Set([
      ...gitFoldersAround(folder, pathsOf(work.changes)),
      ...now.flattened.map((path) => `${path}/.git`),
    ]);
    for (const path of gitFolders) this.kept.take(folder, path);
    let { status } = now;
    let unsaved: string[] = [];
    if (work.heldBack.length + gitFolders.size > 0) {
      // With the saved work as its HEAD, git itself lists all that is left to keep.
      git(folder, ["update-ref", "--no-deref", "HEAD", this.#work as string], WITHOUT_HOOKS);
      git(folder, ["reset", "--quiet"], WITHOUT_HOOKS);
      status = statusOf(folder);
      unsaved = unsavedIn(folder, status);
    }
    const isTheSetups = (path: string) =>
      this.#inventory.get(path) === entryAt(folder, path)?.ctimeMs;
    const made = [
      ...unsaved.filter((path) => !isTheSetups(path)),
      ...ignoredSince(folder, status, this.#inventory),
    ];
    for (const path of made) if (entryAt(folder, path)) this.kept.take(folder, path);
    return made;
  }

  /** Makes the files those of a commit. Installed packages and what the setup made stay. */
  reset(commit: string): void {
    this.save();
    if (!this.#relink())
      throw invalid("store-error", `${this.folder} is no worktree any more. Run again.`);
    git(this.folder, ["checkout", "--quiet", "--force", "--detach", commit], WITHOUT_HOOKS);
    const installed = this.saved.heldBack.filter(({ cause }) => cause === "dependencies");
    const spared = installed.map(({ path }) => `--exclude=/${path}`);
    git(this.folder, ["clean", "--quiet", "--force", "-d", ...spared]);
    this.checkOutSubmodules();
  }

  checkOutSubmodules(): void {
    checkOutSubmodules(this.folder, this.#branch.top);
  }

  /** Gives the saved work a branch that stays, and gives its name. */
  keepWork(name: string): string {
    const work = this.#work as string;
    const kept = `loopfile/blocked/${refNameOf(name, work)}`;
    git(this.#branch.top, ["update-ref", `refs/heads/${kept}`, work], UNINTERRUPTED);
    return kept;
  }

  dropWork(): void {
    if (this.#work) deleteRef(this.#branch.top, `refs/heads/${this.#record.branch}`);
    this.#work = null;
    this.#earlierStashes.write([]);
  }

  /** If the work cannot be saved, this throws and the worktree stays. */
  close(): void {
    this.save();
    const flags = ["--force", "--force", this.folder];
    const remove = () =>
      tryGit(this.#branch.top, ["worktree", "remove", ...flags], UNINTERRUPTED).ok;
    if (!remove()) {
      rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
      remove();
    }
    rmSync(`${this.folder}.json`, { force: true });
  }
}
