import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse } from "../../src/index.ts";
import { plan, seeded, task } from "../support/index.js";
import { ACTIONS, faultsOf, KINDS, render, STYLES, versionsOf } from "./documents.js";
import { merge } from "./merge.js";

const NO_FAULTS = { lost: [], doubled: [], wrong: [], misplaced: [] };
const kinds = fc.array(fc.constantFrom(...KINDS), { minLength: 2, maxLength: 8 });

function editsOf(actions) {
  const edit = fc.record({ action: fc.constantFrom(...actions), at: fc.nat(99), to: fc.nat(99) });
  return fc.array(edit, { minLength: 1, maxLength: 3 });
}

describe.each(Object.entries(STYLES))("in %s", (_format, style) => {
  const mergeBlocks = (versions, lineBreak = "\n") =>
    merge(style.name, ...versions.map((each) => render(style, each).replaceAll("\n", lineBreak)));

  test("a clean merge has every line once, and every task with its id, state and section", () => {
    const edits = editsOf(ACTIONS);
    fc.assert(
      fc.property(kinds, edits, edits, fc.boolean(), (base, ours, theirs, isCrlf) => {
        const versions = versionsOf(style, base, ours, theirs);
        const merged = mergeBlocks(versions, isCrlf ? "\r\n" : "\n");
        fc.pre(merged?.conflicts.length === 0);
        expect(faultsOf(style, versions, merged.text)).toEqual(NO_FAULTS);
      }),
      seeded(150),
    );
  });

  test("ticks and new tasks on both sides never conflict, whatever stands between them", () => {
    const edits = editsOf(["tick", "task"]);
    fc.assert(
      fc.property(kinds, edits, edits, (base, ours, theirs) => {
        // Prose under a heading belongs to that task, so a new task above it would take it over.
        const isInsideTasks = style.task({ id: "T1" }).startsWith("#");
        const blocks = isInsideTasks ? base.filter((kind) => kind !== "text") : base;
        const versions = versionsOf(style, blocks, ours, theirs);
        const merged = mergeBlocks(versions);
        expect(merged.conflicts).toEqual([]);
        expect(faultsOf(style, versions, merged.text)).toEqual(NO_FAULTS);
      }),
      seeded(50),
    );
  });
});

const story = (id) => `  - id: ${id}\n    completed: false\n`;
const json = (...items) => `{"userStories": [\n${items.join(",\n")}\n]}\n`;
const item = (id, passes = false) => `  {"id": "${id}", "title": "x", "passes": ${passes}}`;

