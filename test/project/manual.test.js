import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { DENO, plan, ROOT, sandbox, task } from "../support/index.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const fences = (path, language) =>
  [...read(path).matchAll(new RegExp(`\`\`\`${language}\\n([\\s\\S]*?)\`\`\``, "g"))].map(
    ([, code]) => code,
  );
const PLAN = plan(task("T-01", "todo", "checks: exit 0"), task("T-02"));

describe("the manual's examples", () => {
  const [, firstPlan, shellLoop, ci, runner] = fences("README.md", "sh");
  const withAgent = (pattern) =>
    sandbox({
      "plan.md": PLAN,
      "../bin/my-agent": `#!/bin/sh\ndate +%N >> work; eval "$(printf %s "$1" | grep -E -m 1 '^ *[^ ]*loopfile (${pattern}|verify)')"`,
    });

  test("the first command shows a verdict and a prompt", () => {
    expect(sandbox().exec("npm", ["run", "demo"], { cwd: ROOT })).toMatchObject({
      exit: 0,
      stdout: expect.stringMatching(/ready: 1 of 3[\s\S]*# Task T-02/),
    });
  });
  test("the shell loop ends, done or blocked", () => {
    expect(withAgent("finish").sh(shellLoop).exit).toBe(0);
    expect(withAgent("block").sh(shellLoop)).toMatchObject({
      exit: 1,
      stderr: expect.stringMatching(/a person is needed.*T-01 is blocked/s),
    });
  });
  test("the runner ends done", () => expect(withAgent("finish").sh(runner).exit).toBe(0));
  test("the first plan ends done", () =>
    expect(sandbox().sh(firstPlan)).toMatchObject({
      exit: 0,
      stdout: expect.stringMatching(/done: 1 of 1 task\n$/),
    }));
  test("the loop with no account finishes", () =>
    expect(sandbox().sh(`sh '${ROOT}/examples/loop/watch.sh'`)).toMatchObject({
      exit: 0,
      stdout: expect.stringContaining("3 tasks finished in 4 turns"),
    }));

  test.each([
    ["workplan", "done: 4 of 5 tasks, 1 cancelled"],
    ["jobs", "4 tasks finished"],
    ["plans", "4 tasks finished"],
    ["task-loop", "finish US-002: 1 check passed"],
    ["queue", "Completed: 2"],
    ["worker-loop", "done: 2 of 2 tasks"],
    ["team", "name;email"],
  ])("the %s example runs to its end", (name, output) =>
    expect(sandbox().sh(`sh '${ROOT}/examples/${name}/run.sh'`)).toMatchObject({
      exit: 0,
      stdout: expect.stringContaining(output),
    }),
  );

  test("the plan that the manual writes can be re-planned as it says", () => {
    const [write, replan] = fences("docs/plans.md", "sh");
    const box = sandbox();
    expect(box.sh(write + replan).exit).toBe(0);
    expect(box.json("next task-loop.json").task.title).toBe("Add a test database");
  });

  test("the CI lines pass a sound plan, and fail a weakened one", () => {
    const box = sandbox({ "plan.md": PLAN }).commit().clone("ci");
    expect(box.sh(ci).exit).toBe(0);
    expect(box.write({ "plan.md": plan(task("T-02")) }).sh(ci).exit).toBe(1);
  });

  test.each([
    ["docs/plans.md", 0, {}],
    ["docs/hook.md", 0, { "plan.md": PLAN }],
    ["docs/queue.md", 1, { "plan.md": PLAN }],
    ["docs/teams.md", 0, {}],
    ["docs/teams.md", 1, { "package.json": '{ "scripts": { "test": "true" } }' }],
  ])("%s, shell example %i", (path, nth, files) => {
    expect(sandbox(files).commit().sh(fences(path, "sh")[nth])).toMatchObject({ exit: 0 });
  });

  test.each([
    ["README.md", "ready T-01"],
    ["docs/editors.md", "0"],
  ])("the program in %s", (path, output) => {
    const box = sandbox({
      "plan.md": PLAN,
      "example.mjs": fences(path, "js")[0],
      "node_modules/.keep": "",
    });
    for (const name of ["node_modules/remark"]) symlinkSync(join(ROOT, name), box.path(name));
    symlinkSync(ROOT, box.path("node_modules/loopfile"));
    expect(box.exec(process.execPath, ["example.mjs"])).toMatchObject({
      stdout: `${output}\n`,
      stderr: "",
    });
  });

  test.each([
    ["Node", [process.execPath]],
    ["Deno", [DENO, "run", "--allow-all"]],
  ])("the loop in docs/library.md ends on %s", (_name, [program, ...args]) => {
    const box = sandbox({
      "plan.md": plan(...["A", "B"].map((id) => task(id, "todo", `checks: test -f ${id}.txt`))),
      "example.mjs": fences("docs/library.md", "js")[0],
      "package.json": '{ "dependencies": { "loopfile": "*" } }',
      "node_modules/.keep": "",
    });
    symlinkSync(ROOT, box.path("node_modules/loopfile"));
    const { stdout, stderr } = box.exec(program, [...args, "example.mjs"], {
      env: { NO_COLOR: "1" },
    });
    expect({ stdout, stderr }).toEqual({ stdout: "done 0.5\n", stderr: "" });
  });

  test("the guide ends with the feature on main", () => {
    const box = sandbox();
    symlinkSync(join(ROOT, "examples"), box.path("examples"));
    // Every line has to pass, but for the one that says how it exits.
    const script = fences("docs/guide.md", "sh")
      .join("")
      .replace(/^(.*)# exits 3$/m, "$1 && exit 9 || test $? = 3");
    const lines = script.replace(/$/gm, " || exit 1").replace(/ \|\| exit 1$/, "");
    const { exit, stdout, stderr } = box.sh(
      `${lines}\nnpm test && check-done --fresh && git branch --show-current`,
    );
    expect(exit, stdout + stderr).toBe(0);
    expect(stdout).toContain("The PRD replaces the minus sign");
    expect(stdout).toMatch(/done: 2 of 2 tasks\nmain\n$/);
  });

  test("the tour's command prints the next task", () => {
    const [, ...args] = fences("spec/tour.md", "sh")[0].trim().split(" ");
    expect(sandbox().exec(DENO, args, { cwd: ROOT })).toMatchObject({ exit: 0, stdout: "T-02\n" });
  });

  test("the skill and the planning prompt have the writing guide's rules", () => {
    const rules = read("spec/writing.md").split("## The tasks")[1].trim();
    expect(read("skills/loopfile/SKILL.md")).toContain(rules);
    const { stdout } = sandbox({ "PRD.md": "Build it." }).run("init --from PRD.md");
    expect(stdout).toContain(rules);
    expect(stdout).toContain("````\n---\nid: ledger");
  });

  test("every link leads to a file and a heading", () => {
    const pages = [
      "README.md",
      "CHANGELOG.md",
      "conformance/README.md",
      "examples/README.md",
      ...["docs", "spec"].flatMap((folder) =>
        readdirSync(join(ROOT, folder), { recursive: true }).flatMap((name) =>
          name.endsWith(".md") ? `${folder}/${name}` : [],
        ),
      ),
    ];
    const anchorsOf = (path) =>
      [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
    const broken = pages.flatMap((page) => {
      const links = [
        ...read(page)
          .replace(/^```text$.*?^```$/gms, "")
          .matchAll(/\]\(([^)#]*)(?:#([^)]*))?\)(?!`)/g),
      ];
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
