import type { Answer } from "../actions/ask.ts";
import { fileIn } from "../store/load.ts";
import type { Project } from "../store/root.ts";
import { sha256 } from "../system/hash.ts";
import type { Situation } from "./situation.ts";

/** A hash that changes when the work tree does, the plans and their records aside. */
export function treeFingerprint(project: Project, answer: Answer): string {
  const tree = answer.workTreeOf(project);
  return tree.hash([...tree.pathsOf(answer.loaded), ...tree.outputs]);
}

/** A hash that also changes with the plans: with their text, their states, and what is to be done next. */
export function fullFingerprint(project: Project, { answer, mail }: Situation): string {
  const { step } = answer.decision;
  const plans = answer.loaded.map(
    (each) =>
      `${sha256(fileIn(each)?.bytes ?? "")} ${each.plan.tasks.map(({ id, state }) => id + state)}`,
  );
  return sha256(
    `${treeFingerprint(project, answer)} ${plans} ${step?.action} ${step?.task?.id} ${mail}`,
  );
}
