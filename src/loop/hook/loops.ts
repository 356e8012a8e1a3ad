import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadedPlanOf } from "../../actions/ask.ts";
import { formatNamed } from "../../checker/formats/registry.ts";
import { isArmedLoop } from "../../generated/armed-loop.js";
import { type Baseline, provingCall } from "../../guard/baseline.ts";
import { storedBaseline } from "../../guard/stored-baseline.ts";
import type { Call } from "../../store/call.ts";
import { migrateArmedLoop } from "../../store/migration.ts";
import { jsonBytes, readState } from "../../store/records.ts";
import type { Project } from "../../store/root.ts";
import type { ArmedLoop, StoredArmedLoop } from "../../store/schema.ts";
import { prepareStateFolder } from "../../store/transaction.ts";
import { attempt, pathFrom, readBytes, realPath, textOf } from "../../system/files.ts";
import { fileLockOf, type Writes, withLock } from "../../system/writes.ts";
import { isSettled, leaveBaseline } from "../keeping.ts";
import type { LoopScope, Situation } from "../situation.ts";
import { armedSignOf, filesOf, loopFileOf, moreLoopsFolderOf } from "./places.ts";
import { HOOK_PATIENCE_MS } from "./replies.ts";

/** In the sign, stands for the owner of a loop that no conversation has taken yet. */
export const ANY_SESSION = "";

export interface StoredLoop {
  file: string;
  loop: ArmedLoop;
}

export function lockLoops<Result>(project: Project, body: (writes: Writes) => Result): Result {
  prepareStateFolder(project.own);
  return withLock(fileLockOf(loopFileOf(project)), body, HOOK_PATIENCE_MS);
}

export function loopFilesOf(project: Project): string[] {
  return filesOf(loopFileOf(project), moreLoopsFolderOf(project));
}

/**
 * Every loop of the hook, ended ones too. One that is damaged is an error, unless `skipsDamaged`.
 */
export function readLoops(project: Project, skipsDamaged = false): StoredLoop[] {
  const loops: StoredLoop[] = [];
  for (const file of loopFilesOf(project)) {
    const read = () => readState<StoredArmedLoop>(file, isArmedLoop);
    const stored = skipsDamaged ? attempt(read) : read();
    if (stored) loops.push({ file, loop: migrateArmedLoop(stored) });
  }
  return loops;
}

export function armedLoops(project: Project): StoredLoop[] {
  return readLoops(project, true).filter(({ loop }) => !loop.ended);
}

export function isArmed(project: Project): boolean {
  return armedLoops(project).length > 0;
}

/** The loop that a conversation owns, or else one that it may take. */
export function loopOf(project: Project, session: string | null): StoredLoop | undefined {
  const armed = readLoops(project).filter(({ loop }) => !loop.ended);
  return (
    armed.find(({ loop }) => loop.session === session) ??
    armed.find(({ loop }) => loop.session === null || loop.isOwnerDown)
  );
}

/** Writes loops by their files. A file without a loop is removed. */
export function saveLoops(
  writes: Writes,
  project: Project,
  changes: ReadonlyMap<string, ArmedLoop | undefined>,
): void {
  const untouched = armedLoops(project).filter(({ file }) => !changes.has(file));
  const sessions = untouched.map(({ loop }) => loop.session ?? ANY_SESSION);
  for (const [file, loop] of changes) {
    if (loop) writes.write(file, jsonBytes(loop));
    else writes.remove(file);
    if (loop && !loop.ended) sessions.push(loop.session ?? ANY_SESSION);
  }
  writeSign(project, sessions);
}

/**
 * The sign lists the conversation of each armed loop, one a line. It only serves to notice lost
 * loops, so a failure to write it, as in a sandbox, is ignored.
 */
export function writeSign(project: Project, sessions: readonly string[]): void {
  attempt(() => {
    rmSync(armedSignOf(project), { force: true });
    if (sessions.length > 0)
      writeFileSync(armedSignOf(project), sessions.join("\n"), { flag: "wx" });
  });
}

/** The conversations whose loops are listed in the sign, although no loop's file is left. */
export function ownersOfLostLoops(project: Project): string[] {
  if (loopFilesOf(project).length > 0) return [];
  return attempt(() => textOf(readBytes(armedSignOf(project))).split("\n")) ?? [];
}

/** Without `given`, the baseline is the one that the loop has stored. */
export function loopScopeOf(
  loop: ArmedLoop,
  project: Project,
  call: Call,
  given?: Baseline,
): LoopScope {
  const paths = loop.paths.map((path) => pathFrom(realPath(call.cwd), join(project.root, path)));
  const reading = { ...call, format: formatNamed(loop.format), tag: loop.tag, fresh: true };
  const baseline = given ?? storedBaseline(project, loop.plans, reading);
  return { paths, project, baseline, call: provingCall(reading, baseline) };
}

/** Stores an ending loop's baseline, or deletes it if it is settled and no other loop needs it. */
export function leaveLoop(
  writes: Writes,
  loop: ArmedLoop,
  stillArmed: readonly StoredLoop[],
  situation: Situation,
  { project, call }: LoopScope,
): void {
  const isLast = !stillArmed.some((other) => sharesPlan(other.loop, loop));
  const mayDrop = isLast && isSettled(situation, call);
  leaveBaseline(writes, project, situation, { mayDrop, isLast });
}

export function sharesPlan(a: Pick<ArmedLoop, "plans">, b: Pick<ArmedLoop, "plans">): boolean {
  return a.plans.some((plan) => b.plans.includes(plan));
}

/** The task that the agent is to work on next, as `PLAN#ID`. */
export function workingOn({ answer }: Situation): string | undefined {
  const { step } = answer.decision;
  return step?.task && step.action === "work"
    ? `${loadedPlanOf(answer, step).key}#${step.task.id}`
    : undefined;
}
