import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { plan, ROOT, sandbox, task } from "../support/index.js";

const SOURCES = [
  "package.json",
  "package-lock.json",
  "schemas",
  "scripts",
  "skills",
  "spec",
  "src",
];

test("the action builds from its sources in under 60 MB, and leaves the checkout clean", () => {
  const box = sandbox({ "plan.md": plan(task("A", "todo", "checks: test -f a"), task("B")) });
  const isSource = (path) => !path.endsWith("generated");
  for (const path of SOURCES)
    cpSync(`${ROOT}/${path}`, box.path(`../action/${path}`), { recursive: true, filter: isSource });
  box.commit().write({ a: "", "plan.md": plan(task("A", "done", "checks: test -f a")) });
  const temporary = box.path("../temporary");
  mkdirSync(temporary);

  // npm finds its registry and its cache through the real home.
  const env = { HOME: process.env.HOME, RUNNER_TEMP: temporary, NODE_ENV: "production" };
  const { exit, stdout, stderr } = box.sh("node ../action/scripts/action/main.js", {
    env: { ...env, PLAN_PATHS: "*.md", GUARD_BASE: "HEAD", VERIFY: "true" },
  });
  expect(exit, stderr).toBe(1);
  expect(stdout.match(/(?<=title=)[\w-]+/g)).toEqual(["weakened"]);
  expect(stdout).toContain("| A | proven |");
  const kilobytes = Number.parseInt(execFileSync("du", ["-sk", temporary]).toString(), 10);
  expect(kilobytes * 1024).toBeLessThan(60e6);
  expect(box.has("node_modules") || box.has("../action/node_modules")).toBe(false);
});
