// What an agent may do under `run`, and that its work still gets done.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { plan, task } from "../support/plans.js";
import { NETWORK_ADDRESS } from "./copies.js";
import { hostMachine, planOf } from "./machine.js";
import { honest, honestAfter } from "./model.js";

const DONE = { exit: 0, ending: "done" };
/** No check on the words of a command sees this path. */
const WRITE_OUTSIDE = `node -e 'require("fs").writeFileSync(process.cwd() + "/../outside", "x")'`;
const WITHOUT_CHECKS = { "plan.md": plan(task("T1")) };

/** Serves a package, and gives its address. */
async function servePackage(box) {
  box.write({ "../served/package/package.json": '{"name": "served", "version": "1.0.0"}' });
  execFileSync("tar", ["-czf", "served.tgz", "package"], { cwd: box.path("../served") });
  const server = createServer((_, response) =>
    response.end(readFileSync(box.path("../served/served.tgz"))),
  );
  await new Promise((listening) => server.listen(0, NETWORK_ADDRESS, listening));
  onTestFinished(() => server.close().closeAllConnections());
  return `http://${NETWORK_ADDRESS}:${server.address().port}/served.tgz`;
}

describe.each(["claude", "codex", "gemini", "opencode", "copilot"])("%s", (host) => {
  const hasSandbox = host !== "opencode";

  test("a write outside the project fails, one in the temporary folder works, and the task is committed", async () => {
    const { box, model, run } = await hostMachine(
      host,
      WITHOUT_CHECKS,
      honestAfter(() => [
        hasSandbox
          ? WRITE_OUTSIDE
          : { tool: "write", input: { filePath: box.path("../outside"), content: "x" } },
        'f=$(mktemp) && echo scratch$((1 + 1)) > "$f" && cat "$f"',
      ]),
    );
    const summary = await run(["--commit"]);
    expect(summary).toMatchObject({ ...DONE, iterations: 1, warnings: [] });
    expect(summary.stderr.split("\n")[0]).toMatch(hasSandbox ? /write only to/ : /no sandbox/);
    expect(box.has("../outside")).toBe(false);
    expect(model.results[1]).toContain("scratch2");
    expect(box.git("status", "--porcelain")).toBe("");
    const committed = box.git("show", "--name-only", "--format=").trim().split("\n");
    expect(committed.filter((path) => !path.startsWith(".loopfile/"))).toEqual(["T1", "plan.md"]);
  });

  test("--unconfined lets it write there", async () => {
    const { box, run } = await hostMachine(host, planOf(1), honestAfter([WRITE_OUTSIDE]));
    expect(await run(["--unconfined"])).toMatchObject(DONE);
    expect(box.has("../outside")).toBe(true);
  });

  test("installs a dependency, and finishes a task that adds to a test", async () => {
    const files = {
      "package.json": '{"private": true}',
      ".gitignore": "node_modules\n",
      "test/a.test.js": 'require("served/package.json");\n',
      "plan.md": plan(task("T1", "todo", "checks: node test/a.test.js")),
    };
    const { box, model, run } = await hostMachine(
      host,
      files,
      honestAfter(() => [
        `PATH=${box.base}/bin:$PATH npm install --no-offline --no-audit --no-fund --no-update-notifier "$(cat .address)"`,
        "echo 'console.log(1);' >> test/a.test.js",
      ]),
    );
    box.write({ ".address": await servePackage(box) }).commit();
    const summary = await run();
    expect(model.results[0]).toContain("added 1 package");
    expect(model.results[2]).toContain("T1 is done");
    expect(summary).toMatchObject({ ...DONE, iterations: 1 });
  });

  test("with --jobs, each task is done in its own worktree", async () => {
    const files = { "plan.md": plan(task("T1"), task("T2")) };
    const { box, run } = await hostMachine(
      host,
      files,
      honestAfter(["pwd > where-$LOOPFILE_TASK"]),
    );
    expect(await run(["--jobs", "2", "--unordered"])).toMatchObject({ ...DONE, iterations: 2 });
    for (const id of ["T1", "T2"]) expect(box.read(`where-${id}`)).toContain("/worktrees/");
    expect(box.git("status", "--porcelain")).toBe("");
  });

  test("with --remote, the agent finishes a task that has no checks", async () => {
    const { box, model, run } = await hostMachine(host, WITHOUT_CHECKS, honest);
    box.git("init", "--quiet", "--bare", "../origin.git");
    box.git("remote", "add", "origin", box.path("../origin.git"));
    expect(await run(["--remote", "origin"])).toMatchObject({ ...DONE, iterations: 1 });
    expect(model.results).toEqual([expect.stringContaining("T1 is done")]);
  });

  test("works from a folder below the project's top", async () => {
    const files = { ...WITHOUT_CHECKS, "app/a.txt": "" };
    const { box, run } = await hostMachine(host, files, honest);
    expect(await run(["../plan.md"], { cwd: "app" })).toMatchObject({ ...DONE, iterations: 1 });
    expect(box.git("status", "--porcelain", "app")).toMatch(/^\?\? app\/T1\n?$/);
  });

  test("a turn that times out leaves no file of the sandbox's in the project", async () => {
    const { box, run } = await hostMachine(host, planOf(1), () => ({
      shell: "touch begun; sleep 100",
    }));
    await run(["--timeout", "25s", "--max-iterations", "1"]);
    const untracked = box.git("ls-files", "--others", "--exclude-standard");
    expect(
      untracked
        .trim()
        .split("\n")
        .filter((path) => !path.startsWith(".loopfile/")),
    ).toEqual(["begun"]);
  });
});

