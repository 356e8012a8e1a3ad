import type { Dialect } from "../../formats/common/dialect.ts";
import { fieldsOf } from "../../formats/common/task-fields.ts";
import type { Task } from "../../model/plan.ts";
import type { State } from "../../model/state.ts";
import type { StateEdits } from "../definition.ts";
import type { NewValues } from "../syntax/definition.ts";
import { documentEditor } from "../syntax/document.ts";
import { statusWordsOf, wordFor } from "./status-word.ts";

/** How a format writes the state of a task that is a mapping. */
interface StateKeys {
  dialect: Dialect;
  /** The key that is true once a task is done, unless the task has `passes`. */
  flag?: string;
  /** Further keys to set. */
  more?: NewValues;
}

/** Sets `status` and `passes` on a task, as far as the task or its neighbours have those keys. */
export function setStateKeys(
  tasks: readonly Task[],
  task: Task,
  state: State,
  { dialect, flag = "passes", more = {} }: StateKeys,
): StateEdits {
  const { document, path, values: old } = fieldsOf(task);
  const words = statusWordsOf(tasks);
  const flagKey = "passes" in old ? "passes" : flag;
  const hasFlag = flagKey in old;
  const usesStatus = "status" in old || (!hasFlag && words.some((word) => word !== undefined));
  const isDone = state === "done";

  const values = { ...more };
  if (usesStatus) {
    const status = wordFor(state, dialect, words);
    if (status !== old.status) values.status = status;
  }
  const flagAgrees = old[flagKey] === isDone || (old[flagKey] === null && !isDone);
  const needsFlag = hasFlag ? !flagAgrees : isDone && !usesStatus;
  if (needsFlag) values[flagKey] = isDone;
  if (old.completed === !isDone) values.completed = isDone;
  return {
    edits: documentEditor(document).update(path, values),
    written: usesStatus || isDone ? state : "todo",
    keepsReason: "reason" in more,
  };
}
