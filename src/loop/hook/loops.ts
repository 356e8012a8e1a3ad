import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadedPlanOf } from "../../actions/ask.ts";
import { formatNamed } from "../../checker/formats/registry.ts";
import { isArmedLoop } from "../../generated/armed-loop.js";
import { provingCall, storedBaseline } from "../../guard/baseline.ts";
import type { Call } from "../../store/call.ts";
import { jsonBytes, readState } from "../../store/records.ts";
import type { Project } from "../../store/root.ts";
import type { ArmedLoop } from "../../store/schema.ts";
import { prepareStateFolder } from "../../store/transaction.ts";
import { attempt, pathFrom, readBytes, realPath, textOf } from "../../system/files.ts";
import { fileLockOf, type Writes, withLock } from "../../system/writes.ts";
import { isSettled, type LoopScope, type Situation } from "../situation.ts";
import { armedSignOf, filesOf, loopFileOf, moreLoopsFolderOf } from "./places.ts";
import { HOOK_PATIENCE_MS } from "./replies.ts";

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

/** Every loop of the hook, ended ones too. One that is damaged is an error, unless `skipsDamaged`. */
export function readLoops(project: Project, skipsDamaged = false): StoredLoop[] {
  return loopFilesOf(project).flatMap((file) => {
    const read = () => readState<ArmedLoop>(file, isArmedLoop);
    const loop = skipsDamaged ? attempt(read) : read();
    return loop ? { file, loop } : [];
  });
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

/** Writes loops, or removes those that are not given. */
export function saveLoops(
  writes: Writes,
  project: Project,
  changes: ReadonlyMap<string, ArmedLoop | undefined>,
): void {
  const kept = armedLoops(project).flatMap(({ file, loop }) => (changes.has(file) ? [] : loop));
  for (const [file, loop] of changes) {
    if (loop) writes.write(file, jsonBytes(loop));
    else writes.remove(file);
  }
  writeSign(
    project,
    [...kept, ...changes.values()].flatMap((loop) =>
      loop && !loop.ended ? (loop.session ?? "") : [],
    ),
  );
}

/** The sign has a line for each armed loop's conversation. It is only an aid, and a sandbox may forbid writing it. */
export function writeSign(project: Project, sessions: readonly string[]): void {
  attempt(() => {
    rmSync(armedSignOf(project), { force: true });
    if (sessions.length > 0)
      writeFileSync(armedSignOf(project), sessions.join("\n"), { flag: "wx" });
  });
}

/** The conversations, with "" for any, whose armed loops have lost their files. */
export function ownersOfLostLoops(project: Project): string[] {
  return loopFilesOf(project).length > 0
    ? []
    : (attempt(() => textOf(readBytes(armedSignOf(project))).split("\n")) ?? []);
}

export function loopScopeOf(
  loop: ArmedLoop,
  project: Project,
  call: Call,
  baseline = storedBaseline(project, loop.plans),
): LoopScope {
  const paths = loop.paths.map((path) => pathFrom(realPath(call.cwd), join(project.root, path)));
  const reading = { ...call, format: formatNamed(loop.format), tag: loop.tag, fresh: true };
  return { paths, project, baseline, call: provingCall(reading, baseline.goals) };
}

/** Whether a loop's baseline may go when it ends. It stays while another armed loop works on one of its plans. */
export function isDispensable(
  { file, loop }: StoredLoop,
  situation: Situation,
  { project, call }: LoopScope,
): boolean {
  const isShared = armedLoops(project).some(
    (other) => other.file !== file && sharesPlan(other.loop, loop),
  );
  return !isShared && isSettled(situation, call);
}

export function sharesPlan(a: Pick<ArmedLoop, "plans">, b: Pick<ArmedLoop, "plans">): boolean {
  return a.plans.some((plan) => b.plans.includes(plan));
}

export function workingOn({ answer }: Situation): string | undefined {
  const { step } = answer.decision;
  return step?.task && step.action === "work"
    ? `${loadedPlanOf(answer, step).key}#${step.task.id}`
    : undefined;
}
