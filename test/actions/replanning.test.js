import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as pure from "../../dist/lib/index.js";
import * as loopfile from "../../dist/lib/node.js";
import { plan, sandbox, seeded, task } from "../support/index.js";
import { SAMPLES, sharedCopyOf } from "../support/samples.js";

const TARGETS = ["new/plan.md", "new/task-loop.json"];

/** What `next` prints: for a plan that only has to be closed, its id. */
async function answerOn(path, { dir: cwd }) {
  const { verdict, task, action } = await loopfile.checkDone(path, { cwd });
  if (action !== "close-plan") return { verdict, next: task?.id };
  return { verdict, next: pure.parse(readFileSync(`${cwd}/${path}`)).id };
}

describe("convert", () => {
  describe.each(SAMPLES)("keeps the answers of the $name samples", ({ folder, rows }) => {
    const copy = sharedCopyOf(folder);

    for (const [nth, { file }] of rows.entries()) {
      test(file, async () => {
        const { box } = copy;
        const before = await answerOn(file, box);
        const { plans } = await loopfile.checkDone(file, { cwd: box.dir });
        for (const target of TARGETS) {
          const to = `${nth}${target}`;
          const converting = loopfile.convert(file, to, { cwd: box.dir });
          if (before.verdict === "invalid") {
            await expect(converting).rejects.toMatchObject({ kind: "invalid" });
          } else if (plans.length > 1) {
            await expect(converting).rejects.toThrow("Name one plan to convert");
          } else {
            expect((await converting).path).toBe(to);
            expect(await answerOn(to, box), to).toEqual(before);
          }
        }
      });
    }
  });

  test("keeps the answers of any tree of tasks", async () => {
    const box = sandbox();
    const item = (more) =>
      fc.record({
        status: fc.constantFrom(
          "pending",
          "pending",
          "in-progress",
          "done",
          "done",
          "blocked",
          "cancelled",
        ),
        priority: fc.constantFrom("high", "medium", "low", 1, 7, undefined),
        dependencies: fc.oneof(
          fc.constant([]),
          fc.array(fc.constantFrom(1, 2, 3, "1.1", "2.2"), { maxLength: 1 }),
        ),
        ...more,
      });
    const list = (each) =>
      fc
        .array(each, { maxLength: 3 })
        .map((all) => all.map((one, nth) => ({ id: nth + 1, title: "x", ...one })));
    const trees = list(item({ subtasks: list(item({ subtasks: list(item({})) })) })).filter(
      (tasks) => tasks.length > 0,
    );
    let count = 0;
    await fc.assert(
      fc.asyncProperty(trees, fc.constantFrom(...TARGETS), async (tasks, target) => {
        box.write({ "tasks.json": JSON.stringify({ master: { tasks } }) });
        const { path } = await loopfile.convert("tasks.json", `${count++}${target}`, {
          cwd: box.dir,
        });
        expect(await answerOn(path, box)).toEqual(await answerOn("tasks.json", box));
      }),
      seeded(150),
    );
  });

  test("keeps checks, code and the introduction, and lists what it leaves out", () => {
    const prose = "Run:\n\n```sh\n  make   all\n```";
    const text = plan(
      "\nWhole cents.\n",
      task("A", "todo", "checks: [a]", "recheck: false", "owner: x"),
      `\n${prose}\n`,
    );
    const box = sandbox({ "plan.md": text });
    expect(box.json("convert plan.md new.md").lost).toContain(
      "These keys of tasks are left out: owner.",
    );
    expect(box.json("show A new.md").task).toMatchObject({
      checks: ["a"],
      recheck: false,
      description: prose,
    });
    expect(box.run("next new.md --prompt").stdout).toContain("Whole cents.");
  });
});

