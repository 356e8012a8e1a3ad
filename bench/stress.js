// The full concurrency scenarios, with real processes and real git.
import { Sandbox } from "../test/support/sandbox.js";
import { drain, kill, team } from "./scenarios.js";

const SCENARIOS = {
  "32 workers drain 500 tasks": (box) => drain(box, 32, 500),
  "200 writers are killed": (box) => kill(box, 200),
  "8 workers in worktrees drain 48 tasks": (box) => team(box, "worktrees", 8, 48),
  "8 workers in clones drain 48 tasks": (box) => team(box, "clones", 8, 48),
};

for (const [name, scenario] of Object.entries(SCENARIOS)) {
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
