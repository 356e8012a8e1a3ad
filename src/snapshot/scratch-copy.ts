import {
  constants,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { attempt, realPath, withFileErrors } from "../system/files.ts";
import { MODE, tryGit } from "../system/git.ts";
import { entryAt, foldersAbove } from "../system/git-paths.ts";
import { statusOf } from "../system/git-status.ts";
import { isRepositoryTop } from "../system/repository.ts";
import { dependencyFinder, holdsPackages } from "./file-kinds.ts";
import { namesAt } from "./ignored-files.ts";

/** An ignored folder or file that is larger is left out. A link to it would let old tests change it. */
const MOST_COPIED_BYTES = 2 ** 30;
const MOST_COPIED_FILES = 50_000;

/**
 * Runs something in a copy of a work tree as it is now, which is removed again. Nothing is written to the
 * project or to git's folder, so this works in an agent's sandbox too.
 */
export async function inScratchCopy<Result>(
  top: string,
  use: (copy: ScratchCopy) => Promise<Result>,
): Promise<Result> {
  const parent = withFileErrors("write", tmpdir(), () =>
    realPath(mkdtempSync(join(tmpdir(), "loopfile-copy-"))),
  );
  try {
    // A check may go by the name of its folder.
    const folder = join(parent, top.split(/[/\\]/).at(-1) || "project");
    return await use(withFileErrors("write", folder, () => new ScratchCopy(top, folder)));
  } finally {
    attempt(() => rmSync(parent, { recursive: true, force: true, maxRetries: 5 }));
  }
}

export class ScratchCopy {
  readonly folder: string;
  readonly #top: string;
  readonly #ignored: Set<string>;
  readonly #dependencyAround: (path: string) => string | undefined;

  constructor(top: string, folder: string) {
    const status = isRepositoryTop(top) ? attempt(() => statusOf(top)) : undefined;
    this.folder = folder;
    this.#top = top;
    this.#ignored = new Set(status?.ignored);
    this.#dependencyAround = dependencyFinder(top);
    // Checks may ask git. The clone borrows the objects, and has its own index and refs.
    if (status) tryGit(top, ["clone", "--quiet", "--shared", "--no-checkout", "--", ".", folder]);
    if (status?.head) tryGit(folder, ["read-tree", status.head]);
    mkdirSync(folder, { recursive: true });
    for (const name of namesAt(top, ".")) this.#copy(name);
  }

  #copy(path: string): void {
    const stats = entryAt(this.#top, path);
    if (!stats || /(?:^|\/)(?:\.git|\.loopfile\/(?:worktrees|runs))$/.test(path)) return;
    if (this.#ignored.has(path) && !this.#dependencyAround(path) && isLarge(this.#top, path))
      return;
    const source = join(this.#top, path);
    const target = join(this.folder, path);
    if (stats.isSymbolicLink()) {
      symlinkSync(readlinkSync(source), target);
    } else if (stats.isDirectory() && this.#dependencyAround(path)) {
      // A cache that is shared would keep what is built here, and the project's own checks would run that.
      if (holdsPackages(this.#top, path)) symlinkSync(source, target, "junction");
    } else if (stats.isDirectory()) {
      mkdirSync(target, { recursive: true });
      for (const name of namesAt(this.#top, path)) this.#copy(`${path}/${name}`);
    } else if (stats.isFile()) {
      attempt(() =>
        cpSync(source, target, { preserveTimestamps: true, mode: constants.COPYFILE_FICLONE }),
      );
    }
  }

  /** Puts a file into the copy, or with null takes it out. Never follows a link into the user's files. */
  put(path: string, bytes: Uint8Array | null, mode: string): void {
    for (const folder of foldersAbove(path).reverse())
      if (entryAt(this.folder, folder)?.isDirectory() === false) rmSync(join(this.folder, folder));
    const file = join(this.folder, path);
    rmSync(file, { recursive: true, force: true });
    if (!bytes) return;
    withFileErrors("write", file, () => {
      mkdirSync(dirname(file), { recursive: true });
      if (mode === MODE.link) symlinkSync(Buffer.from(bytes), file);
      else writeFileSync(file, bytes, { mode: mode === MODE.program ? 0o755 : 0o644 });
    });
  }
}

function isLarge(top: string, start: string): boolean {
  const pending = [start];
  let bytes = 0;
  for (const path of pending) {
    const stats = entryAt(top, path);
    bytes += stats?.size ?? 0;
    if (stats?.isDirectory())
      for (const name of namesAt(top, path)) pending.push(`${path}/${name}`);
    if (bytes > MOST_COPIED_BYTES || pending.length > MOST_COPIED_FILES) return true;
  }
  return false;
}
