import { dirname, join, relative, resolve, sep } from "node:path";
import { env } from "../system/environment.ts";
import { realPath, statOf, upFrom } from "../system/files.ts";
import { isGitInstalled } from "../system/git-version.ts";
import {
  isRepositoryTop,
  meetingPlaceOf,
  type Repository,
  repositoryOf,
} from "../system/repository.ts";

export interface Project {
  /** Without symbolic links. */
  root: string;
  /** This worktree's `.loopfile`: receipts, states, logs. */
  own: string;
  /** The main worktree's: the lock, leases and the journal. */
  shared: string;
  git: Repository | undefined;
}

/** The folder in `.loopfile` that holds the worktrees of a run's jobs. */
export const JOBS_FOLDER = "worktrees";

export function isProjectRoot(folder: string): boolean {
  return isRepositoryTop(folder) || statOf(join(folder, ".loopfile")) !== undefined;
}

/**
 * The nearest folder upwards that has a `.loopfile` or is the top of a repository. A `.loopfile`
 * with nothing committed is missing from linked worktrees, so there the main worktree's counts too.
 */
export function findRoot(folder: string): string | undefined {
  const root = upFrom(folder).find(isProjectRoot);
  const git = root && root !== folder ? repositoryOf(root) : undefined;
  if (!git || git.directory === git.common) return root;
  const main = meetingPlaceOf(git);
  return upFrom(folder).find(
    (each) => each === root || statOf(join(main, relative(git.top, each), ".loopfile")),
  );
}

/** The project that the caller works in. Where nothing marks a root, the working folder is one. */
export function projectOf({ cwd }: { cwd: string }): Project {
  return projectAt(findRoot(realPath(cwd)) ?? realPath(cwd), cwd);
}

export function projectAt(root: string, cwd: string): Project {
  const git = repositoryOf(root);
  const override = env("LOOPFILE_DIR");
  if (override) return { root, git, own: resolve(cwd, override), shared: resolve(cwd, override) };
  const own = join(root, ".loopfile");
  // Nothing that a job does counts before it has landed, so its worktree shares no state.
  if (!git || dirname(git.top).endsWith(join(sep, ".loopfile", JOBS_FOLDER)))
    return { root, git, own, shared: own };
  return {
    root,
    git,
    own,
    shared: join(meetingPlaceOf(git), relative(git.top, root), ".loopfile"),
  };
}

export function settingsFile({ own }: Project): string {
  return join(own, "settings.json");
}

/** A repository on a machine without git is treated as a plain folder. */
export function usesGit({ git }: Project): boolean {
  return git !== undefined && isGitInstalled();
}

/** A plan as the runtime state knows it. */
export interface PlanKey {
  project: Project;
  /**
   * The path from the project root, and for a Task Master tag other than master, `:` and the tag.
   */
  key: string;
  /** For a plan that was moved: the key under which its committed records still lie. */
  formerKey?: string | undefined;
}
