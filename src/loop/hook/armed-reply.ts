import { faultLines } from "../../checker/base/diagnostic.ts";
import { listOf, shortHash } from "../../checker/base/words.ts";
import { voidReceipts } from "../../guard/baseline.ts";
import type { HookEvent, Occasion, Reply } from "../../hosts/host.ts";
import { callOf } from "../../store/call.ts";
import type { Project } from "../../store/root.ts";
import type { ArmedLoop } from "../../store/schema.ts";
import type { Writes } from "../../system/writes.ts";
import { Driver } from "../driver.ts";
import { fullFingerprint } from "../fingerprint.ts";
import { keepLook, withNextBegun } from "../keeping.ts";
import { hookPolicy } from "../machine/policy.ts";
import { promptOfKind } from "../prompts.ts";
import { withLosses } from "../saved-work.ts";
import { assess, closingWarnings, type LoopScope, lookAt, type Situation } from "../situation.ts";
import { endHookHistory, historyOfLoop, recordStop } from "./history.ts";
import {
  ANY_SESSION,
  armedLoops,
  leaveLoop,
  lockLoops,
  loopOf,
  loopScopeOf,
  ownersOfLostLoops,
  type StoredLoop,
  saveLoops,
  workingOn,
  writeSign,
} from "./loops.ts";
import { detectRepeat, doneMessage, reasonsIn, stopMessage, warningsSection } from "./replies.ts";

const SILENCE: Reply = { keepWorking: false, message: "" };
const STILL_RUNNING =
  "\nA command of yours still runs in the background. If the task depends on it, wait for it with a tool before you stop again.\n";

/** A reply, and what to add to the history after the loop's own state has been saved. */
interface Answered {
  reply: Reply;
  record?(): void;
}

/** Nothing when no armed loop belongs to the conversation. */
export function replyArmed(
  event: HookEvent,
  occasion: Occasion,
  project: Project,
  cwd: string,
): Reply | undefined {
  const loss = occasion === "stop" ? reportLostLoop(event, project) : undefined;
  if (loss) return loss;
  // Most events belong to no loop, so the lock is taken only if one does.
  if (!loopFor(event, occasion, project)) return undefined;
  const answered = lockLoops(project, (writes): Answered | undefined => {
    const stored = loopFor(event, occasion, project);
    if (!stored) return undefined;
    const save = (changes: Partial<ArmedLoop>) =>
      saveLoops(writes, project, new Map([[stored.file, { ...stored.loop, ...changes }]]));
    if (occasion === "failure" || occasion === "end") {
      save({ isOwnerDown: true });
      return undefined;
    }
    const scope = loopScopeOf(stored.loop, project, callOf({ cwd }));
    const situation = assess(scope, stored.loop.task);
    if (occasion === "stop") return decideStop(writes, stored, scope, situation, event, save);
    if (occasion === "start") return { reply: briefing(situation, scope) };
    return { reply: complaint(stored.loop, situation, save) };
  });
  answered?.record?.();
  return answered?.reply;
}

/** The conversation's own loop. At a stop, and only then, it may also take one without an owner. */
function loopFor(event: HookEvent, occasion: Occasion, project: Project): StoredLoop | undefined {
  const stored = loopOf(project, event.session);
  if (occasion === "stop" || stored?.loop.session === event.session) return stored;
  return undefined;
}

/** Tells a conversation, once, that the files of its loop have been removed. */
function reportLostLoop({ session }: HookEvent, project: Project): Reply | undefined {
  const owners = ownersOfLostLoops(project);
  const index = owners.findIndex((owner) => owner === ANY_SESSION || owner === session);
  if (index < 0) return undefined;
  writeSign(project, owners.toSpliced(index, 1));
  const message = `Loopfile: the loop has ended, and the work may not be done. Its files in ${project.own} were removed, as "git clean -x" does. Check the plan with "loopfile guard", and start the loop again.`;
  return { keepWorking: false, message };
}

