import { NEVER_PLANS } from "./detect.ts";
import { Input } from "./input.ts";
import { read } from "./read.ts";
import type { Reading } from "./reading.ts";
import { STATE_BY_FOLDER } from "./task-folders.ts";

/** Reads a file that a tool came across and nobody named as a plan. It gives nothing for one that is not meant as one. */
export function readIfPlan(path: string, content: string | Uint8Array): Reading | undefined {
  const [name = "", folder = "", tree] = path.split(/[\\/]/).reverse();
  if (NEVER_PLANS.test(name)) return undefined;
  const reading = read(path, content, {
    format: tree === "tasks" && STATE_BY_FOLDER.has(folder) ? "task-folders" : undefined,
  });
  const { format, tasks, diagnostics, status } = reading.plan;
  if (format === "task-folders" && diagnostics[0]?.code === "missing-frontmatter") return undefined;
  if (format === "checklist") return tasks.length + diagnostics.length > 0 ? reading : undefined;
  if (format !== "workplan" || tasks.length > 0 || status !== null || folder === "workplans")
    return format ? reading : undefined;
  // Many pages have an id and a title in their frontmatter.
  return /(?:```|~~~) *tasks?\s+(?:id|status):/i.test(reading.source.text) ||
    /^type: *workplan/m.test(new Input(reading.source).frontmatterText)
    ? reading
    : undefined;
}
