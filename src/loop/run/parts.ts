import type { Reporter } from "./reporter.ts";
import type { RunParts } from "./session.ts";
import type { TaskFiles } from "./task-files.ts";
import type { Watcher } from "./watcher.ts";

/** What the loop machine's effects are carried out with, for a run, a job or `step`. */
export interface EffectParts extends RunParts {
  watcher: Watcher;
  reporter: Reporter;
  /** With `--commit` or `--set-aside`. */
  files?: TaskFiles | undefined;
  /** In a job: the name of its task. */
  jobName?: string;
  /** For `step`: whether a prompt is handed to the caller, who gives the turn. */
  handsOver?: boolean | undefined;
}
