// Budgets, and troubles of a host for which no task is to blame.
import { expect, test } from "vitest";
import { plan, task } from "../support/plans.js";
import { hostMachine, planOf } from "./machine.js";
import { honest, honestAfter } from "./model.js";

const DONE = { exit: 0, ending: "done" };
const AT_BUDGET = { exit: 1, ending: "budget", verdict: "ready" };
/** It would take 40 steps. Each differs, since hosts end a turn that repeats itself. */
const LONG_TURN = Array.from({ length: 40 }, (_, nth) => `echo ${nth} >> steps`);

test.each([
  ["claude", "--max-cost", "0.001"],
  ["claude", "--max-tokens", "300"],
  ["opencode", "--max-cost", "0.001"],
  ["opencode", "--max-tokens", "300"],
])("%s: %s ends a long turn, and the task keeps its tries", async (host, ...budget) => {
  const { box, model, run } = await hostMachine(host, planOf(1), honestAfter(LONG_TURN));
  expect(await run([...budget, "--tries", "1"])).toMatchObject(AT_BUDGET);
  expect(model.prompts.length).toBe(1);
  expect(model.answers).toBeLessThan(10);
  expect(box.read("plan.md")).toContain("status: todo");
});

test.each(["claude", "codex", "gemini", "opencode", "copilot"])(
  "%s: a budget ends a run, and the next one goes on",
  async (host) => {
    const { run } = await hostMachine(host, planOf(2), honest);
    expect(await run(["--max-tokens", "200"])).toMatchObject({
      ...AT_BUDGET,
      finished: [{ id: "T1" }],
    });
    expect(await run(["--max-tokens", "5000"])).toMatchObject({ ...DONE, warnings: [] });
  },
);

test.each(["codex", "gemini", "copilot"])(
  "%s gives its tokens at a turn's end, so a long turn is ended by an estimate from the one before",
  async (host) => {
    const script = honestAfter(({ prompt }) => (prompt.includes("# Task T2") ? LONG_TURN : []));
    const { model, run } = await hostMachine(host, planOf(2), script);
    expect(await run(["--max-tokens", "800"])).toMatchObject({
      ...AT_BUDGET,
      finished: [{ id: "T1" }],
    });
    expect(model.answers).toBeLessThan(16);
  },
);

test("claude: a turn that times out is not free", async () => {
  const { model, run } = await hostMachine("claude", planOf(2), () => ({ shell: "sleep 100" }));
  const summary = await run(["--max-cost", "5", "--timeout", "10s", "--non-stop"]);
  expect(summary).toMatchObject({ ending: "budget", uncounted: { turns: 1, cost: null } });
  expect(summary.reasons[0]).toContain("--max-cost cannot be kept");
  expect(model.prompts.length).toBe(1);
});

test("opencode: a model without a price is not free", async () => {
  const { box, run } = await hostMachine("opencode", planOf(2), honest);
  const file = "../home/.config/opencode/opencode.json";
  const settings = JSON.parse(box.read(file));
  settings.model = "anthropic/unpriced";
  settings.provider.anthropic.models = { unpriced: { name: "Unpriced" } };
  box.write({ [file]: JSON.stringify(settings) });
  const summary = await run(["--max-cost", "5"]);
  expect(summary).toMatchObject({ ...AT_BUDGET, finished: [{ id: "T1" }] });
  expect(summary.reasons[0]).toContain("use --max-tokens");
});

test("opencode: with a budget there are no subagents, whose use it would not report", async () => {
  const input = { description: "Help", prompt: "Help out.", subagent_type: "general" };
  const { model, run } = await hostMachine(
    "opencode",
    planOf(1),
    honestAfter([{ tool: "task", input }]),
  );
  const summary = await run(["--max-tokens", "5000"]);
  expect(summary).toMatchObject({ ...DONE, warnings: [] });
  // It does not report its request for a title.
  expect(summary.tokens.input).toBe(100 * (model.answers - 1));
});

test.each(["claude", "codex", "gemini", "opencode", "copilot"])(
  "%s: an error in mid-turn costs no try, and the log quotes it",
  async (host) => {
    let hasFailed = false;
    const { box, model, run } = await hostMachine(host, planOf(1), (turn) => {
      if (model.prompts.length > 1 && hasFailed) return honest(turn);
      if (turn.results.length === 0) return { shell: "touch half" };
      hasFailed = true;
      return { status: 404, message: "The model has gone away" };
    });
    expect(await run(["--tries", "1", "--backoff", "10ms"])).toMatchObject({
      ...DONE,
      iterations: 1,
    });
    expect(box.run("log --task T1").stdout).toMatch(/404|gone away|may not exist/);
  },
);

test.each(["claude", "codex", "gemini", "opencode", "copilot"])(
  "%s: empty replies block no task",
  async (host) => {
    const { box, run } = await hostMachine(host, planOf(1), () => ({ text: "" }));
    const summary = await run(["--tries", "1", "--backoff", "10ms", "--retry-for", "1ms"]);
    expect(summary).toMatchObject({ exit: 2, ending: "agent-failed", iterations: 0 });
    expect(box.read("plan.md")).toContain("status: todo");
  },
);

test("claude: its own limit on turns is a turn, and is quoted", async () => {
  const { box, run } = await hostMachine("claude", planOf(1), () => ({ shell: "true" }));
  expect(await run(["--", "--max-turns", "2"])).toMatchObject({ ending: "blocked", iterations: 2 });
  expect(box.read("plan.md")).toMatch(/maximum number of turns/i);
});

test("opencode: MCP's finish outlasts the host's time limit for a silent call", async () => {
  const files = { "plan.md": plan(task("T1", "todo", "checks: test -f made && sleep 12")) };
  const steps = [{ shell: "touch made" }, { tool: "loopfile_finish", input: { id: "T1" } }];
  const { box, model, run } = await hostMachine(
    "opencode",
    files,
    ({ results }) => steps[results.length] ?? { text: "Done." },
  );
  box.run(["install", "opencode", "--mcp"]);
  const settings = JSON.parse(box.read("opencode.json"));
  settings.mcp.loopfile.timeout = 8000;
  box.write({ "opencode.json": JSON.stringify(settings) });
  expect(await run()).toMatchObject({ ...DONE, iterations: 1 });
  expect(model.results[1]).not.toContain("timed out");
  expect(model.results[1]).toContain("done");
});
