import assert from "node:assert/strict";
import { execFile, execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { plan, task } from "../support/plans.js";

const CLI = resolve(import.meta.dirname, "../../dist/cli.js");
const writeShim = createRequire(join(dirname(process.execPath), "node_modules/npm/index.js"))(
  "cmd-shim",
);
const checks = (...lines) => `checks: [${JSON.stringify(lines.join("\n"))}]`;
const exits = (code) => `node -e "process.exit(${code})"`;

function project(t, files) {
  const cwd = fs.mkdtempSync(join(tmpdir(), "loopfile test-"));
  t.after(() => fs.rmSync(cwd, { recursive: true, force: true, maxRetries: 5 }));
  fs.mkdirSync(join(cwd, ".loopfile"));
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(cwd, name)), { recursive: true });
    fs.writeFileSync(join(cwd, name), text);
  }
  const env = { ...process.env, PATH: `${join(cwd, "bin")};${process.env.PATH}` };
  const options = { cwd, env, encoding: "utf8", timeout: 600_000 };
  return {
    cwd,
    options,
    read: (name) => fs.readFileSync(join(cwd, name), "utf8"),
    run: (...args) => spawnSync(process.execPath, [CLI, ...args], options),
  };
}

function assertExit({ status, stdout, stderr }, code) {
  assert.equal(status, code, stdout + stderr);
}

/** Notes its prompt, does the work, and runs the prompt's own finish command in cmd.exe. */
const AGENT = `#!/usr/bin/env node
const fs = require("node:fs");
const prompt = process.argv[2] ?? fs.readFileSync(0, "utf8");
fs.appendFileSync("prompts.txt", prompt);
fs.writeFileSync("made.txt", "");
const [command] = /node "[^"]*cli.js" finish [^\\n\`]*/.exec(prompt);
require("node:child_process").execSync(command);
`;
const TEXT = 'Say "hi" & echo %PATH% > injected.txt | more ^ !x! $y';

for (const words of [[], ["{prompt}"]])
  test(`a loop runs an agent that npm installed, with the prompt ${words[0] ? "as an argument" : "on its input"}`, async (t) => {
    const ids = ["A", "it's B", "C&echo>injected.txt %OS%"];
    const tasks = ids.map((id) =>
      task(JSON.stringify(id), "todo", `title: ${JSON.stringify(TEXT)}`),
    );
    const box = project(t, { "plan.md": plan(...tasks), "Agent.js": AGENT });
    await writeShim(join(box.cwd, "Agent.js"), join(box.cwd, "bin/agent"));
    assertExit(box.run("run", "--", "agent", ...words), 0);
    assert.ok(box.read("prompts.txt").includes(TEXT));
    assert.equal(fs.existsSync(join(box.cwd, "injected.txt")), false);
    assertExit(box.run("check-done"), 0);
  });

test("a prompt is no argument for any other batch file, and a missing agent is named", (t) => {
  const box = project(t, {
    "plan.md": plan(task("A")),
    "bin/agent.cmd": "@echo %* > seen.txt\r\n",
  });
  assert.match(
    box.run("run", "--", "agent", "{prompt}").stderr,
    /a prompt must not pass through it/,
  );
  assert.equal(fs.existsSync(join(box.cwd, "seen.txt")), false);
  assert.match(box.run("run", "--", "no-such-agent").stderr, /could not start: it does not exist/);
});

test("a plain agent finds loopfile on its PATH", (t) => {
  const box = project(t, {
    "plan.md": plan(task("A")),
    "bin/agent.cmd": "@echo work> %LOOPFILE_TASK%.txt\r\n@loopfile finish %LOOPFILE_TASK%\r\n",
  });
  assertExit(box.run("run", "--", "agent"), 0);
});

