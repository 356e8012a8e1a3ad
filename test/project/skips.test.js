import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ROOT, sandbox } from "../support/index.js";

describe("a run of the tests", () => {
  const RUNS = 'test("runs", () => {});';
  const SKIPS = 'test.skip("needs a program", () => {});';

  function vitest(source, env) {
    const box = sandbox({ "test/some/a.test.js": `import { test } from "vitest";\n${source}\n` });
    symlinkSync(`${ROOT}/node_modules`, box.path("node_modules"));
    const config = ["--config", `${ROOT}/vitest.config.js`, "--configLoader", "native"];
    const args = ["node_modules/vitest/vitest.mjs", "run", "--root", ".", "--no-cache", ...config];
    return box.exec(process.execPath, args, { env });
  }

  test("fails when none ran", () => {
    expect(vitest(SKIPS)).toMatchObject({
      exit: 1,
      stderr: expect.stringContaining("No test ran"),
    });
  });

  test("may skip one, but not with LOOPFILE_TEST_NO_SKIPS", () => {
    expect(vitest(RUNS + SKIPS).exit).toBe(0);
    expect(vitest(RUNS + SKIPS, { LOOPFILE_TEST_NO_SKIPS: "1" })).toMatchObject({
      exit: 1,
      stderr: expect.stringContaining("skipped: needs a program"),
    });
  });
});

test("where the hosts cannot be isolated, their tests are skipped, but fail in CI", () => {
  // The script looks for unshare beside Node first, so this one refuses in place of the system's.
  const box = sandbox({ "bin/unshare": "#!/bin/sh\nexit 1\n" });
  const asNode = `data:text/javascript,process.execPath=${JSON.stringify(box.path("bin/node"))}`;
  const args = ["--import", asNode, `${ROOT}/test/real-hosts/isolate.js`];
  const hosts = (CI) => box.exec(process.execPath, args, { env: { CI } });
  expect(hosts("")).toMatchObject({ exit: 0, stderr: expect.stringContaining("did not run") });
  expect(hosts("true")).toMatchObject({ exit: 1, stderr: expect.stringContaining("did not run") });
});
