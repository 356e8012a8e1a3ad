import { expect, test } from "vitest";
import { plan, sandbox, task } from "../support/index.js";

const CHECK = "checks: test -f B";
const WHOLE = task("B", "todo", CHECK, "paths: [src]", "depends_on: A");
const OTHER = task("A");
const replacedBy = (ids) =>
  task("B", "cancel", CHECK, "paths: [src]", "depends_on: A", `cancel_reason: Replaced by ${ids}`);
const part = (...keys) => task("X", "todo", "depends_on: A", ...keys);

test("a split, and a split of a part, pass --strict while a task waits for them", () => {
  const box = sandbox({ "plan.md": plan(OTHER, WHOLE, task("C", "todo", "depends_on: B")) });
  box.commit().sh(`
    loopfile add X --id X --replaces B
    loopfile add Y --id Y --replaces B
    loopfile add Z --id Z --replaces Y --check 'test -f B'`);
  expect(box.json("guard --base HEAD --strict")).toMatchObject({ exit: 0, diagnostics: [] });
  expect(box.json("audit --base HEAD").tasks).toContainEqual(
    expect.objectContaining({ id: "B", outcome: "cancelled" }),
  );
});

test("a split of a checklist's item with subtasks passes --strict", () => {
  const box = sandbox({ "TODO.md": "- [ ] T1 Export\n  - [ ] T2 As CSV\n" }).commit();
  expect(box.run("add Download TODO.md --replaces T1").exit).toBe(0);
  expect(box.json("guard TODO.md --base HEAD --strict")).toMatchObject({ exit: 0 });
});

test.each([
  ["a missing part", [replacedBy("X, Y"), part(CHECK)], 'no task "Y"'],
  ["an old task as its part", [replacedBy("A")], '"A" is no new task'],
  ["itself as its part", [replacedBy("B")], "only replace each other"],
  ["a cancelled part", [replacedBy("X"), task("X", "cancel", CHECK)], '"X" is cancelled'],
  ["an optional part", [replacedBy("X"), part(CHECK, "optional: true")], '"X" is optional'],
  ["a lost check", [replacedBy("X"), part()], 'its check "test -f B"'],
  ["a check that runs once", [replacedBy("X"), part(CHECK, "recheck: false")], "its check"],
  ["a lost dependency", [replacedBy("X"), task("X", "todo", CHECK)], 'waits for "A"'],
  ["wider paths", [replacedBy("X"), part(CHECK, "paths: [test]")], "more files"],
  ["a new may_change", [replacedBy("X"), part(CHECK, "may_change: [test]")], "more files"],
])("a split with %s fails --strict, and says why", (_, tasks, why) => {
  const box = sandbox({ "plan.md": plan(OTHER, WHOLE) }).commit();
  box.write({ "plan.md": plan(OTHER, ...tasks) });
  expect(box.json("guard --base HEAD --strict")).toMatchObject({
    exit: 1,
    diagnostics: [{ code: "task-cancelled", message: expect.stringContaining(why) }],
  });
});

test("an agent's split still ends its loop as blocked", () => {
  const box = sandbox({ "plan.md": plan(task("B")) }).commit();
  box.run("step");
  box.sh("loopfile add X --id X --replaces B; touch X; loopfile finish X");
  expect(box.run("step").exit).toBe(3);
});
