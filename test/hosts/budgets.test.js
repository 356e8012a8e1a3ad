// A budget over turns whose host gives figures late, or not at all.
import { expect, test } from "vitest";
import { print, standIn, WORK } from "./stand-in.js";

const CODEX_STEP = { type: "item.started", item: { command: "ls" } };
const codexTotal = (tokens) => ({
  type: "turn.completed",
  usage: { input_tokens: tokens, output_tokens: 0 },
});
const claudeResult = (cost, more) => ({ type: "result", total_cost_usd: cost, ...more });
const CLAUDE_STEP = { type: "assistant", message: { content: [{ text: "Working." }] } };
const budgetsIn = (calls) => calls.map((args) => Number(args.split("--max-budget-usd ").at(-1)));

test("Claude Code is told what is left", () => {
  const { run, calls } = standIn("claude", `${WORK}\n${print(CLAUDE_STEP, claudeResult(0.25))}`);
  expect(run(["--max-cost", "1"])).toMatchObject({ exit: 0, cost: 0.75, warnings: [] });
  expect(budgetsIn(calls())).toEqual([1, 0.75, 0.5]);
});

test("jobs that run together are told no more than is left in all", () => {
  const meet =
    'touch "$HOME/$LOOPFILE_TASK"; until [ -e "$HOME/T1" -a -e "$HOME/T2" -a -e "$HOME/T3" ]; do sleep 0.05; done';
  const { run, calls } = standIn(
    "claude",
    `${meet}\n${WORK}\n${print(CLAUDE_STEP, claudeResult(0.25))}`,
  );
  expect(run(["--max-cost", "3", "--jobs", "8", "--unordered"]).exit).toBe(0);
  expect(budgetsIn(calls())).toEqual([1, 1, 1]);
});

test("once a job's share has been too small, one job at a time gets all that is left", () => {
  const cutOff = claudeResult(10, { is_error: true, errors: ["Reached maximum budget"] });
  const script = `if [ ! -e "$HOME/cut" ]; then touch "$HOME/cut"; ${print(CLAUDE_STEP, cutOff)}; exit 1; fi
${WORK}
${print(CLAUDE_STEP, claudeResult(1))}`;
  // The plan states no dependencies, so its tasks keep their order.
  const { run, calls } = standIn("claude", script);
  expect(run(["--max-cost", "20", "--jobs", "2", "--backoff", "0"]).exit).toBe(0);
  expect(budgetsIn(calls())).toEqual([10, 10, 9, 8]);
});

test("a host that crashes after some work blocks no task, and is quoted", () => {
  const { run } = standIn(
    "gemini",
    "echo x >> half; echo 'FATAL ERROR: out of memory' >&2; echo '  at main' >&2; exit 134",
  );
  const summary = run(["--backoff", "0"]);
  expect(summary).toMatchObject({ ending: "agent-failed", verdict: "ready" });
  expect(summary.reasons[0]).toContain("It exited 134: FATAL ERROR: out of memory");
});

test("a turn that the budget cuts off blocks no task", () => {
  const cutOff = claudeResult(1.5, { is_error: true, errors: ["Reached maximum budget ($1)"] });
  const { box, run } = standIn("claude", `touch half\n${print(CLAUDE_STEP, cutOff)}\nexit 1`);
  expect(run(["--max-cost", "1", "--tries", "1"])).toMatchObject({ exit: 1, ending: "budget" });
  expect(box.read("plan.md")).not.toContain("blocked");
});

test("steps without a figure count as the average of those with one", () => {
  const script = `${WORK}
${print(CODEX_STEP, CODEX_STEP)}
if [ "$LOOPFILE_TASK" = T1 ]; then ${print(codexTotal(100))}; fi`;
  const summary = standIn("codex", script).run(["--max-tokens", "200"]);
  expect(summary).toMatchObject({
    ending: "budget",
    finished: [{ id: "T1" }, { id: "T2" }],
    tokens: { input: 100 },
    uncounted: { turns: 1, tokens: 100 },
    warnings: [expect.stringContaining("counts that as 100 tokens")],
  });
  expect(summary.reasons[0]).toBe("The run has used about 200 tokens, and --max-tokens is 200.");
});

test.each([
  ["codex", "--max-tokens", ""],
  ["codex", "--max-tokens", print(CODEX_STEP)],
  [
    "opencode",
    "--max-cost",
    print({ type: "step_finish", part: { cost: 0, tokens: { input: 9 } } }),
  ],
  [
    "opencode",
    "--max-tokens",
    print(
      { type: "tool_use", part: { tool: "task", state: { metadata: { sessionId: "child" } } } },
      { type: "step_finish", part: { cost: 1, tokens: { input: 9 } } },
    ),
  ],
])("%s: %s ends a run that has nothing to estimate from, case %#", (host, flag, events) => {
  const summary = standIn(host, `${WORK}\n${events}`).run([flag, "1000"]);
  expect(summary).toMatchObject({ exit: 1, ending: "budget", finished: [{ id: "T1" }] });
  expect(summary.reasons[0]).toContain(`${flag} cannot be kept`);
});

test("a request that is refused at once is free", () => {
  const refusal = { type: "turn.failed", error: { message: "last status: 429" } };
  const script = `if [ ! -e "$HOME/refused" ]; then touch "$HOME/refused"; ${print(refusal)}; exit 1; fi
${WORK}\n${print(CODEX_STEP, codexTotal(10))}`;
  const { run } = standIn("codex", script);
  expect(run(["--max-tokens", "100", "--backoff", "0"])).toMatchObject({ exit: 0, warnings: [] });
});

test("an error that the host does not explain ends the run after three turns, and blocks no task", () => {
  const error = { type: "turn.failed", error: { message: "unexpected status 404: no such model" } };
  const { box, run, calls } = standIn(
    "codex",
    `echo x >> half\n${print(CODEX_STEP, error)}\nexit 1`,
  );
  const summary = run(["--backoff", "0", "--tries", "1"]);
  expect(summary).toMatchObject({ exit: 2, ending: "agent-failed" });
  expect(summary.reasons[0]).toContain("no such model");
  expect([calls().length, box.read("plan.md").includes("blocked")]).toEqual([3, false]);
});

test("a secret that Gemini says in two pieces is masked", () => {
  const piece = (content) => ({ type: "message", role: "assistant", content, delta: true });
  const { box, run } = standIn(
    "gemini",
    `${WORK}\n${print(piece("It is tok"), piece("en=hidden1234."))}`,
  );
  run(["--task", "T1"]);
  expect(box.read(box.json("log").turns[0].outputFile)).toBe("It is token=[masked]\n");
});
