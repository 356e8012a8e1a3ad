import type { Code } from "../../base/codes.ts";
import { diagnostic, type Mend, type Severity } from "../../base/diagnostic.ts";
import { LIMITS } from "../../base/limits.ts";
import { emptyPlan, type FormatRules, type Plan, type Task } from "../../model/plan.ts";
import type { Fault, Span } from "../../syntax/fault.ts";
import type { Source } from "../../syntax/source.ts";

export const FILE_START: Span = { start: 0, end: 0 };

/** Collects the tasks and the diagnostics of one file. */
export class Findings {
  readonly source: Source;
  readonly plan: Plan;

  constructor(source: Source, format: FormatRules | null) {
    this.source = source;
    this.plan = emptyPlan(source.path, format);
  }

  /** For faults that are errors in a native format and warnings in an imported one. */
  get severity(): Severity {
    return this.plan.format?.isImported ? "warning" : "error";
  }

  report(code: Code, severity: Severity, message: string, span: Span, mend?: Mend): void {
    this.plan.diagnostics.push(diagnostic(code, severity, message, this.source.place(span), mend));
  }

  error(code: Code, message: string, span: Span, mend?: Mend): void {
    this.report(code, "error", message, span, mend);
  }

  warn(code: Code, message: string, span: Span, mend?: Mend): void {
    this.report(code, "warning", message, span, mend);
  }

  /** Reports what may be open work. */
  doubt(code: Code, message: string, span: Span, mend?: Mend): void {
    this.plan.doubts.push(diagnostic(code, "warning", message, this.source.place(span), mend));
  }

  faults(faults: readonly (Fault | undefined)[]): void {
    for (const fault of faults) {
      if (!fault) continue;
      const severity = fault.code === "json-extension" ? "warning" : "error";
      this.report(fault.code, severity, fault.message, fault);
    }
  }

  /** Whether a plan of this many tasks may be read; reports it when not. */
  isWithinTaskLimit(tasks: number): boolean {
    if (tasks <= LIMITS.tasks) return true;
    this.plan.tasks = [];
    const message = `The plan has more than the limit of ${LIMITS.tasks.toLocaleString("en")} tasks. Split it.`;
    this.error("limit-exceeded", message, FILE_START);
    return false;
  }

  /** Returns the task's index. */
  add(task: Task): number {
    return this.plan.tasks.push(task) - 1;
  }
}
