// What the stress run shows of `run --jobs`, and the tests in a quick form. Each throws when its claim does not hold.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { plan, task } from "../test/support/plans.js";

const range = (count) => Array.from({ length: count }, (_, index) => index);
/** Each task's file has to be listed once in its pair's file, which two tasks share where a conflict is planted. */
const CHECK =
  'for f in work/*; do [ ! -f "$f" ] || [ "$(grep -cx "$(basename "$f")" "lists/$(cat "$f")")" = 1 ] || exit 1; done';
// The first of a pair waits for the second to start, so that both begin without the other's line.
const AGENT = `id=$LOOPFILE_TASK; n=\${id#T}; list=$id; mkdir -p work lists; echo "$id" >> "$HOME/turns"
if [ "$n" -lt "$PAIRED" ]; then
  list=pair-$((n / 2)); touch "$HOME/began-$n"
  for _ in $(seq 100); do [ -f "$HOME/began-$((n ^ 1))" ] && break; sleep 0.1; done
fi
sleep \${PAUSE:-0}; grep -qsx "$id" "lists/$list" || echo "$id" >> "lists/$list"; echo "$list" > "work/$id"; loopfile finish "$id"`;
const RUN = (box, jobs, ...flags) => [
  "run",
  "--json",
  "--jobs",
  String(jobs),
  "--max-iterations",
  "9999",
  ...flags,
  "--",
  "sh",
  box.path("../agent.sh"),
];

/** The first `2 * conflicts` tasks conflict in pairs. Of the rest, each depends on the tenth before it, and its check needs that work. */
function prepare(box, count, conflicts) {
  const needs = (n) =>
    n >= 2 * conflicts + 10
      ? [`depends_on: T${n - 10}`, `checks: [test -f work/T${n}, test -f work/T${n - 10}]`]
      : [`checks: test -f work/T${n}`];
  const text = plan(...range(count).map((n) => task(`T${n}`, "todo", ...needs(n)))).replace(
    "active\n",
    "active\nchecks: sh check.sh\n",
  );
  box.env.PAIRED = String(2 * conflicts);
  return box.write({ "plan.md": text, "check.sh": CHECK, "../agent.sh": AGENT }).commit();
}

function assertLanded(box, count) {
  const subjects = box.git("log", "--format=%s").split("\n").slice(0, -1);
  const own = subjects.filter((subject) => subject !== "Check the finished tasks again");
  assert.deepEqual(
    own.toSorted(),
    range(count)
      .map((n) => `T${n}: T${n}`)
      .sort(),
  );
  assert.equal(box.run("check-done --fresh").exit, 0);
  assert.deepEqual(
    [
      box.git("status", "--porcelain"),
      box.git("branch", "--format=%(refname:short)"),
      box.git("worktree", "list").split("\n").length,
    ],
    ["", "main", 1],
  );
}

/** Every task lands as one commit, and every commit passes the plan's check. */
export async function land(box, count, conflicts, jobs) {
  const { exit, stdout, stderr } = await prepare(box, count, conflicts).start(RUN(box, jobs)).done;
  assert.equal(exit, 0, stdout + stderr);
  assertLanded(box, count);
  assert.equal(box.git("rev-list", "--count", "HEAD"), String(count + 1));
  const turns = box.read("../home/turns").split("\n").length - 1;
  assert.equal(turns, count + conflicts);
  const each = box
    .clone("each")
    .sh(
      "for commit in $(git rev-list main); do git checkout -q $commit; sh check.sh; check-done --verified plan.md || [ $? = 1 ]; done",
    );
  assert.equal(each.exit, 0, each.stderr);
  return { turns };
}

/** The run is killed again and again, at moments spread over a job's life. Nothing is lost or lands twice. */
export async function killJobs(box, kills, count) {
  prepare(box, count, 0);
  let killed = 0;
  for (const nth of range(kills)) {
    const { child, done } = box.start(RUN(box, 4), { PAUSE: "0.1" });
    await Promise.race([done, sleep(100 + 1400 * ((nth * 0.618034) % 1))]);
    child.kill(nth % 5 === 4 ? "SIGINT" : "SIGKILL");
    const { exit, stdout, stderr } = await done;
    assert.ok([null, 0, 130].includes(exit), stdout + stderr);
    if (exit !== 0) killed++;
  }
  const { exit, stdout, stderr } = await box.start(RUN(box, 4)).done;
  assert.equal(exit, 0, stdout + stderr);
  assertLanded(box, count);
  return { killed, turns: box.read("../home/turns").split("\n").length - 1 };
}

/** The seconds that a run takes over independent tasks, each of which keeps its agent busy for `pause` seconds. */
export async function time(box, count, pause, jobs) {
  const tasks = range(count).map((n) => task(`T${n}`, "todo", `checks: test -f T${n}`));
  const agent = `sleep ${pause}; touch "$LOOPFILE_TASK"; loopfile finish "$LOOPFILE_TASK"`;
  box.write({ "plan.md": plan(...tasks), "../agent.sh": agent }).commit();
  const began = performance.now();
  const { exit, stdout, stderr } = await box.start(RUN(box, jobs)).done;
  const seconds = (performance.now() - began) / 1000;
  assert.equal(exit, 0, stdout + stderr);
  assertLanded(box, count);
  return seconds;
}

/** Clones of one bare repository share the plan and the branch. */
export async function share(box, clones, count) {
  prepare(box, count, 0);
  const all = range(clones).map((n) => box.clone(`clone-${n}`));
  const results = await Promise.all(
    all.map(
      (clone) =>
        clone.start(RUN(box, 2, "--remote", "origin", "--push"), { PAIRED: "0", PAUSE: "0.3" })
          .done,
    ),
  );
  for (const { exit, stdout, stderr } of results) assert.equal(exit, 0, stdout + stderr);
  for (const clone of all) {
    clone.git("pull", "--quiet", "--ff-only");
    assertLanded(clone, count);
  }
  assert.equal(box.read("../home/turns").split("\n").length - 1, count);
  return { finished: results.map(({ stdout }) => JSON.parse(stdout).finished.length) };
}
