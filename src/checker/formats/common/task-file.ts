import { diagnostic, type Place, startOf } from "../../base/diagnostic.ts";
import { listOf } from "../../base/words.ts";
import type { Plan } from "../../model/plan.ts";
import { TaskFields } from "./task-fields.ts";

/** A task that is a file of a tree. */
export class TaskFile extends TaskFields {
  body = 0;
  folder = "";
  /** Lets an answer that names the task say where its file is after a move. */
  movedTo: string | undefined;

  override place(part?: "id" | "status" | number): Place {
    return part === undefined
      ? startOf(this.movedTo ?? this.findings.source.path)
      : super.place(part);
  }

  override description(): string {
    return this.findings.source.text.slice(this.body).trim();
  }
}

export function reportStrays(
  plan: Plan,
  strays: readonly string[],
  folders: readonly string[],
): void {
  const message = `This file lies in no status folder, so it is no task. Move it to ${listOf(folders, "or")}, or out of the tree.`;
  for (const stray of strays)
    plan.doubts.push(diagnostic("unknown-folder", "warning", message, startOf(stray)));
}