/** For a conversation that has been compacted or resumed, and may have lost its task. */
function briefing(situation: Situation, scope: LoopScope): Reply {
  const hasFaults = situation.faults.length > 0;
  if (!hasFaults && !situation.answer.decision.step) return SILENCE;
  const lead = `A Loopfile loop on ${listOf(scope.paths)} is armed for this conversation, and hands you the next step each time you stop. This is the current one.`;
  return {
    keepWorking: true,
    message: `${lead}\n\n${promptOfKind(hasFaults ? "mend" : "work", situation, scope)}`,
  };
}

/**
 * Reports faults after a tool ran. Each set is reported once: some hosts hide the tool's result.
 */
function complaint(
  loop: ArmedLoop,
  { faults }: Situation,
  save: (changes: Partial<ArmedLoop>) => void,
): Reply {
  const hash =
    faults.length > 0
      ? shortHash(faults.map(({ path, message }) => path + message).join())
      : undefined;
  if (hash === loop.complaint) return SILENCE;
  save({ complaint: hash });
  const list = faultLines(faults)
    .map((line) => `- ${line}\n`)
    .join("");
  const message = `Loopfile: the tool ran, but the plan is now invalid, or it or a protected file asks for less than before:\n\n${list}\nMend that before you go on.`;
  return hash ? { keepWorking: true, message } : SILENCE;
}

function decideStop(
  writes: Writes,
  stored: StoredLoop,
  scope: LoopScope,
  situation: Situation,
  event: HookEvent,
  store: (changes: Partial<ArmedLoop>) => void,
): Answered {
  const { loop } = stored;
  const { project, call } = scope;
  const fingerprint = fullFingerprint(project, situation);
  const { isRepeat, lastTurn } = detectRepeat(event, fingerprint, loop.lastTurn);
  const look = {
    ...lookAt(situation, call.now()),
    fingerprint,
    isRepeat,
    isWaiting: event.isWaiting,
  };
  const { iteration, idleTurns, maxIterations } = loop;
  const driver = new Driver(hookPolicy(maxIterations), {
    iteration,
    idleTurns,
    fingerprint: loop.fingerprint,
  });
  const effect = driver.move(look);
  const { state } = driver;
  const save = (changes: Partial<ArmedLoop>) => {
    const owner = { session: event.session, isOwnerDown: undefined };
    store({
      ...owner,
      fingerprint,
      idleTurns: state.idleTurns,
      lastTurn,
      plans: situation.baseline.goals.map(({ plan }) => plan),
      ...changes,
    });
  };
  const recordTurn = (prompt?: string) => {
    if (!isRepeat) recordStop(scope, historyOfLoop(project, loop), event, situation, prompt);
  };
  const otherLoops = () => armedLoops(project).filter(({ file }) => file !== stored.file);

  if (effect.kind === "stop") {
    for (const [loaded, tasks] of situation.reopened) voidReceipts(writes, loaded, tasks);
    leaveLoop(writes, loop, otherLoops(), situation, scope);
  } else {
    keepLook(writes, scope, withNextBegun(situation, scope));
  }
  if (effect.kind === "send") {
    // A turn on mending the plan leaves the agent's task as it was.
    save({
      iteration: state.iteration,
      task: effect.prompt === "mend" ? loop.task : workingOn(situation),
    });
    const message =
      promptOfKind(effect.prompt, situation, scope) +
      warningsSection(situation) +
      (event.isWaiting ? STILL_RUNNING : "");
    return { reply: { keepWorking: true, message }, record: () => recordTurn(message) };
  }
  // A hook cannot wait for other workers, so it lets the agent stop and stays armed.
  const ending = effect.kind === "stop" ? effect.ending : "waiting";
  const last = effect.kind === "stop" ? withLosses(situation, project, loop.history) : situation;
  const message =
    ending === "done" ? doneMessage(last, loop.promise) : stopMessage(ending, last, maxIterations);
  save(effect.kind === "stop" ? { ended: message } : {});
  const record = () => {
    recordTurn();
    if (effect.kind !== "stop") return;
    const history = historyOfLoop(project, loop);
    endHookHistory(project, history, ending, reasonsIn(last), closingWarnings(last));
  };
  return { reply: { keepWorking: false, message }, record };
}
