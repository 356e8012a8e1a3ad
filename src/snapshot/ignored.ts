import { join } from "node:path";
import { attempt, readIfPresent } from "../system/files.ts";
import { gitBytes } from "../system/git.ts";
import { bytesOfPath, entryAt, foldersAbove, inputOf, recordsIn } from "../system/git-paths.ts";
import { hasEnded, ownerName } from "../system/owner.ts";
import { branchOf, type Repository } from "../system/repository.ts";
import { fileLockOf, withLock } from "../system/writes.ts";
import { operationUnderWay } from "./branch.ts";
import { ignoredAmong } from "./work-tree.ts";

const BLOCK =
  /^# Loopfile keeps these ignored while its run (?<owner>\S+) lasts\.\n.*?^# End of Loopfile's lines\.\n/gms;

/** A list of paths in git's own folder, which no cleaning of the work tree removes. */
export class PathList {
  readonly #file: string;

  constructor({ directory }: Repository, name: string) {
    this.#file = join(directory, "loopfile", name);
  }

  read(): string[] {
    return recordsIn(Buffer.from(readIfPresent(this.#file) ?? []));
  }

  write(paths: readonly string[]): void {
    const unique = [...new Set(paths)];
    if (unique.join("\0") === this.read().join("\0")) return;
    withLock(fileLockOf(this.#file), (writes) => {
      if (unique.length > 0) writes.write(this.#file, inputOf(unique));
      else writes.remove(this.#file);
    });
  }
}

/** Those of some paths that exist, and in which git tracks nothing. */
export function untrackedAmong(top: string, paths: readonly string[]): string[] {
  const present = paths.filter((path) => entryAt(top, path));
  if (present.length === 0) return [];
  const tracked = recordsIn(gitBytes(top, ["ls-files", "-z"]));
  const inUse = new Set(tracked.flatMap((path) => [path, ...foldersAbove(path)]));
  return present.filter((path) => !inUse.has(path));
}

/**
 * Keeps what git ignored at a run's start ignored, whatever becomes of `.gitignore`. An agent's own
 * "git add -A" would otherwise commit the user's `.env`, and its "git clean" would delete their
 * data. The paths stand in git's `info/exclude` for as long as the run lasts.
 */
export class IgnoredPaths {
  readonly #repository: Repository;
  readonly #branch: string | null;
  readonly #top: string;
  readonly #excludeFile: string;
  readonly #owner = ownerName();
  /** Outlives the run for the paths that lost their rule in it, until a person adds them to git. */
  readonly #remembered: PathList;
  readonly #paths = new Set<string>();
  readonly #knownBefore: Set<string>;

  /** `knownBefore` is for a loop that an earlier process has begun. */
  constructor(repository: Repository, knownBefore?: readonly string[]) {
    this.#repository = repository;
    this.#branch = branchOf(repository);
    this.#top = repository.top;
    this.#excludeFile = join(repository.common, "info", "exclude");
    this.#remembered = new PathList(repository, "ignored-before");
    const remembered = untrackedAmong(this.#top, this.#remembered.read());
    this.#knownBefore = new Set(knownBefore ?? remembered);
    this.add(remembered);
  }

  /** The paths of which the user has been told already that no rule ignores them. */
  get knownBefore(): string[] {
    return [...this.#knownBefore];
  }

  add(paths: readonly string[]): void {
    const known = this.#paths.size;
    for (const path of paths) this.#paths.add(path);
    if (this.#paths.size === known) return;
    // A pattern cannot hold a line break.
    const patterns = [...this.#paths].filter((path) => !/[\r\n]/.test(path)).map(patternFor);
    // This is a second line of defence, so a repository that cannot be written stops nothing here.
    attempt(() => {
      this.#remembered.write([...this.#paths]);
      this.#writeBlock(
        `# Loopfile keeps these ignored while its run ${this.#owner} lasts.\n${patterns.join("")}# End of Loopfile's lines.\n`,
      );
    });
  }

  /** For files that a task made, and that are held back from its commit. */
  hold(paths: readonly string[]): void {
    for (const path of paths) this.#knownBefore.add(path);
    this.add(paths);
  }

  /** Takes the run's lines out again. Gives the paths that no rule ignores any more. */
  release(): string[] {
    this.#writeBlock("");
    // The rules in the work tree are not those of the branch that the user will come back to.
    if (operationUnderWay(this.#repository) || branchOf(this.#repository) !== this.#branch)
      return [];
    const stillIgnored = new Set(ignoredAmong(this.#top, [...this.#paths]));
    const withoutRule = [...this.#paths].filter((path) => !stillIgnored.has(path));
    const exposed = untrackedAmong(this.#top, withoutRule);
    this.#remembered.write(exposed);
    return exposed.filter((path) => !this.#knownBefore.has(path));
  }

  /** Also removes the lines of runs that were killed. */
  #writeBlock(block: string): void {
    const read = () => Buffer.from(readIfPresent(this.#excludeFile) ?? []).toString("latin1");
    if (block === "" && read().search(BLOCK) < 0) return;
    withLock(fileLockOf(this.#excludeFile), (writes) => {
      const others = read().replace(BLOCK, (lines, owner: string) =>
        owner === this.#owner || hasEnded(owner) ? "" : lines,
      );
      // The user's own lines come last, where they win.
      const bytes = Buffer.concat([bytesOfPath(block), Buffer.from(others, "latin1")]);
      writes.write(this.#excludeFile, bytes);
    });
  }
}

function patternFor(path: string): string {
  return `/${path.replace(/[\\*?[ ]/g, "\\$&")}\n`;
}
