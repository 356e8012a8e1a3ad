import { appendFileSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { escapeInvisible } from "../../checker/syntax/data.ts";
import { readSettings } from "../../store/records.ts";
import type { Project } from "../../store/root.ts";
import { prepareStateFolder } from "../../store/transaction.ts";
import { randomName } from "../../system/environment.ts";
import { attempt, causeOf, entriesOf, statOf } from "../../system/files.ts";
import { maskSecrets } from "../../system/secrets.ts";
import type { Happening, RunEvent } from "../types.ts";

const MOST_FILES = 200;
/** Of a turn's output, only the start and the end are kept. */
const KEPT_START = 2 ** 20;
const KEPT_END = 2 ** 18;
const DAY_MS = 24 * 60 * 60_000;
const DEFAULT_KEEP_DAYS = 30;

export const runsFolderOf = ({ own }: Project) => join(own, "runs");
export const eventsFileIn = (folder: string) => join(folder, "events.jsonl");

export function turnFileIn(folder: string, turn: number, kind: "prompt.md" | "output.log"): string {
  return join(folder, `${String(turn).padStart(3, "0")}.${kind}`);
}

/** Ids sort by the time at which their runs began. */
export function newRunId(): string {
  return `${new Date().toISOString().replace(/[-:.]/g, "")}-${randomName().slice(0, 4)}`;
}

/** What is older than this is removed when a loop starts. */
export function oldestKeptTime(project: Project): number {
  return Date.now() - (readSettings(project).keepRunsFor ?? DEFAULT_KEEP_DAYS) * DAY_MS;
}

/** Removes the histories in which nothing has happened for some days. */
export function pruneRuns(project: Project): void {
  const oldest = oldestKeptTime(project);
  for (const { name } of entriesOf(runsFolderOf(project))) {
    const folder = join(runsFolderOf(project), name);
    if ((statOf(eventsFileIn(folder))?.mtimeMs ?? oldest) < oldest)
      attempt(() => rmSync(folder, { recursive: true }));
  }
}

/**
 * Writes the history of one run. Only that run appends to it, so it needs no lock. A failure to
 * write stops no run.
 */
export class Recorder {
  readonly folder: string;
  /** Why a part of the history could not be written. */
  failure: string | undefined;
  /** Whether the folder was removed under it, since this was last set to false. */
  wasLost = false;
  readonly #lines: string[] = [];
  readonly #onEvent: ((event: RunEvent) => void) | undefined;

  constructor(folder: string, onEvent?: (event: RunEvent) => void) {
    this.folder = folder;
    this.#onEvent = onEvent;
  }

  record(happening: Happening): void {
    const own =
      happening.type === "turn-end"
        ? { ...happening, files: happening.files.slice(0, MOST_FILES) }
        : happening;
    // The command to resume is masked word by word already, which keeps its quotes whole.
    const masked = (key: string, value: unknown) =>
      typeof value === "string" && key !== "resume" ? maskSecrets(value) : value;
    const line = escapeInvisible(
      JSON.stringify({ version: 1, at: new Date().toISOString(), ...own }, masked),
    );
    this.#append(eventsFileIn(this.folder), `${line}\n`);
    this.#lines.push(line);
    this.#onEvent?.(JSON.parse(line));
  }

  beginTurn(
    turn: number,
    task: string | undefined,
    title: string,
    prompt: string,
    cap?: number,
  ): void {
    this.record({ type: "turn", turn, task, title, cap });
    this.#append(turnFileIn(this.folder, turn, "prompt.md"), maskSecrets(prompt));
  }

  /** Streams text, in which secrets are masked already, to a turn's output. */
  outputOf(turn: number): { write(text: string): void; close(): void } {
    const file = turnFileIn(this.folder, turn, "output.log");
    let total = 0;
    /** How many bytes did not fit into the start, and the last of those. */
    let overflow = 0;
    let tail = "";
    return {
      write: (text) => {
        const size = Buffer.byteLength(text);
        total += size;
        if (total <= KEPT_START) {
          this.#append(file, text);
        } else {
          overflow += size;
          tail = (tail + text).slice(-KEPT_END);
        }
      },
      close: () => {
        if (overflow === 0) return;
        const dropped = overflow - Buffer.byteLength(tail);
        const gap = dropped > 0 ? `[${dropped} bytes are left out here]\n` : "";
        this.#append(file, gap + tail);
      },
    };
  }

  /**
   * Makes the folder. If it was removed, as "git clean -x" does, the events are written again from
   * memory.
   */
  restore(): void {
    if (statOf(this.folder)) return;
    this.wasLost ||= this.#lines.length > 0;
    prepareStateFolder(dirname(dirname(this.folder)));
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    appendFileSync(eventsFileIn(this.folder), this.#lines.map((line) => `${line}\n`).join(""));
  }

  #append(file: string, text: string): void {
    try {
      this.restore();
      appendFileSync(file, text);
    } catch (error) {
      this.failure ??= `The history in ${this.folder} is not whole: ${causeOf(error)}.`;
    }
  }
}
