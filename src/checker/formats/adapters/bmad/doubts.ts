import { isClosed } from "../../../model/state.ts";
import type { Path } from "../../../syntax/data.ts";
import type { Fields } from "../../common/fields.ts";
import { stateInSprint } from "./statuses.ts";
import { SPRINT } from "./story.ts";

export const EPIC = /^epic-[\d.]+[a-z]?(?:-retrospective)?$/i;
const STORY = /^\d+-\d+[a-z]?-/;

const isNested = (value: unknown): value is object => typeof value === "object" && value !== null;
const isClosedWord = (value: unknown) => isClosed(stateInSprint(String(value)) ?? "todo");

/** Reports open work that is no line of `development_status`. `keys` are those that it has. */
export function reportHiddenStories(file: Fields, sprint: Fields, keys: readonly string[]): void {
  const withStories = new Set(keys.map((key) => /^\d+/.exec(key)?.[0]));
  for (const key of keys.filter((each) => EPIC.test(each))) {
    const value = sprint.values[key];
    const number = /^epic-(?<number>\d+)$/i.exec(key)?.groups?.number;
    if (isAllClosed(value)) continue;
    if (isNested(value)) {
      const message =
        "What is indented under an epic is not read. Give each story a line beside the epic's.";
      sprint.findings.doubt("unread-list", message, sprint.span(key));
    } else if (number && !withStories.has(number)) {
      const message = "This epic is open, and has no story. Add its stories, or set it to done.";
      sprint.findings.doubt("open-status", message, sprint.span(key));
    }
  }
  for (const [key, value] of Object.entries(file.values)) {
    if (SPRINT.includes(key)) continue;
    const stray = STORY.test(key) ? [] : openStoryIn(value);
    const message = "This story is not under development_status, so it is not read. Move it there.";
    if (stray) file.findings.doubt("unread-list", message, file.span(key, ...stray));
  }
}

function isAllClosed(value: unknown): boolean {
  if (!isNested(value)) return isClosedWord(value);
  const members = Object.entries(value).filter(([key]) => !/-retrospective$/i.test(key));
  return members.length > 0 && members.every(([, member]) => isAllClosed(member));
}

/** The path to the first story below a value that has an open status. A note on a story has none. */
function openStoryIn(value: unknown): Path | undefined {
  if (!isNested(value)) return undefined;
  for (const [key, member] of Object.entries(value)) {
    const state = typeof member === "string" && STORY.test(key) && stateInSprint(member);
    const below = state && !isClosed(state) ? [] : openStoryIn(member);
    if (below) return [Array.isArray(value) ? Number(key) : key, ...below];
  }
  return undefined;
}
