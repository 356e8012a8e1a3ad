import { dirname } from "node:path";
import { ask } from "../actions/ask.ts";
import { changeTask } from "../actions/change.ts";
import { editTask } from "../actions/edit.ts";
import { refused, usage } from "../checker/base/errors.ts";
import { plural } from "../checker/base/words.ts";
import type { ActiveTask } from "../checker/formats/queue/state.ts";
import { read } from "../checker/formats/read.ts";
import { formatNamed } from "../checker/formats/registry.ts";
import { descendantsOf } from "../checker/model/change.ts";
import { isClosed } from "../checker/model/state.ts";
import type { Call } from "../store/call.ts";
import type { LoadedPlan } from "../store/load.ts";
import { loadValid, scopeOf, selectTask } from "../store/select.ts";
import { readIfPresent } from "../system/files.ts";
import type { QueueFile } from "./file.ts";

/**
 * The stored manifest, if it is a plan and not only prose. One that was handed in as a plan always
 * counts as one, so that emptying it does not get around the check.
 */
export function manifestOf(
  queue: QueueFile,
  task: ActiveTask,
  call: Call,
): { file: string; call: Call } | undefined {
  const file = queue.manifestOf(task);
  const format = formatNamed(task.manifest_format ?? undefined);
  const isPlan =
    format !== undefined || read(file, readIfPresent(file) ?? "").plan.tasks.length > 0;
  return isPlan
    ? { file, call: { ...call, format, cwd: dirname(file), remote: undefined } }
    : undefined;
}

export function requireManifestDone(queue: QueueFile, task: ActiveTask, call: Call): void {
  const manifest = manifestOf(queue, task, call);
  const decision = manifest && ask([manifest.file], manifest.call).decision;
  if (!manifest || !decision || decision.verdict === "done") return;
  const open = decision.planDecisions[0]?.progress.open ?? 0;
  const fault = decision.diagnostics.find(({ severity }) => severity === "error")?.message;
  const cause =
    fault ?? (open > 0 ? `It has ${plural(open, "open task")}.` : "Its own status is not closed.");
  throw refused(
    "manifest-not-done",
    `Cannot succeed: the plan ${manifest.file} is not done. ${cause}`,
  );
}

export function skipDeliverable(
  queue: QueueFile,
  task: ActiveTask,
  id: string | undefined,
  call: Call,
): void {
  const manifest = manifestOf(queue, task, call);
  if (!manifest) return;
  if (id === undefined)
    throw usage(
      `Name the item to skip: "skip-deliverable ID". "loopfile status ${manifest.file}" lists them.`,
    );
  const { targets } = scopeOf([manifest.file], manifest.call);
  const before = loadValid(targets, manifest.call, "doubts")[0] as LoadedPlan;
  changeTask("cancel", id, manifest.file, manifest.call, {
    reason: `skipped after ${task.retries} failures`,
    force: true,
  });
  bypassInDependencies(before, id, manifest);
}

/**
 * A cancelled dependency would block the rest of the plan. So each task that waited for the
 * skipped one now waits for that one's own dependencies instead.
 */
function bypassInDependencies(
  before: LoadedPlan,
  id: string,
  manifest: { file: string; call: Call },
): void {
  const skipped = selectTask([before], id).task;
  const gone = [skipped, ...descendantsOf(before.plan, skipped)].map((each) => each.id);
  const isKept = (each: string) => !gone.includes(each);
  const waiting = before.plan.tasks.filter(
    (each) => isKept(each.id) && !isClosed(each.state) && !each.dependsOn.every(isKept),
  );
  for (const { id: dependent, dependsOn } of waiting)
    editTask(dependent, manifest.file, manifest.call, {
      dependsOn: [...dependsOn, ...skipped.dependsOn].filter(isKept),
    });
}
