import { clip, listOf, oneLine, shellWord } from "../../checker/base/words.ts";
import { RunStop, type StartingBranch } from "../../snapshot/branch.ts";
import { commitChanges } from "../../snapshot/commit.ts";
import { looksLikeSecret } from "../../snapshot/file-kinds.ts";
import { type IgnoredPaths, PathList, untrackedAmong } from "../../snapshot/ignored.ts";
import { walkIgnored } from "../../snapshot/ignored-files.ts";
import type { Snapshot } from "../../snapshot/snapshot.ts";
import {
  heldBackWarnings,
  taskWorkOf,
  usersChangesIn,
  usersMovedAmong,
} from "../../snapshot/task-work.ts";
import { type Reading, readWorkTree } from "../../snapshot/work-tree.ts";
import type { Bookkeeping } from "../../store/bookkeeping.ts";
import { isWithin } from "../../system/git.ts";
import { finderWithin } from "../../system/git-paths.ts";
import { type Change, changesBetween, pathsOf, treeOf } from "../../system/git-trees.ts";
import { type CheckoutRequest, checkTheCommit } from "./clean-checkout.ts";

/** Looking through a larger folder of data for new files would take longer than it is worth. */
const MOST_IGNORED_VISITED = 50_000;
const MOST_NAMED = 5;

const named = (paths: readonly string[]) => listOf(paths, "and", MOST_NAMED);

export function subjectLine(template: string | undefined, id: string, title: string): string {
  const filled = (template ?? "{id}: {title}").replace(/\{id\}|\{title\}/g, (key) =>
    key === "{id}" ? id : title,
  );
  return clip(oneLine(filled), 100);
}

export interface CommitRequest {
  subject: string;
  /** The task whose work goes in. Without one, only the record of progress does. */
  task?: { name: string; start: Snapshot; paths: readonly string[] } | undefined;
  /** Further paths that go in as they are. */
  paths?: readonly string[];
  bookkeeping: Bookkeeping;
  /** The bookkeeping that has uncommitted edits of the user's, and so stays out. */
  edited: readonly string[];
  signal: AbortSignal;
  hooks?: null | undefined;
}

/** Makes the commits of `run --commit`, and says what they leave out. */
export class Committer {
  /** Commits that were refused, in words. */
  readonly failures: string[] = [];
  readonly warnings = new Set<string>();
  readonly #branch: StartingBranch;
  readonly #top: string;
  readonly #ignored: IgnoredPaths;
  /** Kept until the checks have passed without them, also across runs. */
  readonly #madeByTasks: PathList;

  constructor(branch: StartingBranch, ignored: IgnoredPaths) {
    this.#branch = branch;
    this.#top = branch.repository.top;
    this.#ignored = ignored;
    this.#madeByTasks = new PathList(branch.repository, "made-by-tasks");
  }

