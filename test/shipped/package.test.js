import { readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { freshCopy, npm } from "../support/copy.js";
import { DENO, plan, ROOT, sandbox, task } from "../support/index.js";
import { expectProgramToRun } from "../support/program.js";
import { Sandbox } from "../support/sandbox.js";

// The nested key takes the path through the yaml package.
const PLAN = plan(task("T-01", "todo", "checks: exit 0", "size: {days: 1}"), task("T-02"));
const DENO_ENV = { DENO_NO_UPDATE_CHECK: "1", NO_COLOR: "1" };

test.each([
  ["check", "src"],
  ["publish", "--dry-run", "--allow-dirty"],
])("deno %s passes", (...args) => {
  const { exit, stderr } = sandbox().exec(DENO, args, { cwd: ROOT, env: DENO_ENV });
  expect(exit, stderr).toBe(0);
});

describe.each(["npm pack", "a git URL"])("installed from %s", (source) => {
  const box = new Sandbox({ "package.json": '{ "type": "module" }', "plan.md": PLAN });
  let address;
  afterAll(() => box.remove());
  beforeAll(() => {
    const copy = freshCopy(box);
    if (source === "npm pack") symlinkSync(join(ROOT, "node_modules"), copy.path("node_modules"));
    address = source === "npm pack" ? copy.path(npm(copy, "pack")) : `git+file://${copy.dir}`;
    npm(box, "install", address);
    npm(box, "install", "--global", "--install-links", "--prefix", box.path("../global"), address);
  });

  test.each(source === "npm pack" ? [] : ["--install-links"])(
    "a global install without %s says so, with no stack",
    (flag) => {
      const { exit, stderr } = box.exec("npm", [
        "install",
        "--global",
        "--prefix",
        box.path("../linked"),
        address,
      ]);
      expect({ exit, stderr }).toEqual({
        exit: 1,
        stderr: expect.stringContaining(`Install again with ${flag}`),
      });
      expect(stderr).not.toMatch(/\bat .*:\d+/);
    },
  );

  test("both commands run", () => {
    expect(box.exec("node_modules/.bin/loopfile", ["next"]).stdout).toBe("T-01\n");
    expect(box.exec("node_modules/.bin/check-done", ["plan.md"])).toMatchObject({
      exit: 1,
      stdout: expect.stringContaining("ready"),
    });
    expect(
      box.exec("node_modules/.bin/loopfile", [
        "conformance",
        "--filter",
        "task-loop/comment",
        "--",
        "node_modules/.bin/loopfile",
      ]).exit,
    ).toBe(0);
  });

  test.each([
    ["Node", [process.execPath]],
    ["Deno", [DENO, "run", "--allow-read"]],
  ])(
    "on %s, a global install's commands run, and so does the library",
    (_name, [runtime, ...flags]) => {
      box.write({
        "ask.js": 'console.log((await (await import("loopfile/node")).nextTask("plan.md")).id);',
      });
      const run = (...args) => box.exec(runtime, [...flags, ...args], { env: DENO_ENV });
      expect(run("../global/bin/loopfile", "next")).toEqual({
        exit: 0,
        stdout: "T-01\n",
        stderr: "",
      });
      expect(run("../global/bin/check-done")).toMatchObject({
        exit: 1,
        stdout: expect.stringContaining("ready"),
      });
      expect(run("ask.js")).toEqual({ exit: 0, stdout: "T-01\n", stderr: "" });
    },
  );

  test("the library imports exactly the packages that it declares", () => {
    const folder = box.path("node_modules/loopfile");
    const imported = readdirSync(`${folder}/dist/lib`, { recursive: true })
      .filter((name) => /\.[jt]s$/.test(name))
      .flatMap((name) => [
        ...readFileSync(`${folder}/dist/lib/${name}`, "utf8").matchAll(
          /^import .*from "(?<name>\w[^"]*)"/gm,
        ),
      ])
      .map(({ groups }) => groups.name)
      .filter((name) => !name.startsWith("node:"))
      .map((name) => name.split("/")[0]);
    const { dependencies } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    expect([...new Set(imported)].sort()).toEqual(Object.keys(dependencies));
  });

  test("the released program compiles and runs", () => {
    const project = new Sandbox({}, box, "project/program");
    expectProgramToRun(project);
  });

  test("it exports what is promised, with types", () => {
    box.write({
      "names.js":
        'for (const name of ["", "/node", "/remark"]) console.log(Object.keys(await import("loopfile" + name)).join(" "));',
      "use.ts": `import { checkDone, nextTask, parse, validate } from "loopfile";
        import { finish } from "loopfile/node";
        import "loopfile/remark";
        export const all: [string, string | undefined, number, boolean] = [checkDone("").verdict, nextTask("")?.id, parse("").tasks.length, validate("").valid];
        // @ts-expect-error: a state is no number
        export const wrong: number = (await finish("A")).state;`,
    });
    expect(box.exec(process.execPath, ["names.js"]).stdout.trim().split("\n")).toEqual([
      "LoopfileError checkDone nextTask parse validate",
      "LoopfileError add audit block cancel checkDone claim convert edit finish guard init initFrom log nextTask planningPrompt queue release reopen run show start step validate verify",
      "default",
    ]);
    expect(
      box.exec(join(ROOT, "node_modules/.bin/tsc"), [
        "--noEmit",
        "--strict",
        "--module",
        "nodenext",
        "--target",
        "es2022",
        "use.ts",
      ]),
    ).toMatchObject({ exit: 0, stdout: "" });
    expect(box.exec(DENO, ["check", "--quiet", "use.ts"], { env: DENO_ENV })).toMatchObject({
      exit: 0,
      stderr: "",
    });
  });

  test("it ships the spec, the schemas and the cases, in under 25 MB", () => {
    const files = readdirSync(box.path("node_modules"), { recursive: true });
    expect(files).toEqual(
      expect.arrayContaining(
        ["spec/core.md", "schemas/report.schema.json", "conformance/workplan.yaml", "LICENSE"].map(
          (name) => `loopfile/${name}`,
        ),
      ),
    );
    expect(
      files.reduce((bytes, name) => bytes + statSync(box.path(`node_modules/${name}`)).size, 0),
    ).toBeLessThan(25e6);
  });
});
