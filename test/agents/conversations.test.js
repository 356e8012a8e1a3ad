import { describe, expect, test } from "vitest";
import { plan, sandbox, task, until } from "../support/index.js";

const PLAN = plan(task("A", "todo", "checks: test -f A"), task("B"));
const inputOf = (box, session, more) =>
  JSON.stringify({ hook_event_name: "Stop", session_id: session, cwd: box.dir, ...more });
const send = (box, session, more = {}, env = {}) =>
  JSON.parse(box.run("hook", { input: inputOf(box, session, more), env }).stdout);
const project = (files) =>
  sandbox({ "plan.md": PLAN, "other.md": "- [ ] T9 Other\n", ...files }).commit();

describe("side by side", () => {
  test("two conversations keep their own loops, and the end of one leaves the other guarded", () => {
    const box = project({
      "plan.md": PLAN.replace("active\n", "active\nprotect: [spec.txt]\n"),
      "spec.txt": "1",
    });
    box.run("loop start plan.md", { env: { CLAUDE_CODE_SESSION_ID: "a" } });
    box.run("loop start other.md", { env: { CODEX_THREAD_ID: "b" } });
    expect(send(box, "c")).toEqual({});
    expect(send(box, "b").reason).toContain("Task T9");
    expect(send(box, "a").reason).toContain("Task A");
    box.write({ work: "" }).run("finish T9 other.md");
    expect(send(box, "b").systemMessage).toContain("is done");
    box.write({ "spec.txt": "2" });
    expect(send(box, "a").reason).toMatch(/Mend the plan.*spec\.txt/s);
  });

  test("two on one plan share its baseline until both have ended, and loop stop ends the caller's", () => {
    const box = project();
    for (const session of ["a", "b"]) box.run(`loop start plan.md --session ${session}`);
    box.run("loop stop", { env: { CLAUDE_CODE_SESSION_ID: "a" } });
    expect(send(box, "a")).toEqual({});
    expect(send(box, "b").reason).toContain("Task A");
    box.run("loop stop");
    expect(send(box, "b")).toEqual({});
    expect(box.json("log --all").runs.map(({ ending }) => ending)).toEqual(["stopped", "stopped"]);
  });

  test("two workers keep their own loops", () => {
    const file = (id, worker) => [
      `tasks/pending/${id}.md`,
      `---\nid: ${id}\nassigned_to: ${worker}\n---\n`,
    ];
    const box = sandbox(Object.fromEntries([file("x", "anvil"), file("y", "ember")]));
    for (const worker of ["anvil", "ember"]) box.run(`loop start --worker ${worker}`);
    const reasonForEmber = () => send(box, "e", {}, { LOOPFILE_WORKER: "ember" }).reason;
    const reasonForAnvil = () => send(box, "a").reason;
    expect(reasonForEmber()).toContain("Task y");
    expect(reasonForAnvil()).toContain("Task x");
    expect(box.run("loop status")).toMatchObject({
      exit: 0,
      stdout: expect.stringMatching(/anvil.*ember/s),
    });
    box.run("loop stop", { env: { LOOPFILE_WORKER: "anvil" } });
    expect(reasonForEmber()).toContain("Task y");
    expect(reasonForAnvil()).toBeUndefined();
    expect(box.json("log").turns.map(({ task }) => task)).toEqual(["y", "y"]);
  });

  test.each([
    [{ hook_event_name: "StopFailure" }, "block"],
    [{ hook_event_name: "SessionEnd", reason: "other" }, "block"],
    [{ hook_event_name: "SessionEnd", reason: "prompt_input_exit" }, undefined],
  ])("after %j, whether another conversation takes the loop", (event, decision) => {
    const box = project();
    box.run("loop start plan.md --session a");
    expect(send(box, "a", event)).toEqual({});
    expect(send(box, "b").decision).toEqual(decision);
  });
});

test("stops with one turn id all count, but for one that may be a late repeat", () => {
  const box = project();
  box.run("loop start plan.md --max-iterations 2");
  const replies = [1, 2, 3, 4, 5].map(
    () => send(box, "a", { turn_id: "t", last_assistant_message: "Done." }).decision,
  );
  expect(replies).toEqual(["block", "block", "block", undefined, undefined]);
});

test("two hooks that are started for one stop count it once", async () => {
  const box = project();
  box.run("loop start plan.md");
  box.write({
    "../started.cjs": 'require("fs").appendFileSync("../started", "x");',
    "../started": "",
  });
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(box.path("../started.cjs"))}` };
  const twins = [box.start("hook", env), box.start("hook", env)];
  // Both wait for their input, so both have started before either answers.
  await until(() => box.read("../started") === "xx");
  for (const { child } of twins) child.stdin.end(inputOf(box, "a"));
  await Promise.all(twins.map(({ done }) => done));
  expect(box.json("loop status").loop.iteration).toBe(1);
  expect(box.json("log").turns.length).toBe(1);
});

test("the owner is briefed after compaction, and told once of an edit that weakens the plan", () => {
  const box = project();
  box.run("loop start plan.md --session a");
  const start = { hook_event_name: "SessionStart", source: "compact" };
  const tool = { hook_event_name: "PostToolUse", tool_name: "Edit" };
  expect(send(box, "a", start).hookSpecificOutput).toEqual({
    hookEventName: "SessionStart",
    additionalContext: expect.stringContaining("# Task A"),
  });
  expect(send(box, "b", start)).toEqual({});
  expect(send(box, "a", tool)).toEqual({});
  box.write({ "plan.md": PLAN.replace("test -f A", "exit 0") });
  expect(send(box, "b", tool)).toEqual({});
  expect(send(box, "a", tool)).toEqual({
    decision: "block",
    reason: expect.stringContaining("checks dropped or changed"),
  });
  expect(send(box, "a", tool)).toEqual({});
  expect(box.json("loop status").loop.iteration).toBe(0);
});

test("a loop of the hook keeps a history", () => {
  const box = project();
  box.run("loop start plan.md --max-iterations 2");
  send(box, "a");
  box.sh("touch A; loopfile finish A plan.md");
  send(box, "a", { last_assistant_message: "A is made." });
  send(box, "a");
  expect(box.json("log")).toMatchObject({
    kind: "hook",
    ending: "cap",
    resume: "loopfile loop start plan.md --max-iterations 2",
    turns: [
      { task: "A", outcome: "done", checks: "passed", files: ["A"] },
      { task: "B", outcome: "open" },
    ],
  });
  expect(box.json("log --task A").turns[0].output).toBe("A is made.\n");
});

test("an agent that starts its loop again neither escapes the cap nor accepts a change", () => {
  const box = project();
  const asAgent = { env: { CLAUDE_CODE_SESSION_ID: "a" } };
  box.run("loop start plan.md --max-iterations 2", asAgent);
  const replies = [1, 2, 3].map((turn) => {
    box.write({ work: `${turn}` }).run("loop start plan.md --max-iterations 2", asAgent);
    const accepting = box.json("loop start plan.md --accept plan.md", asAgent);
    expect(accepting.error.code).toBe("needs-person");
    return send(box, "a", { last_assistant_message: `Turn ${turn}` });
  });
  expect(replies.map(({ decision }) => decision)).toEqual(["block", "block", undefined]);
});
