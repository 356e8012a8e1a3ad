// Keeps a sandbox as text files, and brings it back. Git's objects and refs are a `git fast-export` stream.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { anonymizer, localizer } from "./placeholders.js";

const GIT_FOLDERS = ["project/.git", "origin.git"];
const STREAM = "objects.fast-export";
/** Carries the commit of a worktree that is on no branch through the stream. */
const DETACHED_REFS = "refs/detached";
/** The files of a git folder that the stream holds, or that git makes again. */
const REBUILT =
  /\.git\/(?:worktrees\/[^/]+\/)?(?:objects\/|refs\/|logs\/|hooks\/|info\/|(?:index|packed-refs|description|\w+_HEAD|COMMIT_EDITMSG)$)/;

// Under their own names, git would take these files for a part of this repository's setup.
const hideGitNames = (path) => path.replace(/(^|\/)\.git/g, "$1dot-git");
const showGitNames = (path) => path.replace(/(^|\/)dot-git/g, "$1.git");

function filesIn(folder) {
  const names = readdirSync(folder, { recursive: true });
  return names.filter((name) => statSync(join(folder, name)).isFile());
}

function write(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
}

function git(box, gitFolder, args, input) {
  return execFileSync("git", ["--git-dir", gitFolder, ...args], { env: box.env, input });
}

/** The git folders of a repository's linked worktrees, by name. */
function worktreesOf(gitFolder) {
  const folder = join(gitFolder, "worktrees");
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.map((name) => ({ name, folder: join(folder, name) }));
}

/** Rewrites each file and message in a stream, and corrects the length that stands before it. */
function rewriteStream(stream, rewrite) {
  let result = "";
  let rest = stream;
  for (;;) {
    const header = /^data (?<length>\d+)\n/m.exec(rest.toString("latin1"));
    if (!header) return result + rest.toString();
    const start = header.index + header[0].length;
    const end = start + Number(header.groups.length);
    const data = rewrite(rest.subarray(start, end).toString());
    result += `${rest.subarray(0, header.index)}data ${Buffer.byteLength(data)}\n${data}`;
    rest = rest.subarray(end);
  }
}

function exportRepository(box, gitFolder) {
  for (const { name, folder } of worktreesOf(gitFolder)) {
    git(box, folder, ["update-ref", `${DETACHED_REFS}/${name}`, "HEAD"]);
  }
  return git(box, gitFolder, ["fast-export", "--glob=refs/*"]);
}

function importRepository(box, gitFolder, stream) {
  for (const name of ["objects", "refs"]) mkdirSync(join(gitFolder, name));
  git(box, gitFolder, ["fast-import", "--quiet"], stream);
  if (gitFolder.endsWith("/.git")) git(box, gitFolder, ["read-tree", "HEAD"]);
  for (const { name, folder } of worktreesOf(gitFolder)) {
    git(box, folder, ["read-tree", "HEAD"]);
    git(box, gitFolder, ["update-ref", "-d", `${DETACHED_REFS}/${name}`]);
  }
}

export function keep(box, record) {
  const anonymize = anonymizer(box);
  for (const name of filesIn(box.base)) {
    if (name.startsWith("bin/") || REBUILT.test(name)) continue;
    const text = readFileSync(join(box.base, name), "utf8");
    write(join(record, anonymize(hideGitNames(name))), anonymize(text));
  }
  for (const name of GIT_FOLDERS) {
    if (!existsSync(join(box.base, name))) continue;
    const stream = exportRepository(box, join(box.base, name));
    write(join(record, hideGitNames(name), STREAM), rewriteStream(stream, anonymize));
  }
}

export function restore(record, box) {
  const localize = localizer(box);
  for (const name of filesIn(record)) {
    if (name.endsWith(STREAM)) continue;
    const text = readFileSync(join(record, name), "utf8");
    write(join(box.base, localize(showGitNames(name))), localize(text));
  }
  for (const name of GIT_FOLDERS) {
    const file = join(record, hideGitNames(name), STREAM);
    if (!existsSync(file)) continue;
    importRepository(box, join(box.base, name), rewriteStream(readFileSync(file), localize));
  }
}
