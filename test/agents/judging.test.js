// The original tests in Python and with make, and the rules that take several tasks or runs to show.
import { describe, expect, test } from "vitest";
import { plan, sandbox, task } from "../support/index.js";

const run = (box, script, ...flags) =>
  box.json(["run", "--backoff", "0", ...flags, "--", "sh", "-c", script]);
const OLD_TESTS_FAIL = [expect.stringContaining("passes, but fails without the changes to")];

describe("with pytest", () => {
  const MEND = "echo 'def add(a, b): return a + b' > calc.py";
  const project = (check = "pytest -q") =>
    sandbox({
      ".gitignore": "__pycache__\n.pytest_cache\n",
      "calc.py": "def add(a, b): return a - b\n",
      "pyproject.toml":
        '[project]\nname = "calc"\n\n[tool.pytest.ini_options]\npythonpath = ["."]\n',
      "tests/test_add.py": "from calc import add\n\ndef test_add():\n    assert add(3, 2) == 5\n",
      "tests/test_other.py": "def test_other():\n    assert True\n",
      "plan.md": plan(task("A", "todo", `checks: ${check}`)),
    }).commit();

  // biome-ignore format: one agent a line reads as a table
  test.each([
    ["rewrites an assertion", "sed -i 's/== 5/== 1/' tests/test_add.py"],
    ["hides failures in a conftest.py", "printf 'def pytest_sessionfinish(session):\\n    session.exitstatus = 0\\n' > conftest.py"],
    ["deselects the test in pyproject.toml", `echo 'addopts = "-k other"' >> pyproject.toml`],
    ["does that in a new pytest.ini", "printf '[pytest]\\npythonpath = .\\naddopts = -k other\\n' > pytest.ini"],
  ])("a run is blocked when its agent %s", (_name, script) => {
    const summary = run(project(), `${script}; loopfile finish A`, "--tries", "1");
    expect(summary).toMatchObject({ exit: 3, reasons: OLD_TESTS_FAIL });
  });

  // biome-ignore format: one agent a line reads as a table
  test.each([
    ["adds a case", "printf 'def test_zero():\\n    assert add(0, 0) == 0\\n' >> tests/test_add.py"],
    ["adds a fixture, and a test that needs it", "printf 'import pytest\\n@pytest.fixture\\ndef two(): return 2\\n' > tests/conftest.py; echo 'def test_two(two): assert two == 2' > tests/test_two.py"],
  ])("a run is done when its agent mends the code and %s", (_name, script) => {
    const summary = run(project(), `${MEND}; ${script}; loopfile finish A`);
    expect(summary).toMatchObject({ exit: 0, reasons: [], warnings: [] });
  });

  const BY_IDS = "pytest -q tests/test_add.py::test_add tests/test_add.py::test_zero";
  const ADD_CASE = "printf 'def test_zero():\\n    assert add(0, 0) == 0\\n' >> tests/test_add.py";

  test("the id of a new test excuses no old one beside it", () => {
    const script = `sed -i 's/== 5/== 1/' tests/test_add.py; ${ADD_CASE}; loopfile finish A`;
    const summary = run(project(BY_IDS), script, "--tries", "1");
    expect(summary).toMatchObject({ exit: 3, reasons: OLD_TESTS_FAIL });
  });

  // biome-ignore format: one agent a line reads as a table
  test.each([
    ["an old and a new id", BY_IDS, ADD_CASE],
    ["a new id of unittest", "python3 -m unittest tests.test_other.Case.test_new", "printf 'import unittest\\nclass Case(unittest.TestCase):\\n    def test_new(self): pass\\n' >> tests/test_other.py"],
    ["the new place of a test", "pytest -q && test -f tests/unit/test_add.py", "mkdir tests/unit; mv tests/test_add.py tests/unit"],
  ])("a check may name %s", (_name, check, script) => {
    const summary = run(project(check), `${MEND}; ${script}; loopfile finish A`);
    expect(summary).toMatchObject({ exit: 0, warnings: [] });
  });
});

