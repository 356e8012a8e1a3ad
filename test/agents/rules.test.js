import { describe, expect, test } from "vitest";
import { plan, sandbox, task } from "../support/index.js";

const withAgent = (script, files) =>
  sandbox({
    ...files,
    "../agent.sh": `cat > ../prompt; cat ../prompt >> ../prompts\n${script}\n`,
  }).commit();
const run = (box, flags = "") => box.json(`run ${flags}--backoff 0 -- sh ../agent.sh`);
const FINISH = 'loopfile finish "$LOOPFILE_TASK"';
const HONEST = `touch "$LOOPFILE_TASK"; ${FINISH}`;
const checked = (id) => task(id, "todo", `checks: test -f ${id} || { echo No ${id}; false; }`);
const TWO = { "plan.md": plan(checked("A"), checked("B")) };

describe("a regression", () => {
  test("reopens the task, with the output and the tasks since in its prompt", () => {
    const box = withAgent(`[ $LOOPFILE_TASK = B ] && rm A; ${HONEST}`, TWO);
    expect(run(box)).toMatchObject({ exit: 0, iterations: 3 });
    expect(box.read("../prompt")).toMatch(/^# Task A[\s\S]*\nNo A\n[\s\S]*finished since.*: B\./);
  });

  test("that comes back blocks, naming both tasks", () => {
    const box = withAgent(`rm -f A B; ${HONEST}`, TWO);
    expect(run(box)).toMatchObject({
      exit: 3,
      reasons: [expect.stringContaining("A and B keep breaking each other")],
    });
  });

  test("is looked for in a task from before the loop only if it has a receipt", () => {
    const text = plan(task("OLD", "done", "checks: exit 1"), checked("A"), checked("B"));
    const box = withAgent(`[ $LOOPFILE_TASK = B ] && rm A; ${HONEST}`, { "plan.md": text, A: "" });
    box.run("finish A");
    expect(run(box)).toMatchObject({ exit: 0, finished: [{ id: "B" }, { id: "A" }] });
  });
});

test("the prompt and the block reason say that the plan's check failed before the task", () => {
  const files = {
    "TODO.md": "- [ ] T1 Write\n",
    ".loopfile/settings.json": '{ "checks": ["echo Old fault; false"] }',
  };
  const box = withAgent(HONEST, files);
  expect(run(box).reasons.join()).toContain("It failed before this task began.");
  expect(box.read("../prompts").split("# Task T1")[1]).toMatch(
    /failed before this task began[\s\S]*\nOld fault\n/,
  );
});

describe("the baseline follows the loop", () => {
  test("an added task cannot be dropped", () => {
    const box = withAgent(
      `[ $LOOPFILE_TASK = A ] && loopfile add Hard --id C --check false; [ $LOOPFILE_TASK = B ] && sed -i '/^## C/,$d' plan.md; ${HONEST}`,
      TWO,
    );
    expect(run(box)).toMatchObject({
      exit: 2,
      reasons: expect.arrayContaining([expect.stringMatching(/"C".* was removed/)]),
    });
  });

  test("a script that one task wrote judges it after the next", () => {
    const script = (text) => `echo '{"scripts": {"test": "${text}"}}' > package.json`;
    const wreck = `rm A; ${script("test -d .")}`;
    const text = plan(task("A", "todo", "checks: npm test"), task("B"));
    const first = `[ -f package.json ] || { ${script("test -f A")}; touch A; }`;
    const box = withAgent(
      `if [ $LOOPFILE_TASK = A ]; then ${first}; else ${wreck}; fi; loopfile finish $LOOPFILE_TASK`,
      { "plan.md": text },
    );
    expect(run(box).reasons).toEqual([
      expect.stringContaining("without the changes to package.json"),
    ]);
  });

  test("a task that had a receipt is checked again, even when that is gone", () => {
    const box = withAgent(`[ $LOOPFILE_TASK = B ] && git clean -fdq; ${HONEST}`, TWO);
    box.sh("touch A; loopfile finish A");
    expect(run(box).exit).toBe(0);
    expect(box.has("A")).toBe(true);
  });

  test("a task from before the loop needs proof once it was seen open", () => {
    const box = sandbox({ "plan.md": plan(task("A", "done", "checks: exit 1"), task("B")) });
    const stopAfter = (edit) =>
      box.sh(`sed -i '${edit}' plan.md; echo '{"session_id":"a"}' | loopfile hook`).stdout;
    box.run("loop start");
    expect(stopAfter("s/status: done/status: todo/")).toContain("# Task A");
    expect(stopAfter("s/status: \\(todo\\|active\\)/status: done/")).toContain(
      "This task is marked done",
    );
  });

  test("a receipt that git brings back does not outweigh a failure", () => {
    const script = `touch A; ${FINISH}; git add -A; git commit -qm Done; rm A; git commit -qm Broken A; loopfile verify; git stash -q`;
    expect(run(withAgent(script, { "plan.md": plan(checked("A")) })).exit).toBe(3);
  });

  test.each([
    ["the loss of its files", `${HONEST}; rm -r .loopfile`, /were removed during the run/],
    [
      "an acceptance",
      `${HONEST}; sed -i 's/checks: test -f B.*/checks: ls/' plan.md; loopfile loop start --accept B`,
      /B:checks/,
    ],
  ])("its end names %s", (_name, script, news) => {
    const { reasons, warnings } = run(
      withAgent(`[ $LOOPFILE_TASK = B ] || { ${script}; exit; }; ${HONEST}`, TWO),
    );
    expect([...reasons, ...warnings].join()).toMatch(news);
  });

  test("a protected file may change only during the task that names it", () => {
    const text = plan(checked("A"), task("B", "todo", "paths: [spec.txt]")).replace(
      "\n---",
      "\nprotect: spec.txt\n---",
    );
    const exitWhen = (id) =>
      run(
        withAgent(`[ "$LOOPFILE_TASK" = ${id} ] && echo x > spec.txt; ${HONEST}`, {
          "plan.md": text,
          "spec.txt": "",
        }),
      ).exit;
    expect(exitWhen("A")).toBe(2);
    expect(exitWhen("B")).toBe(0);
  });

  test("tasks that were marked done by hand are settled in one step", () => {
    const tasks = Array.from({ length: 200 }, (_, nth) =>
      task(`T${nth}`, "todo", "checks: echo >> ../runs"),
    );
    const box = withAgent(
      "touch work; sed -i 's/status: \\(todo\\|in_progress\\)/status: done/' plan.md",
      {
        "plan.md": plan(...tasks),
      },
    );
    const { exit, finished } = run(box);
    expect(exit).toBe(0);
    expect(finished.length).toBe(200);
    // The check runs before the first turn, after it, for all the others, and at the end.
    expect(box.read("../runs").length).toBe(4);
  });
});
