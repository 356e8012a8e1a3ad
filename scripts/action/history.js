// Fetches the history that guard and audit need. A default checkout has one commit.
import { readFileSync } from "node:fs";
import { git, tryGit } from "./git.js";

const REMOTE = "origin";
/** The commits by which each round deepens the clone. After these comes the whole history. */
const DEEPENINGS = [8, 64, 512, 4096];
/** GitHub names this as the commit before the first push of a branch. */
const NO_COMMIT = /^(?:0{40}|0{64})$/;

const isShallow = () => git("rev-parse", "--is-shallow-repository") === "true";
const commitOf = (name) => tryGit("rev-parse", "--verify", "--quiet", `${name}^{commit}`);
const mergeBaseWith = (base) => tryGit("merge-base", base, "HEAD");

function fetch(options, names) {
  git("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", ...options, REMOTE, ...names);
}

/** Fetches a branch, tag or commit by the remote's name for it, and gives the commit. */
function fetchCommit(name) {
  // A depth would make a whole clone shallow.
  fetch(isShallow() ? ["--depth=1"] : [], [name]);
  return commitOf("FETCH_HEAD");
}

/** Deepens the history of HEAD and of `commit`, until `isEnough` or there is no more. */
function deepenUntil(commit, isEnough) {
  for (const option of [...DEEPENINGS.map((count) => `--deepen=${count}`), "--unshallow"]) {
    if (!isShallow() || isEnough()) return;
    try {
      fetch([option], [commit, commitOf("HEAD")]);
    } catch {
      // An earlier step may have made a commit that the remote lacks.
      fetch([option], cutOffCommits());
    }
  }
}

/** The commits whose parents a shallow clone lacks. */
function cutOffCommits() {
  return readFileSync(git("rev-parse", "--git-path", "shallow"), "utf8")
    .trim()
    .split("\n");
}

/**
 * That git finds a merge base is not enough. While a merged branch is cut off, a nearer one may be
 * hidden, and the audit would miss commits.
 */
function hasAllSinceMergeBase(base) {
  const mergeBase = mergeBaseWith(base);
  if (!mergeBase) return false;
  const since = new Set(git("rev-list", "HEAD", base, `^${mergeBase}`).split("\n"));
  return !cutOffCommits().some((commit) => since.has(commit));
}

function findOrFetch(revision) {
  // A new branch is compared with the default branch, which is the remote's HEAD.
  if (NO_COMMIT.test(revision)) return fetchCommit("HEAD");
  // git would read these as an option, or as a ref to write to.
  if (/^[-+]|:/.test(revision)) throw new Error("That is no name of a commit.");
  const { name, ancestor } = /^(?<name>[^~^]*)(?<ancestor>.*)$/s.exec(revision).groups;
  const onRemote = name.replace(new RegExp(`^(?:refs/remotes/)?${REMOTE}/`), "refs/heads/");
  const tip = commitOf(name) ?? fetchCommit(onRemote);
  deepenUntil(tip, () => commitOf(tip + ancestor));
  return git("rev-parse", "--verify", `${tip}${ancestor}^{commit}`);
}

/**
 * Gives the commit to compare with, once it and all commits since are there: the merge base of
 * `revision` and HEAD, or `revision` itself if they have no history in common.
 */
export function fetchBase(revision) {
  const base = findOrFetch(revision);
  deepenUntil(base, () => hasAllSinceMergeBase(base));
  return mergeBaseWith(base) ?? base;
}