describe("merges, whichever side is ours", () => {
  test.each([
    {
      what: "text above a task that the other side removes",
      base: "- [x] A\n- [ ] B\n- [ ] C\n",
      ours: "- [x] A\n- [ ] C\n",
      theirs: "- [x] A\n\nNote.\n\n- [ ] B\n- [ ] C\n",
      merged: "- [x] A\n\nNote.\n\n- [ ] C\n",
    },
    {
      what: "a new task and a new section",
      base: "# Plan\n\n- [x] A\n",
      ours: "# Plan\n\n- [x] A\n\n## Optional\n\n- [ ] B\n",
      theirs: "# Plan\n\n- [x] A\n- [ ] C\n",
      merged: "# Plan\n\n- [x] A\n- [ ] C\n\n## Optional\n\n- [ ] B\n",
    },
    {
      what: "the same new section with different tasks",
      base: "- [x] A\n",
      ours: "- [x] A\n\n## Next\n\n- [ ] B\n",
      theirs: "- [x] A\n\n## Next\n\n- [ ] B\n- [ ] C\n",
      merged: "- [x] A\n\n## Next\n\n- [ ] B\n- [ ] C\n",
    },
    {
      what: "a new task under a heading that the other side rewords",
      base: "## One\n\n- [ ] A\n",
      ours: "## First\n\n- [ ] A\n",
      theirs: "## One\n\n- [ ] A\n- [ ] B\n",
      merged: "## First\n\n- [ ] A\n- [ ] B\n",
    },
    {
      what: "a tick of a task that the other side moves to another section",
      base: "## One\n\n- [ ] A\n- [ ] B\n\n## Two\n\n- [ ] C\n",
      ours: "## One\n\n- [ ] B\n\n## Two\n\n- [ ] C\n- [ ] A\n",
      theirs: "## One\n\n- [x] A\n- [ ] B\n\n## Two\n\n- [ ] C\n",
      merged: "## One\n\n- [ ] B\n\n## Two\n\n- [ ] C\n- [x] A\n",
    },
    {
      what: "new tasks in sections that the other side moves",
      base: "## One\n\n- [ ] A\n\n## Two\n\n- [ ] B\n",
      ours: "## Two\n\n- [ ] B\n\n## One\n\n- [ ] A\n",
      theirs: "## One\n\n- [ ] A\n- [ ] C\n\n## Two\n\n- [ ] B\n- [ ] D\n",
      merged: "## Two\n\n- [ ] B\n- [ ] D\n\n## One\n\n- [ ] A\n- [ ] C\n",
    },
    {
      what: "a tick, and a task with the same text in a new section above",
      base: "## Two\n\n- [ ] Test\n",
      ours: "## One\n\n- [ ] Test\n\n## Two\n\n- [ ] Test\n",
      theirs: "## Two\n\n- [x] Test\n",
      merged: "## One\n\n- [ ] Test\n\n## Two\n\n- [x] Test\n",
    },
    {
      what: "changes to neighbouring lines of prose",
      base: "a\nb\n\n\n- [ ] A\n",
      ours: "A\nb\n\n\n- [ ] A\n",
      theirs: "a\nB\n\n\n- [ ] A",
      merged: "A\nB\n\n\n- [ ] A",
    },
    {
      what: "a status that passes from one task to the next",
      path: "plan.md",
      base: plan(task("A", "in_progress"), task("B"), task("C")),
      ours: plan(task("A", "done"), task("B", "in_progress"), task("C")),
      theirs: plan(task("A", "done"), task("B"), task("C", "done")),
      merged: plan(task("A", "done"), task("B", "in_progress"), task("C", "done")),
    },
    {
      what: "a comment, and tasks that change places",
      path: "PRD.yaml",
      base: `tasks:\n${story("A")}${story("B")}`,
      ours: `tasks:\n${story("B")}${story("A")}`,
      theirs: `tasks:\n${story("A")}  # Note\n${story("B")}`,
      merged: `tasks:\n  # Note\n${story("B")}${story("A")}`,
    },
    {
      what: "in JSON, a new task and the removal of the last",
      path: "prd.json",
      base: json(item("A"), item("B")),
      ours: json(item("A", true)),
      theirs: json(item("A"), item("B"), item("C")),
      merged: json(item("A", true), item("C")),
    },
    {
      what: "a removal, and a new wording of the heading above",
      base: "## One\n\n- [ ] A\n- [ ] B\n",
      ours: "## One\n\n- [ ] B\n",
      theirs: "## First\n\n- [ ] A\n- [ ] B\n",
      merged: "## First\n\n- [ ] B\n",
    },
    {
      what: "a renumbering, and a tick of a task that keeps its number",
      base: "- [ ] T1 Set up\n- [ ] T2 Drop\n",
      ours: "- [ ] T1 Set up\n- [ ] T2 Index\n- [ ] T3 Drop\n",
      theirs: "- [x] T1 Set up\n- [ ] T2 Drop\n",
      merged: "- [x] T1 Set up\n- [ ] T2 Index\n- [ ] T3 Drop\n",
    },
    {
      what: "a new title of a parent, and a tick of its subtask",
      base: "- [ ] T1 Old\n  - [ ] A\n  - [ ] B\n",
      ours: "- [ ] T1 New\n  - [ ] A\n  - [ ] B\n",
      theirs: "- [ ] T1 Old\n  - [x] A\n  - [ ] B\n",
      merged: "- [ ] T1 New\n  - [x] A\n  - [ ] B\n",
    },
    {
      what: "the same rewording on both sides",
      base: "- [ ] Write parser\n- [ ] Ship\n",
      ours: "- [ ] Write the CSV parser\n- [ ] Ship\n",
      theirs: "- [ ] Write the CSV parser\n- [x] Ship\n",
      merged: "- [ ] Write the CSV parser\n- [x] Ship\n",
    },
    {
      what: "a ticked item that both sides clear, and a new one in its place",
      base: "- [x] Login\n- [ ] Ship\n",
      ours: "- [ ] Export\n- [ ] Ship\n",
      theirs: "- [ ] Ship\n- [ ] Print\n",
      merged: "- [ ] Export\n- [ ] Ship\n- [ ] Print\n",
    },
    {
      what: "an archived plan, and the end of work that was open before",
      path: "plan.md",
      base: plan(task("A"), task("B")),
      ours: plan(task("A"), task("B")).replace("active", "archived"),
      theirs: plan(task("A", "done"), task("B")),
      merged: plan(task("A", "done"), task("B")).replace("active", "archived"),
    },
  ])("$what", ({ path = "TODO.md", base, ours, theirs, merged }) => {
    expect(merge(path, base, ours, theirs)).toEqual({ text: merged, conflicts: [] });
    expect(merge(path, base, theirs, ours)).toEqual({ text: merged, conflicts: [] });
  });
});

