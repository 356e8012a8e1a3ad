import { cpSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { plan, ROOT, sandbox, task } from "./support/index.js";
import { Sandbox } from "./support/sandbox.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const fences = (path, language) =>
  [...read(path).matchAll(new RegExp(`\`\`\`${language}\\n([\\s\\S]*?)\`\`\``, "g"))].map(([, code]) => code);
const PLAN = plan(task("T-01", "todo", "checks: exit 0"), task("T-02"));

describe.each(["npm pack", "a git URL"])("installed from %s", (source) => {
  const box = new Sandbox({ "package.json": '{ "type": "module" }', "plan.md": PLAN });
  afterAll(() => box.remove());
  beforeAll(() => {
    // A copy is built, so that the other tests keep the dist/ that they are running.
    const copy = new Sandbox({}, box, "source");
    const tracked = box
      .exec("git", ["-C", ROOT, "ls-files", "--cached", "--others", "--exclude-standard"], { env: process.env })
      .stdout.trim()
      .split("\n");
    for (const name of tracked.filter((each) => existsSync(join(ROOT, each))))
      cpSync(join(ROOT, name), copy.path(name));
    const npm = (where, ...args) => {
      const { exit, stdout, stderr } = where.exec("npm", [...args, "--no-audit", "--no-fund", "--prefer-offline"], {
        env: process.env,
        timeout: 280_000,
      });
      expect(exit, stderr).toBe(0);
      return stdout.trim().split("\n").at(-1);
    };
    copy.commit();
    if (source === "npm pack") symlinkSync(join(ROOT, "node_modules"), copy.path("node_modules"));
    npm(box, "install", source === "npm pack" ? copy.path(npm(copy, "pack")) : `git+file://${copy.dir}`);
  });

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
      "LoopfileError add block cancel checkDone claim finish guard init nextTask queue release reopen start validate verify",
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
  });

  test("it ships the spec, the schemas and the cases, in under 25 MB", () => {
    const files = readdirSync(box.path("node_modules"), { recursive: true });
    expect(files).toEqual(
      expect.arrayContaining(
        ["spec/model.md", "schemas/report.schema.json", "conformance/workplan.yaml", "LICENSE"].map(
          (name) => `loopfile/${name}`,
        ),
      ),
    );
    expect(files.reduce((bytes, name) => bytes + statSync(box.path(`node_modules/${name}`)).size, 0)).toBeLessThan(
      25e6,
    );
  });
});

describe("the manual's examples", () => {
  const [, shellLoop, runner, ci, editor] = fences("README.md", "sh");
  const withAgent = (pattern) =>
    sandbox({
      "plan.md": PLAN,
      "../bin/my-agent": `#!/bin/sh\neval "$(printf %s "$1" | grep -m 1 '^ *loopfile ${pattern}')"`,
    });

  test("the first command shows a verdict and a prompt", () => {
    expect(sandbox().exec("npm", ["run", "demo"], { cwd: ROOT })).toMatchObject({
      exit: 0,
      stdout: expect.stringMatching(/ready: 1 of 3[\s\S]*# Task T-02/),
    });
  });
  test("the shell loop ends, done or blocked", () =>
    expect([withAgent("finish").sh(shellLoop).exit, withAgent("block").sh(shellLoop).exit]).toEqual([0, 3]));
  test("the runner ends done", () => expect(withAgent("finish").sh(runner).exit).toBe(0));
  test("the editor line writes settings", () =>
    expect(sandbox().sh(`${editor}cat .vscode/settings.json`).stdout).toContain("json.schemas"));
  test("the loop with no account finishes", () =>
    expect(sandbox().sh(`sh '${ROOT}/examples/loop/watch.sh'`)).toMatchObject({
      exit: 0,
      stdout: expect.stringContaining("3 tasks finished in 4 turns"),
    }));

  test("the CI lines pass a sound plan, and fail a weakened one", () => {
    const box = sandbox({ "plan.md": PLAN }).commit().clone("ci");
    expect([box.sh(ci).exit, box.write({ "plan.md": plan(task("T-02")) }).sh(ci).exit]).toEqual([0, 1]);
  });

  test.each([
    ["docs/plans.md", 0, {}],
    ["docs/loops.md", 1, { "plan.md": PLAN }],
    ["docs/loops.md", 3, { "plan.md": PLAN }],
    ["docs/teams.md", 0, {}],
    ["docs/teams.md", 1, { "package.json": '{ "scripts": { "test": "true" } }' }],
  ])("%s, shell example %i", (path, nth, files) => {
    expect(sandbox(files).commit().sh(fences(path, "sh")[nth])).toMatchObject({ exit: 0 });
  });

  test.each([
    ["README.md", "ready T-01"],
    ["docs/library.md", "done"],
    ["docs/editors.md", "0"],
    ["docs/ci.md", "true"],
  ])("the program in %s", (path, output) => {
    const box = sandbox({ "plan.md": PLAN, "example.mjs": fences(path, "js")[0], "node_modules/.keep": "" });
    for (const name of ["schemas", "examples", "node_modules/ajv", "node_modules/remark"])
      symlinkSync(join(ROOT, name), box.path(name));
    symlinkSync(ROOT, box.path("node_modules/loopfile"));
    expect(box.exec(process.execPath, ["example.mjs"])).toMatchObject({ stdout: `${output}\n`, stderr: "" });
  });

  test("every link leads to a file and a heading", () => {
    const pages = [
      "README.md",
      "conformance/README.md",
      ...["docs", "spec"].flatMap((folder) => readdirSync(join(ROOT, folder)).map((name) => `${folder}/${name}`)),
    ];
    const anchorsOf = (path) =>
      [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
    const broken = pages.flatMap((page) => {
      const links = [...read(page).matchAll(/\]\(([^)#]*)(?:#([^)]*))?\)(?!`)/g)];
      return links
        .filter(([, path, anchor]) => {
          const target = path ? join(dirname(page), path) : page;
          return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
        })
        .map(([link]) => `${page}: ${link}`);
    });
    expect(broken).toEqual([]);
  });
});
