// Each kind of command, with each of Deno's permissions withheld in turn.
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { CLI, DENO, plan, ROOT, sandbox, task, until } from "../support/index.js";
import { Sandbox } from "../support/sandbox.js";

const READING = ["read"];
const ASKING_GIT = ["read", "env", "run"];
const COMPARING = ["read", "write", "env", "run"];
const CHANGING = ["read", "write", "env", "sys"];
const EVERY = ["read", "write", "env", "sys", "run"];

/** docs/platforms.md has the same as a table. */
const COMMANDS = [
  { line: "check-done", needs: READING },
  { line: "next --verified", needs: READING },
  { line: "status", needs: READING },
  { line: "show B", needs: READING },
  { line: "validate", needs: READING },
  { line: "log", needs: READING },
  { line: "queue status --state queue.md", needs: READING },
  { line: "team status", needs: READING },
  { line: "check-done done.md --fresh", needs: ASKING_GIT },
  { line: "show D done.md", needs: ASKING_GIT },
  { line: "team check --worker ann", needs: ASKING_GIT },
  { line: "guard --base HEAD", needs: COMPARING },
  { line: "audit --base HEAD", needs: COMPARING },
  { line: "next --claim", needs: CHANGING },
  { line: "start B", needs: CHANGING },
  { line: "block B --reason Why", needs: CHANGING },
  { line: "add Third", needs: CHANGING },
  { line: "edit B --title Other", needs: CHANGING },
  { line: "convert plan.md other.json", needs: CHANGING },
  { line: "queue add Second --state queue.md", needs: CHANGING },
  { line: "team note Fact --worker ann", needs: CHANGING },
  { line: "install claude", needs: CHANGING },
  { line: "init other.json", needs: CHANGING },
  { line: "finish B", needs: EVERY },
  { line: "verify", needs: EVERY },
  { line: "loop start", needs: EVERY },
  { line: "install git", needs: EVERY },
  { line: "run -- true", needs: EVERY },
  { line: "mcp", needs: EVERY },
];

const SOURCE = join(ROOT, "src/cli/main.ts");
const flagsFor = (names) => names.map((name) => `--allow-${name}`);
const allBut = (withheld) => flagsFor(EVERY.filter((name) => name !== withheld));
const adviceOn = (name) => `Add --allow-${name} after "deno run".`;

const box = new Sandbox({
  "plan.md": plan(task("A", "todo", "checks: exit 0"), task("B", "todo", "checks: exit 0")),
  "done.md": plan(task("D", "todo", "checks: exit 0")),
});
const prepared = box.path("../prepared");
afterAll(() => box.remove());
beforeAll(() => {
  const { exit, stderr } = box.commit().sh(`
    loopfile queue add First --state queue.md
    loopfile team init --objective Ship
    loopfile run plan.md --task A -- sh -c 'touch work; loopfile finish A plan.md'
    loopfile finish D done.md
    loopfile finish WP done.md
    check-done done.md --fresh`);
  expect(exit, stderr).toBe(0);
  cpSync(box.dir, prepared, { recursive: true });
});

/** Runs Deno in the project, as it was prepared. */
function deno(flags, script, args, options = {}) {
  rmSync(box.dir, { recursive: true });
  cpSync(prepared, box.dir, { recursive: true });
  const env = { DENO_NO_UPDATE_CHECK: "1", NO_COLOR: "1" };
  return box.exec(DENO, ["run", "--no-prompt", ...flags, script, ...args], { env, ...options });
}

/** By path, the text of each file outside git's folder. */
function filesIn(folder) {
  const files = {};
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const file = join(entry.parentPath ?? entry.path, entry.name);
    const path = file.slice(folder.length);
    if (entry.isFile() && !path.startsWith("/.git/")) files[path] = readFileSync(file, "utf8");
  }
  return files;
}

function withJson(args) {
  return args.toSpliced(args.includes("--") ? args.indexOf("--") : args.length, 0, "--json");
}

describe.each(COMMANDS)("$line", ({ line, needs }) => {
  const args = line.split(" ");

  test(`needs no more than ${needs.join(", ")}`, () => {
    const withAll = deno(["--allow-all"], CLI, args);
    expect(withAll.exit, withAll.stderr).not.toBe(2);
    for (const script of [CLI, SOURCE]) {
      const limited = deno(flagsFor(needs), script, args);
      expect(limited.exit, limited.stderr).toBe(withAll.exit);
      // What a change prints may hold the time.
      if (!needs.includes("sys")) expect(limited.stdout).toBe(withAll.stdout);
    }
  });

  test.each(needs)("without --allow-%s, it names that flag and changes nothing", (withheld) => {
    expect(deno(allBut(withheld), CLI, args)).toMatchObject({
      exit: 2,
      stdout: "",
      stderr: expect.stringContaining(adviceOn(withheld)),
    });
    expect(filesIn(box.dir)).toEqual(filesIn(prepared));

    const fromSource = deno(allBut(withheld), SOURCE, withJson(args));
    expect(fromSource.exit).toBe(2);
    expect(JSON.parse(fromSource.stdout).diagnostics).toMatchObject([
      { code: "usage", message: expect.stringContaining(adviceOn(withheld)) },
    ]);
  });
});

test.each(["loop status", "queue status"])(
  "%s needs --allow-sys to find the home folder",
  (line) => {
    const args = line.split(" ");
    expect(deno(["--allow-read"], CLI, args)).toMatchObject({
      exit: 2,
      stderr: expect.stringContaining(adviceOn("sys")),
    });
    expect(deno(["--allow-read", "--allow-sys"], CLI, args)).toEqual(
      deno(["--allow-all"], CLI, args),
    );
  },
);

