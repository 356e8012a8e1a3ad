import type { FormatDefinition } from "../../definition.ts";
import { entriesIn, isTitle } from "./entry.ts";
import type { OutlineLayout } from "./read.ts";
import { readOutline } from "./read.ts";

export const outlineFormat: FormatDefinition<"outline", OutlineLayout> = {
  name: "outline",
  syntax: "markdown",
  isImported: true,
  isFallback: true,
  idsFollowText: true,
  places: ["conductor/tracks.md"],
  whereTasksGo: 'A task is a heading with a line such as "**Status**: Not Started" under it.',
  // Many pages that are no plans have a status under their title, or a tick before a heading.
  detect: (input) => entriesIn(input).some((entry) => !isTitle(entry.section) && entry.isKnown),
  read: readOutline,
};
