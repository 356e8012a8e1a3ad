import { refused } from "./errors.ts";
import { quote } from "./words.ts";

/** A claim's one spelling, or undefined for a path that cannot be claimed. */
export function normalPath(path: string): string | undefined {
  const parts = path
    .normalize("NFC")
    .split(/[\\/]/)
    .filter((part) => part !== "" && part !== ".");
  // biome-ignore lint/suspicious/noControlCharactersInRegex: no path to claim has these
  const isAbsolute = /^(?:[\\/]|[A-Za-z]:[\\/])|[\u0000-\u001f]/.test(path);
  if (path.trim() === "" || isAbsolute || parts.some((part) => part === ".." || part.toLowerCase() === ".git"))
    return undefined;
  return parts.join("/") || ".";
}

export function requirePath(path: string): string {
  const normal = normalPath(path);
  if (normal !== undefined) return normal;
  throw refused(
    "bad-path",
    `The path ${quote(path)} cannot be claimed. Expected one from the repository's root, without ".." or ".git".`,
  );
}

export function covers(claim: string, path: string): boolean {
  return claim === "." || claim === path || path.startsWith(`${claim}/`);
}

export function overlap(a: string, b: string): boolean {
  return covers(a, b) || covers(b, a);
}

function foldersAbove(path: string): string[] {
  const above = path === "." ? [] : ["."];
  for (let end = path.indexOf("/"); end >= 0; end = path.indexOf("/", end + 1)) above.push(path.slice(0, end));
  return above;
}

/** Who owns which path. Overlaps are found without a look at every claim, which keeps a long journal linear. */
export class Claims {
  readonly owners = new Map<string, string>();
  /** By folder and owner, the claims below it. */
  readonly #below = new Map<string, Map<string, Set<string>>>();

  set(path: string, owner: string | undefined): void {
    const old = this.owners.get(path);
    for (const folder of foldersAbove(path)) {
      const byOwner = this.#below.get(folder) ?? new Map<string, Set<string>>();
      this.#below.set(folder, byOwner);
      if (old !== undefined) byOwner.get(old)?.delete(path);
      if (owner !== undefined) byOwner.set(owner, (byOwner.get(owner) ?? new Set<string>()).add(path));
    }
    if (owner === undefined) this.owners.delete(path);
    else this.owners.set(path, owner);
  }

  /** A claim of anyone but `worker` that overlaps the path. */
  rival(path: string, worker: string): { path: string; owner: string } | undefined {
    for (const claim of [...foldersAbove(path), path]) {
      const owner = this.owners.get(claim);
      if (owner !== undefined && owner !== worker) return { path: claim, owner };
    }
    for (const [owner, paths] of this.#below.get(path) ?? []) {
      if (owner !== worker) for (const claim of paths) return { path: claim, owner };
    }
    return undefined;
  }

  above(path: string): string | undefined {
    return foldersAbove(path).find((folder) => this.owners.has(folder));
  }

  below(path: string, owner: string): string[] {
    return [...(this.#below.get(path)?.get(owner) ?? [])];
  }

  of(owner: string): string[] {
    return [...this.owners].flatMap(([path, each]) => (each === owner ? [path] : [])).sort();
  }
}
