// What a person can do before, during and after a run: try it, judge it, stop it and review it.
import { describe, expect, test } from "vitest";
import { plan, sandbox, task } from "../support/index.js";
import {
  checked,
  HONEST,
  interrupt,
  ONE,
  PAUSE,
  project,
  run,
  runOf,
  runWhile,
  TWO,
} from "./keep-project.js";

const THREE = plan(checked("A"), checked("B"), checked("C"));
const withPlanCheck = (text, check) => text.replace("active\n", `active\nchecks: ${check}\n`);
const KEEPS_PROMPT = 'cat > "$HOME/prompt-$LOOPFILE_TASK"';
const MODES = ["", "--jobs 2"];

describe("run --dry-run", () => {
  const tasks = [
    checked("LAST", "depends_on: TYPO"),
    task("TYPO", "todo", "checks: tesst -f x"),
    task("OLD", "todo", "checks: [test -f plan.md, echo fine]"),
    task("GATE", "blocked"),
    task("AFTER", "todo", "depends_on: GATE"),
  ];

  test("gives the order and each check's result, and changes nothing", () => {
    const box = sandbox({ "plan.md": withPlanCheck(plan(...tasks), "test -f built") });
    expect(box.json("run --dry-run -- touch ran")).toMatchObject({
      exit: 1,
      isReady: false,
      tasks: [
        { id: "TYPO", checks: [{ result: "cannot-start" }] },
        { id: "LAST", checks: [{ result: "fails" }] },
        { id: "OLD", checks: [{ result: "passes" }, { result: "cannot-fail" }] },
      ],
      planChecks: [{ result: "fails" }],
      unreached: ["GATE is blocked", "AFTER → GATE, which is blocked"],
    });
    expect(box.run("run --dry-run").stdout).toMatch(/tesst -f x\n +! cannot start: .*not found/);
    expect(box.sh("ls -A").stdout).toBe("plan.md\n");
  });

  test("exits 0 on a sound plan, and with --task tries only what that needs", () => {
    const box = sandbox({ "plan.md": plan(checked("A"), checked("B", "depends_on: A"), ...tasks) });
    expect(box.json("run --dry-run --task B")).toMatchObject({
      exit: 0,
      tasks: [{ id: "A" }, { id: "B" }],
    });
  });
});

test.each(["run -- touch ran", "step"])("%s refuses init's placeholder", (command) => {
  const box = sandbox();
  box.run("init");
  expect(box.run(command)).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining("placeholder"),
  });
  expect(box.has("ran")).toBe(false);
});

