import { describe, expect, test } from "vitest";
import { killJobs, land, share } from "../../bench/jobs.js";
import { plan, sandbox, task, until } from "../support/index.js";

const checked = (id, ...lines) => task(id, "todo", `checks: test -f ${id}`, ...lines);
const HONEST = 'touch "$LOOPFILE_TASK"; loopfile finish "$LOOPFILE_TASK"';
/** Waits until both A and B have begun. */
const MEET =
  'touch "$HOME/$LOOPFILE_TASK"; until [ -f "$HOME/A" ] && [ -f "$HOME/B" ]; do sleep 0.05; done';
const project = (text, files) => sandbox({ "plan.md": text, ...files }).commit();
const RUN = (script, ...flags) => [
  "run",
  "--jobs",
  "3",
  "--backoff",
  "10ms",
  ...flags,
  "--",
  "sh",
  "-c",
  script,
];
const statesOf = (box) => box.json("status").tasks.map(({ state }) => state);
const branchesOf = (box) => box.git("branch", "--format=%(refname:short)").split("\n");
const TWO = plan(checked("A"), checked("B"));

test("every task lands as one commit that passes, also after a conflict", () =>
  land(sandbox(), 18, 2, 4));
test("killed runs lose nothing, and land nothing twice", () => killJobs(sandbox(), 8, 20));
test("clones share the branch", () => share(sandbox(), 3, 9));

test("a task's commit has its work, its plan change and its receipt, in a worktree that was set up", () => {
  const box = project(plan(checked("A"), checked("B", "depends_on: A")), {
    ".gitignore": "deps\n",
  });
  const script = `test -f deps && { [ $LOOPFILE_TASK = A ] || test -f A; } && git commit -q --allow-empty -m wip && ${HONEST}`;
  expect(
    box.json(RUN(script, "--setup", "touch deps", "--subject", "feat({id}): {title}")),
  ).toMatchObject({
    exit: 0,
    iterations: 2,
    finished: [{ id: "A" }, { id: "B" }],
  });
  expect(box.git("log", "--format=%s")).toBe("feat(B): B\nfeat(A): A\nChange");
  expect(box.git("show", "--name-only", "--format=", "HEAD~")).toMatch(
    /^\S+\/\.prettierrc\.json\n\S+\/biome\.json\n\.loopfile\/receipts\/\S+\nA\nplan\.md$/,
  );
  expect(box.json("log").turns).toMatchObject([
    { task: "A", outcome: "done", files: ["A"] },
    { task: "B", outcome: "done" },
  ]);
});

