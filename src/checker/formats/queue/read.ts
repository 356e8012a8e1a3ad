import { isQueue } from "../../../generated/queue.js";
import { diagnostic, hasErrors } from "../../base/diagnostic.ts";
import { didYouMean, nearest } from "../../base/suggest.ts";
import { parseDuration, parseTime } from "../../base/time.ts";
import { listOf, quote, shortHash } from "../../base/words.ts";
import { newTask, type StateSummary, type Task, viewOnly } from "../../model/plan.ts";
import type { State } from "../../model/state.ts";
import { isMapping, type Path } from "../../syntax/data.ts";
import { type Fields, KnownKeys } from "../common/fields.ts";
import { FILE_START } from "../common/findings.ts";
import type { Input } from "../common/input.ts";
import { TaskFields } from "../common/task-fields.ts";
import type { Phase } from "./state.ts";
import {
  type ActiveTask,
  DEFAULT_LOCK_MS,
  type Entry,
  isLocked,
  lockNotice,
  PHASES,
  type QueueState,
  stepOf,
  viewOf,
} from "./state.ts";

const STATUSES = ["idle", "running"];
const KEYS = new KnownKeys(
  ["status", "active_task", "queue", "completed", "locked_by", "lock_expiry", "iteration"],
  ["locked_at"],
);

export function readQueue(input: Input): QueueState | undefined {
  const { findings, plan, source } = input;
  const head = input.readFrontmatter("status, active_task and queue");
  if (!head) return undefined;
  const { document } = head;
  const at = (...path: Path) => new TaskFields(findings, document, path);
  const listed = (key: string) =>
    Array.isArray(head.values[key]) ? head.values[key].map((_, nth) => at(key, nth)) : [];
  const entryOf = (fields: Fields): Entry => ({
    ...fields.values,
    id: fields.text("id") ?? `task-${shortHash(fields.text("description") ?? "")}`,
    description: fields.text("description") ?? "",
  });

  const state: QueueState = {
    active: readActive(head, at("active_task")),
    queue: listed("queue").map(entryOf),
    completed: listed("completed").map(entryOf),
    lock: readLock(head),
    iteration: Number(head.values.iteration ?? 0),
  };
  // The phase has been reported on, in better words than the schema's.
  const { active_task: active } = head.values;
  const checked = isMapping(active)
    ? { ...head.values, active_task: { ...active, phase: null } }
    : document.value;
  head.check(isQueue, KEYS, checked ?? {});
  reportDoubts(head, state);

  const taskOf = (fields: TaskFields, taskState: State): Task =>
    newTask(entryOf(fields).id, entryOf(fields).description, taskState, fields);
  const step = stepOf(state, source.path);
  plan.tasks = [
    ...(state.active
      ? [taskOf(at("active_task"), step.verdict === "blocked" ? "blocked" : "in_progress")]
      : []),
    ...listed("queue").map((fields) => taskOf(fields, "todo")),
    ...listed("completed").map((fields) =>
      taskOf(
        fields,
        /^(?:skipped|aborted)$/i.test(fields.text("status") ?? "") ? "cancelled" : "done",
      ),
    ),
  ];
  plan.summaryAt = (now): StateSummary => {
    const view = viewOf(state);
    const summary = { ...step, task: plan.tasks[0] ?? null, view };
    if (!state.lock) return summary;
    if (isLocked(state, now))
      return { ...viewOnly(view), verdict: "waiting", advice: [lockNotice(state)] };
    const message = `The lock of iteration ${state.iteration} has expired. The next "queue begin" takes it over.`;
    const expired = diagnostic("expired-lock", "warning", message, head.placeOf("locked_by"));
    if (step.verdict !== "done" || isMarkedIdle(head)) return { ...summary, faults: [expired] };
    const lost = diagnostic("state-mismatch", "error", lostTask(head), head.placeOf("status"));
    return { ...summary, task: null, faults: [lost, expired] };
  };
  return state;
}

