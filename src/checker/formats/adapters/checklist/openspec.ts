import type { Input } from "../../common/input.ts";
import type { ReadOptions } from "../../definition.ts";

const CHANGE = /(?:^|[\\/])openspec[\\/]changes[\\/]/;

/** OpenSpec counts every box of a change, and warns about an open one when it archives that. */
export function requireEveryBoxOfChange(input: Input, { readBeside }: ReadOptions): void {
  const { name, source, plan } = input;
  if (name !== "tasks.md" || !plan.tasks.some(({ optional }) => optional)) return;
  // From inside the change, its path does not show what it is.
  if (!CHANGE.test(source.path) && readBeside?.("proposal.md") === undefined) return;
  for (const task of plan.tasks) task.optional = false;
}
