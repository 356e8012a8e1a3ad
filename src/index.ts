import { checkArguments, withoutNulls } from "./checker/arguments.ts";
import type { Diagnostic } from "./checker/base/diagnostic.ts";
import { requireValid } from "./checker/base/errors.ts";
import { read } from "./checker/formats/read.ts";
import { type Format, formatNamed } from "./checker/formats/registry.ts";
import { type Decision, decide, faultsOf } from "./checker/model/decide.ts";
import type { PlanStatus } from "./checker/model/plan.ts";
import {
  dataOf,
  fileOf,
  type Report,
  reportOf,
  type TaskData,
  type Validation,
  validationOf,
} from "./checker/report.ts";

export type { Diagnostic } from "./checker/base/diagnostic.ts";
export { LoopfileError } from "./checker/base/errors.ts";
export type { Format } from "./checker/formats/registry.ts";
export type { PlanStatus, Verdict } from "./checker/model/plan.ts";
export type { State } from "./checker/model/state.ts";
export type { Counts, Report, TaskData, TaskRef, Validation } from "./checker/report.ts";

/** A file's text, or its bytes in UTF-8 or UTF-16. */
export type Content = string | Uint8Array;

export interface TextOptions {
  /** The file's name: a hint for detection, and the path in diagnostics. */
  path?: string | undefined;
  /** Overrides detection. */
  format?: Format | undefined;
  /** The Task Master tag to read. */
  tag?: string | undefined;
  /** Leaves out tasks that are assigned to anyone else. */
  worker?: string | undefined;
  /** Overrides the clock, on which a queue's lock depends. */
  now?: Date | undefined;
}

export interface ParsedPlan {
  /** Null when the format was not recognised. */
  format: Format | null;
  id: string | null;
  title: string | null;
  /** The plan's own status, where its format has one. */
  status: PlanStatus | null;
  tasks: TaskData[];
  /** The checks that hold for every task, and the patterns of protected files, where the plan has any. */
  checks?: string[];
  protect?: string[];
  diagnostics: Diagnostic[];
}

function planOf(content: Content, options: TextOptions) {
  checkArguments({ content }, { options });
  const { path = "-", format, tag, now } = withoutNulls(options);
  return read(path, content, {
    format: formatNamed(format),
    tag,
    now: () => now?.getTime() ?? Date.now(),
  }).plan;
}

function decisionOn(content: Content, options: TextOptions): Decision {
  return decide([planOf(content, options)], {
    now: options.now?.getTime() ?? Date.now(),
    assignee: options.worker ?? undefined,
  });
}

/** Reads a plan in any format. What is wrong with it is in `diagnostics`, and is not thrown. */
export function parse(content: Content, options: TextOptions = {}): ParsedPlan {
  const plan = planOf(content, options);
  const diagnostics = faultsOf([plan]);
  const { id, title, status } = plan;
  const tasks = plan.tasks.map((task) => dataOf(plan, task));
  const parsed: ParsedPlan = { format: fileOf(plan).format, id, title, status, tasks, diagnostics };
  for (const key of ["checks", "protect"] as const)
    if (plan[key].length > 0) parsed[key] = [...plan[key]];
  return parsed;
}

/** Finds every problem. With `strict`, a warning makes the plan invalid too. */
export function validate(
  content: Content,
  options: TextOptions & { strict?: boolean | undefined } = {},
): Validation {
  return validationOf(faultsOf([planOf(content, options)]), options.strict);
}

/** Says whether the work is done: it is when `verdict` is `"done"`, and only then. */
export function checkDone(content: Content, options: TextOptions = {}): Report {
  return reportOf(decisionOn(content, options));
}

/** The task to work on now, or null. Null does not mean done: `checkDone` says why. It throws on an invalid plan. */
export function nextTask(content: Content, options: TextOptions = {}): TaskData | null {
  const { step, diagnostics } = decisionOn(content, options);
  requireValid(diagnostics);
  return step?.task ? dataOf(step.plan, step.task) : null;
}