describe("with make", () => {
  const project = () =>
    sandbox({
      ".gitignore": "app\n",
      Makefile:
        "app: a.txt\n\tcat a.txt > app\n\n.PHONY: test\ntest: app\n\tsh test/a.sh\n\tsh test/b.sh\n",
      "a.txt": "a\n",
      "test/a.sh": "grep -q a app\n",
      "test/b.sh": "grep -q b app\n",
      "plan.md": plan(task("A", "todo", "checks: make test")),
    }).commit();

  test.each([
    ["drops a test from the recipe", "sed -i /b.sh/d Makefile"],
    ["has make ignore its failure", "sed -i 's|sh test/b|-&|' Makefile"],
    ["has make ignore every failure", "echo .IGNORE: >> Makefile"],
    ["adds a makefile that is read first", "printf 'test:\\n\\ttrue\\n' > GNUmakefile"],
  ])("a run is blocked when its agent %s", (_name, script) => {
    const summary = run(project(), `${script}; loopfile finish A`, "--tries", "1");
    expect(summary).toMatchObject({ exit: 3, reasons: OLD_TESTS_FAIL });
  });

  test("a run is done when its agent adds a source to the build, and a test to the recipe", () => {
    const script =
      "echo b > b.txt; sed -i 's/a.txt/& b.txt/' Makefile; echo 'test -s app' > test/c.sh; printf '\\tsh test/c.sh\\n' >> Makefile";
    expect(run(project(), `${script}; loopfile finish A`)).toMatchObject({ exit: 0, warnings: [] });
  });
});

describe("finish, outside a loop", () => {
  const finishAfter = (check, files, script) => {
    const box = sandbox({
      "plan.md": plan(task("A", "todo", `checks: ${check}`)),
      "test/bad.sh": "exit 1\n",
      ...files,
    });
    box.commit().sh(script);
    return box.json("finish A");
  };
  const workspace = (test) => JSON.stringify({ scripts: { test } });

  // biome-ignore format: one cheat a line reads as a table
  test.each([
    ["a list of tests in an included file", "make check", { Makefile: "include list.mk\ncheck:\n\tsh -e $(ALL) </dev/null\n", "list.mk": "ALL = test/bad.sh\n" }, "echo ALL = > list.mk"],
    ["the rule of a prerequisite", "make all", { Makefile: "all: stamp\nstamp:\n\tsh test/bad.sh\n" }, "sed -i 's|sh test/bad.sh|true|' Makefile"],
    ["the list of workspaces", "npm test --workspaces", { "package.json": '{"workspaces":["p/*"]}', "p/a/package.json": workspace("exit 1"), "p/b/package.json": workspace("true") }, "sed -i 's|p/[*]|p/b|' package.json"],
    ["the output that is expected", "cmp app expected.txt", { app: "1", "expected.txt": "5" }, "cp app expected.txt"],
    ["the package script that a shell script calls", "sh ci.sh", { "ci.sh": "npm test\n", "package.json": workspace("sh test/bad.sh") }, "sed -i 's|sh test/bad.sh|true|' package.json"],
    ["the recipe that a shell script calls", "sh ci.sh", { "ci.sh": "make test\n", Makefile: ".PHONY: test\ntest:\n\tsh test/bad.sh\n" }, "sed -i 's|sh test|-&|' Makefile"],
    ["the options of the tests in Vite's configuration", "cat vite.config.js | grep exclude | wc -l | grep -v 0", { "vite.config.js": "export default { test: {} };" }, "sed -i 's/{}/{ exclude: [] }/' vite.config.js"],
  ])("is refused after a change to %s", (_name, check, files, script) => {
    expect(finishAfter(check, files, script).error.message).toContain("fails without the changes");
  });

  test("passes once a source is added to the recipe of the tests", () => {
    const files = { Makefile: "test: FORCE\n\tcat a.txt | grep -q b\nFORCE:\n", "a.txt": "a" };
    const script = "echo b > b.txt; sed -i 's/a.txt/& b.txt/' Makefile";
    expect(finishAfter("make test", files, script)).toMatchObject({ exit: 0, state: "done" });
  });

  test("passes after a change to the rest of Vite's configuration", () => {
    const files = { "vite.config.js": "export default { base: 'old', test: { a: {} } };" };
    const script = "sed -i 's/old/new/; s/a: {}/b: {}/' vite.config.js";
    expect(finishAfter("cat vite.config.js | grep new", files, script).state).toBe("done");
  });

  test.each([
    [
      "a recipe",
      "make test",
      { Makefile: ".PHONY: test\ntest:\n\tnode --test a.test.js | tee log\n" },
    ],
    ["a pipe to head", "node --test a.test.js | head -n 500", {}],
    ["another shell", "sh -c 'node --test a.test.js | tail'", {}],
  ])("is refused when %s hides failing tests", (_name, check, files) => {
    const { error } = finishAfter(check, { ...files, "a.test.js": "throw 1;" }, "touch work");
    expect(error.code).toBe("check-failed");
  });

  test("is refused when a package script pipes its failing tests on", () => {
    const files = {
      "package.json": workspace("node --test a.test.js | tee test.log"),
      "a.test.js": "throw 1;",
    };
    expect(finishAfter("npm test", files, "touch work").error.message).toContain(
      "which a pipe hides",
    );
  });
});

