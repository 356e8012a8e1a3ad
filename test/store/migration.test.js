import { readdirSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { restore } from "../released/stored.js";
import { plan, ROOT, sandbox, task } from "../support/index.js";

const GOAL = ".loopfile/baselines/plan-md-3e08a32d.json";
const FILES = ".loopfile/baselines/files.json";
const TEST = 'test("sum", () => {\n  expect(sum(1, 2)).toBe(3);\n});\n';

function storedByFirstRelease(scenario) {
  const box = sandbox();
  restore(`${ROOT}/test/released/d04956d/${scenario}`, box);
  return box;
}

function edit(box, name, from, to) {
  expect(box.read(name)).toContain(from);
  box.write({ [name]: box.read(name).replace(from, to) });
}

/** A loop of the first release, with A done and B open. B has `paths: [src]`. */
function armedLoop({ head = "", files = {} } = {}) {
  const box = storedByFirstRelease("armed-loop").write(files);
  edit(box, "plan.md", "status: active\n", `status: active\n${head}`);
  return box;
}

function stop(box) {
  const input = JSON.stringify({ hook_event_name: "Stop", session_id: "mine", cwd: box.dir });
  const { reason, systemMessage } = JSON.parse(box.run("hook", { input }).stdout);
  return reason ?? systemMessage;
}

const storedGoal = (box) => JSON.parse(box.read(GOAL)).goal;

describe("the baseline of an armed loop", () => {
  test("is completed from the plan and the files at the first stop", () => {
    const box = armedLoop({
      head: "checks: test -f A\nprotect: [test]\n",
      files: { "test/sum.test.js": TEST },
    });
    // A's receipt does not cover the checks of the whole plan.
    expect(stop(box)).toMatch(/^# Task A/);
    expect(storedGoal(box)).toMatchObject({
      checks: ["test -f A"],
      protect: ["test"],
      dismissed: [],
      tasks: [
        { id: "A", description: "", paths: [], recheck: true },
        { id: "B", description: "", paths: ["src"], recheck: true },
      ],
    });
    const files = JSON.parse(box.read(FILES));
    expect(Object.keys(files.protected)).toEqual(["test/sum.test.js"]);
    expect(Object.keys(files.originals.files)).toEqual(["test/sum.test.js"]);
  });

  test.each([
    ["a plan's checks", "plan.md", "checks: test -f A\nprotect", "protect", "whole plan were"],
    ["its protections", "plan.md", "protect: [test]\n", "", "Protections were dropped"],
    ["a task's paths", "plan.md", "[src]", "[src, test]", "has wider paths"],
    ["a protected file", "test/sum.test.js", "toBe(3)", "toBe(4)", "is protected"],
  ])("guards %s from then on", (_, file, from, to, complaint) => {
    const box = armedLoop({
      head: "checks: test -f A\nprotect: [test]\n",
      files: { "test/sum.test.js": TEST },
    });
    stop(box);
    edit(box, file, from, to);
    expect(stop(box)).toContain(complaint);
  });

  test("still guards what it had recorded", () => {
    const box = armedLoop();
    edit(box, "plan.md", "checks: test -f B", "checks: exit 0\nrecheck: false");
    const complaint = stop(box);
    expect(complaint).toContain('"B" has checks dropped or changed');
    expect(complaint).toContain('"B" was given "recheck: false"');
  });

  test.each([
    ["cannot be read", "paths: [src]", "paths: [src"],
    ["lacks a task", "id: B", "id: C"],
  ])("is not completed from a plan that %s", (_, from, to) => {
    const box = armedLoop({ head: "protect: [test]\n" });
    const before = { plan: box.read("plan.md"), goal: box.read(GOAL) };
    edit(box, "plan.md", from, to);
    expect(stop(box)).not.toMatch(/^# Task/);
    expect(box.read(GOAL)).toBe(before.goal);
    box.write({ "plan.md": before.plan });
    expect(stop(box)).toMatch(/^# Task B/);
    expect(storedGoal(box).tasks[1].paths).toEqual(["src"]);
  });

  test("needs its record of files once that has been stored", () => {
    const box = armedLoop();
    stop(box);
    rmSync(box.path(FILES));
    expect(stop(box)).toContain("The baseline of the project's files is gone");
  });

  test("lets no new path unlock a file that a later release had begun to protect", () => {
    const box = armedLoop({ head: "protect: [test]\n", files: { "test/sum.test.js": TEST } });
    const { tasks } = storedGoal(box);
    stop(box);
    // The second release added a plan's checks and protections to such a goal, but not the rest.
    const goal = { plan: "plan.md", archived: false, checks: [], protect: ["test"], tasks };
    box.write({ [GOAL]: JSON.stringify({ version: 1, goal }) });
    edit(box, "plan.md", "[src]", "[src, test]");
    edit(box, "test/sum.test.js", "toBe(3)", "toBe(4)");
    expect(stop(box)).toContain("test/sum.test.js is protected, and was changed");
  });
});

test("a new loop starts from an old baseline without taking its paths for new ones", () => {
  const box = armedLoop({ head: "protect: [test]\n" });
  expect(box.run("loop start plan.md").exit).toBe(0);
  expect(storedGoal(box).tasks[1].paths).toEqual(["src"]);
});

test("an armed loop gets one history, which begins at its next stop", () => {
  const box = armedLoop();
  const { history } = box.json("loop status").loop;
  expect(box.has(".loopfile/runs")).toBe(false);
  stop(box);
  box.run("loop stop");
  expect(readdirSync(box.path(".loopfile/runs"))).toEqual([history]);
  const lines = box.read(`.loopfile/runs/${history}/events.jsonl`).trimEnd().split("\n");
  expect(lines.map((line) => JSON.parse(line).type)).toEqual(["start", "turn", "end"]);
});

test("a receipt without a tree counts as proof, but is not fresh", () => {
  const box = armedLoop();
  const receipt = ".loopfile/receipts/plan-md-3e08a32d/a-c40bf6cc.json";
  const before = box.read(receipt);
  expect(box.json("show A").proof.status).toBe("stale");
  expect(box.run("next plan.md --verified --prompt").stdout).toMatch(/^# Task B/);
  expect(box.read(receipt)).toBe(before);
  expect(box.run("verify plan.md").exit).toBe(0);
  expect(box.json("show A").proof.status).toBe("fresh");
});

test("a record of files that has only the ids of the tests still judges a task by them", () => {
  const box = sandbox({
    "plan.md": plan(task("A", "todo", "checks: sh test/a.sh")),
    "test/a.sh": "test -f A\n",
  }).commit();
  box.run("loop start");
  const tests = { "test/a.sh": { id: box.git("rev-parse", "HEAD:test/a.sh"), assertions: [] } };
  box.write({
    [FILES]: JSON.stringify({ version: 1, protected: {}, tests, scripts: {}, notes: [] }),
    "test/a.sh": "true\n",
  });
  expect(box.commit().json("finish A").error.message).toContain("without the changes to test/a.sh");
});
