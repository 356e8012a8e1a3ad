import { ask } from "./actions/ask.ts";
import { requireValid } from "./checker/base/errors.ts";
import { queueFormat } from "./checker/formats/queue/format.ts";
import { runLoop } from "./loop/run/run.ts";
import type { RunOptions, RunSummary } from "./loop/types.ts";
import { QueueDriver } from "./queue/driver.ts";
import type { Call } from "./store/call.ts";
import { load } from "./store/load.ts";
import { scopeOf } from "./store/select.ts";
import { maskedCommand } from "./system/secrets.ts";

/** Runs a plan or a queue. `resume` is the command that does the same again. */
export function startRun(
  paths: readonly string[],
  call: Call,
  options: RunOptions,
  resume = commandLike(paths, options),
): Promise<RunSummary> {
  const [target, other] = options.task?.includes("#") ? [] : scopeOf(paths, call).targets;
  if (!target || other || load(target, call).format !== queueFormat)
    return runLoop(paths, call, options, resume);
  // Reading it as a plan also finds the faults that depend on the time.
  requireValid(ask([target.path], call).decision.diagnostics);
  return new QueueDriver(target.path, call, options, resume).run();
}

function commandLike(paths: readonly string[], { agent, task, command = [] }: RunOptions): string {
  const host = typeof agent === "string" ? ["--agent", agent] : [];
  const flags = [...host, ...(task ? ["--task", task] : [])];
  return maskedCommand([
    "loopfile",
    "run",
    ...paths,
    ...flags,
    ...(command.length > 0 ? ["--", ...command] : []),
  ]);
}
