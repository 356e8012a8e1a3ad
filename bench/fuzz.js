// Lists the inputs that crash a reader, or whose time grows faster than their size.
// Usage: node bench/fuzz.js [seconds of random inputs]

import { runInNewContext } from "node:vm";
import { checkDone } from "../dist/lib/index.js";
import { recipes, textOf } from "../test/support/fuzz.js";
import { DEEP, LONG_RUNS, MANY_ITEMS } from "../test/support/hard-inputs.js";

const SECONDS = Number(process.argv[2] ?? 300);
const SEED = Number(process.env.LOOPFILE_SEED ?? 1);
const SHORT_RUN = 16_000;
const GROWTH = 8;
/** Linear work takes 8 times as long on the longer run, and quadratic work 64 times. */
const MOST_SLOWDOWN = 24;
/** A short run that is read faster than this cannot have cost its square. */
const QUICK_MS = 40;
/** Below this, the collector and the compiler decide the ratio. */
const NOISE_MS = 400;
const HANG_MS = 10_000;

/** Processor time, which other programs disturb less. The context is there to end a hang. */
function millisecondsFor(recipe, length) {
  const text = textOf(recipe, length);
  const { env } = process;
  const { stackTraceLimit } = Error;
  const began = process.cpuUsage();
  try {
    runInNewContext(
      "read()",
      { read: () => checkDone(text, recipe.options) },
      { timeout: HANG_MS },
    );
  } finally {
    // A hang is ended without the reader's own `finally`, which restores these.
    process.env = env;
    Error.stackTraceLimit = stackTraceLimit;
  }
  return process.cpuUsage(began).user / 1000;
}

function faultOf(recipe, length) {
  try {
    const short = millisecondsFor(recipe, length);
    if (short < QUICK_MS) return undefined;
    const long = millisecondsFor(recipe, length * GROWTH);
    if (long < NOISE_MS || long < short * MOST_SLOWDOWN) return undefined;
    return `${short.toFixed(0)} ms grow to ${long.toFixed(0)} ms`;
  } catch (error) {
    return error.message.slice(-200);
  }
}

let inputs = 0;
let faults = 0;
function attempt(recipe, length) {
  inputs++;
  const fault = faultOf(recipe, length);
  if (!fault) return;
  faults++;
  console.log(`${fault}: ${JSON.stringify(recipe)}`);
}

for (const recipe of [...DEEP, ...LONG_RUNS, ...MANY_ITEMS]) attempt(recipe, SHORT_RUN * 4);
const end = Date.now() + SECONDS * 1000;
for (const recipe of recipes(SEED)) {
  if (Date.now() > end) break;
  attempt(recipe, SHORT_RUN);
}
console.log(`${inputs} inputs with seed ${SEED}: ${faults} faults`);
process.exitCode = faults > 0 ? 1 : 0;
