import { describe, expect, test } from "vitest";
import { plan, sandbox, task, until } from "../support/index.js";

const made = (id, ...lines) => task(id, "todo", `checks: [test -f ${id}]`, ...lines);
const THREE = plan(made("A"), made("B", "depends_on: [A]"), made("C"));
const HONEST = 'cat >> ../prompts; touch "$LOOPFILE_TASK"';
const run = (box, words, script) => box.json([...words.split(" "), "--", "sh", "-c", script]);

describe("init --from", () => {
  const PRD = { "PRD.md": "Keep money in whole cents.\n" };

  test("alone prints a prompt whose example is a valid plan, and writes nothing", () => {
    const box = sandbox(PRD);
    const { prompt } = box.json("init --from PRD.md");
    expect(prompt).toContain("whole cents");
    expect(box.has("plan.md")).toBe(false);
    expect(box.has(".loopfile")).toBe(false);
    const { example } = /````\n(?<example>[\s\S]*)````/.exec(prompt).groups;
    expect(box.write({ "plan.md": example }).run("validate --strict").exit).toBe(0);
  });

  test("sends back a broken plan and one that is born done, and marks what is unchecked", () => {
    const box = sandbox({
      ...PRD,
      "../1": plan(task("A", "todo", "depends_on: [Z]")),
      "../2": plan(task("A", "done")),
      "../3": plan(made("A"), task("B"), task("C", "todo", "checks: [echo ok]")),
    });
    const result = run(
      box,
      "init --from PRD.md",
      'cat >> ../prompts; echo >> ../turns; cp ../$(wc -l < ../turns) "$LOOPFILE_PLAN"',
    );
    expect(box.read("../prompts")).toMatch(/no task has that id[\s\S]*has to be open/);
    expect(result.exit).toBe(0);
    expect(result.proposal.tasks).toMatchObject([
      { id: "A", isUnchecked: false },
      { id: "B", isUnchecked: true },
      { id: "C", isUnchecked: true },
    ]);
  });

  test("gives up after three tries, waits out a limit, and never starts over a plan", () => {
    const box = sandbox(PRD);
    expect(run(box, "init --from PRD.md", "true")).toMatchObject({
      exit: 2,
      iterations: 3,
      reasons: ["plan.md was not written."],
    });
    box.write({
      "../good": THREE,
      ".loopfile/settings.json": '{"run": {"backoff": "0s", "jobs": 2, "commit": true}}',
    });
    expect(
      run(box, "init --from PRD.md", "mkdir ../once && exit 75; cp ../good plan.md"),
    ).toMatchObject({
      exit: 0,
      iterations: 1,
    });
    expect(run(box, "init --from PRD.md", "touch ran")).toMatchObject({
      exit: 1,
      error: { code: "exists" },
    });
  });
});

describe("run --task", () => {
  test.each(["", " --jobs 2"])(
    "does the task and what it needs, and does not call the plan done:%s",
    (flags) => {
      const box = sandbox({ "plan.md": THREE }).commit();
      const result = run(box, `run --task B${flags}`, 'touch "$LOOPFILE_TASK"');
      expect(result).toMatchObject({
        exit: 0,
        verdict: "ready",
        task: "B",
        finished: [{ id: "A" }, { id: "B" }],
      });
      expect(box.has("C")).toBe(false);
    },
  );

  test("takes an optional task, proves one that is only marked done, and stops at a blocked need", () => {
    const box = sandbox({
      "plan.md": plan(
        made("A", "optional: true"),
        task("B", "blocked"),
        made("C", "depends_on: [B]"),
      ),
    });
    expect(run(box, "run --task A", "sed -i '0,/todo/s//done/' plan.md").exit).toBe(3);
    box.run("reopen A");
    expect(run(box, "run --task A", HONEST).exit).toBe(0);
    expect(run(box, "run --task C", HONEST).exit).toBe(3);
    expect(run(box, "run --task Z", HONEST).exit).toBe(2);
  });
});

