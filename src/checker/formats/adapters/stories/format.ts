import { FIRST_TASK } from "../../common/new-task.ts";
import type { FormatDefinition } from "../../definition.ts";
import { holdsStories } from "./items.ts";
import { isKnownByTitle, readStories } from "./read.ts";

export const storiesFormat: FormatDefinition<"stories"> = {
  name: "stories",
  syntax: "json",
  isImported: true,
  goesByTitle: isKnownByTitle,
  names: ["prd.json", "feature_list.json"],
  places: [
    "prd.json",
    "feature_list.json",
    "scripts/ralph/prd.json",
    "scripts/ralph/feature_list.json",
  ],
  detect: ({ jsonValue }) => holdsStories(jsonValue),
  read: (input) => readStories(input.readJson()),
  starter: {
    path: "prd.json",
    holdsProtect: true,
    render: (project, $schema, keys) => ({
      $schema,
      project,
      ...keys,
      userStories: [{ id: "US-001", ...FIRST_TASK, acceptanceCriteria: [], passes: false }],
    }),
  },
};
