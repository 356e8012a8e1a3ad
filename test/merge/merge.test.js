import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { PLANS } from "../../bench/plans.js";
import { editorOf } from "../../src/checker/editors/registry.ts";
import { read } from "../../src/checker/formats/read.ts";
import { parse } from "../../src/index.ts";
import { plan, sandbox, seeded, task } from "../support/index.js";
import { LAYOUTS, layOut } from "../support/plans.js";
import { merge } from "./merge.js";

/** Makes changes one after another, each `{ index, state }`, or `{ id }` for a new task. */
function changed(path, text, changes) {
  let result = text;
  for (const { index, state, id } of changes) {
    const reading = read(path, result);
    const editor = editorOf(reading);
    const edits = state
      ? editor.setState(reading.plan.tasks[index], state, "why").edits
      : editor.add({ id, title: `New ${id}` });
    result = reading.source.edited(edits);
  }
  return result;
}

const SAMPLES = [
  ...Object.keys(LAYOUTS).map((format) => [format, layOut(format, Array(6).fill(false))]),
  ...Object.entries(PLANS).map(([kind, [name, textOf]]) => [
    `the benchmark's ${kind}`,
    { name, text: textOf(6, 0) },
  ]),
  [
    "bmad",
    {
      name: "sprint-status.yaml",
      text: `development_status:\n${[1, 2, 3, 4, 5, 6].map((n) => `  1-${n}-a: backlog # ${n}\n`).join("")}`,
    },
  ],
  [
    "nested boxes",
    {
      name: "TODO.md",
      text: "- [ ] T1 a\n  - [ ] T2 b\n  - [ ] T3 c\n- [ ] T4 d\n  - [ ] T5 e\n    - [ ] T6 f\n- [ ] T7 g\n",
    },
  ],
];

test.each(SAMPLES)(
  "in %s, changes to different tasks merge as if made in turn",
  (format, { name, text }) => {
    const change = fc.tuple(
      fc.constantFrom("ours", "theirs", "neither"),
      fc.constantFrom("done", "in_progress", "blocked", "cancelled"),
    );
    const idOf = (n) => (format === "bmad" ? `2-${n}-new` : `N${n}`);
    fc.assert(
      fc.property(
        fc.array(change, { minLength: 5, maxLength: 5 }),
        fc.nat(2),
        fc.nat(2),
        fc.boolean(),
        (changes, added, addedThere, isCrlf) => {
          const base = isCrlf ? text.replaceAll("\n", "\r\n") : text;
          const changesOf = (side, count, first) => [
            ...changes.flatMap(([owner, state], index) => (owner === side ? { index, state } : [])),
            ...Array.from({ length: count }, (_, nth) => ({ id: idOf(first + nth) })),
          ];
          const ours = changesOf("ours", added, 10);
          const theirs = changesOf("theirs", addedThere, 20);
          const merged = merge(name, base, changed(name, base, ours), changed(name, base, theirs));
          const inTurn = changed(name, base, [...ours, ...theirs]);
          const tasksOf = (each) =>
            parse(each, { path: name }).tasks.map(({ id, title, state, checks }) => ({
              id,
              title,
              state,
              checks,
            }));
          expect(merged.conflicts).toEqual([]);
          expect(tasksOf(merged.text)).toEqual(tasksOf(inTurn));
          // Where one side's style is taken from what the other has added, only the bytes may differ.
          if (added + addedThere === 0) expect(merged.text).toBe(inTurn);
        },
      ),
      seeded(40),
    );
  },
);

describe("a real conflict stays one, and is explained", () => {
  const BASE = plan(task("A", "todo", "checks: a"), task("B"));
  test.each([
    [
      BASE + task("C", "todo", "title: One"),
      BASE + task("C", "todo", "title: Two"),
      /Both sides add a task "C"/,
    ],
    [
      BASE.replace("todo", "done"),
      BASE.replace("todo", "blocked"),
      /"A" is done on one side and blocked on the other/,
    ],
    [
      BASE.replace("todo", "done"),
      BASE.replace("checks: a", "checks: a\npaths: b"),
      /"A" is done on one side, and was changed/,
    ],
    [
      plan(task("B")),
      BASE.replace("checks: a", "checks: b"),
      /"A" was removed or moved on one side/,
    ],
    [
      BASE.replace("checks: a", "depends_on: B"),
      BASE.replace("id: B", "id: B\ndepends_on: A"),
      /do not fit together.*never be met/,
    ],
  ])("case %#", (ours, theirs, why) => {
    const { text, conflicts } = merge("plan.md", BASE, ours, theirs);
    expect(conflicts).toEqual([expect.stringMatching(why)]);
    expect(parse(text).diagnostics[0].code).toBe("merge-conflict");
  });
});

test("a workplan closes with its last task, and opens with a new one", () => {
  const base = plan(task("A"), task("B"));
  const ours = plan(task("A", "done"), task("B"));
  const theirs = plan(task("A"), task("B", "done"));
  const all = plan(task("A", "done"), task("B", "done")).replace("active", "done");
  expect(merge("plan.md", base, ours, theirs).text).toBe(all);
  expect(parse(merge("plan.md", base, all, base + task("C")).text).status).toBe("active");
});

test("git merges neighbouring ticks once the driver is installed, and not after it is gone", () => {
  const box = sandbox({
    "specs/a b/tasks.md": "- [ ] T1 One\n- [ ] T2 Two\n",
    ".gitattributes": "*.png binary",
  }).commit();
  box.sh(
    "loopfile install git; git commit -qam driver; git checkout -qb side; loopfile finish T1; git commit -qam one; git checkout -q main; loopfile release T1; loopfile finish T2; git commit -qam two",
  );
  expect(box.exec("git", ["merge", "side"]).exit).toBe(0);
  expect(box.read("specs/a b/tasks.md")).toBe("- [x] T1 One\n- [x] T2 Two\n");
  box.sh("git reset -q --hard HEAD~; loopfile install git --uninstall; git commit -qam gone");
  expect(box.read(".gitattributes")).toBe("*.png binary\n");
  expect(box.exec("git", ["merge", "side"]).exit).toBe(1);
});