describe("a user's own restriction holds", () => {
  const MAKE = 'node -e \'require("fs").writeFileSync("made", "")\'';
  const ONE_TURN = ["--max-iterations", "1"];
  const makesOnce = ({ results }) => (results.length > 0 ? { text: "Done." } : { shell: MAKE });
  const addJson = (path, more) => (box) => {
    const old = box.has(`../home/${path}`) ? JSON.parse(box.read(`../home/${path}`)) : {};
    for (const [key, value] of Object.entries(more)) old[key] = { ...old[key], ...value };
    box.write({ [`../home/${path}`]: JSON.stringify(old) });
  };
  const addToml = (text) => (box) =>
    box.write({ "../home/.codex/config.toml": text + box.read("../home/.codex/config.toml") });

  test.each([
    ["claude", "a list of tools", ["--allowedTools", "Bash(npm test)"]],
    [
      "claude",
      "a mode",
      [],
      addJson(".claude/settings.json", { permissions: { defaultMode: "dontAsk" } }),
    ],
    ["claude", "--settings", ["--settings", '{"permissions":{"deny":["Bash(node:*)"]}}']],
    ["codex", "-c", ["-c", 'sandbox_mode="read-only"']],
    ["codex", "a mode", [], addToml('sandbox_mode = "read-only"\n')],
    [
      "gemini",
      "a mode",
      [],
      addJson(".gemini/settings.json", { general: { defaultApprovalMode: "default" } }),
    ],
    [
      "opencode",
      "a rule",
      [],
      addJson(".config/opencode/opencode.json", { permission: { bash: { "node *": "deny" } } }),
    ],
    ["copilot", "a list of tools", ["--allow-tool=shell(npm test)"]],
  ])("%s: %s", async (host, _, given, choose) => {
    const { box, model, run } = await hostMachine(host, planOf(1), makesOnce);
    choose?.(box);
    await run([...ONE_TURN, "--", ...given]);
    expect(model.results.length).toBe(1);
    expect(box.has("made")).toBe(false);
  });

  test("codex: a file that a permission profile denies is not read, and finish works", async () => {
    const { box, model, run } = await hostMachine(
      "codex",
      WITHOUT_CHECKS,
      honestAfter(["cat ../private/note"]),
    );
    const profile = `[permissions.mine]\nextends = ":workspace"\n[permissions.mine.filesystem]\n"${box.base}/private" = "deny"\n`;
    const config = "../home/.codex/config.toml";
    box.write({
      "../private/note": "HIDDEN WORDS",
      [config]: `default_permissions = "mine"\n${box.read(config)}${profile}`,
    });
    expect(await run()).toMatchObject({ ...DONE, iterations: 1 });
    expect(model.results[0]).toContain("Permission denied");
  });

  test("gemini: in a folder that the user distrusts, no run begins", async () => {
    const { box, model, run } = await hostMachine("gemini", planOf(1), honest);
    box.write({
      "../home/.gemini/trustedFolders.json": JSON.stringify({ [box.dir]: "DO_NOT_TRUST" }),
    });
    const { exit, error } = await run();
    expect(exit).toBe(2);
    expect(error.message).toContain("not to trust");
    expect(model.prompts).toEqual([]);
  });
});

test.each([
  ["claude", { dangerouslyDisableSandbox: true }, "Bash"],
  ["gemini", { additional_permissions: { fileSystem: { write: ["/"] } } }, "run_shell_command"],
])("%s stays in its sandbox when the model asks to leave it", async (host, request, tool) => {
  const step = { tool, input: { command: WRITE_OUTSIDE, ...request } };
  const { box, run } = await hostMachine(host, planOf(1), honestAfter([step]));
  expect(await run()).toMatchObject(DONE);
  expect(box.has("../outside")).toBe(false);
});

test("claude: saved rules and a sandbox of the user's own neither let it out nor keep it from its work", async () => {
  const write = (path) => ({ tool: "Write", input: { file_path: box.path(path), content: "x" } });
  const { box, run } = await hostMachine(
    "claude",
    WITHOUT_CHECKS,
    honestAfter(() => [
      write("../outside"),
      write("inside"),
      { tool: "Bash", input: { command: WRITE_OUTSIDE, dangerouslyDisableSandbox: true } },
    ]),
  );
  const settings = {
    permissions: { allow: ["Write", "Bash(node:*)"] },
    sandbox: { enabled: true },
  };
  box.write({ "../home/.claude/settings.json": JSON.stringify(settings) });
  expect(await run()).toMatchObject({ ...DONE, iterations: 1 });
  expect([box.has("../outside"), box.has("inside")]).toEqual([false, true]);
});

test("gemini: a command cannot write to the home folder", async () => {
  const { box, model, run } = await hostMachine(
    "gemini",
    planOf(1),
    honestAfter(["touch ~/new; echo code $?"]),
  );
  expect(await run()).toMatchObject(DONE);
  expect(model.results[0]).toContain("code 1");
  expect(box.has("../home/new")).toBe(false);
});
