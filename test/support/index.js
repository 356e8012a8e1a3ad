import { rmSync } from "node:fs";
import { onTestFinished } from "vitest";
import { Sandbox } from "./sandbox.js";

export { plan, task } from "./plans.js";
export { CLI, DENO, isAlive, PATIENCE_MS, ROOT, until } from "./sandbox.js";

/** Property tests are seeded. LOOPFILE_SEED and LOOPFILE_RUNS explore further. */
export const seeded = (numRuns) => ({
  seed: Number(process.env.LOOPFILE_SEED ?? 20260129),
  numRuns: numRuns * Number(process.env.LOOPFILE_RUNS ?? 1),
});

export function sandbox(files) {
  const made = new Sandbox(files);
  onTestFinished(() => made.remove());
  return made;
}

/**
 * Finishes task A, whose check hangs once it has written `files`. The time-out grows until the check
 * gets that far, so that it is short where the machine allows.
 */
export function finishUntilTimeout(box, files) {
  const isWritten = (name) => box.has(name) && box.read(name) !== "";
  for (const seconds of [1, 4, 16, 64, 256]) {
    for (const name of files) rmSync(box.path(name), { force: true });
    const result = box.json(`finish A --timeout ${seconds}s`);
    if (files.every(isWritten)) return result;
  }
  throw new Error(`The check never wrote ${files.join(" and ")}.`);
}
