import type { Path, Scalar } from "../../syntax/data.ts";
import type { Edit } from "../../syntax/source.ts";

/** New values by key. `undefined` removes a key. */
export type NewValues = Readonly<Record<string, Scalar | undefined>>;

/** Gives the edits of a file that change its JSON or YAML, and leave the rest as it is written. */
export interface DocumentEditor {
  /** Gives keys of the mapping at `path` new values. */
  update(path: Path, values: NewValues): Edit[];
  /** Makes a key of the mapping at `path` hold a list. */
  setList(path: Path, key: string, items: readonly Scalar[]): Edit[];
  /** Adds an item to the list at `path`, or with a key, an entry to the mapping there. */
  append(path: Path, value: unknown, key?: string): Edit[];
  /** Puts an item before the one at `path`. */
  insert(path: Path, value: unknown): Edit[];
}
