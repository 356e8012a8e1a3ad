// Recipes for `textOf` in fuzz.js, each aimed at one weak spot of a reader. What stands between « and » is repeated.
import { plan, task } from "./plans.js";

const CHECKLIST = "- [x] T1 One\n\n";
const OUTLINE = "## Phase 1: One\nStatus: done\n\n";
const inTask = (yaml) => plan(task("A", "done", yaml));

function recipesOf(templates) {
  return Object.entries(templates).map(([name, template]) => ({
    name,
    parts: template.split(/[«»]/),
    options: {},
  }));
}

export const DEEP = recipesOf({
  "colons in a YAML list": inTask("x: [«a: »b]"),
  "colons in a YAML value": inTask("x: «a: »b"),
  "YAML brackets": inTask("x: «[ »"),
  "YAML braces": inTask("x: «{a: »"),
  "YAML dashes": inTask("x:\n  «- »a"),
  "YAML question marks": inTask("x:\n  «? »a"),
  "JSON brackets": '[{"passes": true}, «[ »',
  "JSON braces": '«{"a": »',
  quotes: `${CHECKLIST}«> »a`,
  items: `${CHECKLIST}«- »a`,
});

/** A pattern may search these again from each place in the run, or keep a frame for each repetition. */
export const LONG_RUNS = recipesOf({
  "escaped quotes in a cut-off JSON string": '[{"title": "«aaaaaaaaaaaaaa\\"»',
  "emphasis after a heading's status": `${CHECKLIST}## One done «_ »x`,
  "spaces after a heading's status": `${CHECKLIST}## Todo« »x`,
  "open comments in a heading": `${OUTLINE}## «<!--»`,
  "a banner after todos": "---\ntodos: «#»\n---\n",
  "comments after todos": "---\ntodos:«\n#a»\n---\n",
  "a list of words as a status": `${CHECKLIST}Status: ${"a,,".repeat(100)}a b«c»`,
  "zeros in an id": `${plan(task("«0»x", "done"))}## Phase 2\n\nText.\n`,
  "parts of a number": `${CHECKLIST}## Phase «1.»x`,
  "parts of an id": "- [ ] «1.»x",
  "list markers in a fence": `${CHECKLIST}~~~\n«- »x`,
  "a long fence marker": `${CHECKLIST}«~»\n- [ ] Two\n«~»\n`,
  "words in a YAML value": inTask("x: «a »a"),
});

/** A reader may go over one part of these again for each item of another. */
export const MANY_ITEMS = recipesOf({
  "doubts on one line": `${CHECKLIST}<!-- loopfile: ignore -->\n\nx\n\n«| [ ] a »`,
  "dismissals in fences": `${CHECKLIST}[ ] a\n\n«~~~\n# loopfile: ignore-file\n~~~\n»`,
  "conflicts in fences": `${CHECKLIST}«~~~\n<<<<<<< a\n>>>>>>> b\n~~~\n»=======\n`,
  "cut boxes before blank lines": `${CHECKLIST}«[\n\n»«\n»`,
  "status lines": `${CHECKLIST}«Status: done\n»`,
  "tasks and rows": plan(
    `«${task("T§", "done")}»## All\n| id | Status |\n|-|-|\n«| X§ | todo |\n»`,
  ),
  "tasks and tables": plan(
    `«${task("T§", "done")}## All\n| id | Status |\n|-|-|\n| X§ | done |\n\n»`,
  ),
  "tags after a directive": plan("```task\n%TAG !e! !long\n---\nx: [«!e!a a,»a]\n```\n"),
  "aliases of a long value": inTask("x: &a «a»\nchecks: [«*a,»]"),
});
