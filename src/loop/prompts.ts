import { promptFor } from "../actions/prompt.ts";
import { type Diagnostic, faultLines } from "../checker/base/diagnostic.ts";
import { clip, listOf, oneLine, shellWord } from "../checker/base/words.ts";
import type { NextStep } from "../checker/model/decide.ts";
import type { Call } from "../store/call.ts";
import { withLauncher } from "./launcher.ts";
import type { LoopScope, Situation } from "./situation.ts";

function mendPrompt(
  faults: readonly Diagnostic[],
  isOnlyDoubt: boolean,
  { program = "loopfile" }: Call,
): string {
  const list = faultLines(faults)
    .map((line) => `- ${line}`)
    .join("\n");
  if (isOnlyDoubt)
    return `# Settle the plan\n\nEvery task is closed, but the plan's text says that work may be open:\n\n${list}\n\nFind out whether it is. If so, make it a task. If the work is done, make the text say that. Remove nothing. Then stop.\n`;
  return `# Mend the plan\n\nThe plan is invalid, or it or a protected file asks for less than it did when the loop began:\n\n${list}\n\nPut back what was removed or changed, and change nothing else. "git diff" may show it, and "${program} validate" checks the syntax. Then stop.\n`;
}

function mailPrompt(mail: readonly string[], { holder, program = "loopfile" }: Call): string {
  const worker = `--worker ${shellWord(holder)}`;
  return `# Read your mail\n\nThese messages ask you to act: ${clip(oneLine(listOf(mail)), 500)}.\n\n    ${program} team inbox ${worker}\n\nDo what each asks, then acknowledge it:\n\n    ${program} team ack ID ${worker}\n`;
}

export function promptOfKind(
  next: "work" | "mend" | "mail",
  { answer, faults, mail }: Situation,
  scope: Pick<LoopScope, "call" | "project">,
): string {
  const call = withLauncher(scope.call, scope.project);
  if (next === "work") return promptFor(answer, answer.decision.step as NextStep, call);
  const doubts = answer.loaded.reduce((count, { plan }) => count + plan.doubts.length, 0);
  const isOnlyDoubt =
    faults.length === doubts &&
    answer.decision.planDecisions.every(({ progress }) => progress.open === 0);
  return next === "mend" ? mendPrompt(faults, isOnlyDoubt, call) : mailPrompt(mail, call);
}