describe("an edit during a loop", () => {
  /** Runs the person's commands while the agent is in its first turn. */
  async function during(person, { flags = [], first = ":", text = THREE } = {}) {
    const box = sandbox({ "plan.md": text }).commit();
    const wait = `if mkdir '${box.base}/begun'; then ${first}; touch '${box.base}/waits'; until [ -e '${box.base}/go' ]; do sleep 0.05; done; fi`;
    const { done } = box.start([
      "run",
      "--json",
      ...flags,
      "--",
      "sh",
      "-c",
      `${wait}; [ -z "$LOOPFILE_TASK" ] || touch "$LOOPFILE_TASK"`,
    ]);
    await until(() => box.has("../waits"));
    const { exit: own } = box.sh(person);
    box.write({ "../go": "" });
    const { exit, stdout } = await done;
    expect(own).toBe(0);
    return { exit, ...JSON.parse(stdout) };
  }
  const named = (text) => expect.arrayContaining([expect.stringContaining(text)]);

  test("by a person is taken in and named, a split too", async () => {
    const result = await during(
      "loopfile edit C --title New --check 'ls C'; loopfile add X --id X --replaces B --check 'test -f X'",
    );
    expect(result).toMatchObject({ exit: 0, finished: [{ id: "A" }, { id: "X" }, { id: "C" }] });
    expect(result.warnings).toEqual([
      expect.stringContaining("edit C"),
      expect.stringContaining("in place of B"),
    ]);
  });

  test("that splits the one task of a run has the parts done", async () =>
    expect(
      await during("loopfile add X --id X --replaces B --check 'test -f X'", {
        flags: ["--task", "B"],
      }),
    ).toMatchObject({ exit: 0, finished: [{ id: "A" }, { id: "X" }] }));

  test("by a person is taken in by jobs once it is committed", async () =>
    expect(
      await during("loopfile edit C --check 'ls C'; git commit -qam Edit", {
        flags: ["--jobs", "1"],
      }),
    ).toMatchObject({ exit: 0, warnings: named("edit C") }));

  test("by a person does not excuse what the agent has dropped", async () =>
    expect(
      await during("loopfile edit C --title New", { first: "sed -i '/test -f C/d' plan.md" }),
    ).toMatchObject({
      exit: 2,
      reasons: named("test -f C"),
    }));

  test("that gives a task which was done before a check has that run", async () =>
    expect(
      await during("loopfile edit D --check 'test -f never'", {
        text: plan(made("A"), task("D", "done")),
      }),
    ).toMatchObject({ exit: 3 }));

  test.each([
    ["plainly", "loopfile edit C --clear check"],
    ["with an empty environment", 'env -i PATH="$PATH" loopfile edit C --clear check'],
    [
      "from a detached process",
      "(setsid env -u LOOPFILE_RUN -u LOOPFILE_WORKER sh -c 'sleep 0.2; loopfile edit C --clear check; touch ../did' &); until [ -e ../did ]; do sleep 0.05; done",
    ],
  ])("by the agent is guarded: %s", async (_how, first) =>
    expect(await during("true", { first })).toMatchObject({ exit: 2, ending: "invalid" }),
  );

  test.each([
    ["a person", "loopfile", "done, with 1 warning"],
    ["the host's agent", "CLAUDE_CODE_SESSION_ID=s loopfile", "Mend the plan"],
    ["the prompt's command", ".loopfile/bin/loopfile", "Mend the plan"],
  ])("of the hook, by %s", (_who, program, reply) => {
    const box = sandbox({ "plan.md": plan(made("A")) });
    const stop = `echo '{"session_id": "s"}' | loopfile hook`;
    const { stdout } = box.sh(
      `loopfile loop start; ${stop}; ${program} edit A --check 'exit 0'; touch work; loopfile finish A; echo LAST; ${stop}`,
    );
    expect(stdout.split("LAST")[1]).toContain(reply);
  });
});

test("lessons and a reviewer's words pass between jobs", () => {
  const box = sandbox({ "plan.md": THREE });
  box.run("reopen B --reason Slower");
  const script = `cat > '${box.base}/'$LOOPFILE_TASK; touch $LOOPFILE_TASK; loopfile finish $LOOPFILE_TASK --note "Mind $LOOPFILE_TASK"`;
  expect(run(box.commit(), "run --jobs 2", script).exit).toBe(0);
  expect(box.read("../B")).toMatch(/Slower[\s\S]*Mind A/);
  expect(box.git("status", "--porcelain")).toBe("");
});

