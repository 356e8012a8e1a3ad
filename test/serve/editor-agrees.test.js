import { chmodSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { plan, sandbox, task, until } from "../support/index.js";
import { editorIn } from "./lsp-client.js";

const checkDone = (box, name) => JSON.parse(box.run(["check-done", name, "--json"]).stdout);
const named = (id, head, ...tasks) => plan(...tasks).replace(/^id: .*/m, `id: ${id}${head}`);
const marked = ({ document, diagnostics }) =>
  diagnostics.map(({ range }) => document.getText(range));

async function opened(files, name, text) {
  const box = sandbox(files).commit();
  const editor = await editorIn(box);
  return { box, editor, ...(await editor.open(name, text)) };
}

describe("the server's report is that of check-done", () => {
  /** An editor loads a file again when it changes on disk. */
  async function follow(box, name) {
    box.write({ "../spy/git": '#!/bin/sh\ntouch "$0.ran"\n' });
    chmodSync(box.path("../spy/git"), 0o755);
    const editor = await editorIn(box, { env: { PATH: `${box.path("../spy")}:${box.env.PATH}` } });
    const file = await editor.open(name);
    return async () => {
      await file.change({ newText: box.read(name) });
      const report = await file.report();
      expect(report).toEqual(checkDone(box, name));
      expect(box.has("../spy/git.ran")).toBe(false);
      return report;
    };
  }

  test("at every step of a run", async () => {
    const box = sandbox({
      "plan.md": plan(
        task("A", "todo", "checks: test -f A"),
        task("B", "todo", "depends_on: A", "checks: sh b.test.sh"),
      ),
      "b.test.sh": "test -f old\n",
      // It stops before its work, after it, and after "finish", until the test has looked.
      "../agent.sh": `pause() { touch ../paused; while [ -f ../paused ]; do sleep 0.05; done; }
pause; touch "$LOOPFILE_TASK"; [ "$LOOPFILE_TASK" = A ] || echo 'test -f B' > b.test.sh
pause; loopfile finish "$LOOPFILE_TASK" --reason "It has a new name"; pause`,
    }).commit();
    const compare = await follow(box, "plan.md");
    const reports = [await compare()];
    const { done } = box.start(["run", "plan.md", "--", "sh", "../agent.sh"]);
    for (let pause = 0; pause < 6; pause++) {
      await until(() => box.has("../paused"));
      reports.push(await compare());
      box.sh("rm ../paused");
    }
    await done;
    reports.push(await compare());
    box.run("accept --all");
    reports.push(await compare());
    expect(reports.map(({ verdict }) => verdict).join(" ")).toBe(
      "ready waiting waiting ready waiting waiting blocked blocked done",
    );
    expect(reports[1].reasons[0]).toMatch(/^A is held by run-/);
  });

  test("while a shell loop's agent changes a protected file", async () => {
    const box = sandbox({
      "plan.md": named("P", "\nprotect: [keep.txt]", task("A")),
      "keep.txt": "1",
    }).commit();
    const compare = await follow(box, "plan.md");
    box.run("step plan.md");
    box.write({ "work.txt": "1" }).run("finish A");
    expect((await compare()).verdict).toBe("waiting");
    box.write({ "keep.txt": "2" });
    expect((await compare()).verdict).toBe("invalid");
  });

  test.each([
    ["prd.json", '[{ "id": "T1", "title": "a", "passes": false }]', "block", "blocked"],
    ["TODO.md", "- [ ] T1 One\n", "cancel", "done"],
  ])("after a state of %s is recorded in a terminal", async (name, text, verb, verdict) => {
    const { box, editor, report } = await opened({ [name]: text }, name);
    await report();
    const { changes } = editor;
    box.run(`${verb} T1 --reason x`);
    await until(() => editor.changes > changes);
    expect(await report()).toEqual({ ...checkDone(box, name), verdict });
  });

  test("once a queue's lock has run out, without any change", async () => {
    const expiry = new Date(Date.now() + 3000).toISOString();
    const name = "workhorse-state.md";
    const { editor, report } = await opened(
      { [name]: `---\nqueue: [{id: a}]\nlocked_by: 2026-01-01\nlock_expiry: ${expiry}\n---\n` },
      name,
    );
    await until(() => editor.problemsOf(name)[0]?.code === "expired-lock");
    expect((await report()).verdict).toBe("ready");
  });

  test("with the unsaved text of another plan", async () => {
    const files = {
      "workplans/a.md": named("A", "\ndepends_on: S", task("T")),
      "workplans/s.md": named("S", "", task("T")),
    };
    const { editor, report } = await opened(files, "workplans/a.md");
    expect((await report()).verdict).toBe("blocked");
    const other = await editor.open(
      "workplans/s.md",
      files["workplans/s.md"].replace(/active|todo/g, "done"),
    );
    expect((await report()).verdict).toBe("ready");
    await other.close();
    expect((await report()).verdict).toBe("blocked");
  });

  test("for a file that is saved in Latin-1", async () => {
    const box = sandbox({ "TODO.md": Buffer.from("- [x] Caf\xe9\n", "latin1") });
    const { report } = await (await editorIn(box)).open("TODO.md");
    expect(await report()).toEqual({ ...checkDone(box, "TODO.md"), verdict: "invalid" });
  });
});

describe("which files are plans", () => {
  test.each([
    ["docs/adr/0001.md", "---\nid: 1\ntitle: Use SQL\nstatus: accepted\n---\n"],
    ["docs/adr/0002.md", "---\nid: 2\ntitle: Use SQL\nstatus: proposed\n---\n"],
    ["docs/guide.md", "- [ ] Install it\n- [] Run it\n"],
    [".github/ISSUE_TEMPLATE/tasks.md", "---\nname: Bug\n---\n- [ ] I searched\n"],
    [
      ".vscode/tasks.json",
      '{ "version": "2.0.0", "tasks": [{ "label": "build", "description": "x" }] }',
    ],
    [
      "map.json",
      '{ "type": "FeatureCollection", "features": [{ "type": "Feature", "name": "x" }] }',
    ],
    ["workplans/notes.md", "We met on Monday.\n"],
    ["package.json", '{ "name": '],
  ])("not %s", async (name, text) => {
    const { diagnostics, report } = await opened(
      { [name]: text, "plan.md": plan(task("A")) },
      name,
    );
    expect({ diagnostics, report: await report() }).toEqual({ diagnostics: [], report: null });
  });

  test.each([
    ["docs/any.md", plan(task("A"))],
    ["packages/api/TODO.md", "- [ ] T1 One\n"],
    ["specs/001/tasks.md", "- [ ] T1 One\n"],
    [".ralph/fix_plan.md", "- [ ] T1 One\n"],
    ["work.json", '{ "version": 1, "tasks": [{ "id": "A", "title": "a", "status": "pending" }] }'],
  ])("%s", async (name, text) => {
    const { report } = await opened({ [name]: text }, name);
    expect((await report()).verdict).toBe("ready");
  });

  test("the settings add and exclude files, also later", async () => {
    const box = sandbox({ "docs/a.md": "- [ ] One\n", "TODO.md": "- [ ] One\n" }).commit();
    const editor = await editorIn(box, {
      settings: { include: ["docs/*.md"], exclude: ["TODO.md"] },
    });
    const files = [await editor.open("docs/a.md"), await editor.open("TODO.md")];
    const verdicts = async () =>
      (await Promise.all(files.map(({ report }) => report()))).map((each) => each?.verdict);
    expect(await verdicts()).toEqual(["ready", undefined]);
    editor.client.sendNotification("workspace/didChangeConfiguration", {
      settings: { loopfile: {} },
    });
    expect(await verdicts()).toEqual([undefined, "ready"]);
  });
});

describe("problems", () => {
  test("a task's file has those of its own, and the verdict of its tree", async () => {
    const name = "tasks/pending/ui/T-03.md";
    const files = {
      [name]: "---\nid: T-03\ndepends_on: T-01\n---\n",
      "tasks/completed/T-01.md": "---\n---\n",
    };
    const { box, editor, diagnostics, report, ask } = await opened(files, name);
    expect(diagnostics).toEqual([]);
    expect(await report()).toEqual({ ...checkDone(box, name), verdict: "ready" });
    expect(await ask("documentSymbol")).toHaveLength(1);
    box.write({ "tasks/pending/b.md": "# No frontmatter\n" });
    await until(() => editor.problemsOf("tasks/pending/b.md")?.length === 1);
    expect((await editor.open("tasks/pending/b.md")).diagnostics).toMatchObject([
      { code: "missing-frontmatter" },
    ]);
    expect(editor.problemsOf(name)).toEqual([]);
  });

  test("a task's file that was moved, or is new, is still read with its tree", async () => {
    const files = {
      "tasks/pending/a.md": "---\nid: a\ntitle: A\n---\n",
      "tasks/pending/b.md": "---\n---\n",
    };
    const { box, editor, report } = await opened(files, "tasks/pending/a.md");
    box.run("finish a");
    expect(await report()).toEqual({ ...checkDone(box, "tasks"), verdict: "ready" });
    expect(editor.problemsOf("tasks/pending/a.md")).toEqual([]);
    expect(
      (await editor.open("tasks/pending/c.md", "---\nid: c\ndepends_on: b\n---\n")).diagnostics,
    ).toEqual([]);
    expect((await editor.open("tasks/pending/d.md", "# D\n")).diagnostics).toHaveLength(1);
  });

  test.each([
    ["forge-worker-loop.json", '{ "agent": "anvil", "idle_count": 0 }', []],
    ["forge-worker-loop.json", '{ "agent": "anvil", "idle_count": "x" }', ["invalid-value"]],
    [".claude/ralph-loop.local.md", "---\niteration: 1\nmax_iterations: 5\n---\nGo.\n", []],
  ])("%s has no verdict", async (name, text, codes) => {
    const { diagnostics, report } = await opened({ [name]: text }, name);
    expect([diagnostics.map(({ code }) => code), await report()]).toEqual([codes, null]);
  });

  test.each([
    ["status: running\nqueue: []\nlocked_by: 2026-01-01", "running", /no task is active/],
    ["status: runnig\nactive_task: {id: a, phase: PLANNING}", "runnig", /Did you mean "running"/],
    ["active_task: {id: a, phase: PLANNING, retries: many}", "many", /a whole number is expected/],
  ])("in a queue with %j", async (head, text, message) => {
    const file = await opened(
      { "workhorse-state.md": `---\n${head}\n---\n` },
      "workhorse-state.md",
    );
    expect(marked(file)[0]).toBe(text);
    expect(file.diagnostics[0].message).toMatch(message);
  });

  test("each fault of the settings is marked once, also while a plan is open", async () => {
    const name = ".loopfile/settings.json";
    const text =
      '{ "cheks": [], "timeout": "1h", "run": { "agent": "claud", "timeout": "ten minutes", "maxCots": 1, "jobs": "x" } }';
    const { editor } = await opened({ "plan.md": plan(task("A")), [name]: text }, "plan.md");
    await until(() => editor.problemsOf(name));
    expect(editor.problemsOf(name)).toHaveLength(1);
    expect(marked(await editor.open(name))).toEqual([
      '"x"',
      '"cheks"',
      '"timeout"',
      '"claud"',
      '"ten minutes"',
      '"maxCots"',
    ]);
  });

  test("the fix for an unknown dependency is not listed yet, and makes no cycle", async () => {
    const text = plan(
      task("T-01"),
      task("T-02", "todo", "depends_on: T-04"),
      task("T-03"),
      task("T-04", "todo", "depends_on: [T-01, T-09]"),
    );
    const { ask, diagnostics } = await opened({}, "plan.md", text);
    const actions = await ask("codeAction", {
      range: diagnostics[0].range,
      context: { diagnostics },
    });
    expect(actions.map(({ title }) => title)).toEqual(['Change to "T-03"']);
  });
});

describe("hints", () => {
  test("an empty file gets a starter plan that is valid", async () => {
    const { ask, change, report } = await opened({ "plan.md": "" }, "plan.md");
    const [{ textEdit }] = await ask("completion");
    expect(await change(textEdit)).toEqual([]);
    expect((await report()).verdict).toBe("ready");
  });

  const stories = (keys) =>
    `{ "userStories": [\n{ "id": "A", "passes": false },\n{ "id": "B", ${keys} }\n] }`;
  const queue = (head) => `---\nstatus: running\n${head}\n---\n`;
  test.each([
    ["prd.json", stories("|"), "acceptanceCriteria", "id"],
    ["prd.json", stories("|"), "depends_on", "dependsOn"],
    ["prd.json", stories('"status": |'), '"cancelled"', "id"],
    ["prd.json", stories('"depends_on": ["|"]'), '"A"', '"B"'],
    [".loopfile/settings.json", '{ "run": { "agent": | } }', '"codex"', "checks"],
    [
      "workhorse-state.md",
      queue("active_task:\n  id: a\n  |\n  phase: PLANNING"),
      "retries",
      "phase",
    ],
    ["workhorse-state.md", queue("active_task:\n  id: a\n  |"), "phase", "id"],
    [
      "workhorse-state.md",
      queue("completed:\n  - id: a\n    status: x\n  - id: b\n    |"),
      "status",
      "id",
    ],
    ["workhorse-state.md", queue("active_task:\n  id: a\n|"), "queue", "active_task"],
    [
      "plan.md",
      plan(task("A", "todo", "depends_on: C"), task("B"), task("C", "todo", "depends_on: [|")),
      "B",
      "A",
    ],
  ])("in %s, %j offers %s and not %s", async (name, text, present, absent) => {
    const { labels } = await opened({ [name]: text.replace("|", "") }, name, text);
    expect(await labels()).toContain(present);
    expect(await labels()).not.toContain(absent);
  });

  test("a key of a prd.json is explained, with its task", async () => {
    const text = stories('"pas|ses": false');
    const { ask } = await opened({ "prd.json": text.replace("|", "") }, "prd.json", text);
    expect((await ask("hover")).contents.value).toMatch(/once the story is done[\s\S]*todo/);
  });

  const FOLDER = {
    "workplans/a.md": named("A", "", task("T")),
    "workplans/s.md": named("S", "", task("orders")),
    "workplans/z.md": named("Z", "\ndepends_on: A", task("last")),
  };
  test.each([
    [named("A", "\ndepends_on: [|", task("T")), ["S"]],
    [named("A", "", task("T", "todo", "depends_on: [|")), ["S#orders"]],
  ])("other plans complete, less those that wait for this one", async (text, labels) =>
    expect(await (await opened(FOLDER, "workplans/a.md", text)).labels()).toEqual(labels),
  );

  test.each([
    [named("A", "\ndepends_on: |S", task("T")), 0, /s\\?\.md.*not done/s],
    [named("A", "", task("T", "todo", "depends_on: |S#orders")), 9, /orders.*todo/s],
  ])("a dependency on another plan jumps there", async (text, line, hover) => {
    const { ask } = await opened(FOLDER, "workplans/a.md", text);
    expect(await ask("definition")).toMatchObject({
      uri: expect.stringMatching(/workplans\/s\.md$/),
      range: { start: { line } },
    });
    expect((await ask("hover")).contents.value).toMatch(hover);
  });

  test.each([
    [named("A", "\ndepends_on: [|]", task("T")), ["S"]],
    [named("A", "", task("T", "todo", "depends_on: [|]")), ["S#orders", "Z#free"]],
    [named("A", "", task("T", "todo", "depends_on: [|")), ["S#orders", "Z#free"]],
  ])("nor is what waits for one of its tasks offered", async (text, labels) => {
    const other = named(
      "Z",
      "",
      task("free"),
      task("y", "todo", "depends_on: A#T"),
      task("z", "todo", "depends_on: y"),
    );
    const files = { ...FOLDER, "workplans/z.md": other };
    expect(await (await opened(files, "workplans/a.md", text)).labels()).toEqual(labels);
  });

  test.each([
    [plan(task("A", "d|one")), "todo", plan(task("A", "todo"))],
    [plan(task("A")).replace("status: todo", "sta|tus: todo"), "status", plan(task("A"))],
    [
      `${plan(task("A"))}|`,
      "task",
      expect.stringMatching(/## (\S+): Title\n\n```task\nid: \1\n[^$]*$/),
    ],
  ])("a completion replaces the whole word, with plain text", async (text, label, result) => {
    const { ask, document } = await opened({}, "plan.md", text);
    const { textEdit } = (await ask("completion")).find((item) => item.label === label);
    expect(TextDocument.applyEdits(document, [textEdit])).toEqual(result);
  });

  test("a jump stays behind the link through which the project was opened", async () => {
    const box = sandbox(FOLDER).commit();
    symlinkSync(box.dir, box.path("../link"));
    const text = named("A", "\ndepends_on: |S", task("T"));
    const { ask } = await (await editorIn(box)).open("../link/workplans/a.md", text);
    expect((await ask("definition")).uri).toMatch(/\/link\/workplans\/s\.md$/);
  });

  test("a task says who works on it, and why it awaits a person", async () => {
    const text = plan(task("A", "todo", "checks: sh a.test.sh"));
    const box = sandbox({ "plan.md": text, "a.test.sh": "false\n" }).commit();
    const editor = await editorIn(box);
    const hover = async () => {
      const { ask } = await editor.open("plan.md", box.read("plan.md").replace("id: A", "id: |A"));
      return (await ask("hover")).contents.value;
    };
    box.run("start A --worker ann");
    expect(await hover()).toContain("held by ann");
    box
      .write({ "a.test.sh": "true\n" })
      .run(["finish", "A", "--worker", "ann", "--reason", "It was wrong"]);
    expect(await hover()).toMatch(/awaits a person.*It was wrong/);
  });
});
