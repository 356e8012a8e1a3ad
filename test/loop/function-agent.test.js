// These use the built library in this process, as a program on an agent SDK would.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { checkDone, claim, edit, finish, log, run, step } from "../../dist/lib/node.js";
import { plan, sandbox, task } from "../support/index.js";

const checked = (id) => task(id, "todo", `checks: test -f ${id}`);
const project = () => sandbox({ "plan.md": plan(checked("A"), checked("B")) });
const work = ({ task, cwd }) => writeFileSync(join(cwd, task.id), "");
const runIn = (box, agent, more) => run("plan.md", { cwd: box.dir, backoff: 1, agent, ...more });

describe("an agent that is a function", () => {
  test("has its cost and tokens counted, and is held to a budget", async () => {
    const box = project();
    const agent = async (turn) => {
      work(turn);
      return { cost: 2, tokens: { input: 10, output: 5 }, output: "I made it." };
    };
    expect(await runIn(box, agent, { maxCost: 1 })).toMatchObject({ ending: "budget", cost: 2 });
    const { turns } = await log(undefined, { cwd: box.dir });
    expect(turns).toMatchObject([{ task: "A", outcome: "done", tokens: { input: 10, output: 5 } }]);
    expect(box.read(turns[0].outputFile)).toBe("I made it.\n");
  });

  test.each([Number.NaN, "2", -1])("cannot switch a budget off with the cost %s", async (cost) => {
    const ran = runIn(project(), async () => ({ cost }), { maxCost: 1 });
    await expect(ran).rejects.toMatchObject({
      code: "usage",
      message: expect.stringContaining('"cost"'),
    });
  });

  test("that gives no cost is not taken as free", async () => {
    const summary = await runIn(project(), async (turn) => void work(turn), { maxCost: 1 });
    expect(summary).toMatchObject({ ending: "budget", uncounted: { turns: 1, cost: null } });
  });

  test("loses no try to a limit", async () => {
    let limits = 4;
    const agent = async (turn) => (limits-- > 0 ? { limit: { resetAt: new Date() } } : work(turn));
    expect(await runIn(project(), agent, { tries: 1 })).toMatchObject({
      ending: "done",
      iterations: 2,
    });
  });

  test("that keeps throwing ends the run with its error, and blocks no task", async () => {
    const box = project();
    const summary = await runIn(box, () => Promise.reject(new Error("No key")));
    expect(summary).toMatchObject({
      ending: "agent-failed",
      reasons: [expect.stringContaining("No key")],
    });
    expect(box.json("check-done").counts.todo).toBe(2);
  });

  test("is told when its turn has timed out", async () => {
    const agent = ({ signal }) =>
      new Promise((resolve) => signal.addEventListener("abort", () => resolve()));
    const { reasons } = await runIn(project(), agent, { timeout: 10, tries: 1 });
    expect(reasons).toEqual([expect.stringContaining("The agent timed out")]);
  });

  test("counts as the agent when it calls the library", async () => {
    const agent = async ({ task }) => {
      if (!task) return;
      await edit(task.id, { checks: ["test -d ."] });
      await finish(task.id);
    };
    expect(await runIn(project(), agent)).toMatchObject({ ending: "invalid", verdict: "invalid" });
  });

  test("works in each job's own worktree", async () => {
    const box = project().commit();
    box.sh("git config user.name Test; git config user.email test@invalid");
    const agent = async (turn) => {
      work(turn);
      await finish(turn.task.id);
      return { cost: 1 };
    };
    expect(await runIn(box, agent, { jobs: 2 })).toMatchObject({ ending: "done", cost: 2 });
    expect(box.git("log", "--format=%s", "-2").split("\n").sort()).toEqual(["A: A", "B: B"]);
  });
});

test("a program can loop on step", async () => {
  const { dir: cwd } = project();
  let next = await step("plan.md", { cwd });
  for (; next.prompt; next = await step("plan.md", { cwd })) work({ task: next.task, cwd });
  expect(next).toMatchObject({ verdict: "done", summary: { iterations: 2 } });
});

test("run with dryRun calls no agent", async () => {
  const box = project();
  expect(await runIn(box, work, { dryRun: true })).toMatchObject({
    tasks: [{ id: "A" }, { id: "B" }],
  });
  expect(box.has("A")).toBe(false);
});

test("a loop on claim and finish ends with fresh proof", async () => {
  const options = { cwd: project().dir, fresh: true };
  const offered = [];
  while (offered.length < 6) {
    const next = await claim("plan.md", options);
    if (!next.task) break;
    offered.push(`${next.action} ${next.task.id}`);
    work({ task: next.task, cwd: options.cwd });
    await finish(next.task.id, "plan.md", options);
  }
  expect(offered).toEqual(["work A", "work B", "verify A"]);
  expect((await checkDone("plan.md", options)).verdict).toBe("done");
});
