// What deno.json publishes has no dist/. It is run here from a folder, and by URL as from JSR.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { CLI, DENO, plan, ROOT, sandbox, task } from "../support/index.js";
import { Sandbox } from "../support/sandbox.js";

const readProjectFile = (name) => readFileSync(join(ROOT, name), "utf8");
const denoJson = JSON.parse(readProjectFile("deno.json"));
const README_LOOP = readProjectFile("README.md")
  .split("\n")
  .find((line) => line.startsWith("while prompt="));

const PLAN = plan(task("A", "todo", "checks: test -f A"), task("B", "todo", "checks: test -f B"));
/** Makes the file that its task's check wants, and then runs the command that its prompt names. */
const AGENT = `#!/bin/sh
touch "$(printf %s "$1" | sed -n 's/^# Task \\([AB]\\).*/\\1/p')" 2>/dev/null
eval "$(printf %s "$1" | grep -E -m 1 '^ *[^ ]*(loopfile|deno run .*) (finish|verify)')"
`;
const NO_NODE = "#!/bin/sh\necho 'Node was started.' >&2\nexit 127\n";

const shared = new Sandbox();
const published = shared.path("../loopfile");
let server;
let address;

beforeAll(async () => {
  for (const name of denoJson.publish.include)
    cpSync(join(ROOT, name), join(published, name), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(published, "node_modules"));
  server = spawn(process.execPath, [join(ROOT, "test/support/serve-folder.js"), shared.base]);
  const [line] = await once(server.stdout, "data");
  address = `${String(line).trim()}/loopfile`;
});
afterAll(() => {
  server.kill();
  shared.remove();
});

/** A project with settings of its own that know nothing of Loopfile, on a machine with Deno and no Node. */
function userProject(files = {}) {
  const box = sandbox({
    "plan.md": PLAN,
    "deno.json": '{ "nodeModulesDir": "manual", "imports": { "yaml": "./not-yaml.js" } }',
    "package.json": "{}",
    "../tools/my-agent": AGENT,
    "../tools/node": NO_NODE,
    ...files,
  });
  symlinkSync(DENO, box.path("../tools/deno"));
  const others = process.env.PATH.split(delimiter).filter((each) => !each.includes("node_modules"));
  Object.assign(box.env, {
    PATH: [box.path("../tools"), ...others].join(delimiter),
    DENO_DIR: shared.path("../deno-cache"),
    DENO_NO_UPDATE_CHECK: "1",
    // The registry may be reached through a proxy that only this machine's certificates vouch for.
    DENO_TLS_CA_STORE: "mozilla,system",
    NO_COLOR: "1",
  });
  return box.commit();
}

const FROM_A_FOLDER = {
  name: "from a folder",
  module: (entry) => join(published, denoJson.exports[entry]),
  flags: () => ["--config", join(published, "deno.json")],
};
const BY_URL = {
  name: "by URL",
  module: (entry) => new URL(denoJson.exports[entry], `${address}/`).href,
  // JSR rewrites the names of packages when it publishes. This server does not, so they are mapped.
  flags: () => [
    ...["--no-config", "--node-modules-dir=none"],
    ...["--import-map", `${address}/src/generated/import-map.json`],
  ],
};