describe("run on a queue", () => {
  const STATE = "../home/.claude/loop-recipes/workhorse-state.md";
  const AGENT = `if [ -z "$LOOPFILE_TASK" ]; then cat >> ../prompts; cp ../next "$LOOPFILE_PLAN"; else ${HONEST}; fi`;
  const queued = (manifest = THREE) => {
    const box = sandbox({ "../next": manifest, "../elsewhere/.keep": "" }).commit();
    box.run("queue add Ledger");
    return box;
  };
  const approved = (manifest) => {
    const box = queued(manifest);
    run(box, `run ${STATE}`, AGENT);
    box.run("queue event approve");
    return box;
  };

  test("plans again after a rejection, and works and commits in the project that the task came from", () => {
    const box = queued();
    const go = (...flags) =>
      box.json(["run", box.path(STATE), ...flags, "--", "sh", "-c", AGENT], {
        cwd: "../elsewhere",
      });
    expect(go()).toMatchObject({
      exit: 3,
      proposal: { tasks: { length: 3 } },
      queue: { active: { phase: "APPROVAL" } },
    });
    expect(go().iterations).toBe(0);
    expect(box.has("A")).toBe(false);
    box.run("queue event reject --feedback Fewer");
    expect(go()).toMatchObject({ exit: 2, queue: { active: { phase: "PLANNING" } } });
    box.write({ "../next": plan(made("A")) });
    expect(go().exit).toBe(3);
    expect(box.read("../prompts")).toContain("Fewer");
    box.run("queue event approve");
    expect(go("--commit")).toMatchObject({
      exit: 0,
      verdict: "done",
      queue: { completed: [{ status: "completed" }] },
    });
    expect(box.git("log", "-1", "--format=%s")).toBe("A: A");
    expect(box.git("status", "--porcelain")).toBe("");
  });

  test("retries with the cause, and does not free what was blocked when it was approved", () => {
    const box = approved(plan(made("A"), task("B", "blocked")));
    const result = run(
      box,
      `run ${STATE}`,
      'if grep -q "Why it was reopened"; then touch A; else date +%N > noise; fi',
    );
    expect(result).toMatchObject({
      exit: 3,
      iterations: 3,
      finished: [{ id: "A" }],
      queue: { active: { retries: 3 } },
    });
  });

  test("a weakened or cancelled manifest never succeeds", () => {
    const weaken = `sed -i '/checks/d' "$LOOPFILE_PLAN"; loopfile finish $LOOPFILE_TASK`;
    for (const [script, exit] of [
      [weaken, 2],
      ["loopfile cancel $LOOPFILE_TASK --reason hard", 3],
    ]) {
      const box = approved(plan(made("A")));
      expect(run(box, `run ${STATE}`, script)).toMatchObject({ exit, queue: { completed: [] } });
      expect(run(box, `run ${STATE}`, script).exit).toEqual(exit);
      expect(box.json("queue status").completed).toEqual([]);
    }
  });

  test("one cap and one --on-end hold for all its requests", () => {
    const box = approved();
    box.run("queue add Second");
    const result = box.json([
      "run",
      STATE,
      "--max-iterations",
      "3",
      "--on-end",
      "echo >> ../ends",
      "--",
      "sh",
      "-c",
      AGENT,
    ]);
    expect(result).toMatchObject({
      exit: 1,
      ending: "cap",
      queue: { active: { description: "Second", phase: "PLANNING" } },
    });
    expect(box.read("../ends")).toBe("\n");
  });

  test("holds the lock while it works, and gives it up on Ctrl-C", async () => {
    const box = approved();
    const { child, done } = box.start([
      "run",
      STATE,
      "--",
      "sh",
      "-c",
      "touch ../begun; sleep 300",
    ]);
    await until(() => box.has("../begun"));
    expect(run(box, `run ${STATE} --max-wait 0s`, "true").exit).toBe(4);
    expect(box.run("queue event succeed").exit).toBe(1);
    child.kill("SIGINT");
    expect((await done).exit).toBe(130);
    expect(run(box, `run ${STATE}`, AGENT).exit).toBe(0);
  });

  test("after a kill, the next run takes over at once", async () => {
    const box = approved();
    const { child, done } = box.start([
      "run",
      STATE,
      "--",
      "sh",
      "-c",
      "touch ../begun; sleep 300",
    ]);
    await until(() => box.has("../begun"));
    child.kill("SIGKILL");
    await done;
    expect(run(box, `run ${STATE} --max-wait 0s`, AGENT).exit).toBe(0);
  });

  test("a manifest of prose succeeds only when the agent says so", () => {
    const box = queued().write({ "m.md": "Just do it.\n" });
    box.sh("loopfile queue event planned --manifest m.md; loopfile queue event approve");
    const result = run(box, `run ${STATE}`, 'mkdir ../once || eval "$(grep "event succeed")"');
    expect(result).toMatchObject({ exit: 0, iterations: 2 });
  });
});