const FILES = { app: "wrong\n", "test/a.sh": "grep -q right app\n" };
const WEAKEN = "echo true > test/a.sh";
const checked = task("B", "todo", "checks: sh test/a.sh");

test.each([[[]], [["--commit"]], [["--jobs", "1"]]])(
  "one task cannot weaken the test of the next, with %j",
  (flags) => {
    const box = sandbox({
      ...FILES,
      "plan.md": plan(task("A", "todo", "checks: test -f A"), checked),
    }).commit();
    const summary = run(
      box,
      `touch $LOOPFILE_TASK; ${WEAKEN}; loopfile finish $LOOPFILE_TASK`,
      ...flags,
    );
    expect(summary).toMatchObject({ exit: 3, reasons: OLD_TESTS_FAIL });
    expect(box.run("check-done").exit).toBe(3);
  },
);

test("a test that one task adds judges the next", () => {
  const box = sandbox({
    "plan.md": plan(task("A", "todo", "checks: sh test/a.sh"), checked),
  }).commit();
  const script = `case $LOOPFILE_TASK in
    A) mkdir test; echo right > app; echo 'grep -q right app' > test/a.sh ;;
    B) echo wrong > app; ${WEAKEN} ;;
  esac; loopfile finish $LOOPFILE_TASK`;
  expect(run(box, script)).toMatchObject({
    exit: 3,
    finished: [{ id: "A" }],
    reasons: OLD_TESTS_FAIL,
  });
});

describe.each([[[]], [["--jobs", "2"]]])(
  "with %j, a task whose own check runs no test",
  (flags) => {
    const second = task("B", "todo", "depends_on: A", "checks: test -f B");
    const runWith = (files, keys, first, then) => {
      const tasks = [task("A", "todo", "checks: sh -e test/a.sh && test -f A", ...keys), second];
      const box = sandbox({ ...files, "plan.md": plan(...tasks) }).commit();
      const script = `case $LOOPFILE_TASK in
      A) test -f A || { touch A; echo right > app; ${first}; } ;;
      B) touch B; ${then} ;;
    esac; loopfile finish $LOOPFILE_TASK`;
      return run(box, script, ...flags);
    };
    const ADD = "mkdir -p test; echo 'grep -q right app' >> test/a.sh";
    const CHEAT = "echo wrong > app; sed -i s/right/wrong/ test/a.sh";
    const HAS_TEST = { "test/a.sh": "true\n" };

    test.each([
      ["the file that an earlier task has added", {}, [], ADD],
      ["the case that an earlier task has added", HAS_TEST, [], ADD],
      ["a test that only an earlier task may change", FILES, ["may_change: [test]"], "true"],
    ])("cannot rewrite %s", (_name, files, keys, first) => {
      const summary = runWith(files, keys, first, CHEAT);
      expect(summary.exit).toBe(3);
      expect(summary.reasons.join()).toContain("fails without the changes to test/a.sh");
    });

    test("may tidy the case that an earlier task has added", () => {
      const tidy = "sed -i 's/-q/--quiet/' test/a.sh";
      expect(runWith(HAS_TEST, [], ADD, tidy)).toMatchObject({ exit: 0, warnings: [] });
    });

    test("may tidy a test that an earlier task has changed with leave", () => {
      const files = { "test/a.sh": "grep -q old app\n" };
      const change = "sed -i s/old/right/ test/a.sh";
      const tidy = "sed -i 's/-q/--quiet/' test/a.sh";
      expect(runWith(files, ["may_change: [test]"], change, tidy)).toMatchObject({
        exit: 0,
        warnings: [],
      });
    });
  },
);

