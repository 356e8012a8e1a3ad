import { readdirSync, renameSync } from "node:fs";
import { expect, test } from "vitest";
import { finishUntilTimeout, isAlive, plan, ROOT, sandbox, task, until } from "../support/index.js";

function withoutProc(files) {
  const box = sandbox(files);
  box.env.NODE_OPTIONS = `--require ${JSON.stringify(`${ROOT}/test/support/hide-proc.cjs`)}`;
  return box;
}

/** A run whose agent hangs, and the name that stands for the run's process. */
async function hangingRun(box) {
  const run = box.start([
    "run",
    "--",
    "sh",
    "-c",
    "echo $$ > pid.tmp; mv pid.tmp pid; exec env -i sleep 300",
  ]);
  await until(() => box.has("pid") && box.knowsAgent());
  return { ...run, owner: readdirSync(box.path(".loopfile/running"))[0] };
}

test("a lock is kept for its living owner, and taken from a process that only has its id", async () => {
  const box = withoutProc({ "plan.md": plan(task("A"), task("B")) });
  const { child, done, owner } = await hangingRun(box);
  const [pid, start, ...rest] = owner.split("-");
  expect(start).toMatch(/^[A-Z][a-z]{2}[A-Z][a-z]{2}\d+$/);
  box.write({ [`.loopfile/lock/${owner}`]: "" });
  expect(
    box.run("start B", { timeout: 1500, killSignal: "SIGKILL", env: { TZ: "Asia/Tokyo" } }).exit,
  ).toBe(null);
  const earlier = [pid, "ThuJan291000002026", ...rest].join("-");
  renameSync(box.path(`.loopfile/lock/${owner}`), box.path(`.loopfile/lock/${earlier}`));
  expect(box.run("start B").exit).toBe(0);
  child.kill("SIGINT");
  await done;
});

test("a time-out ends a check's detached children, with the mark or without", () => {
  const box = withoutProc({
    "plan.md": plan(task("A", "todo", "checks: node check.cjs")),
    "check.cjs": `const start = (env) => require("child_process").spawn("/bin/sleep", ["300"], { detached: true, env }).pid;
      require("fs").writeFileSync("pids", [start(process.env), start({})].join());`,
  });
  expect(finishUntilTimeout(box, ["pids"]).error.message).toContain("timed out");
  const [marked, unmarked] = box.read("pids").split(",");
  expect(isAlive(marked)).toBe(false);
  expect(isAlive(unmarked)).toBe(false);
});

test("the next run ends the agent of a killed one", async () => {
  const box = withoutProc({ "plan.md": plan(task("A")) });
  const { child, done } = await hangingRun(box);
  child.kill("SIGKILL");
  await done;
  expect(isAlive(box.read("pid"))).toBe(true);
  expect(
    box.run(["run", "--max-wait", "0", "--", "sh", "-c", 'loopfile finish "$LOOPFILE_TASK"']).exit,
  ).toBe(0);
  expect(isAlive(box.read("pid"))).toBe(false);
});
