import type { Place } from "../../../base/diagnostic.ts";
import { listOf, quote } from "../../../base/words.ts";
import { newTask, type Task, type TaskSource } from "../../../model/plan.ts";
import { normalWord, type State } from "../../../model/state.ts";
import { isMapping, type Mapping } from "../../../syntax/data.ts";
import { mergeConflict, type Span } from "../../../syntax/fault.ts";
import { parseJson } from "../../../syntax/json.ts";
import { nextLine, restOfLine, type Source } from "../../../syntax/source.ts";
import { dependOnFamily, rankBy } from "../../common/family.ts";
import type { Findings } from "../../common/findings.ts";
import type { Input } from "../../common/input.ts";
import type { ReadOptions } from "../../definition.ts";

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
const BLOCKING = ["blocks", "conditional-blocks", "waits-for"];
const MOST_BROKEN_LINES = 100;

const trimmed = (value: unknown) => (typeof value === "string" ? value.trim() : "");

class Issue implements TaskSource {
  readonly source: Source;
  readonly line: Span;
  readonly values: Mapping;

  constructor(source: Source, line: Span, values: Mapping) {
    this.source = source;
    this.line = line;
    this.values = values;
  }

  place(): Place {
    return this.source.place({ start: this.line.start, end: this.line.start + 1 });
  }

  description(): string {
    return [this.values.description, this.values.design].map(trimmed).filter(Boolean).join("\n\n");
  }

  extent(): Span {
    return this.line;
  }

  data(): Mapping {
    return this.values;
  }

  /** The ids that it refers to by some types of dependency. */
  linked(types: readonly string[]): string[] {
    const links = Array.isArray(this.values.dependencies)
      ? this.values.dependencies.filter(isMapping)
      : [];
    return links.flatMap((link) =>
      types.includes(trimmed(link.type).toLowerCase() || "blocks")
        ? trimmed(link.depends_on_id)
        : [],
    );
  }
}

export function readIssues(input: Input, { now }: ReadOptions): undefined {
  const { findings, plan } = input;
  const noWork = new Set<string>();
  for (const issue of issuesOf(input)) {
    const { values } = issue;
    const word = normalWord(trimmed(values.status)) || "open";
    if (NO_WORK.includes(word) || values.is_template === true || values.ephemeral === true)
      noWork.add(trimmed(values.id));
    else if (findings.isWithinTaskLimit(plan.tasks.length + 1))
      findings.add(taskOf(findings, issue, word, now?.() ?? 0));
    else return;
  }
  const byId = new Map(plan.tasks.map((task) => [task.id, task]));
  const parents = new Map<Task, Task>();
  for (const task of plan.tasks) {
    const issue = task.source as Issue;
    task.dependsOn = issue.linked(BLOCKING).filter((id) => !noWork.has(id));
    const parent = byId.get(issue.linked(["parent-child"])[0] ?? "");
    if (parent && parent !== task) parents.set(task, parent);
  }
  dependOnFamily(parents, true);
  rankBy(plan.tasks, ({ source }) => {
    const { priority, created_at: created } = source.data();
    return [typeof priority === "number" ? priority : 2, Date.parse(trimmed(created)) || 0];
  });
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

function taskOf(findings: Findings, issue: Issue, word: string, now: number): Task {
  const { values } = issue;
  const state = STATE_BY_WORD.get(word);
  if (!state) {
    const message = `The status ${quote(values.status)} is unknown, so the issue counts as open. Expected ${listOf([...STATE_BY_WORD.keys()], "or")}.`;
    findings.warn("unknown-status", message, issue.line);
  }
  const id = trimmed(values.id);
  const task = newTask(id, trimmed(values.title) || id, state ?? "todo", issue);
  task.assignee = trimmed(values.assignee) || null;
  task.criteria = [trimmed(values.acceptance_criteria)].filter(Boolean);
  if (task.state === "todo" && Date.parse(trimmed(values.defer_until)) > now) {
    task.state = "blocked";
    task.reason = `it is deferred until ${values.defer_until}`;
  }
  return task;
}
