import { clip, listOf, oneLine } from "../../checker/base/words.ts";
import { type Claim, keyOf, type Subject } from "./claims.ts";
import type { Committer } from "./commit.ts";
import type { Reporter } from "./reporter.ts";
import type { RunParts } from "./session.ts";
import type { SetAside } from "./set-aside.ts";

/** How long the hooks of a commit may take once the run has been told to end. */
const LAST_COMMIT_MS = 5000;

export function subjectLine(template: string | undefined, id: string, title: string): string {
  const filled = (template ?? "{id}: {title}").replace(/\{id\}|\{title\}/g, (key) =>
    key === "{id}" ? id : title,
  );
  return clip(oneLine(filled), 100);
}

/** What becomes of each task's files under `--commit` and `--set-aside`. */
export class TaskFiles {
  #pending: { key: string; subject: string } | undefined;
  readonly #parts: RunParts;
  readonly #reporter: Reporter;
  readonly #committer: Committer | undefined;
  readonly #setAside: SetAside | undefined;

  constructor(parts: RunParts, reporter: Reporter, committer?: Committer, setAside?: SetAside) {
    this.#parts = parts;
    this.#reporter = reporter;
    this.#committer = committer;
    this.#setAside = setAside;
  }

  begin(claim: Claim): void {
    this.#committer?.beginTask(keyOf(claim));
  }

  beforeTurn(claim: Claim): void {
    this.#setAside?.beginTask(keyOf(claim));
  }

  leave(claim: Claim): void {
    this.#committer?.leaveTask(keyOf(claim));
  }

  noteFinished(all: readonly Subject[]): void {
    const [first] = all;
    if (!first) return;
    const names = all.map((each) => this.#reporter.nameOf(each));
    const title = first.task?.title ?? "Close the plan";
    const subject =
      all.length > 1
        ? `Finish ${listOf(names)}`
        : subjectLine(this.#parts.options.subject, this.#reporter.nameOf(first), title);
    this.#pending = { key: keyOf(first), subject };
  }

  noteRenewal(): void {
    this.#pending ??= { key: "", subject: "Renew the receipts" };
  }

  async commitFinished(): Promise<void> {
    const pending = this.#pending;
    this.#pending = undefined;
    if (!pending || !this.#committer) return;
    const { signal } = this.#parts;
    const limit = signal.aborted ? AbortSignal.timeout(LAST_COMMIT_MS) : signal;
    this.#reporter.note(await this.#committer.commit(pending.key, pending.subject, limit));
  }

  async setAside(claim: Claim, isAlone: boolean): Promise<void> {
    const note = this.#setAside?.move(this.#reporter.nameOf(claim), isAlone);
    if (!note) return;
    this.#reporter.note(note);
    if (!this.#setAside?.hasUndoneCommits) return;
    this.#pending = { key: keyOf(claim), subject: `Set ${claim.id} aside` };
    await this.commitFinished();
  }
}
