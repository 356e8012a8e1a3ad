// A program that uses the library as the latest release's docs/library.md shows it, and no further.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { checkDone, LoopfileError, nextTask, parse, validate } from "loopfile";
import * as files from "loopfile/node";
import remarkLoopfile from "loopfile/remark";

// Text in, data out

const content = new TextEncoder().encode("- [] T1 Write\n");
const reading = {
  path: "TODO.md",
  format: "checklist",
  tag: "master",
  worker: "ann",
  now: new Date(),
} as const;

const parsed = parse(content, reading);
assert.equal(parsed.format, "checklist");
assert.equal(parsed.id, null);
assert.equal(parsed.title, null);
assert.equal(parsed.status, null);
assert.equal(parsed.tasks[0].id, "T1");
assert.equal(parsed.diagnostics[0].code, "empty-box");

assert.equal(validate(content, reading).valid, true);
assert.equal(validate(content, { ...reading, strict: true }).valid, false);
assert.equal(validate(content, reading).diagnostics.length, 1);

const report = checkDone(content, reading);
assert.equal(report.version, 1);
assert.equal(report.verdict, "ready");
assert.equal(report.action, "work");
assert.equal(report.counts.total, 1);
assert.equal(report.task?.id, "T1");
assert.equal(report.task?.title, "Write");
assert.equal(report.task?.path, "TODO.md");
assert.equal(report.task?.line, 1);
assert.equal(report.plans[0].format, "checklist");

assert.equal(nextTask("- [ ] T1 Write\n")?.id, "T1");
assert.equal(nextTask("- [x] T1 Write\n"), null);
assert.throws(() => nextTask(""), LoopfileError);
// @ts-expect-error: a plan is a string or bytes
assert.throws(() => parse(7), { kind: "invalid", code: "usage" });

// Plan

const options = { cwd: ".", worker: "anvil" };
const path = "made.md";
await files.init(path, { title: "Made" });
const first = await files.add({ title: "First", checks: ["true"] }, path);
await files.add({ title: "Second", id: "B", dependsOn: [first.id], assignee: "bob" }, path);
await files.edit("B", { checks: ["echo checked"], assignee: null }, path, { lists: "append" });
assert.equal((await files.convert(path, "task-loop.json")).verdict, "ready");

writeFileSync("PRD.md", "Greet the world.\n");
assert.match(await files.planningPrompt("PRD.md", "drafted.md"), /PRD\.md/);
const drafting = { command: ["cp", "plan.md", "drafted.md"] };
assert.equal((await files.initFrom("PRD.md", "drafted.md", drafting)).ending, "done");

// Ask

assert.equal((await files.validate(path, { strict: true })).valid, true);
assert.match((await files.nextTask(path, options))?.prompt ?? "", /First/);
assert.equal((await files.show("B", path)).proof.status, "none");
assert.equal((await files.checkDone("missing.md")).verdict, "invalid");
assert.equal((await files.claim("missing.md")).verdict, "invalid");

// Change

assert.equal(
  (await files.start(first.id, path, { ...options, lease: 60_000 })).state,
  "in_progress",
);
assert.equal((await files.release(first.id, path, { force: true })).state, "todo");
assert.equal((await files.block(first.id, path, { ...options, reason: "Stuck" })).state, "blocked");
assert.equal((await files.cancel(first.id, path, { reason: "Moot" })).state, "cancelled");
assert.equal((await files.reopen(first.id, path)).state, "todo");
await assert.rejects(files.finish("B", path), (error) => {
  assert(error instanceof files.LoopfileError);
  assert.equal(error.kind, "refused");
  assert.equal(error.code, "illegal-move");
  return true;
});

for (;;) {
  const { task } = await files.claim(path, options);
  if (!task) break;
  await files.finish(task.id, path, options);
}

// Prove

assert.equal((await files.checkDone(path, { verified: true })).verdict, "done");
assert.equal((await files.verify(path, { reopen: true })).valid, true);
assert.equal((await files.checkDone(path, { fresh: true, remote: undefined })).verdict, "done");
assert.equal((await files.guard("plan.md", { base: "HEAD", strict: true })).valid, true);
assert.deepEqual((await files.audit("plan.md", { base: "HEAD" })).tasks, []);

// Loop

const events: string[] = [];
const summary = await files.run("plan.md", {
  command: ["sed", "-i.old", "s/^status: in_progress/status: done/", "plan.md"],
  maxIterations: 2,
  nonStop: true,
  signal: new AbortController().signal,
  onEvent: (event) => void events.push(event.type),
});
assert.equal(summary.ending, "done");
assert.equal(events[0], "start");
assert.equal(events.at(-1), "end");

// Queue

writeFileSync("manifest.md", "Steps\n");
assert.equal((await files.queue.add("queue.md", "Fix it")).position, 0);
const { token } = await files.queue.begin("queue.md", { interval: 60_000 });
await files.queue.event("queue.md", "planned", { token, manifest: "manifest.md" });
assert.equal((await files.queue.end("queue.md", { token })).verdict, "blocked");

// remark

const rules: string[] = [];
remarkLoopfile()(undefined, {
  value: content,
  path: "TODO.md",
  message(_reason, { ruleId }) {
    rules.push(ruleId);
    return {};
  },
});
assert.deepEqual(rules, ["empty-box"]);

console.log("The program ran to its end.");
