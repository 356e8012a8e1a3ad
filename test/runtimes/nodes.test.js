// The package is built on one Node and then run on others, as happens with a tarball, or when a user upgrades Node.
import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { freshCopy, npm } from "../support/copy.js";
import { plan, ROOT, sandbox, task } from "../support/index.js";
import { Sandbox } from "../support/sandbox.js";

const NODES = (process.env.LOOPFILE_TEST_NODES ?? "").split(delimiter).filter(Boolean);
const versionOf = (node) => execFileSync(node, ["--version"], { encoding: "utf8" }).trim();

const PLAN = plan(task("A", "todo", "checks: test -f A"), task("B", "todo", "checks: test -f B"));
/** Makes the file that its task's check wants, and then runs the command that its prompt ends with. */
const AGENT = `#!/bin/sh
touch "$(printf %s "$1" | sed -n 's/^# Task \\([AB]\\).*/\\1/p')" 2>/dev/null
eval "$(printf %s "$1" | grep -E -m 1 '^ *[^ ]*loopfile (finish|verify)')"
`;

const readme = readFileSync(join(ROOT, "README.md"), "utf8");
const readmeLine = (start) => readme.split("\n").find((line) => line.startsWith(start));

const packed = new Sandbox({ "package.json": "{}" });
afterAll(() => packed.remove());
beforeAll(() => {
  const source = freshCopy(packed);
  symlinkSync(join(ROOT, "node_modules"), source.path("node_modules"));
  npm(packed, "install", source.path(npm(source, "pack")));
});

test("LOOPFILE_TEST_NODES names a Node 20 other than this one, a Node 22 and a Node 24", () => {
  const others = NODES.map(versionOf).filter((version) => version !== process.version);
  const majors = others.map((version) => version.split(".")[0]);
  expect(majors).toEqual(expect.arrayContaining(["v20", "v22", "v24"]));
});

describe.each(NODES.map((node) => [versionOf(node), node]))("on Node %s", (version, node) => {
  /** A project whose shell finds this Node, and the commands in some folder. */
  function projectWith(commands) {
    const box = sandbox({ "plan.md": PLAN, "../agent/my-agent": AGENT });
    box.env.PATH = [dirname(node), commands, box.path("../agent"), process.env.PATH].join(
      delimiter,
    );
    expect(box.sh("node --version").stdout.trim()).toBe(version);
    return box;
  }
  const withPacked = () => projectWith(packed.path("node_modules/.bin"));

  test("the packed command reads, validates and changes a plan", () => {
    const box = withPacked();
    expect(box.sh("check-done plan.md")).toMatchObject({
      exit: 1,
      stdout: expect.stringContaining("ready"),
    });
    expect(box.sh("loopfile validate plan.md").exit).toBe(0);
    expect(box.sh("touch A; loopfile finish A; loopfile next").stdout).toMatch(/\nB\n$/);
  });

  test("the packed hook keeps the agent at work", () => {
    const box = withPacked();
    const input = JSON.stringify({ hook_event_name: "Stop", session_id: "s", cwd: box.dir });
    expect(box.sh("loopfile loop start plan.md").exit).toBe(0);
    expect(JSON.parse(box.sh("loopfile hook", { input }).stdout)).toMatchObject({
      decision: "block",
    });
  });

  test("the packed command runs a plan to its end", () => {
    expect(withPacked().sh(readmeLine("loopfile run plan.md"))).toMatchObject({ exit: 0 });
  });

  test("in a fresh clone, the README's first command and its shell loop run", () => {
    const clone = freshCopy(sandbox());
    const env = { ...process.env, PATH: dirname(node) + delimiter + process.env.PATH };
    const demo = clone.sh(readmeLine("npm ci && npm run demo"), { env, timeout: 900_000 });
    expect(demo).toMatchObject({
      exit: 0,
      stdout: expect.stringMatching(/ready: 1 of 3[\s\S]*# Task T-02/),
    });

    const prefix = clone.path("../global");
    expect(
      clone.sh(`npm install --global --prefix '${prefix}' .`, { env, timeout: 900_000 }).exit,
    ).toBe(0);
    const loop = projectWith(join(prefix, "bin")).sh(readmeLine("while prompt="));
    expect(loop).toMatchObject({ exit: 0, stdout: expect.stringContaining("done: 2 of 2 tasks") });
  });
});
