/** A task to add. */
export interface NewTask {
  title: string;
  /** Without one, the next free id in the plan's own style. */
  id?: string | undefined;
  description?: string | undefined;
  priority?: string | number | undefined;
  dependsOn?: readonly string[] | undefined;
  checks?: readonly string[] | undefined;
  paths?: readonly string[] | undefined;
  /** Patterns for the tests and protected files that it may change. */
  mayChange?: readonly string[] | undefined;
  assignee?: string | undefined;
}

export type TaskKey = Exclude<keyof NewTask, "id">;

export const ALL_KEYS: readonly TaskKey[] = [
  "title",
  "description",
  "priority",
  "dependsOn",
  "checks",
  "paths",
  "mayChange",
  "assignee",
];