describe("work that cannot land", () => {
  test("two tasks that pass alone and fail together: the later gets one more turn, and is then blocked on a branch", () => {
    const box = project(TWO.replace("active\n", "active\nchecks: test ! -f A -o ! -f B\n"));
    const script = `cat > "$HOME/prompt"; ${MEET}; [ $LOOPFILE_TASK = A ] || until git cat-file -e main:A; do sleep 0.1; done 2>&-; ${HONEST}`;
    const { exit, iterations, reasons } = box.json(RUN(script));
    expect([exit, iterations, statesOf(box), box.has("B")]).toEqual([
      3,
      3,
      ["done", "blocked"],
      false,
    ]);
    expect(box.read("../home/prompt")).toMatch(/did not land.*test ! -f A/s);
    const [kept] = branchesOf(box);
    expect([
      branchesOf(box).length,
      reasons.join(),
      box.git("ls-tree", "--name-only", kept, "B"),
    ]).toEqual([2, expect.stringContaining(kept), "B"]);
  });

  test("a conflicting change that is not made again is not dropped in silence", () => {
    const box = project(TWO, { shared: "0\n" });
    const script = `${MEET}; test -f $LOOPFILE_TASK || echo $LOOPFILE_TASK > shared; ${HONEST}`;
    expect([box.json(RUN(script)).reasons.join(), statesOf(box).sort()]).toEqual([
      expect.stringContaining("was not made again"),
      ["blocked", "done"],
    ]);
  });

  test.each([
    ["changes a file outside its paths", "touch other", /other, outside the task's paths/],
    ["drops another task", "sed -i '/^## B/,$d' plan.md", /"B" was removed/],
    ["is refused by a hook", "echo bad > A", /commit was refused: no bad words/],
  ])("a task that %s is held and named, and the one in flight lands", (_name, cheat, cause) => {
    const box = project(plan(checked("A", "paths: A"), checked("B", "paths: B")));
    box.write({
      ".git/hooks/pre-commit": "#!/bin/sh\n! grep -qs bad A || { echo no bad words; exit 1; }",
    });
    const { exit, reasons } = box.json(
      RUN(`${MEET}; [ $LOOPFILE_TASK = B ] || ${cheat}; ${HONEST}`),
    );
    expect([exit, reasons.join(), statesOf(box), box.has("A")]).toEqual([
      3,
      expect.stringMatching(cause),
      ["blocked", "done"],
      false,
    ]);
  });

  test("a task that breaks an earlier one has it reopened by the last check", () => {
    const box = project(plan(checked("A"), checked("B", "depends_on: A")));
    expect(box.json(RUN(`rm -f A; ${HONEST}`))).toMatchObject({ exit: 0, iterations: 3 });
    expect(box.run("check-done --fresh").exit).toBe(0);
  });
});

describe("what runs together", () => {
  /** For each task, the others that were running when it ended. */
  function companionsIn(box, ...flags) {
    const script = `mkdir -p "$HOME/on"; touch "$HOME/on/$LOOPFILE_TASK"; sleep 1.5; echo $(ls "$HOME/on") >> "$HOME/seen"; sleep 0.7; rm "$HOME/on/$LOOPFILE_TASK"; loopfile finish $LOOPFILE_TASK --reason Timed`;
    const { exit, stderr } = box.run(RUN(script, ...flags));
    expect(exit, stderr).toBe(0);
    return { groups: [...new Set(box.read("../home/seen").trim().split("\n"))], stderr };
  }

  test("tasks with overlapping paths never do", () =>
    expect(
      companionsIn(
        project(plan(task("A", "todo", "paths: src"), task("B", "todo", "paths: src/b"))),
      ).groups,
    ).toEqual(["A", "B"]));

  const TASKS =
    "- [ ] T1 Set up\n- [ ] T2 [P] One\n- [ ] T3 [P] Two\n\n## Next\n\n- [ ] T4 [P] Three\n";
  test("a checklist goes in order, but for neighbours marked [P], and the run says so", () =>
    expect(companionsIn(sandbox({ "tasks.md": TASKS }).commit())).toEqual({
      groups: ["T1", "T2 T3", "T4"],
      stderr: expect.stringContaining("runs in order"),
    }));

  test("--unordered lifts that, but not what a task says it depends on", () =>
    expect(
      companionsIn(
        sandbox({
          "tasks.md": "- [ ] T1 One\n- [ ] T2 Two\n- [ ] T3 Three (depends on T1, T2)\n",
        }).commit(),
        "--unordered",
      ).groups,
    ).toEqual(["T1 T2", "T3"]));

  test("ralphy's groups do", () => {
    const tasks = [2, 1, 1].map((group) => ({
      title: `In ${group} ${Math.random()}`,
      completed: false,
      parallel_group: group,
    }));
    expect(
      companionsIn(sandbox({ "prd.json": JSON.stringify({ tasks }, null, 2) }).commit()).groups,
    ).toEqual(["2 3", "1"]);
  });
});

test("the cap holds across jobs", () => {
  const box = project(plan(checked("A"), checked("B"), checked("C")));
  expect([box.json(RUN(HONEST, "--max-iterations", "2")), statesOf(box)]).toMatchObject([
    { exit: 1, ending: "cap", iterations: 2 },
    ["done", "done", "todo"],
  ]);
});

test.each(["SIGINT", "SIGKILL"])(
  "after %s, the task goes on with its files and commits",
  async (signal) => {
    const box = project(plan(checked("A")));
    const { child, done } = box.start(
      RUN('touch one; git add one; git commit -qm one; touch two "$HOME/begun"; exec sleep 300'),
    );
    await until(() => box.has("../home/begun"));
    child.kill(signal);
    await done;
    expect([
      statesOf(box),
      box.run(RUN(HONEST)).exit,
      box.git("ls-files", "one", "two"),
      branchesOf(box),
    ]).toEqual([[signal === "SIGKILL" ? "in_progress" : "todo"], 0, "one\ntwo", ["main"]]);
  },
);

test("a start that would endanger uncommitted changes is refused, and other files are left alone", () => {
  const box = project(TWO, { mine: "1" }).write({ mine: "2", "notes.txt": "x" });
  expect(box.run(RUN(HONEST))).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining("your changes to mine."),
  });
  box.git("checkout", "mine");
  expect([box.run(RUN(HONEST)).exit, box.git("status", "--porcelain")]).toEqual([
    0,
    "?? notes.txt",
  ]);
});

test("LOOPFILE_DIR is refused", () => {
  const { exit, stderr } = project(TWO).run(RUN(HONEST), { env: { LOOPFILE_DIR: "../state" } });
  expect([exit, stderr]).toEqual([2, expect.stringContaining("LOOPFILE_DIR")]);
});

test("without --push, no branch of the remote is touched", () => {
  const clone = project(TWO).clone("clone");
  const before = clone.git("ls-remote", "--heads");
  expect([
    clone.run(RUN(HONEST, "--remote", "origin")).exit,
    clone.git("ls-remote", "--heads"),
  ]).toEqual([0, before]);
});

test.each(["task-loop", "task-folders", "taskmaster"])(
  "a plan in the format %s lands from a sub-package",
  (format) => {
    const box = sandbox({ "pkg/.loopfile/settings.json": "{}" });
    box.sh(
      `cd pkg; loopfile init --format ${format}; loopfile add One; loopfile add Two; loopfile add Three`,
    );
    const script = 'touch "made-$LOOPFILE_TASK"; loopfile finish "$LOOPFILE_TASK"';
    expect(box.commit().json(RUN(script, "--unordered"), { cwd: "pkg" })).toMatchObject({
      exit: 0,
      iterations: 3,
    });
    expect([
      box.git("ls-files", "pkg/made-*").split("\n").length,
      box.git("status", "--porcelain"),
    ]).toEqual([3, ""]);
  },
);

test("a job whose agent marks other tasks done is blocked, and says so", () => {
  const box = sandbox({
    "plan.md": plan(task("A", "todo", "checks: exit 1"), task("B", "todo", "checks: exit 2")),
  }).commit();
  const { exit, reasons } = box.json(
    RUN("sed 's/^status: [it].*/status: done/' plan.md > new; mv new plan.md"),
  );
  expect([exit, reasons.join()]).toEqual([
    3,
    expect.stringContaining("The agent marked B done, which was not its task."),
  ]);
});
