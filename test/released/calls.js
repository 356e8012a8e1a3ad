// The exit codes and JSON keys that the latest release documents, in spec/commands.md and docs/loops.md.
import { plan, task } from "../support/plans.js";

export const FILES = {
  "plan.md": plan(task("A", "todo", "checks: test -f plan.md"), task("B", "todo", "depends_on: A")),
  "done.md": plan(task("A", "done")).replace("active", "done"),
  "blocked.md": plan(task("A", "blocked")),
  "broken.md": plan(task("A", "no-such-status")),
};

const REPORT = [
  "verdict",
  "action",
  "task",
  "counts",
  "plans.path",
  "plans.format",
  "plans.verdict",
];
const COUNTS = ["total", "todo", "in_progress", "blocked", "done", "cancelled"];
const READY = [
  ...REPORT,
  ...COUNTS.map((name) => `counts.${name}`),
  ...["task.id", "task.title", "task.path", "task.line", "diagnostics"],
];
const VALIDATION = ["valid", "diagnostics"];
const CHANGE = ["changed", "path", "id", "state", "closedPlan", "leaseExpires"];
const DETAILS = ["task", "waitsFor", "neededBy", "obstacle", "planChecks", "lease"];
const QUEUE = ["verdict", "action", "advice", "iteration", "active", "queue", "completed"];
const FAILURE = ["error.kind", "error.code", "error.message", "diagnostics"];
const SUMMARY = ["ending", "verdict", "warnings"];

const call = (line, exit, keys = []) => ({ line, exit, keys: ["version", ...keys] });

/** Each list runs in order with `--json`, in a git repository of its own that has FILES. */
export const CALLS = {
  verdicts: [
    call("check-done done.md", 0, REPORT),
    call("check-done plan.md", 1, READY),
    call("check-done broken.md", 2, ["verdict", "diagnostics.code"]),
    call("check-done blocked.md", 3, REPORT),
    call("next plan.md --claim --worker ann", 0, READY),
    call("next done.md", 1, REPORT),
    call("next missing.md", 2, ["verdict", "diagnostics.code"]),
    call("next blocked.md", 3, REPORT),
    call("next plan.md --worker bob", 4, REPORT),
    call("check-done plan.md --worker bob", 4, REPORT),
  ],
  changes: [
    call("start A plan.md", 0, CHANGE),
    call("release A plan.md", 0, CHANGE),
    call("block A plan.md --reason stuck", 0, CHANGE),
    call("reopen A plan.md", 0, CHANGE),
    call("finish B plan.md", 1, FAILURE),
    call("finish A broken.md", 2, FAILURE),
    call("finish A plan.md", 0, CHANGE),
    call("cancel B plan.md --reason moot", 0, CHANGE),
    call("add Third plan.md --id C", 0, [...CHANGE, "notes"]),
    call("edit C plan.md --title Last", 0, [...CHANGE, "notes"]),
    call("show A plan.md", 0, [...DETAILS, "proof.status", "failure", "feedback"]),
    call("convert plan.md task-loop.json", 0, ["path", "format", "tasks", "verdict", "lost"]),
  ],
  proofs: [
    call("validate plan.md", 0, VALIDATION),
    call("validate broken.md", 1, VALIDATION),
    call("finish A plan.md", 0),
    call("verify plan.md", 0, VALIDATION),
    call("guard plan.md --base HEAD", 0, VALIDATION),
    call("audit plan.md --base HEAD", 0, [...VALIDATION, "base", "tasks"]),
    call("edit A plan.md --check false", 0),
    call("guard plan.md --base HEAD", 1, VALIDATION),
    call("audit plan.md --base HEAD", 1, VALIDATION),
    call("verify plan.md", 1, VALIDATION),
  ],
  runs: [
    call("run done.md -- true", 0, SUMMARY),
    call("run plan.md --max-iterations 1 -- loopfile finish A --reason None", 1, SUMMARY),
    call("log", 0, ["id", "ending", "reasons", "resume", "turns"]),
    call("status plan.md", 0, ["lastRun.ending"]),
    call("run broken.md -- true", 2),
    call("run blocked.md -- true", 3, SUMMARY),
    call("start B plan.md --worker ann", 0),
    call("run plan.md --max-wait 0s -- true", 4, SUMMARY),
  ],
  queues: [
    call("queue add Request --state q.md", 0, [...QUEUE, "id", "position"]),
    call("queue event planned --manifest plan.md --state q.md", 0, QUEUE),
    call("queue status --state q.md", 0, QUEUE),
    call("run q.md -- true", 3, ["ending"]),
    call("queue begin --state q.md", 0, [...QUEUE, "token"]),
    call("queue begin --state q.md", 4, FAILURE),
    call("queue reset --state q.md", 0, QUEUE),
  ],
  teams: [
    call("team init --objective Ship", 0, ["changed"]),
    call("team register --worker ann", 0, ["changed"]),
    call("team claim src --worker ann", 0, ["changed"]),
    call("team send Hello --to ann --id m1", 0, ["changed"]),
    call("team inbox --worker ann", 0, ["items"]),
    call("team questions", 0, ["items", "nextCursor"]),
    call("team check --worker ann", 0),
    call("convert plan.md copy.md", 0),
    call("team check --worker ann", 1),
  ],
};
