// Seeded sequences of accidents during a run. They hold it to the invariants in spec/runs.md.
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { scriptOf } from "./script.js";

const SEQUENCE = join(import.meta.dirname, "sequence.js");

/** A full disk is a real one: a small file system in a mount namespace, which needs Linux. */
export function needsSmallDisk(seed) {
  return scriptOf(seed).fault?.kind === "full disk";
}

/** Gives the sequence's mode, fault and exit codes. It throws, with all that happened, if an invariant is broken. */
export async function playSequence(seed) {
  const folder = mkdtempSync(join(tmpdir(), "loopfile-accidents-"));
  const mount = 'mount -t tmpfs -o size=16m disk "$TMPDIR" && exec "$@"';
  const isolation = needsSmallDisk(seed)
    ? ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, "sh"]
    : [];
  const [program, ...args] = [...isolation, process.execPath, SEQUENCE, String(seed)];
  try {
    const { stdout } = await promisify(execFile)(program, args, {
      env: { ...process.env, TMPDIR: folder },
    });
    return JSON.parse(stdout);
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Plays the seeds from `first` on, and counts how their last runs ended. */
export async function playSequences(first, count) {
  const seeds = Array.from({ length: count }, (_, nth) => first + nth);
  const counts = {};
  const failures = [];
  const play = async () => {
    for (let seed = seeds.shift(); seed !== undefined; seed = seeds.shift()) {
      try {
        const { mode, exits } = await playSequence(seed);
        counts[mode] ??= {};
        counts[mode][exits.at(-1)] = (counts[mode][exits.at(-1)] ?? 0) + 1;
      } catch (error) {
        failures.push(seed);
        console.error(`Seed ${seed}: ${error.message}`);
      }
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, play));
  if (failures.length > 0) throw new Error(`These seeds break an invariant: ${failures.join(" ")}`);
  return counts;
}
