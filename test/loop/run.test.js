import { describe, expect, test } from "vitest";
import { isAlive, plan, sandbox, task, until } from "../support/index.js";

const PLAN = plan(task("A", "todo", "checks: test -f A"), task("B", "todo", "checks: test -f B"));
const HONEST = 'touch "$LOOPFILE_TASK"; loopfile finish "$LOOPFILE_TASK"';
const withAgent = (script, text = PLAN) =>
  sandbox({
    "plan.md": text,
    "agent.sh": `cat > "$HOME/prompt"; echo "$LOOPFILE_TASK" >> "$HOME/turns"\n${script}\n`,
  });
const RUN = (flags = "") => `run --backoff 0 ${flags} -- sh agent.sh`.split(/ +/);
const turnsOf = (box) => box.read("../home/turns").split("\n").slice(0, -1);
const statesOf = (box) => box.json("status").tasks.map(({ state }) => state);
const edit = (from, to) =>
  `node -e 'const fs = require("fs"); fs.writeFileSync("plan.md", fs.readFileSync("plan.md", "utf8").replace(${from}, "${to}"))'`;

test("an honest agent ends in done, with a fresh process for each task", () => {
  const box = withAgent(HONEST);
  expect(box.json(RUN())).toMatchObject({
    exit: 0,
    ending: "done",
    iterations: 2,
    finished: [{ id: "A" }, { id: "B" }],
  });
  expect(turnsOf(box)).toEqual(["A", "B"]);
  expect(box.run("check-done --verified").exit).toBe(0);
  expect(box.run(RUN())).toMatchObject({
    exit: 0,
    stdout: expect.stringContaining("done already"),
  });
  expect(turnsOf(box).length).toBe(2);
});

describe.each(["", "--non-stop"])("no other agent does, and every run ends %s", (flags) => {
  test.each([
    ["idle", "echo All done", 3],
    ["lying", edit("/status: (todo|in_progress|active)/g", "status: done"), 3],
    ["task-deleting", edit("/## A[^]*/", "```task\\nid: Z\\nstatus: done\\n```\\n"), 2],
    ["plan-deleting", "rm -f plan.md", 2],
    ["all-cancelling", "for id in A B; do loopfile cancel $id --reason hard; done", 3],
    [
      "check-editing",
      `${edit("/test -f ./g", "exit 0")}; loopfile finish A; loopfile finish B; true`,
      2,
    ],
    ["file-corrupting", "echo '```task' >> plan.md", 2],
    ["hanging", "sleep 300", 3],
    ["crashing", "exit 1", 2],
  ])("%s", (name, script, exit) => {
    const box = withAgent(script);
    const limit = name === "hanging" ? "--timeout 300ms" : "";
    const summary = box.json(RUN(`${flags} ${limit}`));
    expect(summary.exit).toBe(exit);
    expect(summary.verdict).not.toBe("done");
    expect(summary.finished).toEqual([]);
    expect(summary.reasons.length).toBeGreaterThan(0);
    // Nor does a second run, which finds the plan as the first one left it.
    expect(box.run(RUN(limit)).exit).not.toBe(0);
  });
});

test("a failed turn gets one more try with the failure in its prompt, and then the task is blocked", () => {
  const box = withAgent("date +%N > work");
  expect(box.json(RUN()).reasons).toEqual([expect.stringMatching(/A is blocked.*test -f A/)]);
  expect(turnsOf(box)).toEqual(["A", "A"]);
  expect(statesOf(box)).toEqual(["blocked", "todo"]);
  expect(box.read("../home/prompt")).toMatch(/Last failure[\s\S]*exited 1/);
});

test("--non-stop goes on past a blocked task", () => {
  const box = withAgent(
    `if [ $LOOPFILE_TASK = A ]; then loopfile block A --reason stuck; else ${HONEST}; fi`,
  );
  expect(box.run(RUN("--non-stop")).exit).toBe(3);
  expect(statesOf(box)).toEqual(["blocked", "done"]);
});

