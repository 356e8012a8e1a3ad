import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { runCommand } from "../../src/cli/dispatch.ts";
import { stderr, stdout } from "../../src/cli/terminal.ts";
import { isReadOnly, loadCases } from "../../src/serve/conformance/cases.ts";
import { runSuite } from "../../src/serve/conformance/runner.ts";

const ROOT = process.cwd();

/** In this process, since wine takes half a second to start one. */
async function execute(args, cwd) {
  let printed = "";
  stdout.raw = (text) => {
    printed += text;
  };
  stderr.raw = () => {};
  process.chdir(cwd);
  try {
    return { exit: await runCommand(args), stdout: printed };
  } finally {
    process.chdir(ROOT);
  }
}

const hasGit = !spawnSync("git", ["--version"]).error;
const canRun = (each) =>
  isReadOnly(each) || ((hasGit || !each.base) && !/checks|verify/i.test(JSON.stringify(each)));

test("the conformance cases that need no POSIX shell pass", async (t) => {
  const all = loadCases(join(ROOT, "conformance/json"));
  const cases = all.filter(canRun).map((each) => ({ ...each, name: each.name.replace("/", "-") }));
  const folder = mkdtempSync(join(tmpdir(), "loopfile-test-"));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "cases.json"), JSON.stringify({ format: "workplan", cases }));
  const { signal } = new AbortController();
  const { passed, failures } = await runSuite({
    folder,
    execute,
    jobs: 1,
    formats: [],
    filter: "",
    signal,
  });
  t.diagnostic(
    `${passed} of ${cases.length} pass; ${all.length - cases.length} more need a POSIX shell${hasGit ? "" : " or git"}`,
  );
  assert.deepEqual(failures, []);
});
