import { conformance } from "./conformance.ts";
import { stories, taskmaster } from "./imported.ts";
import { journalEntry } from "./journal.ts";
import { taskFile, taskLoop, workplanFrontmatter, workplanTask } from "./native.ts";
import { report, validation } from "./report.ts";
import { armedLoop, baseline, failure, leases, leftovers, receipt, settings, taskState } from "./runtime.ts";
import { queue, ralphLoop, workerLoop } from "./state.ts";

/** The published schemas by name. Only the build loads zod: the checker runs validators made from its output. */
export const SCHEMAS = {
  "workplan-frontmatter": workplanFrontmatter,
  "workplan-task": workplanTask,
  "task-loop": taskLoop,
  stories,
  taskmaster,
  "task-file": taskFile,
  queue,
  "worker-loop": workerLoop,
  "ralph-loop": ralphLoop,
  report,
  validation,
  receipt,
  "task-state": taskState,
  failure,
  leases,
  baseline,
  leftovers,
  "armed-loop": armedLoop,
  settings,
  conformance,
  "journal-entry": journalEntry,
};
