import { describe, expect, test } from "vitest";
import { plan, sandbox, task } from "../support/index.js";

const workplan = (id, head, ...tasks) => plan(...tasks).replace(/^id: .*\n/m, `id: ${id}\n${head}`);
const taskFile = (id, keys = "") => `---\nid: ${id}\n${keys}---\n# Work ${id}\n`;
const COMMIT = "git add -A; git commit -qm work";
const AS_IN_CI = `${COMMIT}; git clean -qfdx`;

/** Runs a script on a branch of some files. */
function branchWith(files, script) {
  const box = sandbox(files).commit();
  box.sh(`set -e; git checkout -qb side; ${script}`);
  return box;
}

function expectGuard(box, message) {
  const { exit, diagnostics } = box.json("guard --base main");
  const messages = diagnostics.map((each) => each.message);
  expect(messages).toEqual(message ? [expect.stringMatching(message)] : []);
  expect(exit).toBe(message ? 1 : 0);
}

describe("a task that is moved to the archive", () => {
  const TREE = { "tasks/pending/a.md": taskFile("a"), "tasks/pending/b.md": taskFile("b") };
  const ARCHIVE = "mkdir tasks/archive; mv tasks/*/a.md tasks/archive/";
  test.each([
    ["passes by the log", `loopfile finish a; ${ARCHIVE}`],
    ["passes by a commit", `loopfile finish a; ${COMMIT}; ${ARCHIVE}; ${AS_IN_CI}`],
    [
      "passes when nothing else is left",
      `loopfile finish a; loopfile finish b; ${COMMIT}; ${ARCHIVE}; mv tasks/completed/b.md tasks/archive/; ${AS_IN_CI}`,
    ],
    ["fails if it was open", ARCHIVE, /"a".* was removed/],
    [
      "fails if it was reopened",
      `loopfile finish a; ${COMMIT}; loopfile reopen a; ${COMMIT}; ${ARCHIVE}`,
      /"a".* was removed/,
    ],
  ])("%s", (_what, script, message) => expectGuard(branchWith(TREE, script), message));

  test("passes by its receipt, and keeps owing its checks", () => {
    const files = { ...TREE, "tasks/pending/a.md": taskFile("a", "checks: test -f ok\n") };
    const box = branchWith(files, `touch ok; loopfile finish a; ${ARCHIVE}; ${AS_IN_CI}`);
    expectGuard(box);
    box.sh("rm ok");
    expect(box.json("audit --base main --verify").tasks).toMatchObject([{ outcome: "regressed" }]);
  });

  test("fails if it was reopened after it got a receipt", () => {
    const files = { ...TREE, "tasks/pending/a.md": taskFile("a", "checks: test -f ok\n") };
    const script = `touch ok; loopfile finish a; loopfile reopen a; ${ARCHIVE}; ${AS_IN_CI}`;
    expectGuard(branchWith(files, script), /"a".* was removed/);
  });

  test.each([
    ["Done", undefined],
    ["To Do", /was removed/],
  ])("goes by the status %s in a backlog", (status, message) => {
    const files = {
      "backlog/config.yml": "task_prefix: task\n",
      "backlog/tasks/task-1 - A.md": taskFile("task-1", "title: A\nstatus: To Do\n"),
      "backlog/tasks/task-2 - B.md": taskFile("task-2", "title: B\nstatus: To Do\n"),
    };
    const box = branchWith(files, "rm backlog/tasks/task-1*");
    const archived = taskFile("task-1", `title: A\nstatus: ${status}\n`);
    box.write({ "backlog/archive/tasks/task-1 - A.md": archived });
    expectGuard(box, message);
  });
});

describe("a plan that is moved", () => {
  const B = workplan("B", "", task("B1"));

  test("is audited with its checks once it is finished and archived", () => {
    const box = branchWith(
      {
        "workplans/a.md": workplan("A", "", task("A1", "todo", "checks: test -f ok")),
        "workplans/b.md": workplan("B", "depends_on: [A]\n", task("B1")),
      },
      "touch ok; loopfile finish A1; mkdir workplans/archive; git mv workplans/a.md workplans/archive/",
    );
    box.write({ "workplans/b.md": B });
    expectGuard(box);
    box.sh("rm ok");
    expect(box.json("audit --base main --verify").tasks).toMatchObject([
      { path: "workplans/archive/a.md", outcome: "regressed" },
    ]);
  });

  test("may be followed by a dependency on its path", () => {
    const waitingFor = (name) => workplan("A", "", task("A1", "todo", `depends_on: ${name}#B1`));
    const files = { "workplans/a.md": waitingFor("b.md"), "workplans/b.md": B };
    const box = branchWith(files, "git mv workplans/b.md workplans/c.md");
    box.write({ "workplans/a.md": waitingFor("c.md") });
    expectGuard(box);
    box.write({ "workplans/a.md": workplan("A", "", task("A1")) });
    expectGuard(box, /has dependencies dropped/);
  });

  test("makes room for the next plan in its file, once it is finished", () => {
    const next = "mkdir archive; mv TODO.md archive/; echo '- [ ] Print' > TODO.md";
    const files = { "TODO.md": "- [ ] T1 Export\n" };
    expectGuard(branchWith(files, `loopfile finish T1; ${next}`));
    expectGuard(branchWith(files, next), /"T1".* was removed/);
  });

  test("does not stand for an open plan with the same tasks, if it was history", () => {
    const files = { "specs/1/tasks.md": "- [x] Release\n", "specs/2/tasks.md": "- [ ] Release\n" };
    const script = "mkdir old; git mv specs/1/tasks.md old/1.md; git rm -q specs/2/tasks.md";
    expectGuard(branchWith(files, script), /The plan was removed/);
  });
});

test("clearing a ticked item does not excuse the removal of an open one with its text", () => {
  const box = branchWith({ "TODO.md": "- [x] Test\n- [ ] Test\n- [ ] Test\n" }, "true");
  box.write({ "TODO.md": "- [ ] Test\n" });
  expectGuard(box, /was removed/);
});