  /** Gives a sentence for the user, and whether all is committed that should be. */
  async commit(request: CommitRequest): Promise<{ note: string; isCommitted: boolean }> {
    const { subject, task, bookkeeping } = request;
    const now = readWorkTree(this.#top, task?.start);
    const { head, unmerged } = now.status;
    this.#branch.requireUndisturbed(unmerged);
    const uncommitted = changesBetween(this.#top, treeOf(this.#top, head), now.tree);
    const own = new Set([...(request.paths ?? []), ...this.#workOf(request, now, uncommitted)]);
    const isEdited = finderWithin(request.edited);
    for (const { path } of uncommitted.filter(({ path }) => bookkeeping.has(path))) {
      if (!isEdited(path)) own.add(path);
      else if (bookkeeping.isPlan(path))
        this.warnings.add(
          `${path} had uncommitted changes of yours, so its progress is not committed.`,
        );
    }

    const changes = uncommitted.filter(({ path }) => own.has(path));
    const others = pathsOf(uncommitted).filter((path) => !own.has(path));
    const leftOut = others.length > 0 ? ` Left out: ${named(others)}.` : "";
    if (changes.length === 0) return { note: `Nothing to commit.${leftOut}`, isCommitted: true };
    const refusal = await commitChanges(this.#branch, head, changes, subject, {
      ...request,
      leftOut: [...others, ...pathsOf(now.omitted)],
    });
    if (!refusal) return { note: `Committed.${leftOut}`, isCommitted: true };
    const note = `The commit "${subject}" failed, so ${named(pathsOf(changes))} stay uncommitted. ${refusal}`;
    this.failures.push(note);
    return { note, isCommitted: false };
  }

  /** The paths of a task's work that are not committed yet. */
  #workOf({ task, bookkeeping }: CommitRequest, now: Reading, uncommitted: Change[]): string[] {
    if (!task) return [];
    const { start } = task;
    const work = taskWorkOf(this.#top, start, now, task.paths);
    const users = usersChangesIn(this.#top, start);
    const moved = usersMovedAmong(this.#top, users, work.changes).filter(
      (path) => !task.paths.includes(path),
    );
    const isUsers = new Set([...pathsOf(users), ...moved]);
    const isUncommitted = new Set(pathsOf(uncommitted));
    const paths = pathsOf(work.changes).filter(
      (path) => isUncommitted.has(path) && !bookkeeping.has(path),
    );
    const shared = paths.filter((path) => isUsers.has(path));
    const heldBack = [
      ...work.heldBack,
      ...shared.map((path) => ({ path, cause: "users" as const })),
    ];
    const isInHead = this.#committedSince(start, now);
    const stillOut = heldBack.filter(
      ({ path, cause }) => cause === "repository" || !isInHead(path),
    );
    const committed = pathsOf(heldBack.filter((each) => !stillOut.includes(each)));
    for (const warning of heldBackWarnings(task.name, { ...work, heldBack: stillOut }))
      this.warnings.add(warning);
    if (committed.length > 0)
      this.warnings.add(
        `During ${task.name}, ${named(committed)} went into a commit that Loopfile did not make. It would have held that back.`,
      );

    const secrets = pathsOf(
      stillOut.filter(({ path, cause }) => cause === "moved" || looksLikeSecret(this.#top, path)),
    );
    // They must not reach the snapshot of the next task, nor a commit that its agent makes.
    this.#ignored.hold(secrets.filter((path) => !isUsers.has(path)));
    this.#madeByTasks.write([
      ...this.#madeByTasks.read(),
      ...secrets,
      ...this.#newIgnored(start, now),
    ]);
    return paths.filter((path) => !isUsers.has(path));
  }

  /** Tells the paths that commits have added since a task began, and the folders around them. */
  #committedSince(start: Snapshot, now: Reading): (path: string) => boolean {
    const [from, to] = [start.head, now.status.head].map((head) => treeOf(this.#top, head));
    const added = changesBetween(this.#top, from as string, to as string).filter(
      ({ before }) => !before,
    );
    return (path) => added.some((each) => isWithin(each.path, path));
  }

  /** The ignored files that have been made since a task began. */
  #newIgnored(start: Snapshot, now: Reading): string[] {
    const wasThere = finderWithin(start.outside);
    const made: string[] = [];
    let visited = 0;
    walkIgnored(this.#top, now.status.ignored, (path, stats) => {
      const isNew = !wasThere(path) || stats.birthtimeMs > start.takenAt;
      if (isNew) made.push(path);
      return !isNew && ++visited < MOST_IGNORED_VISITED;
    });
    return made;
  }

  /** Stops the run if the checks pass only thanks to files that no commit has. */
  async requireCommitPasses(request: Omit<CheckoutRequest, "top" | "madeByTasks">): Promise<void> {
    if (this.failures.length > 0) return;
    const madeByTasks = untrackedAmong(this.#top, this.#madeByTasks.read());
    const found = await checkTheCommit({ ...request, top: this.#top, madeByTasks });
    if (found?.isCause) {
      const [first = ""] = found.uncommitted;
      throw new RunStop(
        `The checks pass here, but not on what is committed. ${found.failure.summary} The last commit lacks ${named(found.uncommitted)}. Commit what the checks need, or allow it with --accept ${shellWord(first)}`,
      );
    }
    if (found)
      this.warnings.add(
        `The checks cannot run in a copy of the project, so it is not known whether they need ${named(found.uncommitted)}, which the last commit lacks.`,
      );
    this.#madeByTasks.write([]);
  }
}
