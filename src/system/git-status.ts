import { type GitOptions, gitBytes, MODE } from "./git.ts";
import { recordsIn } from "./git-paths.ts";
import { type Entry, entryOf } from "./git-trees.ts";

/** A tracked path that differs from HEAD, in the index or in the work tree. */
export interface TrackedChange {
  path: string;
  inHead: Entry | null;
  inIndex: Entry | null;
  isGone: boolean;
  /** Whether the work tree has a repository there. */
  isRepository: boolean;
}

/** How a work tree stands. Paths count from its top, and have no slash at their end. */
export interface Status {
  head: string | null;
  changed: TrackedChange[];
  /** The paths with a conflict. They are among the changed ones. */
  unmerged: string[];
  untracked: string[];
  /** Untracked folders that are repositories of their own. Git does not look into them. */
  repositories: string[];
  /** A folder that is ignored as a whole stands for all in it. */
  ignored: string[];
}

const CHANGED =
  /^1 \S+ \S+ (?<headMode>\d+) (?<indexMode>\d+) (?<fileMode>\d+) (?<headId>\w+) (?<indexId>\w+) (?<path>.*)$/s;
/** Of a conflict's three versions, the second is the one that HEAD has. */
const UNMERGED =
  /^u \S+ \S+ \d+ (?<headMode>\d+) \d+ (?<fileMode>\d+) \w+ (?<headId>\w+) \w+ (?<path>.*)$/s;
const HEAD_LINE = /^# branch\.oid (?<commit>[0-9a-f]+)$/;

export function statusOf(top: string, options?: GitOptions): Status {
  const flags = [
    "--porcelain=v2",
    "-z",
    "--branch",
    "--no-ahead-behind",
    "--no-renames",
    "--untracked-files=all",
    "--ignored=matching",
    "--ignore-submodules=none",
  ];
  const status: Status = {
    head: null,
    changed: [],
    unmerged: [],
    untracked: [],
    repositories: [],
    ignored: [],
  };
  for (const record of recordsIn(gitBytes(top, ["status", ...flags], options))) {
    const path = record.slice("? ".length).replace(/\/$/, "");
    if (record.startsWith("# ")) status.head ??= HEAD_LINE.exec(record)?.groups?.commit ?? null;
    else if (record.startsWith("! ")) status.ignored.push(path);
    else if (!record.startsWith("? ")) addTracked(status, record);
    else if (record.endsWith("/")) status.repositories.push(path);
    else status.untracked.push(path);
  }
  return status;
}

function addTracked(status: Status, record: string): void {
  const fields = (CHANGED.exec(record) ?? UNMERGED.exec(record))?.groups ?? {};
  const { path = "", headMode = "", headId = "", fileMode = "" } = fields;
  const { indexMode = headMode, indexId = headId } = fields;
  if (record.startsWith("u ")) status.unmerged.push(path);
  status.changed.push({
    path,
    inHead: entryOf(headMode, headId),
    inIndex: entryOf(indexMode, indexId),
    isGone: Number(fileMode) === 0,
    isRepository: fileMode === MODE.repository,
  });
}

/**
 * The tracked paths that git was told not to compare, with `--skip-worktree` or `--assume-unchanged`.
 * A status never shows a change to one. Those that a sparse checkout leaves out are among them.
 */
export function uncomparedPaths(top: string): string[] {
  const records = recordsIn(gitBytes(top, ["ls-files", "-z", "-v"]));
  return records
    .filter((record) => /^[Sa-z] /.test(record))
    .map((record) => record.slice("S ".length));
}
