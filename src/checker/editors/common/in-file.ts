import type { PlanFile } from "../../formats/definition.ts";
import type { Task } from "../../model/plan.ts";
import type { Edit } from "../../syntax/source.ts";
import type { PlanEdit } from "../definition.ts";

/** The path of a task's file from the top of its tree. */
export function fileNameOfTask(files: readonly PlanFile[], { source }: Task): string {
  return (files.find(({ plan }) => plan.tasks[0]?.source === source) as PlanFile).name;
}

/** Makes edits of one file into edits of its tree. */
export function inFile(file: string, edits: readonly Edit[]): PlanEdit[] {
  return edits.map((edit) => ({ ...edit, file }));
}
