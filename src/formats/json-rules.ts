import { isClosed, stateOfWord } from "../model/state.ts";
import { quote } from "../model/words.ts";
import { isMapping, type Path } from "../syntax/data.ts";
import type { Fields } from "./fields.ts";

/** Lists of these often have a status too, and are no work. */
const NOT_WORK = /risk|question|decision|assum|depend|criteri|metric|history|log|archiv|phase|milestone|sprint|epic/i;

export function reportUnreadable(fields: Fields, item: unknown): void {
  const message = `This item is ${quote(item)}, so it cannot be read as a task. Expected an object with a title and a status.`;
  fields.findings.error("unreadable-item", message, fields.span());
}

function looksOpen(item: unknown, key: string): boolean {
  if (!isMapping(item)) return false;
  const state = typeof item.status === "string" ? stateOfWord(item.status) : undefined;
  if (state && isClosed(state)) return false;
  return item.passes === false || (state !== undefined && ("id" in item || "title" in item) && !NOT_WORK.test(key));
}

/** Reports lists under keys other than `read`, at any depth, that look like open work. */
export function reportUnreadLists(fields: Fields, read: readonly string[]): void {
  const visit = (value: unknown, path: Path, key: string): void => {
    if (typeof value !== "object" || value === null) return;
    if (Array.isArray(value) && value.some((item) => looksOpen(item, key))) {
      const message = `The list ${quote(key)} looks like open work, but is not read as tasks. Move its items to the list of tasks, or close them.`;
      fields.findings.warn("unread-list", message, fields.span(...path));
    } else if (Array.isArray(value)) {
      for (const [nth, item] of value.entries()) if (typeof item === "object") visit(item, [...path, nth], key);
    } else {
      for (const [name, member] of Object.entries(value)) visit(member, [...path, name], name);
    }
  };
  for (const [key, value] of Object.entries(fields.values)) if (!read.includes(key)) visit(value, [key], key);
}