describe.each([FROM_A_FOLDER, BY_URL])("the published source, $name", (copy) => {
  const denoArguments = (script) => ["run", "--quiet", "--allow-all", ...copy.flags(), script];
  const loopfile = (box, args, options) =>
    box.exec(DENO, [...denoArguments(copy.module("./cli")), ...args], options);

  test.each([[[]], [["--jobs", "2"]]])("runs a loop to its end: run %j", (flags) => {
    const box = userProject();
    const { exit, stderr } = loopfile(box, ["run", ...flags, "--", "my-agent", "{prompt}"]);
    expect(exit, stderr).toBe(0);
    expect(box.run("check-done").stdout).toBe("done: 2 of 2 tasks\n");
  });

  test("runs the README's shell loop, with prompts that name this copy", () => {
    const command = ["deno", ...denoArguments(copy.module("./cli"))].join(" ");
    const functions = `loopfile() { ${command} "$@"; }; check-done() { loopfile check-done "$@"; }`;
    const { exit, stdout, stderr } = userProject().sh(`${functions}\n${README_LOOP}`);
    expect(exit, stderr).toBe(0);
    expect(stdout).toContain("done: 2 of 2 tasks");
  });

  test("installs a hook that starts this copy, once, and takes it out again", () => {
    const box = userProject();
    for (const args of ["install claude", "install claude", "loop start"])
      expect(loopfile(box, args.split(" ")).exit).toBe(0);
    expect(box.read(".claude/skills/loopfile/SKILL.md")).toBe(
      readProjectFile("skills/loopfile/SKILL.md"),
    );
    const { Stop } = JSON.parse(box.read(".claude/settings.json")).hooks;
    expect(Stop).toHaveLength(1);
    const { command } = Stop[0].hooks[0];
    expect(command).toContain(copy.module("./cli"));

    const input = JSON.stringify({ hook_event_name: "Stop", session_id: "s", cwd: box.dir });
    const { decision, reason } = JSON.parse(box.sh(command, { input }).stdout);
    expect(decision).toBe("block");
    expect(box.exec("my-agent", [reason.slice(reason.indexOf("# Task"))]).exit).toBe(0);
    expect(box.run("next").stdout).toBe("B\n");

    expect(loopfile(box, ["install", "claude", "--uninstall"]).exit).toBe(0);
    expect(box.has(".claude/settings.json")).toBe(false);
  });

  test("installs a merge driver that starts this copy", () => {
    const box = userProject();
    expect(loopfile(box, ["install", "git"]).exit).toBe(0);
    box.commit().git("checkout", "--quiet", "-b", "side");
    expect(box.run(["add", "From the side", "--id", "C"]).exit).toBe(0);
    box.commit().git("checkout", "--quiet", "main");
    expect(box.run(["add", "From main", "--id", "D"]).exit).toBe(0);
    box.commit().git("merge", "--no-edit", "side");
    expect(box.json("check-done").counts.total).toBe(4);
  });

  test.each([
    "--version",
    "--help",
    "schema",
    "schema settings",
    "completion bash",
    "status",
    "show A",
    "validate --reporter sarif",
    "guard --base HEAD",
    "audit --base HEAD",
    "verify",
    "log",
    "init task-loop.json",
    "convert plan.md other.json",
    "edit A --title Other",
    "install vscode",
    "install codex --dry-run --uninstall",
    "queue status --state queue.md",
    "team init --objective Ship",
  ])("answers as the npm package does: %s", (line) => {
    const { exit, stdout } = userProject().run(line);
    expect(loopfile(userProject(), line.split(" "))).toMatchObject({ exit, stdout });
  });

  test("serves MCP", async () => {
    const box = userProject();
    const client = new Client({ name: "test", version: "1" });
    const args = [...denoArguments(copy.module("./cli")), "mcp"];
    await client.connect(
      new StdioClientTransport({ command: DENO, args, cwd: box.dir, env: box.env }),
    );
    onTestFinished(() => client.close());
    const { structuredContent } = await client.callTool({ name: "next", arguments: {} });
    expect(structuredContent.task.id).toBe("A");
  });

  test("serves an editor", async () => {
    const box = userProject();
    const args = [...denoArguments(copy.module("./cli")), "lsp"];
    const lsp = spawn(DENO, args, { cwd: box.dir, env: box.env });
    onTestFinished(() => lsp.kill());
    const params = { processId: null, rootUri: null, capabilities: {} };
    const request = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params });
    lsp.stdin.write(`Content-Length: ${request.length}\r\n\r\n${request}`);
    let answer = "";
    for await (const chunk of lsp.stdout) {
      answer += chunk;
      if (answer.endsWith("}")) break;
    }
    expect(answer).toContain(`"serverInfo":{"name":"loopfile","version":"${denoJson.version}"}`);
  });

  test("says that it has no conformance cases, and runs those that it is given", () => {
    const box = userProject();
    const implementation = ["--", process.execPath, CLI];
    expect(loopfile(box, ["conformance", ...implementation])).toMatchObject({
      exit: 2,
      stderr: expect.stringContaining("Name their folder with --cases."),
    });
    const cases = ["--cases", join(ROOT, "conformance"), "--filter", "task-loop/comment"];
    expect(loopfile(box, ["conformance", ...cases, ...implementation]).exit).toBe(0);
  });

  test("has a library whose every function works", () => {
    const program = `
      import * as loopfile from "${copy.module("./node")}";
      import { checkDone } from "${copy.module(".")}";
      import "${copy.module("./remark")}";
      const command = ["my-agent", "{prompt}"];
      await loopfile.init("new.json");
      await loopfile.add({ title: "One", id: "N" }, "new.json");
      await loopfile.edit("N", { title: "Two" }, "new.json");
      await loopfile.claim("new.json");
      await loopfile.release("N", "new.json");
      await loopfile.start("N", "new.json");
      await loopfile.block("N", "new.json", { reason: "Why" });
      await loopfile.reopen("N", "new.json");
      await loopfile.cancel("N", "new.json", { reason: "Why" });
      await loopfile.reopen("N", "new.json");
      await loopfile.show("N", "new.json");
      await loopfile.nextTask("new.json");
      await loopfile.finish("N", "new.json");
      await loopfile.convert("new.json", "new.md");
      await loopfile.planningPrompt("PRD.md", "drafted.md");
      const drafting = await loopfile.initFrom("PRD.md", "drafted.md", { command: ["cp", "plan.md", "drafted.md"] });
      await loopfile.queue.add("queue.md", "One");
      const { token } = await loopfile.queue.begin("queue.md");
      await loopfile.queue.event("queue.md", "planned", { token, manifest: "drafted.md" });
      await loopfile.queue.end("queue.md", { token });
      console.log(JSON.stringify({
        drafted: drafting.proposal.tasks.length,
        ending: (await loopfile.run("plan.md", { command })).ending,
        validate: (await loopfile.validate("plan.md")).valid,
        verify: (await loopfile.verify("plan.md")).valid,
        guard: (await loopfile.guard("plan.md", { base: "HEAD" })).valid,
        audit: (await loopfile.audit("plan.md", { base: "HEAD" })).valid,
        verdict: (await loopfile.checkDone("plan.md", { fresh: true })).verdict,
        verdictOnText: checkDone(Deno.readTextFileSync("plan.md")).verdict,
      }));`;
    const box = userProject({ "../program.mjs": program, "PRD.md": "Make two files.\n" });
    const { exit, stdout, stderr } = box.exec(DENO, denoArguments("../program.mjs"));
    expect(exit, stderr).toBe(0);
    expect(JSON.parse(stdout)).toEqual({
      drafted: 2,
      ending: "done",
      validate: true,
      verify: true,
      guard: true,
      audit: true,
      verdict: "done",
      verdictOnText: "done",
    });
  });
});

test("the README's shell loop runs with the npm package's commands on Deno", () => {
  const onDeno = (script) => `#!/bin/sh\nexec deno run --allow-all ${join(ROOT, script)} "$@"\n`;
  const box = userProject({
    "../tools/loopfile": onDeno("dist/cli.js"),
    "../tools/check-done": onDeno("dist/check-done.js"),
  });
  const { exit, stdout, stderr } = box.sh(README_LOOP);
  expect(exit, stderr).toBe(0);
  expect(stdout).toContain("done: 2 of 2 tasks");
});
