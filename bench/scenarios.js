// What the stress run shows in full, and the tests in a quick form. Each throws when its claim does not hold.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { plan, task } from "../test/support/plans.js";

const range = (count) => Array.from({ length: count }, (_, index) => index);
const tasksOf = (count, status, more = () => []) =>
  range(count).map((n) => task(`T${n}`, status, ...more(n)));

async function succeed(box, args) {
  const { exit, stderr } = await box.start(args).done;
  assert.equal(exit, 0, stderr);
}

/** Claims and works until the plan is done. Gives the ids that this worker was handed. */
async function work(box, flags, onTask, onWait = () => sleep(50)) {
  const ids = [];
  for (;;) {
    const { exit, stdout, stderr } = await box.start(["next", "--claim", ...flags]).done;
    if (exit === 1) return ids;
    assert.ok(exit === 0 || exit === 4, stderr);
    if (exit === 0) ids.push(stdout.trim());
    await (exit === 0 ? onTask(stdout.trim()) : onWait());
  }
}

function assertEachOnce(lists, count) {
  assert.deepEqual(
    lists.flat().sort(),
    range(count)
      .map((n) => `T${n}`)
      .sort(),
  );
}

/** Workers drain one plan: each task is claimed once, and no write is lost. */
export async function drain(box, workers, count) {
  box.write({ "plan.md": plan(...tasksOf(count, "todo")) });
  const claimed = range(workers).map((n) =>
    work(
      box,
      ["--worker", `w${n}`],
      (id) => succeed(box, ["finish", id, "--worker", `w${n}`]),
      () => sleep(300),
    ),
  );
  assertEachOnce(await Promise.all(claimed), count);
  assert.equal(box.read("plan.md"), plan(...tasksOf(count, "done")).replace("active", "done"));
  const [log] = readdirSync(box.path(".loopfile/logs"));
  assert.equal(box.read(`.loopfile/logs/${log}`).trimEnd().split("\n").length, 2 * count);
}

/** Writers are killed at random moments: each leaves the old file or the new one, and the next command works. */
export async function kill(box, writers) {
  const old = plan(...tasksOf(2000, "todo"));
  const changed = old.replace("status: todo", "status: done");
  box.write({ "plan.md": old });
  let began = performance.now();
  await succeed(box, "finish T0");
  let span = performance.now() - began;
  const seen = { old: 0, changed: 0, locked: 0 };
  for (const nth of range(writers)) {
    box.write({ "plan.md": old });
    const { child, done } = box.start("finish T0");
    // A fixed sequence that covers the writer's life evenly.
    await sleep(span * (0.3 + 0.8 * ((nth * 0.618034) % 1)));
    child.kill("SIGKILL");
    await done;
    assert.ok(
      [old, changed].includes(box.read("plan.md")),
      "The plan is neither the old one nor the new one.",
    );
    seen[box.read("plan.md") === old ? "old" : "changed"]++;
    if (box.has(".loopfile/lock")) seen.locked++;
    began = performance.now();
    await succeed(box, "finish T1");
    span = performance.now() - began;
    assert.deepEqual(readdirSync(box.dir).sort(), [".loopfile", "plan.md"]);
  }
  return seen;
}

/** Workers in worktrees or clones drain a plan with overlapping paths, and merge their own work. */
export async function team(box, kind, workers, count) {
  const pathOf = (n) =>
    ["src/a", "src/a/deep", "src/b", "docs", "lib/x", "lib/y", "lib", "test"][n % 8];
  box
    .write({ "plan.md": plan(...tasksOf(count, "todo", (n) => [`paths: [${pathOf(n)}]`])) })
    .commit();
  const trees = range(workers).map((n) =>
    kind === "clones" ? box.clone(`w${n}`) : box.worktree(`w${n}`),
  );
  const upstream = kind === "clones" ? "origin" : ".";
  if (kind !== "clones") box.git("checkout", "--quiet", "--detach");
  const held = new Map();

  const claimed = trees.map((tree, n) => {
    const flags = ["--worker", `w${n}`, ...(kind === "clones" ? ["--remote", "origin"] : [])];
    const pull = () => tree.git("pull", "--quiet", "--no-rebase", "--no-edit", upstream, "main");
    const onTask = async (id) => {
      const path = pathOf(Number(id.slice(1)));
      const rival = [...held.values()].find(
        (other) => `${other}/`.startsWith(`${path}/`) || `${path}/`.startsWith(`${other}/`),
      );
      assert.equal(rival, undefined, `${path} was handed out while ${rival} was held.`);
      held.set(id, path);
      tree.write({ [`${path}/${id}.txt`]: id });
      await succeed(tree, ["team", "check", ...flags]);
      held.delete(id);
      await succeed(tree, ["finish", id, ...flags]);
      // These git calls do not yield, so two merges never cross.
      tree.commit();
      pull();
      tree.git("push", "--quiet", upstream, "HEAD:main");
    };
    const onWait = async () => {
      await sleep(300);
      pull();
    };
    return work(
      tree,
      flags,
      (id) => (id === "WP" ? succeed(tree, ["finish", id, ...flags]) : onTask(id)),
      onWait,
    );
  });
  assertEachOnce(
    (await Promise.all(claimed)).flat().filter((id) => id !== "WP"),
    count,
  );
  for (const n of range(count)) assert.equal(trees[0].read(`${pathOf(n)}/T${n}.txt`), `T${n}`);
}
