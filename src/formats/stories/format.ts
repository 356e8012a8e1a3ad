import { FIRST_TASK } from "../common/new-task.ts";
import type { FormatDefinition } from "../definition.ts";
import { holdsStories } from "./items.ts";
import { readStories } from "./read.ts";

export const storiesFormat: FormatDefinition<"stories"> = {
  name: "stories",
  syntax: "json",
  isImported: true,
  goesByTitle: ({ id, source }) => source.data().id === undefined && /^\d+$/.test(id),
  names: ["prd.json", "feature_list.json"],
  places: ["prd.json", "feature_list.json", "scripts/ralph/prd.json", "scripts/ralph/feature_list.json"],
  detect: ({ jsonValue }) => holdsStories(jsonValue),
  read: readStories,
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
