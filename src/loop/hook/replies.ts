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

/** What is remembered of the last event. It is stored as its values, joined by `@`. */
interface LastEvent {
  /** A hash of the event and of the files. */
  hash: string;
  answeredAt: number;
  transcriptSize: string;
  /** Whether a late repeat of it has been seen already. */
  wasRepeatedLate: boolean;
}

function parseLastEvent(text: string): LastEvent {
  const [hash = "", answeredAt, transcriptSize = "", late] = text.split("@");
  return { hash, answeredAt: Number(answeredAt), transcriptSize, wasRepeatedLate: Boolean(late) };
}

/**
 * Whether an event is a second delivery of the last one, and what to remember for the next.
 *
 * A host that has the hook installed twice usually starts both at once. A new stop can only come
 * after the last answer, so an equal event whose process started before that answer is a repeat.
 *
 * An equal event that starts just after the answer counts as a repeat only if it has a turn id,
 * and only once, because Codex keeps one turn id through all its continuations.
 */
export function detectRepeat(
  { turn, hasTurnId, transcript }: HookEvent,
  fingerprint: string | undefined,
  lastTurn: string | null | undefined,
): { isRepeat: boolean; lastTurn: string } {
  const last = parseLastEvent(lastTurn ?? "");
  const hash = shortHash(turn + fingerprint);
  const transcriptSize = String((transcript && attempt(() => statOf(transcript)?.size)) ?? "");
  const isEqual = hash === last.hash;
  const isSimultaneous = isEqual && performance.timeOrigin < last.answeredAt;
  const isLate =
    isEqual &&
    !isSimultaneous &&
    hasTurnId &&
    transcriptSize === last.transcriptSize &&
    !last.wasRepeatedLate &&
    Date.now() - last.answeredAt < REPEAT_MS;
  const late = isLate || (isEqual && last.wasRepeatedLate) ? "late" : "";
  return {
    isRepeat: isSimultaneous || isLate,
    lastTurn: [hash, Date.now(), transcriptSize, late].join("@"),
  };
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
