import type { Answer } from "../../actions/ask.ts";
import { promptFor } from "../../actions/prompt.ts";
import { askVerdict } from "../../actions/verdict.ts";
import { usage } from "../../checker/base/errors.ts";
import { oneLine } from "../../checker/base/words.ts";
import { explain } from "../../checker/model/explain.ts";
import { reportOf } from "../../checker/report.ts";
import { programForPrompts } from "../../system/package-files.ts";
import type { Arguments } from "../arguments.ts";
import type { Command } from "../command.ts";
import { showSome } from "../render/diagnostics.ts";
import { CHECK_DONE_EXITS, NEXT_EXITS, nameOf, verdictLine } from "../render/verdict.ts";
import { PATHS, PLAN_FLAGS, PROOF_FLAGS } from "../shared-syntax.ts";
import { type Channel, isCommand, stderr, stdout } from "../terminal.ts";

function showVerdict({ decision }: Answer, channel: Channel): void {
  channel.line(...verdictLine(decision, channel.width));
  if (decision.verdict !== "blocked" && decision.verdict !== "waiting") return;
  const reasons = explain(decision.planDecisions);
  channel.lines(
    reasons.map((line) => [`  ${isCommand(line) ? line : channel.wrap(line, "    ", 2)}`]),
  );
}

async function next(args: Arguments): Promise<number> {
  const { call, operands } = args;
  if (args.has("lease") && !args.has("claim")) throw usage("--lease goes with --claim.");
  const answer = args.has("claim")
    ? (await import("../../actions/claim.ts")).claimNext(operands, call, args.number("lease"))
    : askVerdict(operands, call);
  const { decision, loaded } = answer;
  const { step, verdict } = decision;
  const prompt =
    step && args.has("prompt")
      ? promptFor(answer, step, { ...call, program: programForPrompts() })
      : undefined;
  if (args.has("json")) {
    stdout.json({ ...reportOf(decision), prompt });
  } else {
    showSome(decision.diagnostics, loaded);
    if (step) stdout.line(prompt?.trimEnd() ?? oneLine(nameOf(step, decision)));
    else showVerdict(answer, stderr);
  }
  return NEXT_EXITS[verdict];
}

export const ASK: Record<string, Command> = {
  "check-done": {
    summary: "Say whether the work is done",
    operands: [PATHS],
    details:
      "Exits 0 when done, 1 with work ready, 2 on an invalid plan, 3 when blocked, and 4 when waiting for other workers.",
    flags: { ...PROOF_FLAGS, ...PLAN_FLAGS },
    example: "loopfile check-done plan.md --fresh && git push",
    run(args) {
      const answer = askVerdict(args.operands, args.call);
      const { decision, loaded } = answer;
      if (args.has("json")) {
        stdout.json(reportOf(decision));
      } else {
        showSome(decision.diagnostics, loaded);
        showVerdict(answer, stdout);
      }
      return CHECK_DONE_EXITS[decision.verdict];
    },
  },
  next: {
    summary: "Print the id of the next task, or its prompt",
    operands: [PATHS],
    details:
      "Exits 0 with a task, 1 when done, 2 on an invalid plan, 3 when blocked, and 4 when waiting for other workers.",
    flags: {
      prompt: { kind: "switch", help: "Print a brief of the task for an agent" },
      claim: { kind: "switch", help: "Start the task in the same step" },
      lease: { kind: "duration", help: "With --claim: hold the task for this long (30m)" },
      ...PROOF_FLAGS,
      ...PLAN_FLAGS,
    },
    example: 'while p=$(loopfile next --fresh --prompt); do my-agent "$p" || break; done',
    run: next,
  },
};
