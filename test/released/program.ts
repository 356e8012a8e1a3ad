// A program written against the first release. It uses each export and each key of its types, so it only ever grows.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import type * as text from "loopfile";
import { checkDone, LoopfileError, nextTask, parse, validate } from "loopfile";
import * as files from "loopfile/node";
import remarkLoopfile from "loopfile/remark";

const formats: text.Format[] = [
  "workplan",
  "task-loop",
  "stories",
  "taskmaster",
  "checklist",
  "task-folders",
  "queue",
  "worker-loop",
  "ralph-loop",
  "team-journal",
];
const verdicts: text.Verdict[] = ["done", "ready", "invalid", "blocked", "waiting"];
const states: text.State[] = ["todo", "in_progress", "blocked", "done", "cancelled"];
const statuses: (text.PlanStatus | null)[] = ["active", "closed", "on-hold", "archived", null];
// @ts-expect-error: a format is one of the known names
assert.throws(() => parse("", { format: "no-such-format" }), LoopfileError);

const content: text.Content = new TextEncoder().encode("- [] T1 Write\n");
const reading: text.TextOptions = { path: "TODO.md", format: "checklist", tag: "master", worker: "a", now: new Date() };
const parsed: text.ParsedPlan = parse(content, reading);
const planNames: (string | null)[] = [parsed.id, parsed.title];
assert.deepEqual([planNames, parsed.tasks.length], [[null, null], 1]);
assert(parsed.format && formats.includes(parsed.format) && statuses.includes(parsed.status));

const found: text.Diagnostic = parsed.diagnostics[0];
const severity: "error" | "warning" = found.severity;
const range: number[] = [found.line, found.column, found.endLine, found.endColumn];
const mends: (string | undefined)[] = [found.code, found.path, found.fix, found.suggestion];
assert.deepEqual([severity, range, mends], ["warning", [1, 3, 1, 5], ["empty-box", "TODO.md", "[ ]", undefined]]);
assert(found.message.length > 0);

const validation: text.Validation = validate(content, { ...reading, strict: true });
assert.deepEqual([validation.version, validation.valid, validation.diagnostics], [1, false, [found]]);

const report: text.Report = checkDone(content, reading);
const counts: text.Counts = report.counts;
const ref: text.TaskRef | null = report.task;
const format: text.Format | null = report.plans[0].format;
assert.deepEqual([counts.total, ...states.map((state) => counts[state])], [1, 1, 0, 0, 0, 0]);
assert.deepEqual([ref?.id, ref?.title, ref?.path, ref?.line], ["T1", "Write", "TODO.md", 1]);
assert.deepEqual([report.version, report.action, report.reasons, report.diagnostics], [1, "work", [], [found]]);
assert.deepEqual([format, report.plans[0].path, report.plans[0].verdict], ["checklist", "TODO.md", report.verdict]);
assert(verdicts.includes(report.verdict));

const task: text.TaskData | null = nextTask(content);
assert(task);
const lists: string[][] = [task.dependsOn, task.checks, task.criteria, task.paths];
const optionals: (string | null)[] = [task.parent, task.assignee, task.reason];
const data: Record<string, unknown> = task.data;
assert.deepEqual([lists.flat(), optionals, data], [[], [null, null, null], {}]);
assert.deepEqual([task.description, task.state, task.rank, task.optional], ["", "todo", 0, false]);

const error = new LoopfileError("refused", "illegal-move", "No.", [found]);
const kind: "refused" | "busy" | "invalid" = error.kind;
assert.deepEqual(
  [kind, error.code, error.name, error.diagnostics],
  ["refused", "illegal-move", "LoopfileError", [found]],
);
assert.equal(files.LoopfileError, LoopfileError);

const options: files.Options = { cwd: ".", format: undefined, tag: undefined, now: new Date(), worker: "ann" };
const everywhere: files.Paths[] = ["made.md", ["made.md"]];
const made: { version: 1; path: string; format: text.Format } = await files.init("made.md", { title: "Made" });
assert.deepEqual([made.version, made.path, made.format], [1, "made.md", "workplan"]);

const newTask: files.NewTask = {
  title: "Second",
  id: "B",
  description: "Do it.",
  priority: "high",
  dependsOn: ["T-01"],
  checks: ["echo checked"],
  paths: ["src"],
  assignee: "ann",
};
const added: files.Change = await files.add(newTask, "made.md", options);
assert.deepEqual(
  [added.version, added.changed, added.path, added.id, added.state, added.closedPlan, added.leaseExpires],
  [1, true, "made.md", "B", "todo", false, null],
);
for (const paths of everywhere) assert((await files.validate(paths, { strict: true, remote: undefined })).valid);
assert.match((await files.nextTask("made.md", options))?.prompt ?? "", /T-01/);
assert.equal((await files.claim("made.md", { ...options, lease: 60_000 })).task?.id, "T-01");
assert.equal((await files.release("T-01", "made.md", { force: true })).state, "todo");
assert.equal((await files.start("T-01", "made.md", { ...options, lease: 60_000 })).state, "in_progress");
assert.equal((await files.block("T-01", "made.md", { ...options, reason: "Stuck" })).state, "blocked");
assert.equal((await files.cancel("T-01", "made.md", { reason: "Moot" })).state, "cancelled");
assert.equal((await files.reopen("T-01", "made.md", options)).state, "todo");
await assert.rejects(files.finish("B", "made.md"), { kind: "refused", code: "illegal-move" });

const output: string[] = [];
const checking = {
  timeout: 60_000,
  signal: new AbortController().signal,
  onProgress: (text: string) => void output.push(text),
};
await files.finish("T-01", "made.md");
assert((await files.finish("B", "made.md", { ...options, ...checking })).closedPlan && output.includes("checked\n"));
assert.equal((await files.checkDone("made.md", { verified: true })).verdict, "done");

const verified: files.Verification = await files.verify("made.md", { ...checking, reopen: true });
assert.deepEqual([verified.valid, verified.passed, verified.failed, verified.unchecked], [true, ["B"], [], ["T-01"]]);
const guarded: files.Guarding = await files.guard("plan.md", { base: "HEAD", accept: ["B"] });
assert.deepEqual([guarded.valid, guarded.accepted, guarded.compared], [true, [], ["plan.md"]]);

writeFileSync("manifest.md", "Steps\n");
const queued = await files.queue.add("queue.md", "Fix it", options);
const { token, tookOver } = await files.queue.begin("queue.md", { interval: 60_000 });
const event: files.QueueEvent = "planned";
await files.queue.event("queue.md", event, {
  token,
  manifest: "manifest.md",
  feedback: "Fine",
  deliverable: undefined,
});
const queue: files.QueueReport = await files.queue.end("queue.md", { token });
assert.deepEqual(
  [queued.position, tookOver, queue.version, queue.path, queue.verdict, queue.action, queue.iteration],
  [0, false, 1, "queue.md", "blocked", null, 1],
);
assert.deepEqual(
  [queue.active?.id, queue.active?.phase, queue.queue, queue.completed],
  [queued.id, "APPROVAL", [], []],
);
assert(queue.advice.length > 0);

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
