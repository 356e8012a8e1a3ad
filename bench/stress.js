// The full concurrency scenarios, with real processes and real git.
// Usage: node bench/stress.js [part of a name]

import { Sandbox } from "../test/support/sandbox.js";
import { playSequences } from "./accidents/model.js";
import { killJobs, land, share } from "./jobs.js";
import { drain, kill, team } from "./scenarios.js";

const SCENARIOS = {
  "32 workers drain 500 tasks": (box) => drain(box, 32, 500),
  "200 writers are killed": (box) => kill(box, 200),
  "8 workers in worktrees drain 48 tasks": (box) => team(box, "worktrees", 8, 48),
  "8 workers in clones drain 48 tasks": (box) => team(box, "clones", 8, 48),
  "8 jobs land 200 tasks with 20 conflicts": (box) => land(box, 200, 20, 8),
  "jobs are killed 50 times": (box) => killJobs(box, 50, 150),
  "jobs in 3 clones land 60 tasks": (box) => share(box, 3, 60),
  "300 sequences of accidents": () => playSequences(Number(process.env.LOOPFILE_SEED ?? 1), 300),
};

for (const [name, scenario] of Object.entries(SCENARIOS)) {
  if (!name.includes(process.argv[2] ?? "")) continue;
  const box = new Sandbox();
  const began = performance.now();
  try {
    const seen = await scenario(box);
    console.log(
      `${name}: holds, in ${((performance.now() - began) / 1000).toFixed(0)} s${seen ? ` ${JSON.stringify(seen)}` : ""}`,
    );
  } finally {
    box.remove();
  }
}
