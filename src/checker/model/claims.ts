import { refused } from "../base/errors.ts";
import { quote } from "../base/words.ts";

const LONGEST_PATH = 1000;
const PLAIN_PATH = /^[\w-][\w.-]*(?:\/[\w-][\w.-]*)*$/;

/**
 * A claim's one spelling, or undefined for a path that cannot be claimed. A pattern claims the
 * folder above it.
 */
export function normalPath(path: string): string | undefined {
  if (path.length > LONGEST_PATH) return undefined;
  if (PLAIN_PATH.test(path)) return path;
  const parts = path
    .normalize("NFC")
    .split(/[\\/]/)
    .filter((part) => part !== "" && part !== ".");
  // biome-ignore lint/suspicious/noControlCharactersInRegex: no path to claim has these
  const isAbsolute = /^(?:[\\/]|[A-Za-z]:[\\/])|[\u0000-\u001f]/.test(path);
  if (
    path.trim() === "" ||
    isAbsolute ||
    parts.some((part) => part === ".." || part.toLowerCase() === ".git")
  )
    return undefined;
  const pattern = parts.findIndex((part) => /[*?]/.test(part));
  return parts.slice(0, pattern < 0 ? undefined : pattern).join("/") || ".";
}

export function requirePath(path: string): string {
  const normal = normalPath(path);
  if (normal !== undefined) return normal;
  throw refused("bad-path", badPath(path));
}

export function badPath(path: string): string {
  return `The path ${quote(path)} cannot be claimed. Expected one from the repository's root, without ".." or ".git".`;
}

export function heldBy(path: string, rival: { path: string; owner: string }): string {
  return `${rival.owner} holds ${rival.path}${rival.path === path ? "" : `, which overlaps ${path}`}. Nothing was changed.`;
}

export function covers(claim: string, path: string): boolean {
  return claim === "." || claim === path || path.startsWith(`${claim}/`);
}

export function overlap(a: string, b: string, inAnyCase = false): boolean {
  return inAnyCase ? overlap(a.toLowerCase(), b.toLowerCase()) : covers(a, b) || covers(b, a);
}

/** The folder above a path; undefined above everything. */
function folderOf(path: string): string | undefined {
  const end = path.lastIndexOf("/");
  if (end >= 0) return path.slice(0, end);
  return path === "." ? undefined : ".";
}

/**
 * Who owns which path. Overlaps are found without a look at every claim, which keeps a long journal
 * linear.
 */
export class Claims {
  readonly owners = new Map<string, string>();
  /** By folder, its direct members that are claimed or lead to a claim. */
  readonly #members = new Map<string, Set<string>>();

  set(path: string, owner: string): void {
    this.owners.set(path, owner);
    this.#register(path);
  }

  /** Makes a path a member of its folder, and that of the folder above, as far as they are new. */
  #register(path: string): void {
    const folder = folderOf(path);
    if (folder === undefined) return;
    const members = this.#members.get(folder);
    if (members) {
      members.add(path);
    } else {
      this.#members.set(folder, new Set([path]));
      this.#register(folder);
    }
  }

  delete(path: string): void {
    this.owners.delete(path);
    this.#forgetIfUnused(path);
  }

  #forgetIfUnused(path: string): void {
    if (this.owners.has(path) || this.#members.get(path)?.size) return;
    this.#members.delete(path);
    const folder = folderOf(path);
    if (folder === undefined) return;
    this.#members.get(folder)?.delete(path);
    this.#forgetIfUnused(folder);
  }

  /** The nearest claim above a path. */
  above(path: string): string | undefined {
    let folder = folderOf(path);
    while (folder !== undefined && !this.owners.has(folder)) folder = folderOf(folder);
    return folder;
  }

  below(path: string): string[] {
    const members = this.#members.get(path);
    return members
      ? [...members].flatMap((member) =>
          (this.owners.has(member) ? [member] : []).concat(this.below(member)),
        )
      : [];
  }

  /** A claim of anyone but `worker` that overlaps the path. */
  rival(path: string, worker: string): { path: string; owner: string } | undefined {
    // Claims that overlap have one owner, so it is enough to check the one that encloses the path.
    const covering = this.owners.has(path) ? path : this.above(path);
    const claim = covering ?? this.below(path).find((each) => this.owners.get(each) !== worker);
    const owner = claim === undefined ? undefined : this.owners.get(claim);
    return claim === undefined || owner === undefined || owner === worker
      ? undefined
      : { path: claim, owner };
  }

  of(owner: string): string[] {
    return [...this.owners].flatMap(([path, each]) => (each === owner ? [path] : [])).sort();
  }
}
