import { clip, oneLine, plural } from "../../checker/base/words.ts";
import type { Decision, NextStep } from "../../checker/model/decide.ts";
import { countsOf } from "../../checker/report.ts";
import type { Piece } from "../terminal.ts";

export const CHECK_DONE_EXITS = { done: 0, ready: 1, invalid: 2, blocked: 3, waiting: 4 };
/** So that `while loopfile next` goes on while there is work. */
export const NEXT_EXITS = { ...CHECK_DONE_EXITS, ready: 0, done: 1 };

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

function progressInWords({ verdict, planDecisions, diagnostics }: Decision): string {
  if (verdict === "invalid")
    return plural(diagnostics.filter(({ severity }) => severity === "error").length, "error");
  const { total, done, cancelled } = countsOf(planDecisions);
  const open = total - done - cancelled;
  let text = `${done} of ${plural(total, "task")}`;
  if (verdict !== "done") text += " done";
  if (cancelled > 0) text += `, ${cancelled} cancelled`;
  if (verdict === "done" && open > 0) text += `, ${open} optional left`;
  return text;
}

function stepInWords(step: NextStep, decision: Decision): string {
  const { action, task } = step;
  const words = [nameOf(step, decision)];
  if (action !== "work") words.unshift(action);
  if (task && task.title !== task.id) words.push(task.title);
  return words.join(" ");
}

export function verdictLine(decision: Decision, width: number): Piece[] {
  const { verdict, step } = decision;
  let text = progressInWords(decision);
  if (step) text += `; next: ${stepInWords(step, decision)}`;
  const room = Math.min(width, 300) - `${verdict}: `.length;
  return [[STYLES[verdict], verdict], `: ${clip(oneLine(text), room)}`];
}
