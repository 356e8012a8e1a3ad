import {
  accessSync,
  closeSync,
  constants,
  type Dirent,
  existsSync,
  fstatSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { invalid, LoopfileError } from "../checker/base/errors.ts";
import { LIMITS } from "../checker/base/limits.ts";
import { IS_WINDOWS, sleepSync } from "./environment.ts";
import { isRefusal, needsAllowAll } from "./permissions.ts";

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: "it does not exist",
  ENOTDIR: "a part of its path is not a folder",
  EEXIST: "a file is in the way",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EBUSY: "another program holds it open",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "the limit on file size is reached",
  ELOOP: "its symbolic links form a loop",
  ENAMETOOLONG: "its name is too long",
};

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function causeOf(error: unknown): string {
  const { code = "", syscall, path, message } = error as NodeJS.ErrnoException;
  // A recursive mkdir reports a read-only disk as a missing folder.
  const hidden = code === "ENOENT" && syscall === "mkdir" && path ? whyUnwritable(path) : undefined;
  return hidden ?? CAUSES[code] ?? message;
}

/** Asks the nearest folder above `path` that exists. */
function whyUnwritable(path: string): string | undefined {
  try {
    accessSync(upFrom(path).find((folder) => existsSync(folder)) ?? path, constants.W_OK);
    return undefined;
  } catch (error) {
    return CAUSES[codeOf(error) ?? ""];
  }
}

/** Runs file calls, and turns the system's refusal into an error that names the file and the cause. */
export function withFileErrors<Result>(
  verb: "read" | "write",
  file: string,
  action: () => Result,
): Result {
  try {
    return action();
  } catch (error) {
    if (error instanceof LoopfileError || !codeOf(error)) throw error;
    const code = verb === "read" ? "file-unreadable" : "store-error";
    throw invalid(code, `Cannot ${verb} ${file}: ${causeOf(error)}.`, file);
  }
}

/** Windows refuses a call on a file that another process has open or is replacing, as if permission were missing. */
export function isInUse(error: unknown): boolean {
  return IS_WINDOWS && ["EPERM", "EACCES", "EBUSY"].includes(codeOf(error) ?? "");
}

/** Tries a file call again for about a second while its file is in use. */
export function patiently<Result>(action: () => Result): Result {
  for (let pause = 2; ; pause *= 2) {
    try {
      return action();
    } catch (error) {
      if (!isInUse(error) || pause > 512) throw error;
      sleepSync(pause);
    }
  }
}

/** Fills the buffer from `offset` as far as one read does. It gives 0 only at the end of the file. */
function readSome(descriptor: number, buffer: Buffer, offset: number): number {
  for (;;) {
    try {
      return readSync(descriptor, buffer, offset, buffer.length - offset, null);
    } catch (error) {
      // Windows ends a pipe with an error, and a pipe that does not block may be empty for now.
      if (codeOf(error) === "EOF") return 0;
      if (codeOf(error) !== "EAGAIN") throw error;
      sleepSync(5);
    }
  }
}

/** Reads at most one byte past the size limit, so that an endless file is refused and not swallowed. */
export function readDescriptor(
  descriptor: number,
  expectedSize = 65_535,
  limit: number = LIMITS.fileBytes,
): Uint8Array {
  // With one spare byte, the end of a file of the expected size is found without growing the buffer.
  let buffer = Buffer.allocUnsafeSlow(Math.min(expectedSize, limit) + 1);
  let length = 0;
  while (length <= limit) {
    if (length === buffer.length) {
      const largerSize = Math.min(length * 2 + 4096, limit + 1);
      buffer = Buffer.concat([buffer], largerSize);
    }
    const count = readSome(descriptor, buffer, length);
    if (count === 0) break;
    length += count;
  }
  return buffer.subarray(0, length);
}

/** By real path, what is read in place of a file. Only the language server has any. */
let unsaved: ReadonlyMap<string, Uint8Array> | undefined;

/** Runs an action that only reads, with an editor's unsaved text laid over the files. */
export function withUnsavedFiles<Result>(
  files: ReadonlyMap<string, Uint8Array>,
  action: () => Result,
): Result {
  unsaved = files;
  try {
    return action();
  } finally {
    unsaved = undefined;
  }
}

export function readBytes(file: string, limit?: number): Uint8Array {
  const inEditor = unsaved?.size ? unsaved.get(realPath(file)) : undefined;
  if (inEditor) return inEditor;
  const descriptor = patiently(() => openSync(file, "r"));
  try {
    return readDescriptor(descriptor, fstatSync(descriptor).size, limit);
  } finally {
    closeSync(descriptor);
  }
}

export function readIfPresent(file: string, limit?: number): Uint8Array | undefined {
  return withFileErrors("read", file, () => {
    try {
      return statOf(file) && readBytes(file, limit);
    } catch (error) {
      if (codeOf(error) === "ENOENT") return undefined;
      throw error;
    }
  });
}

export function textOf(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

/** Empty for a file that is not there. */
export function textIfPresent(file: string): string {
  return textOf(readIfPresent(file) ?? new Uint8Array());
}

/** Nothing when the bytes are not JSON. */
export function parseJsonBytes(bytes: Uint8Array): unknown {
  return attempt(() => JSON.parse(textOf(bytes)));
}

export function statOf(path: string): Stats | undefined {
  try {
    return patiently(() => statSync(path, { throwIfNoEntry: false }));
  } catch (error) {
    if (codeOf(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

/** A folder's entries by name; none when it does not exist. */
export function entriesOf(folder: string): Dirent[] {
  return withFileErrors("read", folder, () => {
    if (!statOf(folder)?.isDirectory()) return [];
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  });
}

/** The path without symbolic links, also for one that does not exist yet. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    rethrowRefusal(error);
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}

/** With forward slashes on every system, and `.` for the folder itself. */
export function pathFrom(from: string, to: string): string {
  return relative(from, to).split(sep).join("/") || ".";
}

export function isInside(folder: string, path: string): boolean {
  const way = pathFrom(folder, path);
  return way !== ".." && !way.startsWith("../") && !isAbsolute(way);
}

/** Whether a folder is on a disk where `a` and `A` name one file, as is usual on macOS and Windows. */
export function ignoresCase(folder: string): boolean {
  const names = entriesOf(folder).map(({ name }) => name);
  // If a name in capitals is not listed and yet exists, the disk has matched it to the other spelling.
  const unlisted = names
    .filter((name) => /[a-z]/.test(name))
    .map((name) => name.toUpperCase())
    .find((capitals) => !names.includes(capitals));
  return unlisted !== undefined && statOf(join(folder, unlisted)) !== undefined;
}

/** The folder and all above it, nearest first. */
export function upFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...upFrom(dirname(folder))];
}

/**
 * What Deno refuses says nothing about a file, and must not be taken for an answer. The exception is
 * /proc, which Deno keeps behind `--allow-all`: its readers work without it, as they do on macOS.
 */
function rethrowRefusal(error: unknown): void {
  if (isRefusal(error) && !needsAllowAll(error)) throw error;
}

/** The result of an action, or nothing when it fails. A permission that Deno withholds is still thrown. */
export function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch (error) {
    rethrowRefusal(error);
    return undefined;
  }
}
