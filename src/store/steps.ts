import { join } from "node:path";
import { fileNameOf } from "../checker/base/words.ts";
import { isStepLoop } from "../generated/step-loop.js";
import { entriesOf, pathFrom } from "../system/files.ts";
import { readState } from "./records.ts";
import type { Project } from "./root.ts";
import type { StepLoop } from "./step-schema.ts";

export interface StoredStep {
  file: string;
  loop: StepLoop;
}

/**
 * The state of `step` lies in git's folder. A run has its own in memory, where an agent's
 * "git clean -x" cannot take the cap and the baseline away, and this is as safe.
 */
export function stepsFolderOf({ git, root, own }: Project): string {
  if (!git) return join(own, "steps");
  return join(git.directory, "loopfile", "steps", fileNameOf(pathFrom(git.top, root)));
}

export function stepsOf(project: Project): StoredStep[] {
  const folder = stepsFolderOf(project);
  return entriesOf(folder).flatMap(({ name }) => {
    const file = join(folder, name);
    const loop = name.endsWith(".json") ? readState<StepLoop>(file, isStepLoop) : undefined;
    return loop ? { file, loop } : [];
  });
}
