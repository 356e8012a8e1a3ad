import { fstatSync } from "node:fs";
import { isatty } from "node:tty";
import { env } from "../system/environment.ts";
import { attempt } from "../system/files.ts";

/** As a shell reports them: 128 and the signal's number. */
const SIGNAL_EXITS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

export const interruption: { code?: number; signal?: AbortSignal } = {};

/**
 * nohup has a hang-up ignored, but Node resets that as it starts. So this goes by nohup's other traces: it leaves
 * no terminal open and sends output to a file, and a shell puts the program that it started in `$_`.
 */
function isUnderNohup(): boolean {
  const hasTerminal = [0, 1, 2].some((descriptor) => isatty(descriptor));
  if (hasTerminal) return false;
  if (env("_")?.endsWith("nohup")) return true;
  const output = attempt(() => fstatSync(1));
  return !output?.isFIFO() && !output?.isSocket();
}

/** A signal that Ctrl-C or a request to end sets off. `interruption` then holds the exit code for it. */
export function watchSignals(): AbortSignal {
  if (interruption.signal) return interruption.signal;
  const controller = new AbortController();
  const ignored = isUnderNohup() ? "SIGHUP" : undefined;
  for (const [name, code] of Object.entries(SIGNAL_EXITS)) {
    process.on(name, () => {
      if (name === ignored) return;
      interruption.code ??= code;
      controller.abort();
    });
  }
  interruption.signal = controller.signal;
  return controller.signal;
}
