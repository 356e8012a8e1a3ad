import { onTestFinished } from "vitest";
import { Sandbox } from "./sandbox.js";

export { plan, task } from "./plans.js";
export { CLI, DENO, isAlive, ROOT, until } from "./sandbox.js";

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
