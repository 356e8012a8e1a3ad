import { faultLines } from "../../checker/base/diagnostic.ts";
import { plural, shortHash } from "../../checker/base/words.ts";
import { explain } from "../../checker/model/explain.ts";
import type { Ending } from "../../checker/model/state.ts";
import type { HookEvent } from "../../hosts/host.ts";
import { attempt, statOf } from "../../system/files.ts";
import { MOST_IDLE_TURNS } from "../machine/state.ts";
import { closingWarnings, planWarnings, type Situation } from "../situation.ts";

/** How long the hook waits for a lock; hosts give it a minute at least. */
export const HOOK_PATIENCE_MS = 5000;
const REPEAT_MS = 10_000;

/**
 * Whether an event is a second delivery of the last one, and what to remember for the next. A host that has the hook
 * twice starts both at once, whereas a new stop can only follow the last answer. A delivery that is merely late is
 * believed once, and only with a turn id: Codex keeps one id through all its continuations.
 */
export function detectRepeat(
  { turn, hasTurnId, transcript }: HookEvent,
  fingerprint: string | undefined,
  last: string | null | undefined,
): { isRepeat: boolean; lastTurn: string } {
  const [hash, answered, size, wasLate] = (last ?? "").split("@");
  const own = shortHash(turn + fingerprint);
  const length = String((transcript && attempt(() => statOf(transcript)?.size)) ?? "");
  const isTwin = hash === own && performance.timeOrigin < Number(answered);
  const isLate =
    hash === own &&
    !isTwin &&
    hasTurnId &&
    size === length &&
    !wasLate &&
    Date.now() - Number(answered) < REPEAT_MS;
  const lastTurn = [
    own,
    Date.now(),
    length,
    isLate || (hash === own && wasLate) ? "late" : "",
  ].join("@");
  return { isRepeat: isTwin || isLate, lastTurn };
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
  const details = [...reasonsIn(situation), ...closingWarnings(situation)];
  return [`Loopfile: stopped with work left, because ${causes[ending]}.`, ...details].join("\n");
}

export function reasonsIn({ answer, faults, cancelled }: Situation): string[] {
  return [...faultLines([...faults, ...cancelled]), ...explain(answer.decision.planDecisions)];
}

export function doneMessage(situation: Situation, promise: string): string {
  const warnings = closingWarnings(situation);
  const news =
    warnings.length > 0
      ? `the plan is done, with ${plural(warnings.length, "warning")}`
      : "the plan is done";
  return [`Loopfile: ${news}. <promise>${promise}</promise>`, ...warnings].join("\n");
}

/** A hook has no terminal, so the plan's warnings go to the conversation, after the prompt. */
export function warningsSection(situation: Situation): string {
  const lines = faultLines(planWarnings(situation).slice(0, 5));
  return lines.length > 0
    ? `\n## Warnings about the plan\n\n${lines.map((line) => `- ${line}\n`).join("")}`
    : "";
}
