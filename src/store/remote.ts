import { invalid } from "../checker/base/errors.ts";
import { quote } from "../checker/base/words.ts";
import { randomName } from "../system/environment.ts";
import {
  commitTree,
  fetchRef,
  git,
  isLostRace,
  pushAddressOf,
  readBlobs,
  tryGit,
} from "../system/git.ts";
import type { Project } from "./root.ts";

const REF = "refs/loopfile/state";
const NETWORK = { timeout: 30_000 };
/** The ref holds one tree, without folders. */
const flat = (name: string) => name.replaceAll("/", "-");

/** The shared files as they stood on a remote at one moment. */
export interface Remote {
  read(names: readonly string[]): (Uint8Array | undefined)[];
  /** Replaces files, unless the remote has changed since it was read: then it gives false. */
  push(files: ReadonlyMap<string, Uint8Array>): boolean;
}

/**
 * The shared files as they stand on a git remote's dedicated ref. Only git's object store is
 * written locally.
 */
export class RemoteState implements Remote {
  readonly #top: string;
  readonly #name: string;
  /** Empty while the ref does not exist. */
  readonly commit: string;

  constructor({ git: repository }: Project, name: string) {
    if (!repository)
      throw invalid("store-error", "--remote needs a git repository, and this project is none.");
    this.#top = repository.top;
    this.#name = name;
    this.commit =
      fetchRef(this.#top, pushAddressOf(this.#top, name), REF, (args) => this.#reach(args)) ?? "";
  }

  read(names: readonly string[]): (Uint8Array | undefined)[] {
    const blobs = names.map((name) => `${this.commit}:${flat(name)}`);
    return this.commit ? readBlobs(this.#top, blobs) : [];
  }

  push(files: ReadonlyMap<string, Uint8Array>): boolean {
    const top = this.#top;
    const old = this.commit ? git(top, ["ls-tree", "--full-tree", this.commit]).split("\n") : [];
    const kept = old.filter(
      (line) => ![...files.keys()].some((name) => line.endsWith(`\t${flat(name)}`)),
    );
    const added = [...files].map(
      ([name, input]) =>
        `100644 blob ${git(top, ["hash-object", "-w", "--stdin"], { input })}\t${flat(name)}`,
    );
    const tree = git(top, ["mktree"], { input: `${[...kept, ...added].join("\n")}\n` });
    // Two equal commits would both count as pushed, so each has a message of its own.
    const commit = commitTree(top, tree, `Loopfile state ${randomName()}`, [this.commit]);
    const lease = `--force-with-lease=${REF}:${this.commit}`;
    const options = [
      "--porcelain",
      "--no-verify",
      "--no-follow-tags",
      "--recurse-submodules=no",
      lease,
    ];
    const { ok, text, error } = tryGit(
      top,
      ["push", ...options, this.#name, `${commit}:${REF}`],
      NETWORK,
    );
    if (ok || isLostRace(text + error)) return ok;
    throw this.#unreachable(error);
  }

  #reach(args: string[]): string {
    const { ok, text, error } = tryGit(this.#top, args, NETWORK);
    if (!ok) throw this.#unreachable(error);
    return text;
  }

  #unreachable(cause: string): Error {
    const message = `The remote ${quote(this.#name)} cannot be used, so nothing was claimed or changed: ${cause}`;
    return invalid("store-error", message);
  }
}