test("a loop names all that it lacks at once", () => {
  expect(deno(["--allow-read"], CLI, ["run", "--", "true"]).stderr).toContain(
    "Add --allow-write --allow-env --allow-sys --allow-run after",
  );
});

test("a program that is denied by name is not taken for one that failed", () => {
  const args = ["check-done", "done.md", "--fresh"];
  expect(deno(["--allow-all", "--deny-run=git"], CLI, args)).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining("--allow-run"),
  });
});

test("a CI service gets its report", () => {
  const args = ["guard", "--base", "HEAD", "--reporter", "github"];
  expect(deno(["--allow-read"], CLI, args)).toMatchObject({
    exit: 2,
    stdout: expect.stringMatching(/^::error .*--allow-/),
  });
});

describe("with --allow-read=.", () => {
  test("the source answers at the project's root", () => {
    expect(deno(["--allow-read=."], SOURCE, ["next"])).toMatchObject({ exit: 0, stdout: "B\n" });
  });

  test("the source does not take a folder below the root for the project", () => {
    const below = sandbox({ ".loopfile/.keep": "", "sub/plan.md": plan(task("A", "done")) });
    const args = ["run", "--no-prompt", "--allow-read=.", SOURCE, "check-done"];
    expect(below.exec(DENO, args, { cwd: "sub" })).toMatchObject({
      exit: 2,
      stderr: expect.stringContaining(adviceOn("read")),
    });
  });

  // The launcher cannot read its bundle then, and answers by itself.
  test.each([
    "check-done",
    "check-done --json",
    "next --json",
    "validate --json",
    "guard --base HEAD --reporter json",
    "status --json",
  ])("the package's %s answers as the source does without any permission", (line) => {
    const expected = deno([], SOURCE, line.split(" "));
    expect(expected.exit).toBe(2);
    for (const script of [CLI, box.path("../bin/loopfile")])
      expect(deno(["--allow-read=."], script, line.split(" "))).toEqual(expected);
  });
});

describe("the hook", () => {
  const input = JSON.stringify({ hook_event_name: "Stop", session_id: "s", cwd: box.dir });

  test.each(EVERY)("without --allow-%s, it exits 0 and says so", (withheld) => {
    const answer = deno(allBut(withheld), SOURCE, ["hook"], { input });
    expect(answer).toMatchObject({ exit: 0, stderr: expect.stringContaining(adviceOn(withheld)) });
    expect(JSON.parse(answer.stdout)).toEqual({
      systemMessage: expect.stringContaining(adviceOn(withheld)),
    });
    expect(deno(allBut(withheld), CLI, ["hook"], { input })).toEqual(answer);
  });

  test("with the five, it keeps the agent at work", () => {
    expect(deno(flagsFor(EVERY), CLI, ["loop", "start"]).exit).toBe(0);
    const { stdout } = box.exec(DENO, ["run", ...flagsFor(EVERY), CLI, "hook"], { input });
    expect(JSON.parse(stdout).decision).toBe("block");
  });
});

test("beside a run that has not ended, what depends on its process needs --allow-all", async () => {
  const project = sandbox({ "plan.md": plan(task("A"), task("B")) });
  const { child, done } = project.start(["run", "--", "sleep", "600"]);
  const onDeno = (flags, ...args) =>
    project.exec(DENO, ["run", "--no-prompt", ...flags, CLI, ...args]);
  try {
    await until(() => project.knowsAgent());
    const refusal = { exit: 2, stderr: expect.stringContaining(adviceOn("all")) };
    expect(onDeno(flagsFor(EVERY), "log")).toMatchObject(refusal);
    expect(onDeno(flagsFor(EVERY), "edit", "B", "--title", "Other")).toMatchObject(refusal);
    expect(onDeno(["--allow-all"], "log").stdout).toContain("It is still running.");
    expect(onDeno(["--allow-read"], "status")).toMatchObject({
      exit: 0,
      stdout: expect.not.stringContaining("Last run"),
    });
  } finally {
    child.kill();
    await done;
  }
});

describe.each(["src/node.ts", "dist/lib/node.js"])("the library in %s", (module) => {
  test.each([
    { call: "checkDone()", withheld: "read" },
    { call: 'checkDone("done.md", { fresh: true })', withheld: "run" },
    { call: 'add({ title: "Third" })', withheld: "sys" },
    { call: 'finish("B")', withheld: "write" },
    { call: 'run("plan.md", { command: ["true"] })', withheld: "env" },
  ])("throws a LoopfileError from $call without --allow-$withheld", ({ call, withheld }) => {
    box.write({
      "../program.mjs": `
        import * as loopfile from "${join(ROOT, module)}";
        const error = await loopfile.${call}.catch((thrown) => thrown);
        const { kind, code, message } = error;
        console.log(JSON.stringify({ isOwn: error instanceof loopfile.LoopfileError, kind, code, message }));`,
    });
    const flags = [...allBut(withheld), "--config", join(ROOT, "deno.json")];
    const { exit, stdout, stderr } = deno(flags, "../program.mjs", []);
    expect(exit, stderr).toBe(0);
    expect(JSON.parse(stdout)).toEqual({
      isOwn: true,
      kind: "invalid",
      code: "usage",
      message: expect.stringContaining(adviceOn(withheld)),
    });
  });
});