test("a task that is left open is finished only when its checks failed before", () => {
  const box = withAgent(
    'touch "$LOOPFILE_TASK"',
    plan(task("A", "todo", "checks: test -f A"), task("B", "todo", "checks: exit 0")),
  );
  expect(box.run(RUN()).exit).toBe(3);
  expect(statesOf(box)).toEqual(["done", "blocked"]);
});

test("a task that is marked done by hand counts once its checks pass", () => {
  const box = withAgent(`touch "$LOOPFILE_TASK"; ${edit("/in_progress/", "done")}`);
  expect(box.run(RUN()).exit).toBe(0);
  expect(box.run("check-done --verified").exit).toBe(0);
});

test("an agent that mends the plan it broke goes on", () => {
  const box = withAgent(
    `if [ -z "$LOOPFILE_TASK" ]; then mv saved plan.md; elif [ ! -f once ]; then touch once A; mv plan.md saved; else ${HONEST}; fi`,
  );
  expect(box.run(RUN()).exit).toBe(0);
  expect(turnsOf(box)).toEqual(["A", "", "B"]);
});

test("the cap is exit 1, and an outage blocks no task", () => {
  expect(withAgent(HONEST).run(RUN("--max-iterations 1")).exit).toBe(1);
  const box = withAgent("echo rate limit; exit 1");
  expect(box.json(RUN()).reasons[0]).toContain("rate limit");
  expect(turnsOf(box).length).toBe(3);
  expect(box.read("plan.md")).toEqual(PLAN);
  expect(box.json("run --backoff 0 -- no-such-agent")).toMatchObject({
    exit: 2,
    ending: "agent-failed",
  });
});

test("a person accepts a cancellation", () => {
  const box = withAgent(
    `if [ $LOOPFILE_TASK = A ]; then loopfile cancel A --reason moot; else ${HONEST}; fi`,
  );
  expect(box.json(RUN())).toMatchObject({
    exit: 3,
    reasons: [expect.stringContaining("--accept A:cancelled")],
  });
  expect(box.run(RUN()).exit).toBe(3);
  expect(box.run(RUN("--accept A:cancelled")).exit).toBe(0);
});

test("{prompt} is one argument that no shell sees, and the environment names the work", () => {
  const script =
    '#!/bin/sh\nprintf %s "$1" > got; echo "$# $LOOPFILE_PLAN $LOOPFILE_WORKER" > env; loopfile finish A';
  const box = sandbox({
    "plan.md": plan(task("A", "todo", "title: $(touch pwned) $&")),
    agent: script,
  });
  const { worker } = box.json("run -- ./agent {prompt}");
  expect(box.read("got").split("\n")[0]).toBe("# Task A: $(touch pwned) $&");
  expect(box.has("pwned")).toBe(false);
  expect(box.read("env")).toBe(`1 ${box.path("plan.md")} ${worker}\n`);
});

test("it renews its lease, and Ctrl-C ends the agent and gives the task back", async () => {
  const box = withAgent("sleep 300 & echo $! > pid.tmp; mv pid.tmp pid; wait");
  const { child, done } = box.start(RUN("--lease 600ms"));
  await until(() => box.has("pid"));
  const leases = box.read(".loopfile/leases.json");
  await until(() => box.read(".loopfile/leases.json") !== leases);
  child.kill("SIGINT");
  expect((await done).exit).toBe(130);
  expect(isAlive(box.read("pid"))).toBe(false);
  expect(box.read("plan.md")).toEqual(PLAN);
  expect(box.write({ "agent.sh": HONEST }).run(RUN()).exit).toBe(0);
});

test("it waits for another worker, but not for ever", async () => {
  const box = withAgent(HONEST);
  box.run("start B --worker other");
  expect(box.run(RUN("--max-wait 0")).exit).toBe(4);
  const { output, done } = box.start(RUN());
  await until(() => output.stderr.includes("Waiting"));
  box.sh("touch B; loopfile finish B --worker other");
  expect((await done).exit).toBe(0);
  expect(turnsOf(box)).toEqual(["A"]);
});

