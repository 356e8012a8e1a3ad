import { symlinkSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { CLI, plan, sandbox, task } from "../support/index.js";

async function connect(box, ...args) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI, "mcp", ...args],
      cwd: box.dir,
      env: box.env,
    }),
  );
  onTestFinished(() => client.close());
  const call = async (name, input = {}) => {
    const { isError, content, structuredContent } = await client
      .callTool({ name, arguments: input })
      .catch((error) => ({ isError: true, content: [{ text: error.message }] }));
    return isError ? { error: content[0].text } : structuredContent;
  };
  return { client, call };
}

test("a client works a plan to its end", async () => {
  const box = sandbox({
    "plan.md": plan(task("A", "todo", "checks: echo noise; test -f A"), task("B")),
  });
  const { call } = await connect(box, "--worker", "ann");
  expect(await call("next", { claim: true })).toMatchObject({
    task: { id: "A" },
    prompt: expect.stringContaining("test -f A"),
  });
  expect(box.json("next --worker bob").task.id).toBe("B");
  expect((await call("finish", { id: "A" })).error).toMatch(/check-failed[\s\S]*noise/);
  box.write({ A: "" });
  expect(await call("finish", { id: "A" })).toMatchObject({ state: "done" });
  const { id } = await call("add", { title: "More", dependsOn: ["B"] });
  await call("start", { id: "B" });
  await call("block", { id: "B", reason: "no key" });
  const first = await call("status", { limit: 2 });
  expect(first).toMatchObject({ verdict: "blocked", tasks: [{ id: "A" }, { id: "B" }] });
  expect(await call("status", { cursor: first.nextCursor })).toMatchObject({
    tasks: [{ id }],
    stuck: [{ chain: [id, "B"] }],
    nextCursor: null,
  });
  expect(await call("validate")).toMatchObject({ valid: true });
});

test("a client asks for fresh proof, verifies, guards and audits", async () => {
  const box = sandbox({
    "plan.md": plan(task("A", "todo", "checks: test -f A")),
  }).commit();
  box.sh(
    "loopfile finish A || touch A; loopfile finish A; touch more; sed -i 's/## A/## Other/' plan.md",
  );
  const { call } = await connect(box, "--worker", "ann");
  expect(await call("next", { fresh: true })).toMatchObject({ verdict: "ready", action: "verify" });
  expect(await call("verify")).toMatchObject({ valid: true, passed: ["A"] });
  expect(await call("next", { fresh: true })).toMatchObject({ verdict: "done" });
  expect(await call("guard", { base: "HEAD", strict: true })).toMatchObject({
    valid: false,
    diagnostics: [{ code: "task-reworded" }],
  });
  expect(await call("audit", { base: "HEAD" })).toMatchObject({
    valid: true,
    tasks: [{ id: "A", outcome: "proven" }],
  });
});

test("every team call answers in its declared shape", async () => {
  const box = sandbox({ "plan.md": plan(task("A")), out: "x" }).commit();
  box.sh(
    "loopfile team init --objective Ship; loopfile team register --worker bob; loopfile team ask Why --worker bob; loopfile team send Hi --to task --id m",
  );
  const { client, call } = await connect(box, "--worker", "ann", "--", "true");
  const calls = {
    register: {},
    context: {},
    set_status: { status: "working" },
    status: {},
    claim: { paths: ["a", "b"] },
    transfer: { path: "a", to: "bob" },
    check: {},
    release: {},
    join: { group: "g" },
    send: { id: "n", to: "bob", body: "Hi" },
    inbox: {},
    ack: { id: "m" },
    ask: { text: "How?" },
    questions: {},
    answer: { id: "Q-1", text: "So" },
    note: { content: "Fact" },
    put: { file: "out", name: "out" },
    reuse: { name: "out" },
    delegate: { id: "kid", assignment: "Help" },
    children: {},
    integrate: { child: "kid" },
    propose: { task: "A", steps: [{ id: "S", title: "Step" }] },
  };
  for (const [name, input] of Object.entries(calls)) {
    if (name === "integrate") box.run("team register --worker kid");
    expect(await call(`team_${name}`, input), name).toMatchObject({ version: 1 });
  }
  const { tools } = await client.listTools();
  expect(tools.flatMap(({ name }) => /^team_(.*)/.exec(name)?.[1] ?? []).sort()).toEqual(
    Object.keys(calls).sort(),
  );
  expect(JSON.stringify(tools.map(({ inputSchema }) => inputSchema))).not.toMatch(
    /"(?:worker|checks|command|cwd|remote)":/,
  );
});

test("no call leaves the binding", async () => {
  const outside = plan(task("X"));
  const box = sandbox({
    "plan.md": plan(task("A")),
    "../outside.md": outside,
    "tasks/pending/a.md": "---\n---\n",
  }).commit();
  symlinkSync("../outside.md", box.path("link.md"));
  symlinkSync("../../../outside.md", box.path("tasks/pending/link.md"));
  box.sh("loopfile start A plan.md --worker bob; loopfile team ask Why --human-only --worker bob");
  const { call } = await connect(box, "plan.md");
  for (const [name, input, message] of [
    ["finish", { id: "A", worker: "bob" }, /worker/],
    ["finish", { id: "A" }, /bob/],
    ["finish", { id: "X", path: "../outside.md" }, /outside the project/],
    ["finish", { id: "../outside.md#X" }, /outside the project/],
    ["start", { id: "X", path: "link.md" }, /outside the project/],
    ["add", { title: "x", path: "-" }, /Name a file/],
    ["add", { title: "x", checks: ["touch pwned"] }, /checks/],
    ["team_put", { file: "link.md", name: "x" }, /outside the project/],
    ["team_note", { content: "x", verified: true }, /verified/],
    ["team_answer", { id: "Q-1", text: "So" }, /human-only/],
    ["team_integrate", { child: "kid" }, /No validation/],
  ]) {
    expect((await call(name, input)).error, name).toMatch(message);
  }
  for (const path of ["link.md", "tasks", ".."])
    expect(await call("status", { path })).toMatchObject({ verdict: "invalid", tasks: [] });
  expect(box.read("../outside.md")).toBe(outside);
});
