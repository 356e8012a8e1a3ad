import { rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { randomName } from "./environment.ts";
import { type GitOptions, git, gitBytes, tryGit } from "./git.ts";
import { inputOf, recordsIn } from "./git-paths.ts";

// Comparing and building trees in git's object store. Nothing here touches a work tree or a ref.

/** What a tree or an index holds at one path. */
export interface Entry {
  mode: string;
  id: string;
}

/** A path that differs between two trees. Null stands for no entry. */
export interface Change {
  path: string;
  before: Entry | null;
  after: Entry | null;
}

/** What a path is to become. */
export type Update = Pick<Change, "path" | "after">;

const RAW_CHANGE = /^:(?<oldMode>\d+) (?<newMode>\d+) (?<oldId>\w+) (?<newId>\w+) /;

/** The user's settings are for their own index and files, and would get in the way of a scratch one. */
const SCRATCH_SETTINGS = [
  "core.splitIndex",
  "core.sparseCheckout",
  "core.safecrlf",
  "index.sparse",
];

export function entryOf(mode: string, id: string): Entry | null {
  return Number(mode) === 0 ? null : { mode, id };
}

export function isSameEntry(a: Entry | null, b: Entry | null): boolean {
  return a?.mode === b?.mode && a?.id === b?.id;
}

/** The tree of a commit. A branch without one has the empty tree. */
export function treeOf(top: string, commit: string | null): string {
  return commit ? `${commit}^{tree}` : git(top, ["mktree"], { input: "" });
}

export function changesBetween(top: string, from: string, to: string): Change[] {
  if (from === to) return [];
  const flags = ["-r", "-z", "--no-renames", "--ignore-submodules=none"];
  const records = recordsIn(gitBytes(top, ["diff-tree", ...flags, from, to]));
  const changes: Change[] = [];
  // Each change is one record of modes and ids, and then one with the path.
  for (let at = 0; at < records.length; at += 2) {
    const fields = RAW_CHANGE.exec(records[at] as string)?.groups ?? {};
    const { oldMode = "", newMode = "", oldId = "", newId = "" } = fields;
    const path = records[at + 1] as string;
    changes.push({ path, before: entryOf(oldMode, oldId), after: entryOf(newMode, newId) });
  }
  return changes;
}

/** The updates that take some changes back. */
export function reversed(changes: readonly Change[]): Update[] {
  return changes.map(({ path, before }) => ({ path, after: before }));
}

export function pathsOf(changes: readonly { path: string }[]): string[] {
  return changes.map(({ path }) => path);
}

/** Sets entries of an index. Removals go first, since a file may take the place of a folder. */
export function updateIndex(top: string, updates: readonly Update[], options?: GitOptions): void {
  const removed = pathsOf(updates.filter(({ after }) => !after));
  const added = updates.flatMap(({ path, after }) =>
    after ? `${after.mode} ${after.id}\t${path}` : [],
  );
  const update = (flags: string[], records: string[]) => {
    if (records.length > 0)
      git(top, ["update-index", "-z", ...flags], { ...options, input: inputOf(records) });
  };
  update(["--force-remove", "--stdin"], removed);
  update(["--index-info"], added);
}

/** Runs git on an index of its own that starts as a tree, so that the user's index stays as it is. */
export function withScratchIndex<Result>(
  top: string,
  tree: string,
  use: (options: GitOptions) => Result,
): Result {
  const file = join(tmpdir(), `loopfile-index-${process.pid}-${randomName()}`);
  const settings = SCRATCH_SETTINGS.map((name) => `${name}=false`);
  const options = { env: { GIT_INDEX_FILE: file }, settings };
  try {
    git(top, ["read-tree", tree], options);
    return use(options);
  } finally {
    rmSync(file, { force: true });
  }
}

/** A tree with some entries changed, and with some files as the work tree has them. */
export function treeWith(
  top: string,
  tree: string,
  updates: readonly Update[],
  files: readonly string[] = [],
): string {
  if (updates.length + files.length === 0) return tree;
  return withScratchIndex(top, tree, (options) => {
    updateIndex(top, updates, options);
    // Unlike "git add", this also takes a file that is ignored, or lies in another repository.
    const flags = ["--add", "--remove", "--replace", "-z", "--stdin"];
    if (files.length > 0)
      git(top, ["update-index", ...flags], { ...options, input: inputOf(files) });
    // In a partial clone, git would otherwise fetch every file that is not here.
    return git(top, ["write-tree", "--missing-ok"], options);
  });
}

/** Lets git see that files are as their new entries say, so that it need not read them at every look. */
export function refreshIndex(top: string): void {
  tryGit(top, ["update-index", "-q", "--unmerged", "--refresh"], { detached: true });
}
