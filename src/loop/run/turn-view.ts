import { ask } from "../../actions/ask.ts";
import { isClosed } from "../../checker/model/state.ts";
import { readRecord } from "../../store/records.ts";
import { treeFingerprint } from "../fingerprint.ts";
import type { LoopScope } from "../situation.ts";
import type { Claim } from "./claims.ts";

/** How the files stand before or after a turn. Two of these tell what the turn has changed. */
export interface TurnView {
  at: number;
  /** A hash of the work tree. */
  tree: string;
  /** Of the plan, only its validity and the turn's own task count, since other workers change the rest. */
  plan: string;
  /** Whether no other worker is busy in the work tree. */
  isAlone: boolean;
  /** Whether the turn's task is closed or blocked. */
  isSettled: boolean;
  /** By path, an id of each file's content. */
  files(): ReadonlyMap<string, string>;
  writtenSince(time: number): string[];
}

export function viewOf({ project, paths, call }: LoopScope, claim: Claim | undefined): TurnView {
  const at = Date.now();
  const answer = ask(paths, { ...call, remote: undefined, verified: false });
  const { loaded, decision } = answer;
  const own = loaded.find(({ key }) => key === claim?.loaded.key);
  const { tasks = [] } = own?.plan ?? {};
  const task = tasks.find(({ id }) => id === claim?.id);
  // An agent that got as far as a failing `finish` did run.
  const failure = own && task && readRecord("failures", own, task.id);
  const isInvalid = decision.verdict === "invalid";
  const workTree = answer.workTreeOf(project);
  return {
    at,
    tree: treeFingerprint(project, answer),
    plan: JSON.stringify([failure?.at, task?.state, task?.checks, tasks.length, isInvalid]),
    isAlone: decision.planDecisions.every(
      ({ plan, holds }) =>
        ![...holds.keys()].some((index) => plan.tasks[index]?.state === "in_progress"),
    ),
    isSettled: task !== undefined && (isClosed(task.state) || task.state === "blocked"),
    files: () => workTree.view(loaded).ids,
    writtenSince: (time) => workTree.writtenSince(time, workTree.pathsOf(loaded)),
  };
}

export function changedFiles(
  before: ReadonlyMap<string, string>,
  after: ReadonlyMap<string, string>,
): string[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => before.get(path) !== after.get(path))
    .sort();
}
