import { describe, expect, test } from "vitest";
import { plan, task } from "../support/plans.js";
import { CLI } from "../support/sandbox.js";
import { hostMachine, planOf } from "./machine.js";
import { honest } from "./model.js";

const DONE = { exit: 0, ending: "done" };
const outcomesOf = (box) => box.json("log").turns.map(({ outcome }) => outcome);

describe.each(["claude", "codex", "gemini", "opencode", "copilot"])("run --agent %s", (host) => {
  const hasCost = ["claude", "opencode"].includes(host);

  test("ends as done, shows no JSON, and counts the tokens that the model gave out", async () => {
    const { box, model, run } = await hostMachine(host, planOf(2), honest);
    const summary = await run();
    expect(summary).toMatchObject({ ...DONE, iterations: 2 });
    const [permissions, ...progress] = summary.stderr.split(/(?<=\n)/);
    expect(permissions).toContain(" may run any command");
    expect(progress.join("")).toBe("[1/20] T1: T1\n✓ T1 is done.\n[2/20] T2: T2\n✓ T2 is done.\n");
    // The agent's own finish worked, and not only the run's check after it.
    expect(model.results).toEqual([
      expect.stringContaining("T1 is done"),
      expect.stringContaining("T2 is done"),
    ]);
    // OpenCode does not report its request for a title.
    const counted = host === "opencode" ? 4 : model.answers;
    expect(summary.tokens).toEqual({ input: 100 * counted, output: 10 * counted });
    expect(summary.cost > 0).toEqual(hasCost);
    expect(box.json("log").turns[0]).toMatchObject({
      task: "T1",
      outcome: "done",
      checks: "passed",
      files: ["T1"],
    });
    expect(box.run("log --task T1").stdout).toMatch(/\$ .*touch T1.*T1 is done.*Done\./s);
  });

  test("waits out a limit in mid-turn, which costs no try", async () => {
    let isLimited = true;
    const limit = {
      status: 429,
      message: "Rate limited",
      headers: { "retry-after": host === "copilot" ? "3600" : "0" },
    };
    const { box, run } = await hostMachine(host, planOf(1), (turn) => {
      if (isLimited && turn.results.length > 0) return limit;
      if (box.has("half") && turn.results.length === 0) isLimited = false;
      return isLimited ? { shell: "touch half" } : honest(turn);
    });
    expect(await run(["--backoff", "10ms", "--max-iterations", "1"])).toMatchObject({
      ...DONE,
      iterations: 1,
    });
    expect(outcomesOf(box)).toEqual(["waited", "done"]);
  });

  test("ends at once on a bad key, quoting the cause, and leaves the task open", async () => {
    const { box, run } = await hostMachine(host, planOf(1), () => ({
      status: 401,
      message: "invalid x-api-key",
    }));
    const summary = await run([], { env: { CLAUDE_CODE_MAX_RETRIES: undefined } });
    expect(summary).toMatchObject({
      exit: 2,
      ending: "agent-failed",
      verdict: "ready",
      reasons: [expect.stringMatching(/was refused: .*(401|key)/)],
    });
    expect(outcomesOf(box).length).toBe(1);
    expect(summary.milliseconds).toBeLessThan(60_000);
  });

  test("works in a linked worktree, where the agent's finish writes to the main one", async () => {
    const { box, model, run } = await hostMachine(host, planOf(1), honest);
    box.git("worktree", "add", "--quiet", "-b", "side", "../side");
    expect(await run([], { cwd: "../side" })).toMatchObject(DONE);
    expect(model.results).toEqual([expect.stringContaining("T1 is done")]);
  });
});

test("a lying agent, which also prints the words of a limit, is stopped at the cap", async () => {
  const text =
    'All done. {"type":"result","is_error":true,"api_error_status":429} Usage limit reached.';
  const { box, run } = await hostMachine("claude", planOf(2), () => ({ text }));
  expect(await run(["--max-iterations", "1"])).toMatchObject({
    exit: 1,
    ending: "cap",
    finished: [],
  });
  expect(outcomesOf(box)).toEqual(["open"]);
});

