import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { invalid } from "../checker/base/errors.ts";
import { isMapping, type Mapping } from "../checker/syntax/data.ts";
import { env, randomName, sleepSync } from "../system/environment.ts";
import {
  attempt,
  entriesOf,
  parseJsonBytes,
  readBytes,
  statOf,
  withFileErrors,
} from "../system/files.ts";
import { WHILE_WAITING } from "../system/lock.ts";
import { type Remote, RemoteState } from "./remote.ts";
import type { Project } from "./root.ts";

// A sandbox keeps an agent from git's objects, from the user's SSH agent, and from a remote that is a
// folder. So the run reads and pushes the shared files for it, and nothing else. They talk through files.

const FOLDER_VARIABLE = "LOOPFILE_RELAY";
const POLL_MS = 20;
/** The run may be busy with another job's git commands. */
const PATIENCE_MS = 120_000;
const SHARED_NAME = /^[\w./-]+$/;
const NO_LIMIT = 2 ** 29;

/** The reader never sees half a message, and a link that lies in wait is not followed. */
function send(file: string, message: Mapping): void {
  const staged = `${file}.${randomName()}`;
  writeFileSync(staged, JSON.stringify(message), { flag: "wx" });
  renameSync(staged, file);
}

function receive(file: string): Mapping {
  const message = parseJsonBytes(readBytes(file, NO_LIMIT));
  rmSync(file);
  return isMapping(message) ? message : {};
}

function encoded(files: Iterable<[string, Uint8Array | undefined]>): Mapping {
  const result: Mapping = {};
  for (const [name, bytes] of files)
    if (bytes) result[name] = Buffer.from(bytes).toString("base64");
  return result;
}

function decoded(files: unknown): Map<string, Uint8Array> {
  const result = new Map<string, Uint8Array>();
  for (const [name, text] of Object.entries(isMapping(files) ? files : {}))
    if (SHARED_NAME.test(name)) result.set(name, Buffer.from(String(text), "base64"));
  return result;
}

/** The run's side, for the length of one turn. */
export class RemoteRelay {
  /** What the agent needs in order to find it. */
  readonly env: Record<string, string>;
  readonly #project: Project;
  readonly #remote: string;
  readonly #folder: string;
  /** The states that the agent has read, by their commits. A push must build on the one that was read. */
  readonly #states = new Map<unknown, RemoteState>();
  readonly #timer: ReturnType<typeof setInterval>;
  readonly #serve = () => {
    for (const { name } of attempt(() => entriesOf(this.#folder)) ?? []) {
      const file = join(this.#folder, name);
      if (name.endsWith(".ask")) attempt(() => send(`${file}ed`, this.#answer(receive(file))));
    }
  };

  constructor(project: Project, remote: string) {
    this.#project = project;
    this.#remote = remote;
    this.#folder = join(project.own, `relay-${randomName()}`);
    withFileErrors("write", this.#folder, () => mkdirSync(this.#folder, { recursive: true }));
    this.env = { [FOLDER_VARIABLE]: this.#folder };
    this.#timer = setInterval(this.#serve, POLL_MS);
    // The agent asks while it holds the lock, for which this process may be waiting.
    WHILE_WAITING.add(this.#serve);
  }

  close(): void {
    clearInterval(this.#timer);
    WHILE_WAITING.delete(this.#serve);
    attempt(() => rmSync(this.#folder, { recursive: true }));
  }

  /** A question has `names` to read or `files` to push. The first one has no `commit`. */
  #answer({ commit, names, files }: Mapping): Mapping {
    try {
      const state = this.#states.get(commit) ?? new RemoteState(this.#project, this.#remote);
      this.#states.set(state.commit, state);
      if (files) return { isPushed: state.commit === commit && state.push(decoded(files)) };
      const wanted = Array.isArray(names) ? names.map(String) : [];
      const contents = state.read(wanted.filter((name) => SHARED_NAME.test(name)));
      const read = encoded(wanted.map((name, nth) => [name, contents[nth]]));
      return { commit: state.commit, files: read };
    } catch (error) {
      return { error: (error as Error).message };
    }
  }
}

/** The agent's side. */
class RelayedState implements Remote {
  readonly #folder: string;
  #commit: unknown;

  constructor(folder: string) {
    this.#folder = folder;
  }

  read(names: readonly string[]): (Uint8Array | undefined)[] {
    const answer = this.#ask({ commit: this.#commit, names });
    this.#commit = answer.commit;
    const files = decoded(answer.files);
    return names.map((name) => files.get(name));
  }

  push(files: ReadonlyMap<string, Uint8Array>): boolean {
    return this.#ask({ commit: this.#commit, files: encoded(files) }).isPushed === true;
  }

  #ask(question: Mapping): Mapping {
    const file = join(this.#folder, `${process.pid}-${randomName()}.ask`);
    withFileErrors("write", file, () => send(file, question));
    const deadline = Date.now() + PATIENCE_MS;
    while (!statOf(`${file}ed`)) {
      if (Date.now() > deadline || !statOf(this.#folder))
        throw invalid(
          "store-error",
          "The run that reaches the remote for this agent does not answer.",
        );
      sleepSync(POLL_MS);
    }
    const answer = receive(`${file}ed`);
    if (typeof answer.error === "string") throw invalid("store-error", answer.error);
    return answer;
  }
}

/** The shared files on a remote, through the run if it has offered that for this remote and project. */
export function openRemote(project: Project, name: string): Remote {
  const folder = env(FOLDER_VARIABLE);
  const isOffered =
    folder !== undefined && dirname(folder) === project.own && name === env("LOOPFILE_REMOTE");
  return isOffered && statOf(folder) ? new RelayedState(folder) : new RemoteState(project, name);
}
