import type { FormatDefinition, PlanFile } from "../checker/formats/definition.ts";
import type { Plan } from "../checker/model/plan.ts";
import type { PlanKey } from "./root.ts";
import type { Target } from "./targets.ts";

export interface LoadedPlan extends Target, PlanKey {
  /** The file without symbolic links. */
  real: string;
  format: FormatDefinition | null;
  plan: Plan;
  /** The plan's own file, or the task files of a tree. There are none when it could not be read. */
  files: readonly PlanFile[];
  /** For `editorOf`. */
  layout?: object | undefined;
}
