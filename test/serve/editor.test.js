import { remark } from "remark";
import { describe, expect, test } from "vitest";
import { validate } from "../../src/index.ts";
import remarkLoopfile from "../../src/serve/remark/index.ts";
import { plan, sandbox, task } from "../support/index.js";
import { editorIn } from "./lsp-client.js";

const NO_PLANS = [
  ["notes.md", "# Notes\n\nSome text.\n"],
  ["README.md", "- [] a box\n"],
  ["docs/page.md", "---\nid: intro\ntitle: Intro\n---\nText.\n"],
  ["howto.md", "```task\nbuild: go build\n```\n"],
  ["tasks/review/howto.md", "# How to review\n"],
  ["TODO.md", "Nothing yet.\n"],
];

/** Opens a document that has never been saved. `|` marks the cursor. */
async function edit(marked, name = "plan.md") {
  const editor = await editorIn(sandbox());
  return { ...editor, ...(await editor.open(name, marked)) };
}

describe("the language server", () => {
  test("marks a fault after non-ASCII text, and its quick fix clears it", async () => {
    const { uri, document, diagnostics, ask, change } = await edit(
      plan("```task\r\n{title: 😀é, id: A, status: dnoe}\r\n```\n"),
    );
    expect(diagnostics).toMatchObject([{ code: "unknown-status", severity: 1 }]);
    expect(document.getText(diagnostics[0].range)).toBe("dnoe");
    const [action] = await ask("codeAction", {
      range: diagnostics[0].range,
      context: { diagnostics },
    });
    expect(await change(action.edit.changes[uri][0])).toEqual([]);
  });

  test.each([
    ["keys", plan(task("A", "todo", "dep|")), "plan.md", "depends_on", "status"],
    ["statuses", plan(task("A", "|")), "plan.md", "cancel", "active"],
    ["plan statuses", plan(task("A")).replace("active", "|"), "plan.md", "paused", "cancel"],
    [
      "ids in a flow list",
      plan(task("A"), task("B", "todo", "depends_on: [|")),
      "plan.md",
      "A",
      "B",
    ],
    [
      "further ids",
      plan(task("A"), task("B"), task("C", "todo", "depends_on: [A, |")),
      "plan.md",
      "B",
      "A",
    ],
    [
      "ids in a block list",
      plan(task("A"), task("B", "todo", "depends_on:", "  - |")),
      "plan.md",
      "A",
      "B",
    ],
    ["a new task", `${plan(task("A"))}|`, "plan.md", "task", "id"],
    [
      "phases",
      "---\nstatus: idle\nactive_task:\n  phase: |\n---\n",
      "workhorse-state.md",
      "APPROVAL",
      "idle",
    ],
    ["marks", "- [x] a\n- [|", "TODO.md", "[!]", "task"],
  ])("completes %s", async (_name, marked, name, present, absent) => {
    const labels = (await (await edit(marked, name)).ask("completion")).map(({ label }) => label);
    expect(labels).toContain(present);
    expect(labels).not.toContain(absent);
  });

  test.each([
    ["plan.md", plan(task("A", "done"), task("B")), { verdict: "ready", task: { id: "B" } }],
    ["TODO.md", "- [x] One\n\n## Phase 2 [PENDING]\n", { verdict: "invalid" }],
    ["notes.md", "Notes\n", null],
  ])("reports the verdict of %s", async (name, text, report) => {
    const { client, uri } = await edit(text, name);
    expect({
      report: await client.sendRequest("loopfile/report", { textDocument: { uri } }),
    }).toMatchObject({
      report,
    });
  });

  test("says what a task waits for, and goes to a dependency", async () => {
    const text = plan(task("Ä", "blocked"), task("B", "todo", "depends_on: [Ä]"));
    expect(
      (await (await edit(text.replace("id: B", "id: |B"))).ask("hover")).contents.value,
    ).toContain("Waits for Ä (blocked)");
    const { ask, document } = await edit(text.replace("[Ä", "[|Ä"));
    const { range } = await ask("definition");
    expect(range.start.line).toBe(9);
    expect(document.getText(range)).toBe("Ä");
  });

  test("outlines a checklist with its nesting", async () => {
    const symbols = await (
      await edit("- [ ] T1 One\n  - [x] T2 Two\n  - [ ] T3 Three\n- [ ] T4 Four\n", "TODO.md")
    ).ask("documentSymbol");
    expect(symbols).toMatchObject([
      {
        name: "T1 One",
        range: { end: { line: 2 } },
        children: [{ name: "T2 Two", detail: "done" }, { name: "T3 Three" }],
      },
      { name: "T4 Four" },
    ]);
  });

  test.each(NO_PLANS)("is silent on %s", async (name, text) => {
    const { diagnostics, ask } = await edit(text, name);
    expect(diagnostics).toEqual([]);
    expect(await ask("documentSymbol")).toBeNull();
  });

  test("ends cleanly when it is asked to", async () => {
    const { client, child } = await edit("");
    await client.sendRequest("shutdown");
    client.sendNotification("exit");
    expect(await new Promise((done) => child.on("exit", done))).toBe(0);
  });
});

describe("the remark plugin", () => {
  const messagesOf = async (path, value) =>
    (await remark().use(remarkLoopfile).process({ path, value })).messages;

  test("reports the checker's diagnostics", async () => {
    const text = plan(task("A", "Done"), task("B", "dnoe"));
    const expected = validate(text).diagnostics.map(
      ({ code, line, column, message, severity }) => ({
        ruleId: code,
        line,
        column,
        reason: message,
        fatal: severity === "error",
      }),
    );
    expect(expected.length).toBe(2);
    expect(
      (await messagesOf("plan.md", text)).map(({ ruleId, line, column, reason, fatal }) => ({
        ruleId,
        line,
        column,
        reason,
        fatal,
      })),
    ).toEqual(expected);
  });

  test.each(NO_PLANS)("is silent on %s", async (path, text) =>
    expect(await messagesOf(path, text)).toEqual([]),
  );
});