describe("edit", () => {
  const PLANS = {
    "plan.md": plan(task("T1"), "\nOld words.\n\n### More\n\nStill old.\n", task("T2")),
    "task-loop.json":
      '{\n\t"version": 1,\n\t"tasks": [\n\t\t{\n\t\t\t"id": "T1",\n\t\t\t"title": "a",\n\t\t\t"status": "pending"\n\t\t},\n\t\t{"id": "T2", "title": "b", "status": "pending"}\n\t]\n}\n',
    "PRD.yaml":
      "tasks:\n  - id: T1\n    description: |\n      Old\n      words\n    checks: one # why\n    completed: false\n  - {id: T2, completed: false}\n",
    "tasks/pending/T1.md": "---\ntitle: a\nagent: x\n---\n\n# a\n\nOld words.\n",
    "backlog/tasks/t1.md":
      "---\nid: T1\ntitle: a\nstatus: To Do\nassignee:\n  - '@x'\n---\n\n## Description\n\n<!-- SECTION:DESCRIPTION:BEGIN -->\nOld words.\n<!-- SECTION:DESCRIPTION:END -->\n\n## Notes\n\nKept.\n",
    "TODO.md": "1. [ ] T1 a\n   Old words.\n2. [ ] T2 b\n",
    "IMPLEMENTATION_PLAN.md":
      "## T1: a\n\nOld words.\n\nStatus: Not Started\n\n---\n\n## T2: b\n\nStatus: Not Started\n",
  };
  const nasty = fc
    .array(
      fc.constantFrom(
        "a",
        "é",
        " ",
        ": ",
        "#",
        '"',
        "'",
        "\n",
        "```task\n",
        "- [ ] ",
        "<!--",
        "---\n",
        "\\",
        "[x]",
        "$&",
      ),
      { maxLength: 6 },
    )
    .map((parts) => `Say ${parts.join("")} end`);

  test.for(Object.keys(PLANS))(
    "in %s, any text stays text and the rest stays as it is",
    async (name) => {
      const box = sandbox({ "backlog/config.yml": "task_prefix: t\n" });
      const path = /^(?:tasks|backlog)\//.exec(name)?.[0] ?? name;
      const options = { cwd: box.dir };
      const hasKeys = !/^[A-Z_]+\.md$/.test(name);
      await fc.assert(
        fc.asyncProperty(nasty, fc.boolean(), async (text, isCrlf) => {
          box.write({ [name]: isCrlf ? PLANS[name].replaceAll("\n", "\r\n") : PLANS[name] });
          const before = await loopfile.checkDone(path, options);
          const keys = hasKeys
            ? { checks: [text, "b"], assignee: "bo", priority: "high", paths: ["src"] }
            : {};
          await loopfile.edit("T1", { title: text, description: text, ...keys }, path, options);
          const { task: now } = await loopfile.show("T1", path, options);
          expect(now).toMatchObject({
            title: text.replace(/\s+/g, " "),
            checks: keys.checks ?? [],
            assignee: keys.assignee ?? null,
          });
          expect(now.description).toMatch(/^(?!.*old).*Say.*end$/is);
          const cleared = Object.fromEntries(
            Object.keys({ description: 0, ...keys }).map((key) => [key, null]),
          );
          await loopfile.edit("T1", cleared, path, options);
          expect((await loopfile.show("T1", path, options)).task).toMatchObject({
            checks: [],
            paths: [],
            assignee: null,
          });
          expect(await loopfile.checkDone(path, options)).toMatchObject({
            counts: before.counts,
            diagnostics: [],
          });
          const after = box.read(name);
          if (isCrlf) expect(after).toContain("\r\n");
          if (after.includes("\r\n")) expect(after, "mixed line ends").not.toMatch(/(?<!\r)\n/);
        }),
        seeded(12),
      );
    },
  );

  test("a task whose id follows its title keeps its lease and its feedback", () => {
    const box = sandbox({ "TODO.md": "- [x] Old words\n" });
    const [{ id }] = box.json("status").tasks;
    box.sh(`loopfile reopen ${id} --reason Again; loopfile start ${id} --worker ann`);
    const shown = box.json(["show", box.json(`edit ${id} --title New`).id]);
    expect(shown).toMatchObject({
      task: { title: "New" },
      lease: { worker: "ann" },
      feedback: "Again",
    });
  });

  test.each([
    "plan.md",
    "task-loop.json",
    "prd.json",
    "TODO.md",
    ".taskmaster/tasks/tasks.json",
    "tasks --format task-folders",
  ])("the first task of %s replaces the placeholder, under any id", (path) => {
    const box = sandbox();
    box.sh(`loopfile init ${path}; loopfile add First --id T7`);
    expect(box.json("status")).toMatchObject({
      tasks: [{ id: "T7", title: "First" }],
      diagnostics: [],
    });
  });
});

