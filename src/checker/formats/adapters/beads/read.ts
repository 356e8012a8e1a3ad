import { listOf, quote } from "../../../base/words.ts";
import { newTask, type Task } from "../../../model/plan.ts";
import type { State } from "../../../model/state.ts";
import { isMapping } from "../../../syntax/data.ts";
import { mergeConflict } from "../../../syntax/fault.ts";
import { parseJson } from "../../../syntax/json.ts";
import { nextLine, restOfLine } from "../../../syntax/source.ts";
import { rankBy } from "../../common/family.ts";
import type { Findings } from "../../common/findings.ts";
import type { Input } from "../../common/input.ts";
import type { ReadOptions } from "../../definition.ts";
import { Issue, trimmed } from "./issue.ts";
import { BLOCKING, block, linkTasks } from "./links.ts";

const STATE_BY_WORD = new Map<string, State>([
  ["open", "todo"],
  ["in progress", "in_progress"],
  ["hooked", "in_progress"],
  ["blocked", "blocked"],
  ["deferred", "blocked"],
  ["closed", "done"],
]);
/** A pinned issue never closes, and a tombstone is one that was deleted. */
const NO_WORK = ["pinned", "tombstone"];
/** The types in which beads keeps its workers and their mail. */
const RECORD_TYPES = ["agent", "message", "rig", "role"];
/** The types that are open work, but that `bd ready` hands to nobody. */
const WAIT_BY_TYPE = new Map([
  ["gate", "it is a gate, which waits for a person or an event"],
  ["merge-request", "it is a merge request, which waits to be merged"],
  ["molecule", "it is a molecule, which beads closes with its last step"],
]);
const MOST_BROKEN_LINES = 100;

export function readIssues(input: Input, options: ReadOptions): undefined {
  const { findings, plan } = input;
  const now = options.now?.() ?? 0;
  const noWork = new Set<string>();
  for (const issue of issuesOf(input)) {
    const { status, values } = issue;
    if (NO_WORK.includes(status) || values.is_template === true || values.ephemeral === true)
      noWork.add(issue.id);
    else if (findings.isWithinTaskLimit(plan.tasks.length + 1))
      findings.add(taskOf(findings, issue, now));
    else return;
  }
  const idle = idleRecords(plan.tasks);
  for (const { id } of idle) noWork.add(id);
  plan.tasks = plan.tasks.filter((task) => !idle.has(task));
  for (const [child, parent] of linkTasks(plan.tasks, noWork)) {
    if (child.state === "todo" && isDeferred(parent.source as Issue, now))
      block(child, `its parent ${parent.id} is deferred`);
  }
  rankBy(plan.tasks, ({ source }) => {
    const { priority, created_at: created } = source.data();
    return [typeof priority === "number" ? priority : 2, Date.parse(trimmed(created)) || 0];
  });
}

/** An open issue that is kept for reference, and that nobody is meant to close. */
function isRecord({ status, type, values }: Issue): boolean {
  return status !== "closed" && (values.pinned === true || RECORD_TYPES.includes(type));
}

/** The records that no open work waits for. In beads, the others do hold that work back. */
function idleRecords(tasks: readonly Task[]): Set<Task> {
  const records = new Set(tasks.filter(({ source }) => isRecord(source as Issue)));
  if (records.size === 0) return records;
  const open = tasks.filter((task) => task.state !== "done" && !records.has(task));
  const awaited = new Set(open.flatMap(({ source }) => (source as Issue).linked(...BLOCKING)));
  return new Set([...records].filter(({ id }) => !awaited.has(id)));
}

function* issuesOf({ source, findings }: Input): Generator<Issue> {
  const { text } = source;
  const conflict = mergeConflict(text);
  findings.faults([conflict]);
  if (conflict) return;
  let broken = 0;
  for (
    let start = 0;
    start < text.length && broken < MOST_BROKEN_LINES;
    start = nextLine(text, start)
  ) {
    const line = restOfLine(text, start);
    if (text.slice(start, line.end).trim() === "") continue;
    const { document, faults } = parseJson(text.slice(start, line.end));
    findings.faults(
      faults.map((fault) => ({ ...fault, start: start + fault.start, end: start + fault.end })),
    );
    const value = document?.value;
    if (isMapping(value) && trimmed(value.id)) yield new Issue(source, line, value);
    // An export holds other records too, such as memories.
    if (isMapping(value) && (trimmed(value.id) || (value._type ?? "issue") !== "issue")) continue;
    broken++;
    if (document)
      findings.error(
        "unreadable-item",
        "This line is no issue. Expected an object with an id, a title and a status.",
        line,
      );
  }
}

function taskOf(findings: Findings, issue: Issue, now: number): Task {
  const { id, status, type, values } = issue;
  const state = STATE_BY_WORD.get(status);
  if (!state) {
    const message = `The status ${quote(values.status)} is unknown, so the issue counts as open. Expected ${listOf([...STATE_BY_WORD.keys()], "or")}.`;
    findings.warn("unknown-status", message, issue.line);
  }
  const task = newTask(id, trimmed(values.title) || id, state ?? "todo", issue);
  task.assignee = trimmed(values.assignee) || null;
  task.criteria = [trimmed(values.acceptance_criteria)].filter(Boolean);
  const wait = isRecord(issue)
    ? "it is kept for reference, and is no work"
    : WAIT_BY_TYPE.get(type);
  if (wait && task.state !== "done") block(task, wait);
  else if (task.state === "todo" && isDeferred(issue, now))
    block(task, `it is deferred until ${values.defer_until}`);
  return task;
}

function isDeferred({ status, values }: Issue, now: number): boolean {
  const until = Date.parse(trimmed(values.defer_until));
  return Number.isNaN(until) ? status === "deferred" : until > now;
}
