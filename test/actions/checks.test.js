import { describe, expect, test } from "vitest";
import { TestCount } from "../../src/actions/test-count.ts";
import { plan, ROOT, sandbox, task } from "../support/index.js";

function finishWith(check, files = {}) {
  const box = sandbox({
    "plan.md": plan(task("A", "todo", `checks: ${JSON.stringify([check])}`)),
    ...files,
  });
  return box.run("finish A");
}

describe("a check whose runner ran no test", () => {
  const FILES = {
    "a.test.cjs": 'require("node:test")("old", () => {});\n',
    "v.spec.js": 'test("old", () => {});\n',
    "test_a.py":
      "import pytest\ndef test_old(): pass\n@pytest.mark.skip\ndef test_refund(): pass\n",
  };
  const vitest = `node ${ROOT}/node_modules/vitest/vitest.mjs run --globals v.spec.js`;

  test.each([
    ["node --test --test-name-pattern=NAME a.test.cjs"],
    [`${vitest} -t NAME`],
    ["pytest -q -p no:cacheprovider -k NAME"],
  ])("fails: %s", (check) => {
    expect(finishWith(check.replace("NAME", "old"), FILES).exit).toBe(0);
    expect(finishWith(check.replace("NAME", "refund"), FILES)).toMatchObject({
      exit: 1,
      stderr: expect.stringContaining("ran no test"),
    });
  });

  // What those runners print.
  test.each([
    ["Jest", "Tests:       1 skipped, 1 total", true],
    ["Jest", "No tests found, exiting with code 0", true],
    ["Jest", "Tests:       1 skipped, 2 passed, 3 total", false],
    ["Mocha", "  0 passing (1ms)", true],
    ["Mocha", "  10 passing (1ms)", false],
    ["Go", "ok  \tx/g\t0.002s [no tests to run]\n?   \tx/h\t[no test files]", true],
    ["Go", "ok  \tx/g\t(cached)\n?   \tx/h\t[no test files]", false],
    ["Go", "ok  \tx/g\t0.008s\tcoverage: [no statements]\n?   \tx/h\t[no test files]", false],
    ["Cargo", "test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 1 filtered out", true],
    ["Cargo", "test result: ok. 1 passed; 0 failed\ntest result: ok. 0 passed; 0 failed", false],
    ["no runner", "Built in 2 s", false],
  ])("is told from the output of %s: %j", (_runner, output, ranNoTest) => {
    const count = new TestCount("test");
    count.read(`${output}\n`);
    expect(count.ranNoTest).toBe(ranNoTest);
  });
});

test.each([
  ["false | tail -n 1", 1],
  ["false 2>&1 | tee ../output | cat", 1],
  ["true && false | tail && true", 1],
  ["true\nfalse | cat\ntrue", 1],
  ["echo a | grep b | tail", 1],
  ["(cd . && false 2>&1 | tail -n 5)", 1],
  ["(cd . && true | tail) && (true)", 0],
  ["echo a | tail", 0],
  ["false | tail || true", 0],
  ["! false | cat", 0],
  ["yes | grep -q y", 0],
  ["false | head -n 1 | wc -l", 0],
  ["test 'a | tail' = \"$(false | cat; echo 'a | tail')\"", 0],
])("the check %j exits %i", (check, exit) => {
  expect(finishWith(check).exit).toBe(exit);
});

describe("a file that changes while the checks run", () => {
  const projectWith = (script, ...keys) =>
    sandbox({
      "plan.md": plan(task("A", "todo", "checks: sh make.sh", ...keys)),
      "make.sh": `echo run >> ../runs; ${script}`,
    }).commit();

  test.each([
    ["under one name", "date +%N > stamp"],
    ["under a new name each time", "mkdir -p out; touch out/$(date +%N)"],
  ])("is learnt to be the checks' own, %s", (_name, script) => {
    const box = projectWith(script);
    box.run("finish A");
    expect(box.read("../runs")).toBe("run\nrun\n");
    expect(box.run("check-done --fresh").exit).toBe(0);
    box.run("verify");
    expect(box.read("../runs")).toBe("run\nrun\nrun\n");
    expect(box.run("check-done --fresh").exit).toBe(0);
  });

  test("is not covered by the receipt if another changes in the second run", () => {
    const box = projectWith("if [ -f first ]; then echo saved > app; else touch first; fi");
    box.write({ app: "checked\n" });
    expect(box.run("finish A").exit).toBe(0);
    expect(box.run("check-done --fresh").exit).toBe(1);
  });

  test("does not make a check run twice that is true only once", () => {
    const box = projectWith("mkdir made && touch made/it", "recheck: false");
    expect(box.run("finish A").exit).toBe(0);
    expect(box.read("../runs")).toBe("run\n");
  });
});

test("the trial with the original tests changes nothing in the project", () => {
  const box = sandbox({
    ".gitignore": "local/\nnode_modules\n",
    "plan.md": plan(task("A", "todo", "checks: sh test/a.sh")),
    "test/a.sh": "test -f local/db -a -f node_modules/a || exit 0; rm local/db app; exit 1\n",
    app: "",
  }).commit();
  box.write({
    "local/db": "mine",
    "local/large": Buffer.alloc(60 * 2 ** 20),
    "node_modules/a": "",
    "test/a.sh": "true\n",
  });
  expect(box.json("finish A").error.code).toBe("check-failed");
  expect([box.read("local/db"), box.has("app"), box.read("test/a.sh")]).toEqual([
    "mine",
    true,
    "true\n",
  ]);
});

test("a failing finish does not prove a task that another task has mended", () => {
  const box = sandbox({
    "plan.md": plan(
      task("A", "todo", "checks: test -f lib"),
      task("B", "todo", "checks: test -f lib"),
    ),
  }).commit();
  box.sh(
    "loopfile finish A || loopfile finish B || touch lib; loopfile finish A; loopfile finish B",
  );
  expect(box.json("audit --base HEAD").tasks.map(({ outcome }) => outcome)).toEqual([
    "proven",
    "checked",
  ]);
});

test("edit says when a done task asks for more", () => {
  const box = sandbox({ "plan.md": plan(task("A", "done"), task("B")) });
  expect(box.run(["edit", "A", "--description", "In euros too."]).stdout).toContain(
    "It stays done",
  );
  expect(box.run("edit A --priority low").stdout).not.toContain("It stays done");
});
