// What a loop costs beside its agent, by the size of the plan. It exits 1 when a limit is missed.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { plan, task } from "../test/support/plans.js";
import { Sandbox } from "../test/support/sandbox.js";

const SMALL = 20;
const LARGE = 200;
const MOST_GROWTH = 1.25;
const SPARE_CHECKS = 2;

/** The agent takes no time to speak of, so all that is measured is Loopfile's. */
const AGENT = 'echo work > "$1"; loopfile finish "$1" >/dev/null 2>&1';
const LOOPS = {
  run: `loopfile run --quiet -- sh -c 'set -- $LOOPFILE_TASK; ${AGENT}'`,
  step: `while prompt=$(loopfile step --quiet); do set -- \${prompt#"# Task "}; set -- \${1%:}; ${AGENT}; done`,
};

async function measure(name, count) {
  const ids = Array.from({ length: count }, (_, nth) => `T${nth}`);
  const tasks = ids.map(
    (id) => `${task(id, "todo", `checks: test -f ${id}`)}\nMake the file ${id}.\n`,
  );
  const text = plan(...tasks).replace("active\n", "active\nchecks: echo >> ../count\n");
  const box = new Sandbox({ "plan.md": text }).commit();
  try {
    const began = performance.now();
    await promisify(execFile)("sh", ["-c", LOOPS[name]], { cwd: box.dir, env: box.env });
    const milliseconds = (performance.now() - began) / count;
    assert.equal(box.run("check-done --fresh").exit, 0);
    const checks = box.read("../count").length;
    assert.ok(
      checks <= count + SPARE_CHECKS,
      `The plan's check ran ${checks} times for ${count} tasks.`,
    );
    return { milliseconds, checks };
  } finally {
    box.remove();
  }
}

/** Short loops run beside the long one, so that both meet the same changes in the machine's speed. */
async function compare(name) {
  let large;
  const long = measure(name, LARGE).then((result) => {
    large = result;
  });
  const times = [];
  while (!large) {
    const { milliseconds } = await Promise.race([measure(name, SMALL), long.then(() => ({}))]);
    if (milliseconds) times.push(milliseconds);
  }
  const small = times.reduce((sum, each) => sum + each, 0) / times.length;
  const growth = large.milliseconds / small;
  console.log(
    `${name}: ${small.toFixed(0)} ms for each of ${SMALL} tasks, and ${large.milliseconds.toFixed(0)} ms for each of ${LARGE}.`,
    `That is ${growth.toFixed(2)} times; the limit is ${MOST_GROWTH}. The plan's check ran ${large.checks} times.`,
  );
  if (growth > MOST_GROWTH) process.exitCode = 1;
}

for (const name of Object.keys(LOOPS))
  if (name.includes(process.argv[2] ?? "")) await compare(name);