test("a prompt stays within its bound, however much context there is", () => {
  const long = "語".repeat(20_000);
  const box = sandbox({
    "plan.md": plan(`\n${long}\n`, task("A"), `\n${long}\n`, task("B", "done")),
  });
  box.run([
    "team",
    "init",
    "--objective",
    long.slice(0, 3000),
    ...Array.from({ length: 60 }, (_, nth) => ["--constraint", nth + long.slice(0, 900)]).flat(),
  ]);
  for (const nth of [1, 2, 3])
    box.run(["finish", "B", "--note", `Lesson${nth} ${long.slice(0, 900)}`]);
  box.run(["reopen", "A", "--reason", long]);
  const { stdout } = box.run("next --prompt");
  expect(Buffer.byteLength(stdout)).toBeLessThanOrEqual(48 * 1024);
  expect(stdout).toMatch(
    /reopened[\s\S]*whole plan[\s\S]*constraints[\s\S]*Lesson3[\s\S]*finish A/,
  );
});

describe("a wrong argument to the library", () => {
  test.each([
    ["content", () => pure.checkDone(undefined)],
    ["options.now", () => pure.parse("", { now: "today" })],
    ["id", () => loopfile.finish(7)],
    ["paths", () => loopfile.checkDone([1])],
    ["task.title", () => loopfile.add({})],
    ["task.checks", () => loopfile.add({ title: "a", checks: "npm test" })],
    ["task.check", () => loopfile.add({ title: "a", check: ["npm test"] })],
    ["changes.dependsOn", () => loopfile.edit("A", { dependsOn: "B" })],
    ["options.base", () => loopfile.guard("plan.md")],
    ["options.command", () => loopfile.run("plan.md", { command: "agent" })],
  ])("is named: %s", (name, call) =>
    expect((async () => call())()).rejects.toMatchObject({
      name: "LoopfileError",
      code: "usage",
      message: expect.stringContaining(`"${name}"`),
    }),
  );

  test("is never a TypeError", async () => {
    const { dir: cwd } = sandbox({ "plan.md": plan(task("A")) });
    const functions = [pure, loopfile, loopfile.queue]
      .flatMap(Object.values)
      .filter((each) => typeof each === "function" && each !== pure.LoopfileError);
    const junk = fc.constantFrom(
      undefined,
      null,
      1,
      true,
      [],
      [null],
      () => {},
      Symbol.iterator,
      new Date(Number.NaN),
      "A",
      "plan.md",
    );
    const keys =
      "title checks paths dependsOn worker now format reason note base accept lease timeout signal command manifest before lists task id";
    const value = fc.oneof(
      junk,
      fc.dictionary(fc.constantFrom(...keys.split(" ")), junk, { maxKeys: 2 }),
    );
    // No call may reach this checkout, whatever stands in the place of its options.
    const before = { cwd: process.cwd(), home: process.env.HOME };
    process.chdir(cwd);
    process.env.HOME = cwd;
    try {
      await fc.assert(
        fc.asyncProperty(
          fc.constantFrom(...functions),
          fc.array(value, { maxLength: 4 }),
          async (call, args) => {
            const error = await (async () => call(...args))().then(
              () => undefined,
              (thrown) => thrown,
            );
            expect(error?.name ?? "LoopfileError", error?.stack).toBe("LoopfileError");
          },
        ),
        seeded(1500),
      );
    } finally {
      process.chdir(before.cwd);
      process.env.HOME = before.home;
    }
  });
});
