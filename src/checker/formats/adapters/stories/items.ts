import { quote } from "../../../base/words.ts";
import { type DataDocument, isMapping, type Mapping, type Path } from "../../../syntax/data.ts";
import { Fields } from "../../common/fields.ts";
import type { Findings } from "../../common/findings.ts";
import { reportUnreadLists } from "../../common/json-rules.ts";

export const LIST_KEYS = ["userStories", "user_stories", "stories", "features", "tasks"];
const GROUP_KEYS = ["prd", "phases", "epics", "milestones", "categories"];
const CHILD_KEYS = [...LIST_KEYS, "subtasks"];
export const TITLE_KEYS = ["title", "name", "content", "description"];

interface Item {
  path: Path;
  value: unknown;
  /** The index of the parent item, or -1. */
  parent: number;
}

export const hasState = (value: Mapping) => "passes" in value || "status" in value;
const holdsMappings = (value: unknown): value is unknown[] =>
  Array.isArray(value) && value.some(isMapping);
/** Under a story, objects that have no state and lead to none are only its steps. */
const holdsChildren = (value: unknown): boolean =>
  typeof value === "object" &&
  value !== null &&
  Object.values(value).some(
    (each) => isMapping(each) && (hasState(each) || childKeysOf(each).length > 0),
  );
export const childKeysOf = (item: Mapping) =>
  CHILD_KEYS.filter((key) => key in item && holdsChildren(item[key]));
const looksLikeItem = (value: unknown) =>
  isMapping(value) &&
  (hasState(value) || ["title", "name", "description"].some((key) => key in value));

/** Whether JSON has the shape of this format, however empty. */
export function holdsStories(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0 || value.some(looksLikeItem);
  if (!isMapping(value)) return false;
  const isList = (member: unknown) =>
    Array.isArray(member) ||
    (isMapping(member) &&
      Object.values(member).some((each) => looksLikeItem(each) || holdsMappings(each)));
  const isGroup = (member: unknown) => isMapping(member) && holdsStories(member);
  const holdsGroup = (member: unknown) =>
    isGroup(member) || Object.values(member ?? {}).some(isGroup);
  return (
    LIST_KEYS.some((key) => isList(value[key])) || GROUP_KEYS.some((key) => holdsGroup(value[key]))
  );
}

/**
 * Walks wrappers, groups and lists in the order they are written. A visit that gives a boolean says
 * whether the value was read; what is not is searched for open work.
 */
export function findItems(
  findings: Findings,
  document: DataDocument,
  listKeys: readonly string[],
): { items: Item[]; lastList: Path | undefined } {
  const items: Item[] = [];
  let lastList: Path | undefined;

  const visitGroup = (group: Mapping, path: Path, parent: number) => {
    const read = Object.keys(group).filter(
      (key) => listKeys.includes(key) || GROUP_KEYS.includes(key),
    );
    const hasList = read.some((key) => listKeys.includes(key) && holdsMappings(group[key]));
    const visited = read.filter((key) => {
      const member = group[key];
      if (!listKeys.includes(key)) return visitGroups(member, [...path, key], parent);
      const isText = Array.isArray(member) && member.length > 0 && !holdsMappings(member);
      if (isText && (hasList || path.length > 1)) {
        // Texts beside a list of stories are a summary. Texts that are alone in a phase may be
        // tasks.
        const message = `The list ${quote(key)} holds plain values, so it is not read as tasks. Expected objects with a title and a status.`;
        const { value } = document.locate([...path, key]);
        if (hasList) findings.warn("invalid-value", message, value);
        else findings.doubt("unread-list", message, value);
        return true;
      }
      return visitList(member, [...path, key], parent);
    });
    reportUnreadLists(new Fields(findings, document, path, group), visited);
  };

  const visitGroups = (value: unknown, path: Path, parent: number): boolean => {
    if (isMapping(value) && holdsStories(value)) visitGroup(value, path, parent);
    else if (typeof value !== "object" || value === null || !Object.values(value).some(holdsItems))
      return false;
    else
      for (const [key, member] of entriesOf(value, path))
        visitMember(member, [...path, key], parent);
    return true;
  };

  const visitMember = (member: unknown, path: Path, parent: number) => {
    if (Array.isArray(member)) visitList(member, path, parent);
    else if (isMapping(member) && (holdsStories(member) || !hasState(member)))
      visitGroup(member, path, parent);
    else visitItem(member, path, parent);
  };

  const visitList = (list: unknown, path: Path, parent: number): boolean => {
    if (!Array.isArray(list)) return visitKeyedList(list, path, parent);
    if (parent < 0 && (list.length > 0 || items.length === 0)) lastList = path;
    for (let nth = 0; nth < list.length; nth++) visitItem(list[nth], [...path, nth], parent);
    return true;
  };

  /** A mapping in place of a list holds stories by their ids, or lists by their names. */
  const visitKeyedList = (list: unknown, path: Path, parent: number): boolean => {
    const isWork = (member: unknown) => looksLikeItem(member) || holdsItems(member);
    if (!isMapping(list) || !Object.values(list).some(isWork)) return false;
    for (const [key, member] of entriesOf(list, path)) {
      if (Array.isArray(member)) {
        visitList(member, [...path, key], parent);
        continue;
      }
      visitItem(member, [...path, key], parent);
      if (parent < 0) lastList = path;
    }
    return true;
  };

  const visitItem = (value: unknown, path: Path, parent: number) => {
    const childKeys = isMapping(value) ? childKeysOf(value) : [];
    if (childKeys.length === 0 || !isMapping(value)) {
      items.push({ path, value, parent });
      return;
    }
    // Without a state, it only groups its children.
    const isTask = hasState(value);
    const own = isTask ? items.length : parent;
    if (isTask) items.push({ path, value, parent });
    else reportUnreadLists(new Fields(findings, document, path, value), childKeys);
    for (const key of childKeys) visitList(value[key], [...path, key], own);
  };

  const holdsItems = (value: unknown) =>
    isMapping(value) ? CHILD_KEYS.some((key) => holdsMappings(value[key])) : holdsMappings(value);
  const entriesOf = (value: object, path: Path): [string | number, unknown][] =>
    Array.isArray(value)
      ? [...value.entries()]
      : document.keys(path).map((key) => [key, (value as Mapping)[key]]);

  if (isMapping(document.value)) visitGroup(document.value, [], -1);
  else visitList(document.value, [], -1);
  return { items, lastList };
}
