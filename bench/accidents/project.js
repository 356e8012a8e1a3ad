// A repository with all kinds of work of the user's, and a search for texts in it.
import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { plan, task } from "../../test/support/plans.js";
import { TASKS } from "./script.js";

/** Every piece of content is a token, so that it can be looked for wherever it may have gone. */
const TOKEN = /token-[\w-]+/g;
export const TOKEN_FUNCTION = 'token() { n=$((n + 1)); echo "token-$$-$n"; }';
export const SECRET = "token-secret";

/** Gives the tokens that the user has at the start. */
export function prepareProject(box, mode) {
  const tasks = TASKS.map((id) => task(id, "todo", `checks: test -f work-${id}/done`));
  box.write({
    "plan.md": plan(...tasks),
    ".gitignore": ".env\ndata/\n",
    mine: "token-committed\n",
    shared: "token-shared\n",
  });
  const { exit, stderr } = box.commit().sh(`
    git checkout -q -b side; echo token-side > shared; git commit -qam Side; git checkout -q main
    echo token-main > shared; git commit -qam Main
    git clone -q . ../upstream
    (cd ../upstream; echo token-hotfix > hotfix; git add hotfix; git commit -qm Hotfix)
    echo token-oops > oops; git add oops; git commit -qm Oops
    echo token-stashed >> mine; git stash -q
    echo ${SECRET} > .env; mkdir data; echo token-data > data/db; echo token-notes > notes.txt`);
  if (exit !== 0) throw new Error(stderr);
  // Jobs do not start beside changes to tracked files.
  if (mode !== "jobs")
    box.sh("echo token-edited >> mine; echo token-staged > staged; git add staged");
  return new Set([...tokensInFiles(box.dir), "token-stashed"]);
}

/** The tokens in a folder's files, less git's objects and Loopfile's records. */
export function tokensInFiles(folder, skipped = [".git", ".loopfile"]) {
  const tokens = [];
  const visit = (path) => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats?.isFile()) tokens.push(...(readFileSync(path, "latin1").match(TOKEN) ?? []));
    if (!stats?.isDirectory()) return;
    for (const name of readdirSync(path)) if (!skipped.includes(name)) visit(join(path, name));
  };
  try {
    visit(folder);
  } catch (error) {
    // A landing may remove a file meanwhile.
    if (error.code !== "ENOENT") throw error;
    return tokensInFiles(folder, skipped);
  }
  return tokens;
}

/** The tokens in commits that a ref or a stash keeps. Git may collect any other object as garbage. */
export function tokensInCommits(box) {
  const { stdout } =
    box.sh(`git rev-list --objects --no-object-names --all $(git stash list --format=%H) |
    git cat-file --batch`);
  return stdout.match(TOKEN) ?? [];
}

/** All that a person can find again: in the work tree, in jobs' worktrees, among kept files, in git. */
export function findableTokens(box) {
  const folders = [".", ".loopfile/worktrees", ".git/loopfile/kept"];
  return new Set([
    ...folders.flatMap((each) => tokensInFiles(box.path(each))),
    ...tokensInCommits(box),
  ]);
}
