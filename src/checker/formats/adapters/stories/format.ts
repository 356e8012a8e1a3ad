import type { FormatDefinition, ListLayout } from "../../definition.ts";
import { holdsStories } from "./items.ts";
import { isKnownByTitle, readStories } from "./read.ts";

export const storiesFormat: FormatDefinition<"stories", ListLayout> = {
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
  defaultPath: "prd.json",
  detect: ({ jsonValue }) => holdsStories(jsonValue),
  read: (input) => readStories(input.readJson()),
};
