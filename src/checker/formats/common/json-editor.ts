import type { Task } from "../../model/plan.ts";
import type { State } from "../../model/state.ts";
import type { Scalar } from "../../syntax/data.ts";
import type { StateEdits } from "../definition.ts";
import { type Dialect, wordFor } from "./dialect.ts";
import { fieldsOf, statusWordsOf } from "./task-fields.ts";

/** Sets `status` and `passes` on a task in a list, as far as the task or its neighbours have those keys. */
export function setJsonState(
  tasks: readonly Task[],
  task: Task,
  state: State,
  dialect: Dialect,
  more: Readonly<Record<string, Scalar | undefined>> = {},
  flag = "passes",
): StateEdits {
  const { document, path, values: old } = fieldsOf(task);
  const words = statusWordsOf(tasks);
  const key = "passes" in old ? "passes" : flag;
  const hasStatus = "status" in old || (!(key in old) && words.some((word) => word !== undefined));
  const values = { ...more };
  if (hasStatus) values.status = wordFor(state, dialect, words);
  const passes = state === "done";
  const wantsPasses =
    key in old ? old[key] !== passes && (passes || old[key] !== null) : !hasStatus && passes;
  if (wantsPasses) values[key] = passes;
  if (old.completed === !passes) values.completed = passes;
  if (values.status === old.status) delete values.status;
  const written = hasStatus || passes ? state : "todo";
  return { edits: document.update(path, values), written, keepsReason: "reason" in more };
}