test("a check fails when any of its lines does", (t) => {
  const tasks = [
    task("second", "todo", checks(exits(0), exits(3))),
    task("first", "todo", checks(exits(3), exits(0))),
    task("after-batch", "todo", checks("passes", exits(3))),
    task("carried", "todo", checks("cd sub", "set N=0", "rem a note", "node ^", " here.js")),
  ];
  const box = project(t, {
    "plan.md": plan(...tasks),
    "bin/passes.cmd": "@exit /b 0\r\n",
    "sub/here.js": 'process.exit(process.env.N === "0" ? 0 : 1)',
  });
  for (const id of ["second", "first", "after-batch"])
    assert.match(box.run("finish", id).stderr, /exited 3/);
  assertExit(box.run("finish", "carried"), 0);
});

test("a time-out does not wait for its check", (t) => {
  const box = project(t, {
    "plan.md": plan(task("A", "todo", checks("node slow.js"))),
    "slow.js": 'process.chdir(".."); setTimeout(() => console.log("Went on"), 10_000);',
  });
  const { stderr } = box.run("finish", "A", "--timeout", "2s");
  assert.match(stderr, /timed out/);
  assert.doesNotMatch(stderr, /Went on/);
});

test("a plan that another process holds open is left whole, and changed once it is closed", (t) => {
  const before = plan(task("A", "in_progress"), task("B"));
  const box = project(t, { "plan.md": before });
  const held = fs.openSync(join(box.cwd, "plan.md"), "r");
  const result = box.run("finish", "A");
  fs.closeSync(held);
  // Other systems replace a file that is open.
  if (process.platform === "win32") {
    assertExit(result, 2);
    assert.match(result.stderr, /another program holds it open/);
    assert.equal(box.read("plan.md"), before);
  }
  assertExit(box.run("finish", "A"), 0);
  assert.equal(box.read("plan.md"), plan(task("A", "done"), task("B")));
  assert.deepEqual(fs.readdirSync(box.cwd), [".loopfile", "plan.md"]);
});

test("parallel claims each get a task of their own", async (t) => {
  const ids = [..."ABCDEFGHIJKLMNOPQR"];
  const box = project(t, { "plan.md": plan(...ids.map((id) => task(id))) });
  const claim = (id) =>
    promisify(execFile)(
      process.execPath,
      [CLI, "next", "--claim", "--json", "--worker", id],
      box.options,
    );
  const results = await Promise.all(ids.map(claim));
  assert.deepEqual(results.map(({ stdout }) => JSON.parse(stdout).task.id).sort(), ids);
});

test("paths that differ only in case are one path", (t) => {
  const box = project(t, {
    "plan.md": plan(
      task("A", "todo", "paths: [src/api]"),
      task("B", "todo", "paths: [src/API/x.js]"),
    ),
  });
  assertExit(box.run("next", "--claim", "--worker", "ann"), 0);
  assert.equal(
    JSON.parse(box.run("next", "--claim", "--json", "--worker", "bob").stdout).verdict,
    "waiting",
  );
  for (const name of ["ann", "bob"]) assertExit(box.run("team", "register", "--worker", name), 0);
  assertExit(box.run("team", "claim", "Docs", "--worker", "ann"), 0);
  assert.match(box.run("team", "claim", "docs/a.md", "--worker", "bob").stderr, /ann holds Docs/);
});

test("the guard follows a link in the base", {
  skip: spawnSync("git").error && "it needs git",
}, (t) => {
  const box = project(t, {
    "plans/real.md": plan(task("A"), task("B")),
    "plan.md": "plans/real.md",
  });
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@invalid"];
  const git = (...args) => execFileSync("git", [...identity, ...args], box.options).trim();
  git("init", "--quiet");
  git("add", "plans");
  git(
    "update-index",
    "--add",
    "--cacheinfo",
    `120000,${git("hash-object", "-w", "plan.md")},plan.md`,
  );
  git("commit", "--quiet", "--message", "Plan");
  fs.writeFileSync(join(box.cwd, "plan.md"), plan(task("A")));
  const { stdout, stderr } = box.run("guard", "--base", "HEAD");
  assert.match(stdout + stderr, /task-removed/);
});
