import { isUtf8 } from "node:buffer";
import { lstatSync, type Stats } from "node:fs";
import { attempt } from "./files.ts";

// A file's name is bytes, and need not be UTF-8. So that no such file is passed over and then lost,
// each of its bytes above ASCII is kept as half a surrogate pair, which no real text holds.

const HALF_PAIR = 0xdc00;
const STRAY_BYTE = /[\udc80-\udcff]/u;

export function pathOfBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return String.fromCharCode(...[...bytes].map((byte) => (byte < 0x80 ? byte : HALF_PAIR + byte)));
}

export function bytesOfPath(path: string): Buffer {
  if (!STRAY_BYTE.test(path)) return Buffer.from(path);
  const parts = [...path].map((character) =>
    STRAY_BYTE.test(character)
      ? Buffer.of(character.charCodeAt(0) - HALF_PAIR)
      : Buffer.from(character),
  );
  return Buffer.concat(parts);
}

/** The records that git prints under `-z`. */
export function recordsIn(output: Buffer): string[] {
  const records = output.toString("latin1").split("\0").filter(Boolean);
  return records.map((record) => pathOfBytes(Buffer.from(record, "latin1")));
}

/** Records as git reads them under `-z`. */
export function inputOf(records: readonly string[]): Buffer {
  return bytesOfPath(records.map((record) => `${record}\0`).join(""));
}

/** A path below a folder, as the file system's calls take it. */
export function fileAt(folder: string, path: string): string | Buffer {
  // Deno cannot make a folder whose path ends in "/.".
  const file = path === "." ? folder : `${folder}/${path}`;
  return STRAY_BYTE.test(file) ? bytesOfPath(file) : file;
}

/** What lies at a path below a folder. A symbolic link is not followed. */
export function entryAt(folder: string, path: string): Stats | undefined {
  return attempt(() => lstatSync(fileAt(folder, path), { throwIfNoEntry: false }));
}

/** The folders above a path, the nearest first. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1))
    folders.push(path.slice(0, end));
  return folders;
}

/** Tells whether a path is one of some paths, or lies below one. */
export function finderWithin(paths: Iterable<string>): (path: string) => boolean {
  const all = new Set(paths);
  return (path) => all.has(path) || foldersAbove(path).some((folder) => all.has(folder));
}