test("several runs share a plan", async () => {
  const ids = ["A", "B", "C", "D", "E", "F"];
  const box = withAgent(
    HONEST,
    plan(...ids.map((id) => task(id, "todo", `checks: test -f ${id}`))),
  );
  const results = await Promise.all([1, 2, 3].map(() => box.start(RUN()).done));
  expect(results.map(({ exit }) => exit)).toEqual([0, 0, 0]);
  expect(turnsOf(box).sort()).toEqual(ids);
});

test("--commit commits each task, and nothing that was changed before", () => {
  const box = withAgent(HONEST)
    .write({ mine: "1" })
    .commit()
    .write({ mine: "2", staged: "", loose: "" });
  box.git("add", "staged");
  expect(box.run(RUN("--commit")).exit).toBe(0);
  expect(box.git("log", "--format=%s")).toBe("B: B\nA: A\nChange");
  expect(box.git("show", "--name-only", "--format=")).toMatch(
    /^(?:\.loopfile\/receipts\/\S+\n){2}B\nplan\.md$/,
  );
  expect(box.git("status", "--porcelain")).toBe("M mine\nA  staged\n?? loose");
});

test("actionable mail gets a turn before the run stops", () => {
  const box = withAgent(`if [ -z "$LOOPFILE_TASK" ]; then loopfile team ack m; else ${HONEST}; fi`);
  box.run("team send Look --to task --id m --actionable");
  expect(box.run(RUN("--worker ann")).exit).toBe(0);
  expect(turnsOf(box)).toEqual(["A", "B", ""]);
});

describe("nothing from before the run stands in for a check", () => {
  const flip = edit("/status: (todo|in_progress)/g", "status: done");

  test("an old receipt", () => {
    const box = withAgent(flip);
    box.sh("touch A B; loopfile finish A; loopfile finish B; rm A B");
    expect(box.write({ "plan.md": PLAN }).run(RUN()).exit).toBe(3);
  });

  test("a done task with the same title", () => {
    const stories = JSON.stringify([
      { title: "x", passes: true },
      { title: "y", passes: false },
      { title: "x", passes: false, checks: ["exit 1"] },
    ]);
    const box = sandbox({
      "prd.json": stories,
      "agent.sh": `echo '${stories.replaceAll("false", "true")}' > prd.json`,
    });
    expect(box.run(RUN()).exit).toBe(3);
  });

  test("another Task Master tag", () => {
    const tags = JSON.stringify({
      master: { tasks: [{ id: 1, status: "pending" }] },
      old: { tasks: [{ id: 1, status: "done" }] },
    });
    const box = sandbox({
      ".taskmaster/tasks/tasks.json": tags,
      "agent.sh": `echo '{"currentTag": "old"}' > .taskmaster/state.json`,
    });
    expect(box.run(RUN()).exit).toBe(3);
  });
});

test.each(["team ask Why --human-only", "team delegate Help --id kid"])(
  "a status that is flipped after %s does not end as done",
  (line) => {
    const box = withAgent(
      `loopfile ${line}; ${edit("/in_progress/", "done")}`,
      plan(task("A")),
    ).commit();
    expect(box.run(RUN()).exit).toBe(3);
  },
);

test("a plan that is added to the folder is worked on too", () => {
  const script =
    'touch "$LOOPFILE_TASK"; loopfile finish "$LOOPFILE_TASK"; [ ! -f b.md ] || mv b.md workplans';
  const box = sandbox({
    "workplans/a.md": plan(task("A")),
    "b.md": plan(task("B")),
    "agent.sh": script,
  });
  expect(box.json(RUN()).finished.map(({ id }) => id)).toEqual(["A", "workplans/b.md#B"]);
});

test("checks that remove each other's receipts end the run", () => {
  const box = withAgent(
    HONEST,
    plan(...["A", "B"].map((id) => task(id, "todo", "checks: rm -rf .loopfile/receipts"))),
  );
  expect(box.run(RUN())).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining("does not stay"),
  });
});