test("new tasks each keep the line that the plan repeats for every task", () => {
  const tasks = (...names) => names.map((name) => `- [ ] ${name}\n\nThen test.\n`).join("\n");
  expect(merge("TODO.md", tasks("A"), tasks("A", "B"), tasks("A", "C"))).toEqual({
    text: tasks("A", "B", "C"),
    conflicts: [],
  });
});

describe("is a conflict, whichever side is ours", () => {
  test.each([
    {
      what: "a new task under a heading that the other side makes optional",
      base: "## One\n\n- [x] A\n",
      ours: "## Optional\n\n- [x] A\n",
      theirs: "## One\n\n- [x] A\n- [ ] B\n",
      why: /optional flag of/,
    },
    {
      what: "a new task in a section that the other side removes",
      base: "## One\n\n- [ ] A\n\n## Two\n\n- [ ] B\n",
      ours: "## One\n\n- [ ] A\n",
      theirs: "## One\n\n- [ ] A\n\n## Two\n\n- [ ] B\n- [ ] C\n",
      why: /section of/,
    },
    {
      what: "a line that one side rewords and the other removes",
      base: "- [ ] A\n\nOld.\n\n- [ ] B\n",
      ours: "- [ ] A\n\nNew.\n\n- [ ] B\n",
      theirs: "- [ ] A\n- [ ] B\n",
      why: /text around the tasks, at "New."/,
    },
    {
      what: "a line that each side moves into another task",
      path: "plan.md",
      base: plan(task("A"), "Note.\n\n", task("B"), task("C")),
      ours: plan(task("A"), task("B"), "Note.\n\n", task("C")),
      theirs: plan(task("A"), task("B"), task("C"), "Note.\n\n"),
      why: /"Note." would be lost or doubled/,
    },
    {
      what: "a tick, and a task with the same text above it",
      base: "- [ ] A\n- [ ] Test\n",
      ours: "- [ ] Test\n- [ ] A\n- [ ] Test\n",
      theirs: "- [ ] A\n- [x] Test\n",
      why: /Several tasks are called/,
    },
    {
      what: "a removal, and a move to another section",
      base: "## Now\n\n- [x] A\n\n## Later\n\n- [ ] B\n- [ ] C\n",
      ours: "## Now\n\n- [x] A\n\n## Later\n\n- [ ] C\n",
      theirs: "## Now\n\n- [x] A\n- [ ] B\n\n## Later\n\n- [ ] C\n",
      why: /removed or moved on one side/,
    },
    {
      what: "a removal from a section that the other side makes required",
      base: "## Future\n\n- [ ] A\n- [x] B\n",
      ours: "## Future\n\n- [x] B\n",
      theirs: "## Now\n\n- [ ] A\n- [x] B\n",
      why: /removed or moved on one side/,
    },
    {
      what: "a new task in a plan that the other side cancels",
      path: "plan.md",
      base: plan(task("A")),
      ours: plan(task("A")).replace("active", "cancelled"),
      theirs: plan(task("A"), task("B")),
      why: /One side opens/,
    },
    {
      what: "a reopened task in a plan that the other side archives",
      path: "plan.md",
      base: plan(task("A", "done")),
      ours: plan(task("A", "done")).replace("active", "archived"),
      theirs: plan(task("A")),
      why: /One side opens/,
    },
    {
      what: "a new subtask of a task that the other side cancels",
      path: "plan.md",
      base: "## Phase 1: A\n\nStatus: todo\n\n### Step 1: B\n\nStatus: done\n",
      ours: "## Phase 1: A\n\nStatus: cancelled\n\n### Step 1: B\n\nStatus: done\n",
      theirs:
        "## Phase 1: A\n\nStatus: todo\n\n### Step 1: B\n\nStatus: done\n\n### Step 2: C\n\nStatus: todo\n",
      why: /One side opens/,
    },
    {
      what: "a note on a section that the other side renumbers",
      path: "plan.md",
      base: "# P\n\n## Task 1: Drop\n\nTest.\n",
      ours: "# P\n\n## Task 1: Index\n\nTest.\n\n## Task 2: Drop\n\nTest.\n",
      theirs: "# P\n\n## Task 1: Drop\n\nTest.\n\nBack up first.\n",
      why: /reworded or renumbered/,
    },
    {
      what: "a tick under a renumbered parent whose subtasks are like the next one's",
      base: "- [ ] T1 Drop\n  - [ ] Test\n",
      ours: "- [ ] T1 Index\n  - [ ] Test\n- [ ] T2 Drop\n  - [ ] Test\n",
      theirs: "- [ ] T1 Drop\n  - [x] Test\n",
      why: /reworded or renumbered/,
    },
    {
      what: "a new dependency on an id that the other side gives to another task",
      path: "plan.md",
      base: plan(task("T1", "todo", "title: Drop"), task("X")),
      ours: plan(task("T1", "todo", "title: Index"), task("T2", "todo", "title: Drop"), task("X")),
      theirs: plan(task("T1", "todo", "title: Drop"), task("X", "todo", "depends_on: T1")),
      why: /dependency on "T1"/,
    },
    {
      what: "two rewordings that share no word with the item",
      base: "- [ ] Fix it\n- [ ] Ship\n",
      ours: "- [ ] Mend the login\n- [ ] Ship\n",
      theirs: "- [ ] Repair the form\n- [ ] Ship\n",
      why: /reworded or renumbered/,
    },
    {
      what: "a rewording, and a removal",
      base: "- [ ] Write parser\n- [ ] Ship\n",
      ours: "- [ ] Write the CSV parser\n- [ ] Ship\n",
      theirs: "- [ ] Ship\n",
      why: /removed or moved on one side/,
    },
  ])("$what", ({ path = "TODO.md", base, ours, theirs, why }) => {
    for (const merged of [merge(path, base, ours, theirs), merge(path, base, theirs, ours)]) {
      expect(merged.conflicts).toEqual([expect.stringMatching(why)]);
      expect(parse(merged.text, { path }).diagnostics[0].code).toBe("merge-conflict");
    }
  });
});
