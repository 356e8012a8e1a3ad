import { listOf, quote } from "../../../base/words.ts";
import { newTask } from "../../../model/plan.ts";
import { normalWord } from "../../../model/state.ts";
import { isMapping } from "../../../syntax/data.ts";
import { excerptOf } from "../../../syntax/excerpt.ts";
import { Fields } from "../../common/fields.ts";
import type { Input } from "../../common/input.ts";
import { readPlanKeys } from "../../common/plan-keys.ts";
import type { ListLayout, ReadOptions } from "../../definition.ts";
import { EPIC, reportHiddenStories } from "./doubts.ts";
import { STATE_BY_WORD, stateInSprint } from "./statuses.ts";
import { SPRINT, Story, titleOfStory } from "./story.ts";

const RANKS: Readonly<Record<string, number>> = {
  "in progress": 0,
  contexted: 0,
  review: 1,
  "ready for dev": 2,
  drafted: 2,
};

/**
 * BMAD's agents write a path such as `{project-root}/stories` without quotes, which is no YAML. The
 * brace is read as a sign of the same length. The keys that decide a verdict must be right as they are.
 */
const BARE_PLACEHOLDER =
  /^(?!development_status:|checks:|protect:)(?<key>[\w-]+:[ \t]+)\{(?=\{?[\w-]+\}[ \t]*[^\s#])/gm;
const STAND_IN = "\uff5b";

export function readSprint(input: Input, options: ReadOptions): ListLayout | undefined {
  const { findings, plan } = input;
  const { text } = input.source;
  const file = input.readYaml({
    ...excerptOf(text, { start: 0, end: text.length }),
    text: text.replace(BARE_PLACEHOLDER, `$<key>${STAND_IN}`),
  });
  if (!file) return undefined;
  plan.title = file.text("project")?.replace(STAND_IN, "{") ?? null;
  readPlanKeys(file, plan);
  const sprint = new Fields(findings, file.document, SPRINT);
  const keys = isMapping(file.values.development_status) ? file.document.keys(SPRINT) : [];
  for (const key of keys.filter((each) => !EPIC.test(each))) {
    const story = new Story(sprint, key, options);
    const word = normalWord(story.word);
    const state = stateInSprint(word);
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
  reportHiddenStories(file, sprint, keys);
  return { plan, document: file.document, list: SPRINT };
}
