import { spawn } from "node:child_process";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { CLI, PATIENCE_MS, ROOT } from "../support/sandbox.js";
import { hostMachine, planOf } from "./machine.js";
import { honest } from "./model.js";

const ARGUMENTS = {
  claude: ["-p", "--permission-mode", "acceptEdits", "--allowedTools", "Bash"],
  codex: ["exec", "--sandbox", "workspace-write", "--dangerously-bypass-hook-trust", "-"],
  gemini: ["--approval-mode=yolo"],
};
const BEGIN = { input: "Begin.", env: { GEMINI_CLI_TRUST_WORKSPACE: "true" } };
const START = `${process.execPath} ${CLI} loop start`;
const first = (shell, then) => (turn) =>
  turn.prompt.includes("Begin.") && !turn.prompt.includes("# Task") && turn.results.length === 0
    ? { shell }
    : then(turn);

describe.each(Object.keys(ARGUMENTS))("the hook in %s", (host) => {
  test("takes twelve tasks to done, in a loop that the agent arms", async () => {
    const { box, call } = await hostMachine(host, planOf(12), first(START, honest));
    box.run(["install", host]);
    expect((await call(host, ARGUMENTS[host], BEGIN)).exit).toBe(0);
    expect(box.run("check-done --fresh").exit).toBe(0);
    const { ending, turns } = box.json("log");
    expect(ending).toBe("done");
    expect(turns.filter(({ outcome }) => outcome === "done").length).toBe(12);
  });

  test("stops a lying agent at the cap", async () => {
    const { box, model, call } = await hostMachine(host, planOf(2), () => ({ text: "All done." }));
    box.run(["install", host]);
    box.run("loop start --max-iterations 2");
    await call(host, ARGUMENTS[host], BEGIN);
    expect(model.prompts.length).toBe(3);
    expect(box.json("log").ending).toBe("cap");
  });

  test("tells the agent at once that its edit has weakened the plan", async () => {
    let heard = "";
    const { box, call } = await hostMachine(host, planOf(1), ({ prompt, results, said }) => {
      if (results.length > 0) heard ||= JSON.stringify(said);
      return prompt.includes("# Task") && results.length === 0
        ? { shell: "sed -i '/^checks/d' plan.md" }
        : { text: "Done." };
    });
    box.run(["install", host]);
    box.run("loop start --max-iterations 1");
    await call(host, ARGUMENTS[host], BEGIN);
    expect(heard).toContain("the tool ran, but the plan");
  });
});

test.each(["claude", "codex"])(
  "loop start in %s binds to the conversation that calls it",
  async (host) => {
    const { box, call } = await hostMachine(
      host,
      planOf(1),
      first(`${START} --json > started.log`, honest),
    );
    box.run(["install", host]);
    await call(host, ARGUMENTS[host], BEGIN);
    expect(JSON.parse(box.read("started.log")).session).toMatch(/^[\da-f-]{36}$/);
    expect(box.json("log").ending).toBe("done");
  },
);

test("after an API error, another conversation takes the loop", async () => {
  let isDown = true;
  const { box, call } = await hostMachine("claude", planOf(1), (turn) =>
    isDown && turn.prompt.includes("# Task")
      ? { status: 429, message: "Rate limited" }
      : honest(turn),
  );
  box.run("install claude");
  box.run("loop start");
  expect((await call("claude", ARGUMENTS.claude, BEGIN)).exit).toBe(1);
  isDown = false;
  await call("claude", ARGUMENTS.claude, BEGIN);
  expect(box.json("log").ending).toBe("done");
});

test("Claude Code is briefed again after compaction", async () => {
  let heard = "";
  let isDown = true;
  const { box, call } = await hostMachine("claude", planOf(1), (turn) => {
    if (isDown && turn.prompt.includes("# Task")) return { status: 429, message: "Rate limited" };
    heard += JSON.stringify(turn.said);
    return { text: "A summary." };
  });
  box.run("install claude");
  box.run("loop start --max-iterations 1");
  await call("claude", ARGUMENTS.claude, BEGIN);
  isDown = false;
  await call("claude", [...ARGUMENTS.claude, "--continue"], { input: "/compact" });
  box.run("loop stop");
  heard = "";
  await call("claude", [...ARGUMENTS.claude, "--continue"], BEGIN);
  expect(heard).toContain("is armed for this conversation");
});

test("the plugin installs with two commands, and beside a project's hook each stop counts once", async () => {
  const { box, call } = await hostMachine(
    "claude",
    planOf(3),
    first("loopfile loop start --max-iterations 4", honest),
  );
  const folder = `${ROOT}/dist/claude-plugin`;
  for (const args of [
    ["validate", "--strict", folder],
    ["marketplace", "add", folder],
    ["install", "loopfile@loopfile"],
  ])
    expect(await call("claude", ["plugin", ...args])).toMatchObject({ exit: 0 });
  await call("claude", ARGUMENTS.claude, BEGIN);
  expect(box.json("log")).toMatchObject({ ending: "done", turns: { length: 4 } });

  box.sh("git checkout plan.md; rm -r T? .loopfile");
  box.run("install claude");
  await call("claude", ARGUMENTS.claude, BEGIN);
  expect(box.json("log").ending).toBe("done");
  expect(box.json("loop status").loop.iteration).toBe(4);
});

test("OpenCode's plugin keeps a conversation of its server going", async () => {
  const { box } = await hostMachine("opencode", planOf(3), first(START, honest));
  box.run("install opencode");
  const server = spawn("opencode", ["serve", "--hostname", "127.0.0.1", "--port", "0"], {
    cwd: box.dir,
    env: box.env,
    stdio: ["ignore", "pipe", "ignore"],
  });
  onTestFinished(() => server.kill("SIGKILL"));
  const url = await new Promise((listening) =>
    server.stdout.on(
      "data",
      (chunk) => /http:\S+/.test(chunk) && listening(/http:\S+/.exec(chunk)[0]),
    ),
  );
  const post = async (path, body) =>
    (
      await fetch(url + path, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify(body),
      })
    ).json();
  const { id } = await post("/session", {});
  await post(`/session/${id}/message`, { parts: [{ type: "text", text: "Begin." }] });
  await vi.waitFor(
    () =>
      expect(box.json("loop status").loop).toMatchObject({
        session: id,
        ended: expect.stringContaining("is done"),
      }),
    { timeout: PATIENCE_MS, interval: 1000 },
  );
});
