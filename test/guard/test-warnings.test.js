import { describe, expect, test } from "vitest";
import { cannotFail, scriptsRunBy } from "../../src/guard/check-commands.ts";
import { fileGoalOf, scriptReaderOf, testWarnings } from "../../src/guard/file-goal.ts";

const viewOf = (files) => ({
  ids: new Map(Object.entries(files)),
  texts: (paths) => paths.map((path) => files[path]),
});
const warningsOf = (before, after) =>
  testWarnings(fileGoalOf([], viewOf(before)), viewOf(after), String).map(({ message }) => message);

const JS = "test/user.test.js";
const PY = "tests/test_a.py";
const GO = "a_test.go";
const js = (...lines) => ({ [JS]: `test("user", () => {\n${lines.join("\n")}\n});\n` });
const py = (...lines) => ({
  [PY]: `def test_a():\n${lines.map((line) => `    ${line}\n`).join("")}`,
});
const ONE = "assert.equal(user(1), 2);";
const SUM = "assert f(1) == 2";

// biome-ignore format: one change a line reads as a table
describe("a warning for", () => {
  test.each([
    ["one of two equal assertions", js(ONE, ONE), js(ONE), /lost 1 of its 2/],
    ["an assertion with a message that cannot fail", js(ONE), js('assert.ok(true, "placeholder");'), /lost 1/],
    ["an assertion behind a comment", js(ONE), js(`user(); // ${ONE}`), /lost 1/],
    ["an assertion in a block comment", js(ONE), js("/*", ONE, "*/"), /lost 1/],
    ["an assertion with a require", js('assert.equal(require("../a").f(), 1);'), js(), /lost 1/],
    ["bare and tap assertions", js("equal(a, 1);", "ok(b);", "t.same(c, 1);"), js(), /lost 3/],
    ["assert True", py(SUM), py("assert True  # TODO"), /lost 1/],
    ["an assertion in a docstring", py(SUM), py('"""', SUM, '"""'), /lost 1/],
    ["a numpy assertion", py("assert_allclose(a, b)"), py("pass"), /lost 1/],
    ["Go assertions", { [GO]: 's.Equal(1, a)\nt.Errorf(\n"a")\n' }, { [GO]: "" }, /lost 2/],
    ["a skip option", js(ONE), { [JS]: `test("user", { skip: !process.env.X }, () => {\n${ONE}\n});` }, /skip/],
    ["a skip option on its own line", js(ONE), { [JS]: `test(\n"user",\n{\nskip: true,\n},\n() => {\n${ONE}\n});` }, /skip/],
    ["importorskip", py(SUM), py('pytest.importorskip("x")', SUM), /skip/],
    ["a function that is renamed out of the run", py(SUM), { [PY]: `def skip_test_a():\n    ${SUM}\n` }, /skip/],
    ["a file that is renamed out of the run", py(SUM), { "tests/disabled_a.py": py(SUM)[PY] }, /was deleted/],
    ["a file that gives way to another test", js(ONE), { "test/b.test.js": 'test("b", () => assert(b));' }, /was deleted/],
    ["a new test that is always skipped", {}, js("t.skip();", ONE), /skip/],
    ["a skip that comes with a rename", js(ONE), { "test/b.test.js": js("t.skip();", ONE)[JS] }, /skip/],
  ])("%s", (_name, before, after, warning) => expect(warningsOf(before, after)).toEqual([expect.stringMatching(warning)]));
});

// biome-ignore format: one change a line reads as a table
describe("no warning for", () => {
  test.each([
    ["data with the keys of a skip", js(ONE), js(ONE, 'assert.deepEqual(a, { id: 1, todo: "buy milk", only: true });', "find({", "skip: 10,", "});")],
    ["a new test for one platform", {}, { [PY]: `@pytest.mark.skipif(sys.platform == "win32")\n${py(SUM)[PY]}` }],
    ["a new Go test that short runs skip", {}, { [GO]: 'if testing.Short() {\nt.Skip("slow")\n}\n' }],
    ["a rename of the file and its subject", js(ONE), { "test/account.test.js": js(ONE)[JS].replaceAll("user", "account") }],
    ["a rename of a file with a skip", js("t.skip();", ONE), { "test/b.test.js": js("t.skip();", ONE)[JS] }],
    ["a table of cases", py(SUM, "assert f(2) == 3"), { [PY]: `@pytest.mark.parametrize("a,b", CASES)\n${py("assert f(a) == b")[PY]}` }],
    ["a helper and a source file that are deleted", { "test/helpers.js": "throw new Error();", "src/openapi-spec.ts": "a" }, {}],
    ["other quotes and line ends", js("assert.equal(a, 'b')"), js('assert.equal(a, "b");\r')],
  ])("%s", (_name, before, after) => expect(warningsOf(before, after)).toEqual([]));
});

describe("a check's text", () => {
  const manifest = (scripts) => JSON.stringify({ scripts });
  const scripts = scriptReaderOf(
    viewOf({
      "package.json": manifest({
        test: "pnpm -r test",
        "lint:js": "biome check",
        idle: "npm run nothing",
        nothing: "echo ok",
      }),
      "a/package.json": manifest({ test: "node --test" }),
    }),
  );

  test.each([
    "npm test",
    "npm test -w a",
    "npm -w a test",
    "npm run test --workspaces -- --watch",
    "pnpm --filter a test",
    "yarn workspace a test",
    "npx turbo run build test",
    "(cd a && CI=1 yarn test)",
    "npm --prefix a t",
    "run-s 'lint:*' test",
  ])("%s runs the workspace's script, and can fail", (check) => {
    expect(scriptsRunBy(check, scripts).get("a/package.json#test")).toBe("node --test");
    expect(cannotFail(check, scripts)).toBe(false);
  });

  test.each([
    ["npm run idle", true],
    ["npm test; echo done", true],
    ["npm run absent", false],
    ["npm test || exit 1", false],
  ])("%s cannot fail: %s", (check, expected) => expect(cannotFail(check, scripts)).toBe(expected));
});
