import type { Place } from "../../base/diagnostic.ts";
import { didYouMean, nearest } from "../../base/suggest.ts";
import { listOf, quote } from "../../base/words.ts";
import { badPath, normalPath } from "../../model/claims.ts";
import {
  NONE,
  newTask,
  type Plan,
  PRIORITY_WORDS,
  type Task,
  type TaskSource,
} from "../../model/plan.ts";
import { STATES, STATUS_WORDS, type State, stateOfWord } from "../../model/state.ts";
import { isMapping, isTextOrTexts, type Mapping, type Path } from "../../syntax/data.ts";
import type { Span } from "../../syntax/fault.ts";
import type { Validator } from "../../syntax/schema-check.ts";
import type { Dialect } from "./dialect.ts";
import { Fields, type KnownKeys } from "./fields.ts";
import { reportUnreadLists } from "./json-rules.ts";

export const DEPENDENCY_KEYS = ["depends_on", "dependsOn", "dependencies", "blocked_by"] as const;
/** The keys that every format with keys reads. */
export const TASK_KEYS = [
  "id",
  "title",
  "status",
  "priority",
  "checks",
  "recheck",
  "assignee",
  "paths",
  "may_change",
  ...DEPENDENCY_KEYS,
];
export const HARMLESS_KEYS = [
  "path",
  "dependents",
  "dependants",
  "assigned",
  "assignees",
  "blocks",
  "passed",
  "precheck",
  "options",
];

const MEDIUM = 2;

/** The rank of a priority that is a word or starts like `P1`, or NaN. */
export function levelOf(priority: string): number {
  const exact = PRIORITY_WORDS.indexOf(priority);
  if (exact >= 0) return exact;
  const word = priority.trim().toLowerCase();
  if (PRIORITY_WORDS.includes(word)) return PRIORITY_WORDS.indexOf(word);
  return Number(/^p(?<level>\d)(?!\w)/.exec(word)?.groups?.level);
}

/** People write "none" for no dependency, and list packages under the same key. */
function namesNoTask(value: unknown): boolean {
  if (typeof value === "object") return value === null || (isMapping(value) && !("id" in value));
  return value === undefined || (typeof value === "string" && /^(?:none|n\/a|)$/i.test(value));
}

const isTrimmedText = (value: unknown) => typeof value === "string" && value === value.trim();

/** One task that is written as a mapping. */
export class TaskFields extends Fields implements TaskSource {
  /** Whether the priority is a number; null when there is none. */
  #isNumbered: boolean | null = null;

  place(part?: "id" | "status" | number): Place {
    if (part === undefined) return this.placeOf();
    if (typeof part === "number") return this.placeOf(...this.#dependencyPath(part));
    return this.placeOf(part === "status" && !("status" in this.values) ? "passes" : part);
  }

  description(): string {
    const parts = ["description", "details", "notes"].flatMap((key) => this.texts(key));
    return parts.map((part) => part.trim()).join("\n\n");
  }

  extent(): Span {
    return this.document.extent(this.path);
  }

  data(): Mapping {
    return this.values;
  }

  /**
   * A task with the keys that all formats share. `sign` is -1 where the larger priority goes first.
   */
  task(id: string, title: string, state: State, sign = 1): Task {
    const { values } = this;
    const task = newTask(id, title, state, this);
    task.rank = this.#rank(sign);
    task.dependsOn = this.#dependencies();
    if (values.checks !== undefined) this.readChecks(task, "checks");
    if (values.recheck !== undefined) task.recheck = this.#recheck();
    if (values.paths !== undefined) task.paths = this.#paths();
    if (values.may_change !== undefined) task.mayChange = this.texts("may_change");
    if (values.assignee !== undefined) task.assignee = this.text("assignee");
    return task;
  }

  /** For a plan's frontmatter, which says these two things as a task does. */
  order(): { dependsOn: readonly string[]; priority: Plan["priority"] } {
    const rank = this.#rank(1);
    const isNumber = this.#isNumbered;
    return {
      dependsOn: this.#dependencies(),
      priority: isNumber === null ? undefined : { rank, isNumber },
    };
  }

  readChecks(task: Task, key: string): void {
    const written = this.values[key];
    const checks = this.texts(key);
    task.checks = task.checks.length > 0 ? task.checks.concat(checks) : checks;
    if (checks !== written) task.checksInDoubt ||= !isTextOrTexts(written);
  }

  /**
   * Reports what the task's readers could not take. `lists` are the keys whose objects have been
   * read.
   */
  reportUnread(
    task: Task,
    isValid: Validator,
    known: KnownKeys,
    lists: readonly string[] = NONE,
  ): void {
    const slips = this.check(isValid, known);
    if (slips?.has("checks") || slips?.has("testCommands")) task.checksInDoubt = true;
    if (task.state !== "cancelled") reportUnreadLists(this, lists);
  }

  #recheck(): boolean {
    const { recheck } = this.values;
    const message = `"recheck" is ${quote(recheck)}, so the checks are run again. Write true or false, without quotes.`;
    if (recheck !== null && typeof recheck !== "boolean")
      this.report("recheck", "invalid-value", "warning", message);
    return recheck !== false;
  }