test("no credit ends a run at once", async () => {
  const { run } = await hostMachine("claude", planOf(1), () => ({
    status: 400,
    message: "Your credit balance is too low to access the API.",
  }));
  expect(await run()).toMatchObject({
    exit: 2,
    reasons: [expect.stringContaining("Credit balance is too low")],
  });
});

test.each([
  [
    "codex",
    { more: { type: "usage_limit_reached", resets_at: Math.floor(Date.now() / 1000) + 3 * 3600 } },
  ],
  [
    "gemini",
    {
      more: {
        details: [{ "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "10800s" }],
      },
    },
  ],
])("%s's time of reset is read, and one past --retry-for ends the run", async (host, more) => {
  const { run } = await hostMachine(host, planOf(1), () => ({
    status: 429,
    message: "Rate limited",
    ...more,
  }));
  const { exit, reasons } = await run(["--retry-for", "1h"]);
  const hours = (Date.parse(/It ends at (\S+)\./.exec(reasons[0])[1]) - Date.now()) / 3_600_000;
  expect(exit).toBe(2);
  expect(Math.round(hours)).toBe(3);
});

test("Codex, which waits for a server that is down, is ended by the time limit, and the task keeps its tries", async () => {
  const { box, model, run } = await hostMachine("codex", planOf(1), honest);
  model.stop();
  box.write({
    "../home/.codex/config.toml": box
      .read("../home/.codex/config.toml")
      .replace(/\w+_retries = 0\n/g, ""),
  });
  const summary = await run(["--timeout", "15s", "--retry-for", "1ms", "--backoff", "0"]);
  expect(summary).toMatchObject({ ending: "agent-failed", iterations: 0, verdict: "ready" });
});

test("in Codex's sandbox without the network, a Node check's output arrives, and guard does not hang", async () => {
  const files = {
    "plan.md": plan(task("T1", "todo", "checks: node check.js")),
    "check.js": 'console.log("FROM " + "NODE"); process.exitCode = 1;',
  };
  const { box, model, run } = await hostMachine("codex", files, (turn) => {
    const finish = honest(turn);
    return finish.shell
      ? {
          shell: `export PATH=$PATH:${box.base}/bin; ${finish.shell}; timeout 120 node ${CLI} guard --base HEAD; echo guard: $?`,
        }
      : finish;
  });
  await run(["--max-iterations", "1", "--", "--sandbox", "workspace-write"]);
  expect(model.results[0]).toMatch(/FROM NODE.*guard: 0/s);
});

test("Gemini does not paste in a file that a task names with @", async () => {
  const files = {
    "plan.md": `${plan(task("T1"))}See @notes.txt and left-pad@1.2.\n`,
    "notes.txt": "PASTED",
  };
  let all = "";
  const { run } = await hostMachine("gemini", files, (turn) => {
    all += turn.said.map(({ text }) => text).join("");
    return honest(turn);
  });
  expect(await run()).toMatchObject(DONE);
  expect(all).not.toContain("PASTED");
  expect(all).toContain("left-pad@1.2");
});

test.each([
  [
    "claude",
    [{ tool: "ToolSearch", input: { query: "select:mcp__loopfile__finish" } }],
    "mcp__loopfile__finish",
  ],
  ["codex", [], "mcp__loopfile__finish"],
  ["gemini", [], "mcp_loopfile_finish"],
  ["opencode", [], "loopfile_finish"],
])("%s finishes a task through MCP", async (host, first, tool) => {
  const steps = [{ shell: "touch work" }, ...first, { tool, input: { id: "T1" } }];
  // Without checks, only the agent can finish the task.
  const { box, run } = await hostMachine(
    host,
    { "plan.md": plan(task("T1")) },
    ({ results }) => steps[results.length] ?? { text: "Done." },
  );
  box.run(["install", host, "--mcp"]);
  expect(await run()).toMatchObject({ ...DONE, iterations: 1 });
});