function readActive(head: Fields, fields: Fields): ActiveTask | null {
  const id = fields.text("id");
  const phase = readPhase(fields);
  if (phase === "unknown") return null;
  if (id === null && !phase && fields.text("description") === null) return null;
  if (id === null || !phase) {
    const message = `The active task has no ${id === null ? "id" : "phase"}. Give it one, or set active_task to null.`;
    head.findings.error("state-mismatch", message, fields.span());
    return null;
  }
  const known = {
    id,
    description: fields.text("description") ?? "",
    phase,
    retries: Number(fields.values.retries ?? 0),
    revisions: Number(fields.values.revisions ?? 0),
    feedback: fields.texts("feedback").join("\n") || null,
    outcome: fields.text("outcome"),
    manifest_path: fields.text("manifest_path"),
    manifest_format: fields.text("manifest_format"),
    log_path: fields.text("log_path"),
  };
  return {
    ...known,
    extra: Object.fromEntries(
      Object.entries(fields.values).filter(([key]) => !Object.hasOwn(known, key)),
    ),
  };
}

function readPhase(fields: Fields): Phase | "unknown" | null {
  const word = fields.values.phase ?? null;
  if (word === null) return null;
  const phase = PHASES.find(
    (each) => typeof word === "string" && each === word.trim().toUpperCase(),
  );
  if (!phase) {
    const hasNoTask = fields.text("id") === null && fields.text("description") === null;
    const isIdle = hasNoTask && typeof word === "string" && /^(?:idle|none|null|)$/i.test(word);
    const meant = didYouMean(nearest(String(word), PHASES));
    const message = `The phase ${quote(word)} is unknown. Expected ${listOf([...PHASES, "null"], "or")}.${meant}`;
    fields.report("phase", "unknown-status", isIdle ? "warning" : "error", message);
    return "unknown";
  }
  if (phase !== word) {
    const message = `The phase ${quote(word)} is read as ${phase}.`;
    fields.report("phase", "status-spelling", "warning", message, { fix: phase });
  }
  return phase;
}

function readLock(head: Fields): QueueState["lock"] {
  const taken = head.text("locked_by");
  if (taken === null || taken === "0") return null;
  const expiry = head.text("lock_expiry") ?? "";
  const since = parseTime(taken);
  const expires =
    parseTime(expiry) ??
    (since === undefined ? undefined : since + (parseDuration(expiry) ?? DEFAULT_LOCK_MS));
  if (expires === undefined) {
    const message = `The lock's time ${quote(taken)} cannot be read, so it counts as expired. Expected one like 2026-01-29T10:00:00Z.`;
    head.report("locked_by", "invalid-value", "warning", message);
  }
  return { since: since ?? 0, expires: expires ?? 0, token: head.text("lock_token") };
}

/** An empty queue is `done`, so any sign that the file has lost a task is then an error. */
function reportDoubts(head: Fields, { active, queue, lock }: QueueState): void {
  const { findings, values } = head;
  if (hasErrors(findings.plan.diagnostics)) return;
  const isEmpty = !active && queue.length === 0;
  if (!("status" in values || "active_task" in values || "queue" in values)) {
    const message = 'The keys "status", "active_task" and "queue" are all missing. Add them.';
    findings.error("missing-key", message, FILE_START);
  } else if (!active && !lock && !isMarkedIdle(head)) {
    findings.report(
      "state-mismatch",
      isEmpty ? "error" : "warning",
      lostTask(head),
      head.span("status"),
    );
  } else {
    reportUnknownStatus(head);
  }
  for (const found of isEmpty ? findings.plan.diagnostics : [])
    if (found.code === "near-miss-key") found.severity = "error";
}

/** It decides nothing, but people read it. */
function reportUnknownStatus(head: Fields): void {
  const word = head.text("status");
  if (word === null || STATUSES.includes(word.toLowerCase())) return;
  const meant = nearest(word, STATUSES);
  const message = `The status ${quote(word)} is unknown. Expected ${listOf(STATUSES, "or")}.${didYouMean(meant)}`;
  head.report("status", "unknown-status", "warning", message, meant ? { suggestion: meant } : {});
}

function isMarkedIdle(head: Fields): boolean {
  return (head.text("status")?.toLowerCase() ?? "idle") === "idle";
}

function lostTask({ values }: Fields): string {
  return `The status is ${quote(values.status)}, but no task is active. Restore active_task, or set the status to idle.`;
}