describe.each(MODES)("run %s", (mode) => {
  const oneAtATime = mode.replace("2", "1");

  test("gives a turn that makes more checks pass for nothing, in whatever order", () => {
    const box = project({
      "plan.md": plan(task("A", "todo", "checks: [test -f 1, test -f 2, test -f 3]")),
    });
    const agent = "for n in 3 2 1; do [ -f $n ] || { touch $n; break; }; done";
    expect(run(box, `${mode} --tries 1`, agent)).toMatchObject({ exit: 0, iterations: 3 });
  });

  test("does not for checks that take turns at passing", () => {
    const box = project({ "plan.md": plan(task("A", "todo", "checks: [test -f 1, test -f 2]")) });
    const agent = "if [ -f 1 ]; then mv 1 2; else rm -f 2; touch 1; fi";
    const ended = run(box, `${mode} --tries 3`, agent);
    expect(ended).toMatchObject({ exit: 3, iterations: 4 });
    expect(ended.said).toContain("3 tries failed");
  });

  test("stops after one task when the plan's check failed before it, and still does", () => {
    const box = project({ "plan.md": withPlanCheck(THREE, "test -f never") });
    const ended = run(box, `${oneAtATime} --non-stop`);
    expect(ended).toMatchObject({
      exit: 3,
      said: expect.stringContaining("failed before A began"),
    });
    expect(box.json("status").counts).toMatchObject({ blocked: 1, todo: 2 });
  });

  test("goes on when that task has mended the plan's check", () => {
    const box = project({ "plan.md": withPlanCheck(THREE, "test -f A") });
    expect(run(box, `${oneAtATime} --non-stop`).exit).toBe(0);
  });

  test("ends after its present task on loop stop", async () => {
    const box = project({ "plan.md": THREE });
    const ended = await runWhile(box, oneAtATime, `${PAUSE}; ${HONEST}`, "loopfile loop stop");
    expect(ended).toMatchObject({ exit: 1, ending: "stopped", finished: [{ id: "A" }] });
    expect(run(box, mode).exit).toBe(0);
  });

  test.each(["A", "C"])("takes in a person's cancel of %s, and goes on", async (id) => {
    const box = project({ "plan.md": THREE });
    const ended = await runWhile(
      box,
      oneAtATime,
      `${PAUSE}; ${HONEST}; true`,
      `loopfile cancel ${id} --reason No`,
    );
    expect(ended).toMatchObject({ exit: 0, said: expect.stringContaining(`cancel ${id}: No`) });
    expect(box.json("check-done").counts).toMatchObject({ done: 2, cancelled: 1 });
  });

  test("shows its task as in progress", async () => {
    const box = project({ "plan.md": TWO });
    await runWhile(box, mode, `${PAUSE}; ${HONEST}`, "loopfile status > ../status");
    expect(box.read("../status")).toMatch(/In progress \(1\)\n +▶ A +held by run-/);
    expect(box.read("../status")).not.toContain("Held up");
  });

  test("tells a task what its dependencies changed, and whether to commit", () => {
    const box = project({ "plan.md": TWO });
    run(box, mode, `${KEEPS_PROMPT}; mkdir -p lib; touch "lib/$LOOPFILE_TASK.js"; ${HONEST}`);
    expect(box.read("../home/prompt-B")).toContain("- A: A and lib/A.js");
    expect(box.read("../home/prompt-B")).toContain(mode ? "Do not commit" : "Commit only if");
  });

  test("tells a reopened task why it was blocked, and its work is there or can be had", () => {
    const box = project();
    run(box, mode, "echo hours > work; loopfile block A --reason 'Which database?'");
    box.sh("loopfile reopen A; git commit -qam Reopen --allow-empty");
    const agent = `${KEEPS_PROMPT}; grep '^    git diff-tree' "$HOME/prompt-A" | sh; ${HONEST}`;
    expect(run(box, mode, agent).exit).toBe(0);
    expect(box.read("../home/prompt-A")).toMatch(/## Why it was blocked\n\n.*Which database\?/);
    expect(box.read("work")).toBe("hours\n");
  });

  describe("--judge", () => {
    const judged = (box, judge, agent) => {
      const args = runOf(mode, agent).toSpliced(1, 0, "--judge", judge);
      const { exit, stdout } = box.run(args);
      return { exit, ...JSON.parse(stdout) };
    };

    test("gets the task and its diff, and its words reach the agent without its command", () => {
      const box = project({ "plan.md": TWO });
      const judge =
        'cat > "$HOME/asked"; grep -q euros $LOOPFILE_TASK || { echo Which currency; exit 1; }';
      const agent = `cat >> "$HOME/prompts"; echo sum > $LOOPFILE_TASK
tail -n 40 "$HOME/prompts" | grep -q 'Which currency' && echo euros > $LOOPFILE_TASK; loopfile finish $LOOPFILE_TASK`;
      expect(judged(box, judge, agent).exit).toBe(0);
      expect(box.read("A")).toBe("euros\n");
      expect(box.read("../home/prompts")).not.toContain("grep -q euros");
      const { task: asked, diff } = JSON.parse(box.read("../home/asked"));
      expect(asked).toMatchObject({ id: "B", checks: ["test -f B"] });
      expect(diff).toMatch(/^diff --git a\/B b\/B\n.*\n\+euros\n$/s);
      expect(diff).not.toContain("plan.md");
    });

    test("costs a try each time, also in the turn that made the checks pass", () => {
      expect(judged(project(), "false", "date +%N > A")).toMatchObject({ exit: 3, iterations: 2 });
    });

    test("is not passed by finishing a task in another's turn", () => {
      const box = project({ "plan.md": TWO });
      const agent = "touch A B; date +%N > work; loopfile finish A; loopfile finish B; true";
      expect(judged(box, '[ "$LOOPFILE_TASK" = A ]', agent).exit).toBe(3);
      expect(box.run("check-done").exit).toBe(3);
    });

    test("that cannot start ends the run, and blocks no task", () => {
      const box = project();
      expect(judged(box, "no-such-judge", HONEST)).toMatchObject({ exit: 2, iterations: 1 });
      expect(box.run("check-done").exit).not.toBe(0);
      expect(judged(box, "true", HONEST).exit).toBe(0);
    });
  });
});

test("a judge in the settings sees a task that was finished just before a kill", async () => {
  const box = project({ ".loopfile/settings.json": '{ "run": { "judge": "false" } }' });
  await interrupt(box, "--commit", `${HONEST}; ${PAUSE}`, "SIGKILL");
  expect(box.json("check-done")).toMatchObject({
    exit: 3,
    reasons: [expect.stringContaining("--judge")],
  });
  expect(run(box, "--commit").exit).toBe(3);
  expect(box.git("log", "--format=%s")).toBe("Change");
});

test("loop stop ends a wait for a limit", async () => {
  const box = project();
  const { done, output } = box.start("run --retry-for 1h --backoff 20m -- sh -c exit\t75");
  await expect.poll(() => output.stderr, { timeout: 280_000 }).toContain("Trying again");
  box.run("loop stop");
  expect((await done).exit).toBe(1);
});

test("the cap leaves two turns for each open task", () => {
  const tasks = Array.from({ length: 12 }, (_, nth) => task(`T${nth}`, nth ? "todo" : "done"));
  expect(sandbox({ "plan.md": plan(...tasks) }).run("step").stderr).toContain("[1/22]");
});

test("a part's prompt has the description of the task that was split", () => {
  const box = sandbox({ "plan.md": `${ONE}Reject an empty password.\n` });
  box.sh("loopfile add Half --id H --replaces A; loopfile add Quarter --id Q --replaces H");
  expect(box.run("next --prompt").stdout).toMatch(
    /H, "Half", was split into Q.*Reject an empty password/s,
  );
});

test.each([
  ["plan.md", ONE],
  [
    "task-loop.json",
    '{ "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["test -f A"] }] }',
  ],
])("init --from links %s to its document, and tries its checks", (path, made) => {
  const box = sandbox({ "docs/my PRD.md": "Errors are HTTP 422.", "../made": made }).commit();
  const { dryRun } = box.json([
    "init",
    path,
    "--from",
    "docs/my PRD.md",
    "--",
    "cp",
    "../made",
    path,
  ]);
  expect(dryRun.tasks).toMatchObject([{ id: "A", checks: [{ result: "fails" }] }]);
  expect(box.run(`validate --strict ${path}`).exit).toBe(0);
  expect(box.run(`next --prompt ${path}`).stdout).toContain(
    "- docs/my PRD.md, which the plan was made from",
  );
});

describe.each([
  ["--commit", ""],
  ["--jobs 2", ""],
  ["", "git add -A; git commit -qm Work"],
])("the morning after run %s %s", (mode, commits) => {
  test("log and audit give each task's commit, size and note, the audit also in a clone", () => {
    const box = project({ "plan.md": TWO });
    const base = box.git("rev-parse", "HEAD");
    const work =
      'seq 3 > $LOOPFILE_TASK; loopfile finish $LOOPFILE_TASK --note "On $LOOPFILE_TASK"';
    run(box, mode, `${work}; ${commits}`);
    const facts = ["A", "B"].map((id) => ({
      commit: box.git("log", "--format=%H", "--", id),
      size: { files: 1, added: 3, removed: 0 },
      note: `On ${id}`,
    }));
    expect(box.json("log").finished).toMatchObject(facts);
    expect(box.clone("ci").json(`audit --base ${base}`).tasks).toMatchObject(facts);
    for (const command of ["log", `audit --base ${base}`])
      expect(box.run(command).stdout).toMatch(
        new RegExp(`${facts[0].commit.slice(0, 9)}, 1 file, \\+3 -0\n.*On A`),
      );
  });
});
