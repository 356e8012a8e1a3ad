import type { StopEvent } from "../../hosts/host.ts";
import { faultLines } from "../../model/diagnostic.ts";
import { explain } from "../../model/explain.ts";
import { plural, shortHash } from "../../model/words.ts";
import { type Ending, MOST_IDLE_TURNS } from "../machine.ts";
import { closingWarnings, planWarnings, type Situation } from "../situation.ts";

/** How long the hook waits for a lock; hosts give it a minute at least. */
export const HOOK_PATIENCE_MS = 5000;
/** A host may keep one turn id through all its continuations, so an equal event is a repeat only within this time. */
const REPEAT_MS = 10_000;

/** Whether an event is a second delivery of the last one, and what to remember for the next. */
export function detectRepeat(
  { turn }: StopEvent,
  fingerprint: string | undefined,
  last: string | null | undefined,
  now: number,
): { isRepeat: boolean; lastTurn: string | undefined } {
  if (turn === null) return { isRepeat: false, lastTurn: undefined };
  const [hash, at] = (last ?? "").split("@");
  const isRepeat = hash === shortHash(turn + fingerprint) && now - Number(at) < REPEAT_MS;
  return { isRepeat, lastTurn: isRepeat ? (last as string) : `${shortHash(turn + fingerprint)}@${now}` };
}

/** Tells the user why the agent may stop. */
export function stopMessage(ending: Ending, situation: Situation, iterations: number): string {
  const causes: Partial<Record<Ending, string>> = {
    blocked: "the plan is blocked, and needs a person",
    waiting: "other workers hold what is left",
    cap: `the cap of ${iterations} iterations is reached`,
    idle: `${MOST_IDLE_TURNS} turns changed nothing in the plan or the work tree`,
    invalid: "the plan stays invalid or weakened",
  };
  const { answer, faults, cancelled } = situation;
  const details = [
    ...faultLines([...faults, ...cancelled]),
    ...explain(answer.decision.planDecisions),
    ...closingWarnings(situation),
  ];
  return [`Loopfile: stopped with work left, because ${causes[ending]}.`, ...details].join("\n");
}

export function doneMessage(situation: Situation, promise: string): string {
  const warnings = closingWarnings(situation);
  const news =
    warnings.length > 0 ? `the plan is done, with ${plural(warnings.length, "warning")}` : "the plan is done";
  return [`Loopfile: ${news}. <promise>${promise}</promise>`, ...warnings].join("\n");
}

/** A hook has no terminal, so the plan's warnings go to the conversation, after the prompt. */
export function warningsSection(situation: Situation): string {
  const lines = faultLines(planWarnings(situation).slice(0, 5));
  return lines.length > 0 ? `\n## Warnings about the plan\n\n${lines.map((line) => `- ${line}\n`).join("")}` : "";
}
