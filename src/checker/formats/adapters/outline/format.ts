import { numberOf } from "../../common/headings.ts";
import type { FormatDefinition } from "../../definition.ts";
import { type Entry, entriesIn, isTitle } from "./entry.ts";
import type { OutlineLayout } from "./read.ts";
import { readOutline } from "./read.ts";

const PLAN_NAME = /plan|task|todo|roadmap|stor(?:y|ies)|backlog|phase|sprint/;
const PLAN_TITLE = /^# .*\bplan\b/im;

const isStated = (entry: Entry) => !isTitle(entry.section) && entry.isKnown;
const isNumbered = ({ section }: Entry) => numberOf(section.heading.text) !== undefined;

export const outlineFormat: FormatDefinition<"outline", OutlineLayout> = {
  name: "outline",
  syntax: "markdown",
  isImported: true,
  isFallback: true,
  idsFollowText: true,
  readsProse: true,
  places: ["conductor/tracks.md"],
  whereTasksGo:
    'A task is a numbered heading such as "Task 1", or one with a line such as "**Status**: Not Started" under it.',
  // Many pages that are no plans have a status under their title, or a tick before a heading.
  detect: (input) => entriesIn(input).some((entry) => isStated(entry) || isNumbered(entry)),
  // Guides have steps too, so those alone make a plan only if its name, its folder or its title says so.
  isIntendedAsPlan: (input) =>
    PLAN_NAME.test(input.name) ||
    (input.folders.at(-1) === "plans" && !/^(?:readme|index)\./.test(input.name)) ||
    PLAN_TITLE.test(input.source.text) ||
    entriesIn(input).some(
      (entry) => isStated(entry) || (isNumbered(entry) && !entry.id.startsWith("step-")),
    ),
  read: readOutline,
};
