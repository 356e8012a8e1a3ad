import { OPEN_BRACKET } from "./characters.ts";
import type { Mapping } from "./data.ts";
import { FLOW_SCALAR, freeKey, KEY, scalarOf, UNSURE } from "./yaml-scalars.ts";

// Lists in brackets and mappings in braces, on one line and not nested, as the YAML shortcut reads
// them.

const ENTRY = `${KEY}: +(?:${FLOW_SCALAR})`;
const LIST = `\\[ *(?:(?:${FLOW_SCALAR})(?: *, *(?:${FLOW_SCALAR}))* *)?\\]`;
const MAPPING = `\\{ *(?:${ENTRY}(?: *, *${ENTRY})* *)?\\}`;
export const FLOW = `${LIST}|${MAPPING}`;
const MEMBER = new RegExp(`(?:(?<key>${KEY}): +)?(?<written>${FLOW_SCALAR})`, "g");

interface FlowMember {
  /** Where it starts in the collection's text. */
  offset: number;
  key: string | undefined;
  written: string;
}

export function flowMembersOf(collection: string): FlowMember[] {
  const members: FlowMember[] = [];
  MEMBER.lastIndex = 0;
  for (let found = MEMBER.exec(collection); found; found = MEMBER.exec(collection)) {
    members.push({
      offset: found.index,
      key: found.groups?.key,
      written: found.groups?.written ?? "",
    });
  }
  return members;
}

/** The value of a text that matches `FLOW`, or `UNSURE`. */
export function flowOf(collection: string): unknown {
  return collection.charCodeAt(0) === OPEN_BRACKET ? listOf(collection) : mappingOf(collection);
}

function listOf(collection: string): unknown {
  if (collection.includes(",")) {
    const items = flowMembersOf(collection).map(({ written }) => scalarOf(written));
    return items.includes(UNSURE) ? UNSURE : items;
  }
  const only = collection.slice(1, -1).trim();
  if (only === "") return [];
  const item = scalarOf(only);
  return item === UNSURE ? UNSURE : [item];
}

function mappingOf(collection: string): unknown {
  const mapping: Mapping = {};
  for (const { key = "", written } of flowMembersOf(collection)) {
    const value = scalarOf(written);
    if (value === UNSURE || !freeKey(key, mapping)) return UNSURE;
    mapping[key] = value;
  }
  return mapping;
}
