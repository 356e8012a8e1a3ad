import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { invalid } from "../../checker/base/errors.ts";
import { fileNameOf } from "../../checker/base/words.ts";
import { isJob } from "../../generated/job.js";
import { jsonBytes, readState } from "../../store/records.ts";
import { JOBS_FOLDER, type Project } from "../../store/root.ts";
import type { JobRecord } from "../../store/schema.ts";
import { randomName } from "../../system/environment.ts";
import { entriesOf } from "../../system/files.ts";
import { commitOf, commitTree, git, isAncestor, refNameOf, tryGit } from "../../system/git.ts";
import { hasEnded, ownerName } from "../../system/owner.ts";
import { isRepositoryTop, repositoryOf } from "../../system/repository.ts";
import type { Branch } from "./branch.ts";

/** Git finishes these even if the run is killed, so that it leaves no lock behind. */
const WHOLE = { detached: true };
export const WORK_BRANCHES = "loopfile/work/";

const folderOf = ({ own }: Project) => join(own, JOBS_FOLDER);

/**
 * The worktree of one job. It is on no branch. Its work is saved on a scratch branch before anything replaces its
 * files, and a record beside it says how far it had come.
 */
export class JobWorktree {
  readonly folder: string;
  readonly #top: string;
  #record: JobRecord;
  /** The commit on the scratch branch. */
  #saved: string | null;

  private constructor(top: string, folder: string, record: JobRecord) {
    this.#top = top;
    this.folder = folder;
    this.#record = record;
    this.#saved = commitOf(top, `refs/heads/${record.branch}`);
  }

  static open(project: Project, branch: Branch, name: string, tip: string): JobWorktree {
    const record = {
      version: 1 as const,
      owner: ownerName(),
      branch: WORK_BRANCHES + name,
      isUnsaved: false,
    };
    const worktree = new JobWorktree(
      branch.top,
      join(folderOf(project), `${name}-${randomName().slice(0, 4)}`),
      record,
    );
    worktree.note({});
    git(branch.top, ["worktree", "add", "--quiet", "--detach", worktree.folder, tip], WHOLE);
    return worktree;
  }

  /** Saves the work in the worktrees of runs that have ended, and removes them. */
  static recover(project: Project, branch: Branch): void {
    for (const { name } of entriesOf(folderOf(project)).filter((entry) =>
      entry.name.endsWith(".json"),
    )) {
      const file = join(folderOf(project), name);
      const record = readState<JobRecord>(file, isJob);
      if (!record || !hasEnded(record.owner)) continue;
      const worktree = new JobWorktree(branch.top, file.slice(0, -".json".length), record);
      const gitFolder =
        isRepositoryTop(worktree.folder) && repositoryOf(worktree.folder)?.directory;
      if (gitFolder) rmSync(join(gitFolder, "index.lock"), { force: true });
      if (record.landing && isAncestor(branch.top, record.landing, branch.tip()))
        worktree.dropWork();
      worktree.close();
    }
  }

  get work(): string | null {
    return this.#saved;
  }

  note(changes: Partial<JobRecord>): void {
    this.#record = { ...this.#record, ...changes };
    mkdirSync(dirname(this.folder), { recursive: true });
    writeFileSync(`${this.folder}.tmp`, jsonBytes(this.#record));
    renameSync(`${this.folder}.tmp`, `${this.folder}.json`);
  }

  /** Puts all that is in the worktree on the scratch branch, after what was there and the agent's own commits. */
  save(): void {
    if (!this.#record.isUnsaved) return;
    // Without its link to the repository, git would take the folder for a part of the user's own work tree.
    if (isRepositoryTop(this.folder)) {
      git(this.folder, ["add", "--all"], WHOLE);
      const tree = git(this.folder, ["write-tree"], WHOLE);
      this.#saved = commitTree(this.folder, tree, "Work that has not landed", [
        "HEAD",
        this.#saved,
      ]);
      git(this.#top, ["update-ref", `refs/heads/${this.#record.branch}`, this.#saved], WHOLE);
    }
    this.note({ isUnsaved: false });
  }

  /** Makes the files those of a commit. What git ignores, such as installed packages, stays. */
  reset(commit: string): void {
    this.save();
    if (!isRepositoryTop(this.folder))
      throw invalid("store-error", `${this.folder} is no worktree any more.`);
    git(
      this.folder,
      ["-c", "core.hooksPath=/dev/null", "checkout", "--quiet", "--force", "--detach", commit],
      WHOLE,
    );
    git(this.folder, ["clean", "--quiet", "--force", "-d"]);
  }

  /** Gives the saved work a branch that stays, and gives its name. */
  keepWork(name: string): string {
    const kept = `loopfile/blocked/${refNameOf(name, this.#saved as string)}`;
    git(this.#top, ["update-ref", `refs/heads/${kept}`, this.#saved as string], WHOLE);
    return kept;
  }

  dropWork(): void {
    if (this.#saved)
      git(this.#top, ["update-ref", "-d", `refs/heads/${this.#record.branch}`], WHOLE);
    this.#saved = null;
  }

  /** If the work cannot be saved, this throws and the worktree stays. */
  close(): void {
    this.save();
    const remove = () =>
      tryGit(this.#top, ["worktree", "remove", "--force", "--force", this.folder], WHOLE).ok;
    if (!remove()) {
      rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
      remove();
    }
    rmSync(`${this.folder}.json`, { force: true });
  }
}

/** Names the saved work that is left when the plan is done, as that of a task which someone else has finished. */
export function strayWorkOf({ top }: Branch, claims: readonly string[]): string[] {
  const names = new Set(claims.map((key) => WORK_BRANCHES + fileNameOf(key)));
  const branches = git(top, [
    "for-each-ref",
    "--format=%(refname:strip=2)",
    `refs/heads/${WORK_BRANCHES}`,
  ]).split("\n");
  return branches
    .filter((name) => names.has(name))
    .map(
      (name) =>
        `The branch ${name} holds work that never landed, as its task was closed without it.`,
    );
}
