import { quote } from "../../base/words.ts";
import { isClosed, stateOfWord } from "../../model/state.ts";
import { isMapping, type Mapping, type Path } from "../../syntax/data.ts";
import type { Fields } from "./fields.ts";

/** Keys that say that their work is not asked for, or is past. `searchResultsStories` only names a topic. */
const NO_WORK =
  /future|out.?of.?scope|optional|archiv|^\W*_?(?:template|example)|(?:template|example|history|result)s?$/i;

/** "Open" is also said of what nobody has to work on. Any other status makes even these a task. */
const MAY_STAY_OPEN = /risk|known|question|request/i;

export function reportUnreadable(fields: Fields, item: unknown): void {
  const message = `This item is ${quote(item)}, so it cannot be read as a task. Expected an object with a title and a status.`;
  fields.findings.error("unreadable-item", message, fields.span());
}

/** A status alone is a setting. Work also says what it is. */
function isNamed(item: Mapping): boolean {
  return (
    "id" in item ||
    Object.keys(item).some((key) => key !== "status" && typeof item[key] === "string")
  );
}

function looksOpen(item: unknown, countsByStatus: boolean): boolean {
  if (!isMapping(item) || !isNamed(item)) return false;
  const state =
    typeof item.status === "string"
      ? stateOfWord(item.status.replace(/^failed$/i, "failing"))
      : undefined;
  if (state && isClosed(state)) return false;
  if (item.passes === false || item.passes === "false") return true;
  return countsByStatus && (state !== undefined || item.completed === false || item.done === false);
}

const isScalar = (value: unknown) => typeof value !== "object";

/** Whether a mapping is no task and holds none. */
function isPlainNote(mapping: Mapping): boolean {
  for (const key in mapping) if (key === "passes" || typeof mapping[key] === "object") return false;
  return true;
}

/** Reports what looks like open work under keys other than `read`, at any depth. */
export function reportUnreadLists(fields: Fields, read: readonly string[]): void {
  const { values } = fields;
  for (const key in values) {
    const value = values[key];
    // Nearly every value is a scalar or a list of them.
    if (typeof value !== "object" || value === null) continue;
    const isFlat = Array.isArray(value) ? value.every(isScalar) : isPlainNote(value as Mapping);
    if (!isFlat && !read.includes(key)) visit(fields, value, [key], key);
  }
}

function visit(fields: Fields, value: unknown, path: Path, key: string): void {
  if (typeof value !== "object" || value === null || NO_WORK.test(key)) return;
  // A mapping from ids to tasks is a list too.
  const items = Object.values(value);
  const isList = Array.isArray(value) || (items.length > 0 && items.every(isMapping));
  const isOpenWork = isList
    ? items.some((item) => looksOpen(item, !(MAY_STAY_OPEN.test(key) && item?.status === "open")))
    : looksOpen(value, false);
  if (isOpenWork) {
    const message = `${quote(key)} looks like open work, but is not read as tasks. Move it to the list of tasks, or close it.`;
    fields.findings.doubt("unread-list", message, fields.span(...path));
  } else if (Array.isArray(value)) {
    for (const [nth, item] of value.entries())
      if (typeof item === "object") visit(fields, item, [...path, nth], key);
  } else {
    for (const [name, member] of Object.entries(value))
      visit(fields, member, [...path, name], name);
  }
}

/** Whether any item of a list is a mapping with this key. */
export function anyItemHas(items: readonly unknown[], key: string): boolean {
  return items.some((item) => isMapping(item) && key in item);
}