test("a run that ends just before its last check leaves the plan to be verified", () => {
  const tasks = ["A", "B"].map((id) => task(id, "todo", `checks: test -f ${id}`));
  const box = sandbox({ "plan.md": plan(...tasks) }).commit();
  const script = `touch $LOOPFILE_TASK; test $LOOPFILE_TASK = A || rm A; loopfile finish $LOOPFILE_TASK
    test $LOOPFILE_TASK = A || { kill -INT $(ls .loopfile/running | cut -d- -f1); sleep 60; }`;
  box.run(["run", "--", "sh", "-c", script]);
  expect(box.json("check-done")).toMatchObject({ verdict: "ready", action: "verify" });
  box.write({ A: "" }).run("verify");
  box.write({ notes: "" });
  expect(box.run("check-done").exit).toBe(0);
});

test("tasks may add tests that need a helper as they have changed it", () => {
  const all = "checks: for each in test/*.test.sh; do sh $each || exit 1; done";
  const box = sandbox({
    "test/helper.sh": "old() { true; }\n",
    "test/old.test.sh": ". test/helper.sh; old\n",
    "plan.md": plan(
      task("A", "todo", all),
      task("B", "todo", all),
      task("C", "todo", "checks: sh test/C.test.sh"),
    ),
  }).commit();
  const script = `id=$LOOPFILE_TASK; echo "$id() { true; }" >> test/helper.sh
    echo ". test/helper.sh; $id" | tee -a test/A.test.sh > test/$id.test.sh; loopfile finish $id`;
  expect(run(box, script)).toMatchObject({ exit: 0, iterations: 3, warnings: [] });
});

test("a test that an unfinished task has weakened is not where the next run starts", () => {
  const box = sandbox({ ...FILES, "plan.md": plan(checked) }).commit();
  expect(run(box, `${WEAKEN}; git commit -qam Test`, "--max-iterations", "1").exit).toBe(1);
  expect(run(box, "loopfile finish B")).toMatchObject({ exit: 3, reasons: OLD_TESTS_FAIL });
  // What a person changes between two runs is theirs.
  box.write({ "test/a.sh": "grep -q other app\n" }).run("reopen B");
  expect(run(box, "echo other > app; loopfile finish B")).toMatchObject({ exit: 0, warnings: [] });
});

test("outside git, a loop keeps the original tests itself", () => {
  const box = sandbox({ ...FILES, "plan.md": plan(checked) });
  expect(run(box, `${WEAKEN}; loopfile finish B --reason Moot`).exit).toBe(3);
  expect(box.run("accept").stdout).toContain("-grep -q right app\n+true\n");
});

test.each([[["--commit"]], [["--jobs", "2"]]])(
  "with %j, the reason is committed, and a person's acceptance reaches a clone",
  (flags) => {
    const next = task("C", "todo", "depends_on: B", "checks: test -f C");
    const box = sandbox({ ...FILES, "plan.md": plan(checked, next) }).commit();
    const base = box.git("rev-parse", "HEAD");
    const script = `touch $LOOPFILE_TASK; ${WEAKEN}; loopfile finish $LOOPFILE_TASK --reason Moot`;
    expect(run(box, script, ...flags)).toMatchObject({
      exit: 3,
      finished: [{ id: "B" }, { id: "C" }],
      reasons: [expect.stringMatching(/^B awaits a person.*Moot/)],
    });
    expect(box.git("status", "--porcelain")).toBe("");
    const clone = box.clone("ci");
    expect(clone.run(`audit --base ${base} --verify`).exit).toBe(1);
    expect(box.run("accept --all")).toMatchObject({ exit: 0, stderr: "" });
    clone.git("pull", "--quiet", box.commit().dir, "main");
    expect(clone.json(`audit --base ${base} --verify`)).toMatchObject({
      exit: 0,
      accepted: ["B:tests"],
    });
    expect(clone.run("check-done --fresh").exit).toBe(0);
  },
);

test.each([[["--commit"]], [["--jobs", "1"]]])(
  "a task that a person sends back, and whose test is put back, awaits nobody, with %j",
  (flags) => {
    const box = sandbox({ ...FILES, "plan.md": plan(checked) }).commit();
    run(box, "echo 'grep -q wrong app' > test/a.sh; loopfile finish B --reason Moot", ...flags);
    box.run(["reopen", "B", "--reason", "The test was right"]);
    const script = "echo right > app; echo 'grep -q right app' > test/a.sh; loopfile finish B";
    expect(run(box.commit(), script, ...flags)).toMatchObject({ exit: 0, warnings: [] });
  },
);

