import { cpSync, mkdirSync, readFileSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { listOf } from "../../checker/base/words.ts";
import { isBuildOutput } from "../../snapshot/file-kinds.ts";
import { namesAt } from "../../snapshot/ignored-files.ts";
import { isLog } from "../../system/content-ids.ts";
import { randomName } from "../../system/environment.ts";
import { attempt, codeOf, withFileErrors } from "../../system/files.ts";
import { tryGit } from "../../system/git.ts";
import { entryAt, fileAt } from "../../system/git-paths.ts";
import { isRepositoryTop, type Repository, repositoryOf } from "../../system/repository.ts";

/**
 * What a job's task has made that no commit holds: ignored files, secrets, and work in other
 * repositories. It is moved here, so that a landing is checked without it and nothing is lost with
 * the worktree. The folder lies in git's own, where no cleaning and no test runner looks.
 */
export class KeptFiles {
  readonly folder: string;

  constructor({ directory }: Repository, jobName: string) {
    this.folder = join(directory, "loopfile", "kept", jobName);
  }

  /** The outermost paths that say what is kept: files, and folders that hold a file and more. */
  get paths(): string[] {
    const describe = (path: string): string[] => {
      const names = isRepositoryTop(join(this.folder, path)) ? [] : namesAt(this.folder, path);
      const inner = names.map((name) => `${path}/${name}`);
      const hasFile = inner.some((each) => !entryAt(this.folder, each)?.isDirectory());
      return inner.length === 0 || (inner.length > 1 && hasFile) ? [path] : inner.flatMap(describe);
    };
    return namesAt(this.folder, ".").flatMap(describe);
  }

  take(worktree: string, path: string): void {
    withFileErrors("write", this.folder, () => {
      embedGitFolder(join(worktree, path));
      move(worktree, this.folder, path);
    });
  }

  /** Puts all of it back, for a task that goes on. */
  giveBack(worktree: string): void {
    withFileErrors("write", worktree, () => {
      for (const name of namesAt(this.folder, ".")) move(this.folder, worktree, name);
    });
    attempt(() => rmdirSync(this.folder));
  }

  /**
   * Once a task has landed, drops what its checks have made again. A name alone is no proof of that:
   * `src/coverage/` may hold sources. Gives the files that nothing has made again.
   */
  dropWhatIsRemade(worktree: string, path = "."): string[] {
    const stats = entryAt(this.folder, path);
    if (!stats) return [];
    // Few builds give the same bytes twice, and a copy of one for each task would fill the disk.
    const isRebuilt = stats.isFile() && isBuildOutput(path) && entryAt(worktree, path)?.isFile();
    if (isRebuilt || (stats.isFile() && isSameFile(this.folder, worktree, path))) {
      rmSync(fileAt(this.folder, path));
      return [];
    }
    if (!stats.isDirectory()) return entryAt(worktree, path) || isLog(path) ? [] : [path];
    if (path.endsWith(".git") || isRepositoryTop(join(this.folder, path))) return [path];
    const inner = namesAt(this.folder, path).map((name) =>
      path === "." ? name : `${path}/${name}`,
    );
    const unique = inner.flatMap((each) => this.dropWhatIsRemade(worktree, each));
    attempt(() => rmdirSync(path === "." ? this.folder : fileAt(this.folder, path)));
    return unique;
  }

  /** Retires what a landed task has left. Gives a sentence that says where that is, if there is anything. */
  retireLanded(task: string): string | undefined {
    const { paths } = this;
    const retired = this.retire();
    return (
      retired && `${task} made ${listOf(paths)}, which no commit holds. That is kept in ${retired}`
    );
  }

  /** Gives the folder a name that no later job of the task uses, and gives that. Nothing if it is empty. */
  retire(): string | undefined {
    if (namesAt(this.folder, ".").length === 0) return undefined;
    const retired = `${this.folder}-${randomName().slice(0, 4)}`;
    withFileErrors("write", retired, () => renameSync(this.folder, retired));
    return retired;
  }
}

function isSameFile(first: string, second: string, path: string): boolean {
  const read = (folder: string) => readFileSync(fileAt(folder, path));
  if (entryAt(first, path)?.size !== entryAt(second, path)?.size) return false;
  return attempt(() => read(first).equals(read(second))) === true;
}

/** Moves a path from one folder to another. Two plain folders are merged, and a file replaces a file. */
function move(from: string, to: string, path: string): void {
  const source = fileAt(from, path);
  const target = fileAt(to, path);
  const areFolders = entryAt(from, path)?.isDirectory() && entryAt(to, path)?.isDirectory();
  if (areFolders && !isRepositoryTop(join(from, path))) {
    for (const name of namesAt(from, path)) move(from, to, `${path}/${name}`);
    rmdirSync(source);
    return;
  }
  rmSync(target, { recursive: true, force: true });
  mkdirSync(fileAt(to, dirname(path)), { recursive: true });
  try {
    renameSync(source, target);
  } catch (error) {
    // A linked worktree may lie on another disk than git's folder.
    if (codeOf(error) !== "EXDEV") throw error;
    cpSync(join(from, path), join(to, path), { recursive: true, verbatimSymlinks: true });
    rmSync(source, { recursive: true });
  }
}

/** A submodule's commits lie in the git folder of the job's worktree, and would be removed with that. */
function embedGitFolder(folder: string): void {
  const repository = entryAt(folder, ".git")?.isFile() ? repositoryOf(folder) : undefined;
  if (!repository || repository.directory !== repository.common) return;
  const dotGit = join(folder, ".git");
  const copy = `${dotGit}-${randomName()}`;
  cpSync(repository.directory, copy, { recursive: true });
  tryGit(folder, ["config", "--file", join(copy, "config"), "--unset", "core.worktree"]);
  rmSync(dotGit);
  renameSync(copy, dotGit);
}