  #paths(): readonly string[] {
    const paths = this.texts("paths");
    const wrong = paths.find((path) => normalPath(path) === undefined);
    if (wrong !== undefined)
      this.findings.warn(
        "invalid-value",
        `${badPath(wrong)} The task claims everything instead.`,
        this.span("paths"),
      );
    return paths;
  }

  /**
   * The state by `status` and `passes`. With a dialect the format is native, and other words get a
   * warning.
   */
  state(dialect?: Dialect): State {
    const state = this.#status(dialect);
    if (this.values.passes === undefined || this.values.passes === null) return state ?? "todo";
    const passes = this.flag("passes");
    if (state === undefined) return passes;
    if ((state === "done") === (passes === "done")) return state;
    const message = `"status" is ${quote(this.values.status)} but "passes" is ${quote(this.values.passes)}, so the task counts as ${state === "done" ? "todo" : state}. Make them agree.`;
    this.findings.warn("passes-mismatch", message, this.span("passes"));
    return state === "done" ? "todo" : state;
  }

  #status(dialect: Dialect | undefined): State | undefined {
    const word = this.values.status;
    if (word === undefined || (!dialect && (word === null || word === ""))) return undefined;
    const state = typeof word === "string" ? stateOfWord(word) : undefined;
    if (!state) {
      this.#reportUnknownStatus(word, dialect);
      return "todo";
    }
    if (dialect && !dialect[state].includes(word as string))
      this.#reportSynonym(word as string, dialect[state]);
    return state;
  }

  #reportSynonym(word: string, ownWords: readonly string[]): void {
    const own = ownWords.find((each) => nearest(word, [each])) ?? (ownWords[0] as string);
    const message = `The status ${quote(word)} is read as ${quote(own)}, which is this format's word for it.`;
    const fix = this.quotedLike("status", own);
    this.report("status", "status-spelling", "warning", message, { fix });
  }

  #reportUnknownStatus(word: unknown, dialect: Dialect | undefined): void {
    const own = STATES.map((each) => dialect?.[each][0] ?? each);
    const candidates = [...own, ...Object.values(STATUS_WORDS).flat()];
    const near = typeof word === "string" ? nearest(word, candidates) : undefined;
    const meant = near && (dialect?.[stateOfWord(near) as State][0] ?? near);
    const outcome = dialect ? "" : ", so the task counts as todo";
    const message = `The status ${quote(word)} is unknown${outcome}. Expected ${listOf(own, "or")}.${didYouMean(meant)}`;
    const mend = meant ? { suggestion: this.quotedLike("status", meant) } : {};
    this.report("status", "unknown-status", this.findings.severity, message, mend);
  }

  /** The state by a key that is true once the task is done. */
  flag(key: "passes" | "completed"): State {
    const passes = this.values[key];
    if (typeof passes !== "string") return passes === true ? "done" : "todo";
    const word = passes.trim().toLowerCase();
    const isBoolean = word === "true" || word === "false";
    const state = (word === "true" ? "done" : stateOfWord(word)) ?? "todo";
    const message = `"${key}" is the text ${quote(passes)}, which is read as ${state}. Write true or false, without quotes.`;
    this.report(key, "passes-text", "warning", message, isBoolean ? { fix: word } : {});
    return state;
  }

  #rank(sign: number): number {
    const { priority } = this.values;
    if (typeof priority === "number" && Number.isFinite(priority))
      return this.#rankOfNumber(priority, sign);
    if (typeof priority !== "string") return MEDIUM;
    const level = levelOf(priority);
    if (level >= 0) {
      this.#isNumbered = false;
      return level;
    }
    const word = priority.trim().toLowerCase();
    if (word === "") return MEDIUM;
    if (/^-?\d+(?:\.\d+)?$/.test(word)) return this.#rankOfNumber(Number(word), sign);
    const message = `The priority ${quote(priority)} is unknown, so it counts as none. Expected a number, ${listOf(PRIORITY_WORDS, "or")}.`;
    this.report(
      "priority",
      "unknown-priority",
      "warning",
      message + didYouMean(nearest(word, PRIORITY_WORDS)),
    );
    return MEDIUM;
  }

  #rankOfNumber(priority: number, sign: number): number {
    this.#isNumbered = true;
    // Multiplying would make -0.
    return priority === 0 ? 0 : sign * priority;
  }

  #dependencies(): readonly string[] {
    let ids = NONE;
    for (let nth = 0; nth < DEPENDENCY_KEYS.length; nth++) {
      const key = DEPENDENCY_KEYS[nth] as string;
      const value = this.values[key];
      if (value === undefined || namesNoTask(value)) continue;
      const more = this.#idsIn(value, key);
      ids = ids === NONE ? more : ids.concat(more);
    }
    return ids;
  }

  #idsIn(value: unknown, key: string): readonly string[] {
    if (!Array.isArray(value)) return [this.#idAt(value, key)];
    return value.every(isTrimmedText)
      ? value
      : value.map((item, nth) => this.#idAt(item, key, nth));
  }

  /**
   * A value that is no id becomes an unknown dependency, so that the task is not offered too early.
   */
  #idAt(value: unknown, key: string, nth?: number): string {
    if (typeof value === "string") return value.trim();
    if (typeof value !== "number")
      return isMapping(value) && value.id !== undefined ? String(value.id) : quote(value);
    return this.document.spelling(
      nth === undefined ? [...this.path, key] : [...this.path, key, nth],
      value,
    );
  }

  #dependencyPath(nth: number): Path {
    let left = nth;
    for (const key of DEPENDENCY_KEYS) {
      const value = this.values[key];
      const count = Array.isArray(value) ? value.length : Number(!namesNoTask(value));
      if (left < count) return Array.isArray(value) ? [key, left] : [key];
      left -= count;
    }
    return [];
  }

  /** A task without a priority is medium among words, and last among numbers. */
  static rankTheRest(tasks: readonly Task[]): void {
    const isNumbered = (task: Task) => (task.source as TaskFields).#isNumbered;
    if (!tasks.some((task) => task.parent < 0 && isNumbered(task))) return;
    for (const task of tasks) if (isNumbered(task) === null) task.rank = Number.POSITIVE_INFINITY;
  }
}

export function fieldsOf(task: Task): TaskFields {
  return task.source as TaskFields;
}
