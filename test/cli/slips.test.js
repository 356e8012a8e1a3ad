import { expect, test } from "vitest";
import { plan, sandbox, task } from "../support/index.js";

test.each([
  ["add Support BigInt", /"BigInt" was taken for the plan's path.*quotes/s],
  ["add Support --check npm test", /"test" was taken for the plan's path.*quotes/s],
  ["run node agent.js", /a command after "--"/],
  ["done A", /Did you mean "finish"/],
  ["run --backoff 0 --quiet -- node missing.js", /changed nothing: Error: Cannot find module/],
  ["run --quiet -- touch work", /did not fail before it began, so only "finish" can mark it done/],
])("a newcomer's slip is named: %s", (line, message) => {
  const box = sandbox({
    "plan.md": plan(task("A", "todo", "checks: test -d test")),
    "test/a.js": "",
  });
  const { exit, stdout, stderr } = box.run(line);
  expect(exit).toBeGreaterThan(1);
  expect((stdout + stderr).replace(/\s+/g, " ")).toMatch(message);
});
