import { listOf, shellWord } from "../../checker/base/words.ts";
import type { StartingBranch } from "../../snapshot/branch.ts";
import { PathList } from "../../snapshot/ignored.ts";
import { mayMend, mendCommits } from "../../snapshot/mend-commits.ts";
import type { Snapshot } from "../../snapshot/snapshot.ts";
import { commitsSince, type NewCommit, type TaskInQuestion } from "../../snapshot/stray-commits.ts";
import { attempt } from "../../system/files.ts";
import { tryGit } from "../../system/git.ts";
import { finderWithin, recordsIn } from "../../system/git-paths.ts";
import { headOf } from "../../system/repository.ts";

const MOST_NAMED = 5;
/** Stands for the start of a task on a branch that had no commit. */
const NO_COMMIT = "-";

const named = (paths: readonly string[]) => listOf(paths, "and", MOST_NAMED);
const straysOf = (commits: readonly NewCommit[]) => [
  ...new Set(commits.flatMap(({ strays }) => strays)),
];

/** Holds the commits that others make during a task of `run --commit` to the rule for the run's own. */
export class OthersCommits {
  /** Why the run cannot go on, while the branch holds what could not be taken out of it. */
  objection: string | undefined;
  readonly #branch: StartingBranch;
  readonly #isAccepted: (path: string) => boolean;
  readonly #warnings: Set<string>;
  /** Each is the commit at a task's start, a space and a path. They last until a person has dealt with them. */
  readonly #unmended: PathList;

  constructor(branch: StartingBranch, accepted: readonly string[], warnings: Set<string>) {
    this.#branch = branch;
    this.#isAccepted = finderWithin(accepted);
    this.#warnings = warnings;
    this.#unmended = new PathList(branch.repository, "stray-commits");
    this.#object([]);
  }

  /** `isLate` is for a task of an earlier run. The user has had time since to make commits of any kind. */
  review(start: Snapshot, task: TaskInQuestion & { name: string }, isLate = false): void {
    const { repository } = this.#branch;
    const head = headOf(repository);
    if (!head || head === start.head) return;
    const commits = commitsSince(repository.top, start, head, task).map((commit) => {
      const isPersons = commit.maker !== "agent" && (isLate || commit.isOnlyUsers);
      if (isPersons && !isLate && commit.strays.length > 0)
        this.#warnings.add(
          `During ${task.name}, your uncommitted ${named(commit.strays)} went into a commit that Loopfile did not make.`,
        );
      const strays = isPersons ? [] : commit.strays.filter((path) => !this.#isAccepted(path));
      return { ...commit, strays };
    });
    const first = commits.findIndex(({ strays }) => strays.length > 0);
    if (first < 0) return;

    const faulty = commits.slice(first);
    const strays = straysOf(faulty);
    const mend = () => {
      mendCommits(this.#branch, start, faulty, task.agent);
      return true;
    };
    if (mayMend(this.#branch, faulty) && attempt(mend))
      this.#warnings.add(
        `The agent of ${task.name} committed ${named(strays)}, which a run holds back. Its commits are made again without that.`,
      );
    else this.#object(strays.map((path) => `${start.head ?? NO_COMMIT} ${path}`));
  }

  /** Adds records, and drops those whose paths have been accepted or have left the history. */
  #object(added: readonly string[]): void {
    const committedSince = new Map<string, Set<string>>();
    const paths = new Set<string>();
    const records = [...this.#unmended.read(), ...added].filter((record) => {
      const [start = ""] = record.split(" ");
      const path = record.slice(start.length + 1);
      if (!committedSince.has(start)) committedSince.set(start, this.#pathsCommittedSince(start));
      const stands = !this.#isAccepted(path) && committedSince.get(start)?.has(path);
      if (stands) paths.add(path);
      return stands;
    });
    const [first] = paths;
    this.objection =
      first &&
      `A commit that Loopfile did not make holds ${named([...paths])}, which a run holds back. Loopfile changes only its own agent's commits, and none that is pushed or built on. Take that out of the branch's history, or allow it with --accept ${shellWord(first)}`;
    this.#unmended.write(records);
  }

  #pathsCommittedSince(start: string): Set<string> {
    const flags = ["-z", "--format=", "--name-only", "--no-renames", "--no-show-signature"];
    const reach = ["--root", "-m", "--first-parent", "--ignore-missing", "HEAD"];
    const range = start === NO_COMMIT ? [] : [`^${start}`];
    const { bytes } = tryGit(this.#branch.repository.top, [
      "log",
      ...flags,
      ...reach,
      ...range,
      "--",
    ]);
    return new Set(recordsIn(bytes));
  }
}