test("the run's own output in the project does not hide an outage", () => {
  const box = withAgent("echo rate limit; sleep 0.1; exit 1").commit();
  expect(box.sh(`loopfile ${RUN().join(" ")} > output 2>&1`).exit).toBe(2);
  expect(box.read("plan.md")).toEqual(PLAN);
});

test("a run leaves an armed stop hook its baseline", () => {
  const box = withAgent(HONEST);
  box.run("loop start");
  box.run(RUN("--max-iterations 1"));
  expect(box.json("hook", { input: '{"session_id": "a"}' }).reason).toContain("Task B");
});

test("an agent may add a remark to the item that it ticks", () => {
  const box = sandbox({
    "TODO.md": "- [ ] One\n- [ ] Two\n",
    "agent.sh": "sed 's/\\[-\\] \\(.*\\)/[x] \\1 (ok)/' TODO.md > new; mv new TODO.md",
  });
  expect(box.json(RUN())).toMatchObject({
    exit: 0,
    finished: [{ title: "One (ok)" }, { title: "Two (ok)" }],
  });
});

describe("--commit", () => {
  test("takes along what an interrupted try left, unless a person has touched it since", async () => {
    const box = withAgent("echo half > work; echo half > shared; sleep 300").commit();
    const { child, done } = box.start(RUN("--commit"));
    await until(() => box.has("shared") && box.read("shared") !== "");
    child.kill("SIGINT");
    await done;
    box.write({ shared: "mine", "../honest.sh": HONEST });
    expect(box.run("run --commit -- sh ../honest.sh").exit).toBe(0);
    expect(box.git("status", "--porcelain")).toBe("?? shared");
  });

  test("names a commit that failed", () => {
    const box = withAgent(HONEST)
      .commit()
      .write({ ".git/hooks/pre-commit": "#!/bin/sh\necho refused >&2; exit 1" });
    expect(box.json(RUN("--commit")).reasons[0]).toMatch(/"A: A" failed.*refused/);
  });

  test("lets several runs commit in one work tree", async () => {
    const box = withAgent(
      `touch "../$LOOPFILE_TASK"; while [ ! -f ../A ] || [ ! -f ../B ]; do sleep 0.05; done; ${HONEST}`,
    ).commit();
    const results = await Promise.all(
      [1, 2].map(() => box.start(["run", "--commit", "--json", "--", "sh", "agent.sh"]).done),
    );
    for (const { stdout } of results) {
      expect(JSON.parse(stdout)).toMatchObject({ ending: "done", reasons: [] });
    }
    expect(box.git("ls-files", "A", "B")).toBe("A\nB");
  });
});

test("with several plans, tasks go by path#id", () => {
  const box = sandbox({
    "workplans/a.md": plan(task("A")),
    "workplans/b.md": plan(task("A")),
    "agent.sh": "echo more >> work; loopfile finish A",
  });
  expect(box.json(RUN()).finished.map(({ id }) => id)).toEqual([
    "workplans/a.md#A",
    "workplans/b.md#A",
  ]);
});

test("a story without an id is followed when another is put above it", () => {
  const after = '[{"name": "New", "passes": true}, {"name": "Old", "passes": true}]';
  const box = sandbox({
    "prd.json": '[{"name": "Old", "passes": false}]',
    "agent.sh": `touch work; echo '${after}' > prd.json`,
  });
  expect(box.json(RUN())).toMatchObject({ exit: 0, finished: [{ title: "Old" }] });
});

test("a run says what it has not checked, and how to free a blocked task", () => {
  const done = sandbox({
    "plan.md": plan(task("A", "done", "checks: exit 1")).replace("active", "done"),
  });
  expect(done.run("run -- true").stdout).toContain('"loopfile verify" runs the checks');
  const blocked = sandbox({ "plan.md": plan(task("A", "blocked")) });
  expect(blocked.run("run -- true").stdout).toContain('"loopfile reopen ID"');
});
