import { listOf, quote } from "../../../base/words.ts";
import { newTask } from "../../../model/plan.ts";
import { isClosed, normalWord, type State, stateOfWord } from "../../../model/state.ts";
import { isMapping } from "../../../syntax/data.ts";
import { Fields } from "../../common/fields.ts";
import type { Input } from "../../common/input.ts";
import { readPlanKeys } from "../../common/plan-keys.ts";
import type { ListLayout, ReadOptions } from "../../definition.ts";
import { SPRINT, Story, titleOfStory } from "./story.ts";

/**
 * BMAD's words for a story, in the order in which it takes them up. A review is the agent's work
 * there.
 */
const STATE_BY_WORD = new Map<string, State>([
  ["in progress", "in_progress"],
  ["review", "in_progress"],
  ["ready for dev", "todo"],
  ["drafted", "todo"],
  ["backlog", "todo"],
  ["awaiting operator", "blocked"],
  ["done", "done"],
]);
const RANKS: Readonly<Record<string, number>> = {
  "in progress": 0,
  review: 1,
  "ready for dev": 2,
  drafted: 2,
};

export function readSprint(input: Input, options: ReadOptions): ListLayout | undefined {
  const { findings, plan } = input;
  const file = input.readYaml();
  if (!file) return undefined;
  plan.title = file.text("project");
  readPlanKeys(file, plan);
  const sprint = new Fields(findings, file.document, SPRINT);
  const keys = isMapping(file.values.development_status) ? file.document.keys(SPRINT) : [];
  for (const key of keys.filter((each) => !/^epic-[\d.]+[a-z]?(?:-retrospective)?$/i.test(each))) {
    const story = new Story(sprint, key, options);
    const word = normalWord(story.word);
    const state = STATE_BY_WORD.get(word) ?? stateOfWord(word);
    if (!state) {
      const expected = listOf(
        [...STATE_BY_WORD.keys()].map((each) => each.replaceAll(" ", "-")),
        "or",
      );
      sprint.report(
        key,
        "unknown-status",
        "warning",
        `The status ${quote(sprint.values[key])} is unknown, so the story counts as todo. Expected ${expected}.`,
      );
    }
    const task = newTask(key, titleOfStory(key), state ?? "todo", story);
    task.rank = Object.hasOwn(RANKS, word) ? (RANKS[word] as number) : 3;
    if (word === "awaiting operator") task.reason = "it waits for an operator";
    findings.add(task);
  }
  reportEmptyEpics(sprint, keys);
  for (const key of Object.keys(file.values).filter((each) => /^\d+-\d+[a-z]?-/.test(each)))
    findings.doubt(
      "unread-list",
      "This story is not under development_status, so it is not read. Indent it.",
      file.span(key),
    );
  return { plan, document: file.document, list: SPRINT };
}

function reportEmptyEpics(sprint: Fields, keys: readonly string[]): void {
  const withStories = new Set(keys.map((key) => /^\d+/.exec(key)?.[0]));
  for (const key of keys) {
    const number = /^epic-(?<number>\d+)$/i.exec(key)?.groups?.number;
    if (
      !number ||
      withStories.has(number) ||
      isClosed(stateOfWord(sprint.text(key) ?? "") ?? "todo")
    )
      continue;
    sprint.findings.doubt(
      "open-status",
      "This epic is open, and has no story. Add its stories, or set it to done.",
      sprint.span(key),
    );
  }
}
