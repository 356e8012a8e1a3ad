import { join } from "node:path";
import { readIfPresent, textOf } from "../../system/files.ts";
import type { Writes } from "../../system/writes.ts";
import { SettingsEdit } from "./settings-edit.ts";

/** One file that an installation changes; null stands for no file. */
export interface FileChange {
  path: string;
  before: string | null;
  after: string | null;
}

/** The files of a project as they are to be, before anything is written. */
export class PendingFiles {
  readonly root: string;
  readonly #before = new Map<string, Uint8Array | undefined>();
  readonly #after = new Map<string, Uint8Array | undefined>();

  constructor(root: string) {
    this.root = root;
  }

  get(path: string): Uint8Array | undefined {
    if (!this.#before.has(path)) this.#before.set(path, readIfPresent(join(this.root, path)));
    return this.#after.has(path) ? this.#after.get(path) : this.#before.get(path);
  }

  text(path: string): string | undefined {
    const bytes = this.get(path);
    return bytes && textOf(bytes);
  }

  set(path: string, bytes: Uint8Array | undefined): void {
    this.get(path);
    this.#after.set(path, bytes);
  }

  /** A file that the edit leaves with nothing in it is removed. */
  editJson(path: string, edit: (settings: SettingsEdit) => void): void {
    const settings = new SettingsEdit(path, this.get(path) ?? "");
    const before = settings.text;
    edit(settings);
    if (settings.text !== before)
      this.set(
        path,
        /^\{\s*(?:"version": 1\s*)?\}\s*$/.test(settings.text) ? undefined : settings.bytes,
      );
  }

  changes(): FileChange[] {
    const show = (bytes: Uint8Array | undefined) => (bytes ? textOf(bytes) : null);
    const all = [...this.#after].map(([path, bytes]) => ({
      path,
      before: show(this.#before.get(path)),
      after: show(bytes),
    }));
    return all.filter(({ before, after }) => before !== after);
  }

  commit(writes: Writes): void {
    for (const { path } of this.changes()) {
      const bytes = this.#after.get(path);
      if (bytes) writes.replace(join(this.root, path), this.#before.get(path), bytes);
      else writes.remove(join(this.root, path));
    }
  }
}
