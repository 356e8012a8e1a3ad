import { expect, test } from "vitest";
import { read } from "../../src/checker/formats/read.ts";
import { isGate } from "../../src/guard/gates.ts";
import { CLI, sandbox } from "../support/index.js";

test("a checklist far past the task limit is refused in bounded memory", () => {
  const box = sandbox({ "TODO.md": "- [ ] a\n".repeat(3_500_000) });
  const { exit, stderr } = box.exec(process.execPath, [
    "--max-old-space-size=400",
    CLI,
    "check-done",
  ]);
  expect(exit).toBe(2);
  expect(stderr).toContain("200,000 tasks");
});

test("a prompt for a beads issue, and a refused change, name the bd command", () => {
  const box = sandbox({ ".beads/issues.jsonl": '{"id":"x-1","title":"One","status":"open"}\n' });
  expect(box.run("next --prompt").stdout).toContain(
    "    bd close x-1 && bd export -o .beads/issues.jsonl\n",
  );
  expect(box.run("start x-1").stderr).toContain("bd update x-1 --status in_progress");
});

test("nothing tells an agent to close a beads gate", () => {
  const box = sandbox({
    ".beads/issues.jsonl": '{"id":"x-1","title":"Ask","issue_type":"gate"}\n',
  });
  const refusal = box.run("finish x-1").stderr;
  expect(refusal).toContain("bd gate show x-1");
  expect(refusal + box.run("next --prompt").stdout).not.toContain("bd close");
});

test.each([
  ['"issue_type":"gate","await_type":"human"', true],
  ['"issue_type":"gate","await_type":"timer"', false],
  ['"issue_type":"molecule"', false],
])("whether a beads issue with %s waits for a person: %s", (keys, waitsForPerson) => {
  const { plan } = read("issues.jsonl", `{"id":"x-1","title":"One",${keys}}\n`);
  expect(plan.tasks.map(isGate)).toEqual([waitsForPerson]);
});

test("a Backlog.md task's prompt has its description and its criteria, without the tool's markers", () => {
  const body =
    "## Description\n\n<!-- SECTION:DESCRIPTION:BEGIN -->\nWrite rows.\n<!-- SECTION:DESCRIPTION:END -->\n\n## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [ ] #1 It works\n<!-- AC:END -->\n";
  const box = sandbox({
    "backlog/tasks/task-1 - A.md": `---\nid: TASK-1\nstatus: To Do\n---\n\n${body}`,
  });
  expect(box.run("next --prompt").stdout).toContain(
    "## What to do\n\nWrite rows.\n\n## It is done when\n\n- It works\n",
  );
});

test("long runs of spaces in a Backlog.md task are read and edited in linear time", () => {
  const gap = " ".repeat(300_000);
  const head = `id: TASK-1\ntitle: a${gap}b\nassignee: [@a,${gap}@b]\nstatus: To Do\n`;
  const box = sandbox({
    "backlog/tasks/task-1 - A.md": `---\n${head}---\n## Description${gap}x\n`,
  });
  const began = Date.now();
  expect(box.run("edit TASK-1 --description Rows").exit).toBe(0);
  expect(Date.now() - began).toBeLessThan(10_000);
});

test("run ends as done when its agent archives the OpenSpec change that it has finished", () => {
  const archive =
    "mkdir openspec/changes/archive; mv openspec/changes/a openspec/changes/archive/2026-01-01-a";
  const box = sandbox({ "openspec/changes/a/tasks.md": "- [ ] 1.1 One\n" }).commit();
  expect(
    box.json(["run", "--", "sh", "-c", `touch one; loopfile finish 1.1; ${archive}`]),
  ).toMatchObject({
    exit: 0,
    iterations: 1,
  });
});