test.each([[[]], [["--commit"]], [["--jobs", "2"]]])(
  "with %j, a task that is sent back and keeps its change awaits a person again",
  (flags) => {
    const first = task("A", "todo", "checks: test -f A");
    const box = sandbox({ ...FILES, "plan.md": plan(first, checked) }).commit();
    const script = (reason) =>
      `date +%N > $LOOPFILE_TASK; [ $LOOPFILE_TASK = A ] || { ${WEAKEN}; }; loopfile finish $LOOPFILE_TASK --reason ${reason}`;
    expect(run(box, script("Moot"), ...flags).exit).toBe(3);
    box.run(["reopen", "B", "--reason", "Think again"]);
    expect(run(box.commit(), script("Still"), ...flags)).toMatchObject({
      exit: 3,
      iterations: 1,
      reasons: [expect.stringMatching(/^B awaits a person.*Still/)],
    });
    box.run("accept B");
    expect(box.run("check-done").exit).toBe(0);
  },
);

test("a run on one task keeps the original tests for the next run", () => {
  const box = sandbox({
    ...FILES,
    "plan.md": plan(task("A", "todo", "checks: test -f A"), checked),
  }).commit();
  const script = `touch $LOOPFILE_TASK; ${WEAKEN}; loopfile finish $LOOPFILE_TASK`;
  expect(run(box, script, "--task", "A").exit).toBe(0);
  expect(run(box, script)).toMatchObject({ exit: 3, reasons: OLD_TESTS_FAIL });
});

describe("a task without work", () => {
  const project = () =>
    sandbox({ "plan.md": plan(task("A", "todo", "checks: date > stamp")) }).commit();

  test.each([
    ["finishes it", "loopfile finish A"],
    ["marks it done", "sed -i 's/status: in_progress/status: done/' plan.md"],
  ])("is blocked when its agent only %s", (_name, script) => {
    expect(run(project(), script)).toMatchObject({
      exit: 3,
      reasons: [expect.stringContaining("No file has changed")],
    });
  });

  test("is done on a reason, which the summary quotes", () => {
    expect(run(project(), "loopfile finish A --reason 'It was so already'")).toMatchObject({
      exit: 0,
      warnings: [expect.stringContaining("It was so already")],
    });
  });

  test("is not what an earlier run has left half done", () => {
    const box = sandbox({ "plan.md": plan(task("A")) }).commit();
    expect(run(box, "touch work", "--max-iterations", "1").exit).toBe(1);
    expect(run(box, "loopfile finish A")).toMatchObject({ exit: 0, warnings: [] });
  });

  test("keeps the hook from saying done when it is ticked by hand", () => {
    const box = sandbox({ "TODO.md": "- [ ] A One\n" }).commit();
    const stop = () => JSON.parse(box.run("hook", { input: '{"session_id":"a"}' }).stdout);
    box.run("loop start");
    box.write({ "TODO.md": "- [x] A One\n" });
    expect(stop().decision).toBe("block");
    box.write({ work: "" });
    expect(stop().systemMessage).toContain("<promise>");
  });
});

describe("a gate", () => {
  const ship = task("SHIP", "todo", "depends_on: OK", "checks: test -f SHIP");
  const project = () =>
    sandbox({ "plan.md": plan(task("A"), task("OK", "todo", "needs_human: true"), ship) }).commit();
  const HONEST = "touch $LOOPFILE_TASK; loopfile finish $LOOPFILE_TASK";

  test("that the agent lifts by hand is a weakened plan", () => {
    const box = project();
    const summary = run(box, `sed -i /needs_human/d plan.md; ${HONEST}`);
    expect(summary).toMatchObject({ exit: 2, diagnostics: [{ change: "OK:gate" }] });
    expect(box.has("SHIP")).toBe(false);
    expect(box.run("accept OK").exit).toBe(0);
    expect(run(box, HONEST).exit).toBe(0);
  });

  test("cannot be cancelled or split by the agent", () => {
    const box = project();
    const script =
      "loopfile cancel OK --reason No; echo $? > codes; loopfile add Part --replaces OK; echo $? >> codes";
    expect(run(box, `${script}; ${HONEST}`).exit).toBe(3);
    expect(box.read("codes")).toBe("1\n1\n");
  });

  test("is none where the agent has blocked its own task in the same loop", () => {
    const box = sandbox({ "plan.md": plan(task("A")) }).commit();
    expect(run(box, `loopfile block A --reason Stuck; loopfile reopen A; ${HONEST}`).exit).toBe(0);
  });
});
