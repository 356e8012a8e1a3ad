import { createHmac, randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, type Stats, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "../system/files.ts";
import { treeEntries, tryGit } from "../system/git.ts";
import { entryAt, fileAt } from "../system/git-paths.ts";
import { repositoryOf } from "../system/repository.ts";
import { hasSecretName, isBuildOutput, looksLikeSecret } from "./file-kinds.ts";
import { walkIgnored } from "./ignored-files.ts";
import type { FileMark } from "./schema.ts";

// Git gets no copy of an ignored file. A mark says just enough of one to know it again under another
// name, and to see that it was overwritten.

/** A folder of data must not slow each task down. The paths nearest to the top come first. */
const MOST_VISITED = 1000;
const MOST_PER_FOLDER = 200;
const LARGEST_READ_BYTES = 64 * 1024;
const DIGEST_LENGTH = 24;

export function marksOf(top: string, ignored: readonly string[]): FileMark[] {
  const digestOf = digester(top);
  const marks: FileMark[] = [];
  let visited = 0;
  const visit = (path: string, stats: Stats) => {
    if (isBuildOutput(path)) return false;
    const isNear = ++visited <= MOST_VISITED;
    if (!stats.isFile() || stats.size === 0) return isNear;
    if (!isNear && !hasSecretName(path)) return false;
    const bytes = smallFileAt(top, path);
    marks.push({
      path,
      inode: stats.ino,
      born: stats.birthtimeMs,
      written: stats.mtimeMs,
      size: stats.size,
      digest: bytes && digestOf(bytes),
      isSecret: looksLikeSecret(top, path),
    });
    return false;
  };
  walkIgnored(top, ignored, visit, MOST_PER_FOLDER);
  return marks;
}

export function smallFileAt(top: string, path: string): Buffer | undefined {
  const stats = entryAt(top, path);
  if (!stats?.isFile() || stats.size > LARGEST_READ_BYTES) return undefined;
  return attempt(() => readFileSync(fileAt(top, path)));
}

/** A plain hash would let anyone who gets a snapshot guess a short password. The key stays in git's folder. */
export function digester(top: string): (bytes: Uint8Array) => string | undefined {
  let key: Buffer | undefined;
  return (bytes) => {
    key ??= keyOf(top);
    return key && createHmac("sha256", key).update(bytes).digest("hex").slice(0, DIGEST_LENGTH);
  };
}

function keyOf(top: string): Buffer | undefined {
  const repository = repositoryOf(top);
  if (!repository) return undefined;
  const file = join(repository.common, "loopfile", "marks-key");
  // This fails where the key is there already.
  attempt(() => {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, randomBytes(32), { flag: "wx" });
  });
  return attempt(() => readFileSync(file));
}

/** A file system gives the number of a removed file to a new one, so that alone says nothing. */
function isSameFile(mark: FileMark, { ino, birthtimeMs, mtimeMs, size }: Stats): boolean {
  if (ino !== mark.inode) return false;
  const isUntouched = mtimeMs === mark.written && size === mark.size;
  return isUntouched || (birthtimeMs > 0 && birthtimeMs === mark.born);
}

/**
 * Tells whether a new file is a marked one that was moved there, or a copy of a marked secret. What
 * the commit `head` holds too is no secret, as with a `.env` that is still the same as its template.
 */
export function movedFinder(
  top: string,
  marks: readonly FileMark[] = [],
  head: string | null = null,
): (path: string) => boolean {
  const digestOf = digester(top);
  return (path) => {
    const stats = marks.length > 0 ? entryAt(top, path) : undefined;
    if (!stats?.isFile()) return false;
    if (marks.some((mark) => isSameFile(mark, stats))) return true;
    const alike = marks.filter(
      (mark) => mark.size === stats.size && (mark.isSecret || !entryAt(top, mark.path)),
    );
    const bytes = alike.length > 0 ? smallFileAt(top, path) : undefined;
    const digest = bytes && digestOf(bytes);
    if (!bytes || !digest || !alike.some((mark) => mark.digest === digest)) return false;
    const id = tryGit(top, ["hash-object", "--stdin"], { input: bytes }).text;
    return !head || !treeEntries(top, head).some(({ hash }) => hash === id);
  };
}
