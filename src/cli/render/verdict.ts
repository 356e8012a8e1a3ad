import { clip, oneLine, plural } from "../../checker/base/words.ts";
import type { Decision, NextStep } from "../../checker/model/decide.ts";
import { countsOf } from "../../checker/report.ts";
import type { Piece } from "../terminal.ts";

const STYLES = {
  done: "green",
  ready: "cyan",
  invalid: "red",
  blocked: "red",
  waiting: "yellow",
} as const;

/** The name that changes take: with several plans, `path#id`. */
export function nameOf({ plan, task }: NextStep, { planDecisions }: Decision): string {
  return (planDecisions.length > 1 ? `${plan.path}#` : "") + (task?.id ?? plan.id ?? "");
}

export function verdictLine(decision: Decision, width: number): Piece[] {
  const { verdict, step, planDecisions, diagnostics } = decision;
  const { total, done, cancelled } = countsOf(planDecisions);
  const optional =
    verdict === "done" && done + cancelled < total
      ? `, ${total - done - cancelled} optional left`
      : "";
  let text = `${done} of ${plural(total, "task")}${verdict === "done" ? "" : " done"}${cancelled > 0 ? `, ${cancelled} cancelled` : ""}${optional}`;
  if (verdict === "invalid")
    text = plural(diagnostics.filter(({ severity }) => severity === "error").length, "error");
  const verb = step?.action === "work" ? "" : `${step?.action} `;
  if (step)
    text += `; next: ${verb}${nameOf(step, decision)}${step.task && step.task.title !== step.task.id ? ` ${step.task.title}` : ""}`;
  return [
    [STYLES[verdict], verdict],
    `: ${clip(oneLine(text), Math.min(width, 300) - verdict.length - 2)}`,
  ];
}
