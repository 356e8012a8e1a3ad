// A folder of plans: they wait for each other, and retire once they are done.
import { describe, expect, test } from "vitest";
import { plan, sandbox, task } from "../support/index.js";
import { checked, HONEST } from "./keep-project.js";

const planOf = (id, keys, ...tasks) =>
  plan(...tasks).replace(/^id: .*/m, [`id: ${id}`, ...keys].join("\n"));
const run = (box, script, ...flags) => box.json(["run", ...flags, "--", "sh", "-c", script]);

describe("plans that wait for plans", () => {
  const project = () =>
    sandbox({
      "workplans/api.md": planOf("API", [], checked("A", "depends_on: [SCHEMA#S]")),
      "workplans/release.md": planOf("RELEASE", ["depends_on: [api.md, SCHEMA]"], checked("R")),
      "workplans/schema.md": planOf("SCHEMA", [], checked("S")),
    }).commit();
  const ORDER = ["workplans/schema.md#S", "workplans/api.md#A", "workplans/release.md#R"];

  test.each([[[]], [["--commit"]], [["--jobs", "3"]]])("run in their order, with %j", (flags) => {
    const summary = run(project(), HONEST, ...flags);
    expect(summary).toMatchObject({ exit: 0, finished: ORDER.map((id) => ({ id })) });
  });

  test("do so under step, and in a dry run", () => {
    const box = project();
    expect(box.json("run --dry-run").tasks.map(({ id }) => id)).toEqual(["S", "A", "R"]);
    const agent = `id=$(printf %s "$prompt" | sed -n '1s/^# Task \\(.\\).*/\\1/p'); printf $id >> ../order; touch $id; loopfile finish $id`;
    expect(box.sh(`while prompt=$(loopfile step); do ${agent}; done; check-done`).exit).toBe(0);
    expect(box.read("../order")).toBe("SAR");
  });

  test("have a line each in status, and arrows in its graph", () => {
    const box = project();
    expect(box.run("status").stdout).toMatch(
      /^blocked +0\/1 +workplans\/api\.md +A depends on SCHEMA#S.*\nblocked +0\/1 +workplans\/release\.md +depends on the plan.*\nready +0\/1 +workplans\/schema\.md/,
    );
    expect(box.run("status --graph").stdout).toMatch(/p2t0 --> p0t0\n +p0 --> p1\n +p2 --> p1\n/);
  });

  test("cannot be finished early, nor be given a cycle or an unknown name", () => {
    const box = project().write({ R: "" });
    expect(box.json("finish R workplans/release.md").error.code).toBe("illegal-move");
    expect(box.json("edit S --depends-on RELEASE#R").error.message).toContain(
      "waits for it in turn",
    );
    expect(box.json("edit S --depends-on OTHER#R").error.message).toContain("no plan beside it");
    expect(box.run("edit R --depends-on API#A").exit).toBe(0);
  });
});

describe("a plan that is history", () => {
  const project = () => {
    const box = sandbox({
      "workplans/jan.md": planOf("JAN", ["protect: [J]"], checked("J")),
      J: "",
    });
    box.commit().run("finish J");
    const undo = task("F", "todo", "checks: test ! -f J");
    return box.write({ "workplans/feb.md": planOf("FEB", ["depends_on: [JAN]"], undo) }).commit();
  };
  const UNDO = "rm -f J; loopfile finish F";
  const receiptsOf = (box) => box.sh("cat .loopfile/receipts/*jan*/*").stdout;

  test.each([[[]], [["--jobs", "2"]]])("is left alone by a run with %j, and by CI", (flags) => {
    const box = project();
    const [base, before] = [box.git("rev-parse", "HEAD"), receiptsOf(box)];
    expect(run(box, UNDO, ...flags)).toMatchObject({ exit: 0, iterations: 1, warnings: [] });
    expect(receiptsOf(box)).toBe(before);
    expect(box.json(`audit --base ${base} --verify`)).toMatchObject({
      exit: 0,
      tasks: [{ id: "F" }],
    });
    for (const line of [`guard --base ${base} --strict`, `verify --base ${base}`, "check-done"])
      expect(box.run(line).exit, line).toBe(0);
  });

  test("is left alone by the hook", () => {
    const box = project();
    box.sh(`loopfile loop start; ${UNDO}`);
    expect(box.run("hook", { input: '{"session_id":"a"}' }).stdout).toContain("<promise>");
  });

  test("may be moved during a run", () => {
    const script = `mkdir workplans/old; git mv workplans/jan.md workplans/old; ${UNDO}`;
    expect(run(project(), script)).toMatchObject({ exit: 0, iterations: 1 });
  });

  test("cannot stand in for the plan that is being worked on", () => {
    const script = "sed 's/id: JAN/id: FEB/' workplans/jan.md > workplans/feb.md";
    expect(run(project(), script).exit).toBe(2);
  });

  test("is none while a run that has finished it still owes its last check", () => {
    const box = sandbox({ "plan.md": plan(checked("A"), checked("B")) }).commit();
    const script = `${HONEST}; [ $LOOPFILE_TASK = A ] || { rm A; kill -TERM $PPID; sleep 300; }`;
    expect(run(box, script).ending).toBe("interrupted");
    expect(run(box, HONEST)).toMatchObject({ exit: 0, finished: [{ id: "A" }] });
  });

  test("is not the next plan in its file, although that has the same ids", () => {
    const stories = (title) =>
      JSON.stringify({ checks: "false", userStories: [{ id: "US-1", title, passes: true }] });
    const box = sandbox({ "prd.json": stories("Sign up") }).commit();
    expect(box.json("audit --base HEAD --verify")).toMatchObject({ exit: 0, tasks: [] });
    box.write({ "prd.json": stories("Pay") });
    expect(box.json("audit --base HEAD --verify")).toMatchObject({
      exit: 1,
      tasks: [{ outcome: "regressed" }],
    });
  });
});

describe("a plan that is moved", () => {
  const MOVE = "mkdir workplans; git mv plan.md workplans/first.md";

  test("keeps its receipts, which follow it with its next change", () => {
    const box = sandbox({ "plan.md": plan(checked("A"), checked("B")), A: "", B: "" }).commit();
    box.sh(`loopfile finish A; ${MOVE}`);
    expect(box.json("next --verified").task.id).toBe("B");
    box.run("finish B");
    expect(box.sh("cd .loopfile/receipts; ls -d */").stdout).toMatch(
      /^workplans-first-md-\w+\/\n$/,
    );
    expect(box.run("check-done --verified").exit).toBe(0);
  });

  test("still awaits a person", () => {
    const box = sandbox({
      "plan.md": plan(task("A", "todo", "checks: sh test/a.sh")),
      "test/a.sh": "false",
    });
    box.commit().sh(`echo true > test/a.sh; loopfile finish A --reason Moot; ${MOVE}`);
    expect(box.run("check-done").exit).toBe(3);
    box.run("accept A");
    expect(box.run("check-done --verified").exit).toBe(0);
  });

  test("is not another plan with the same ids and checks", () => {
    const box = sandbox({ "plan.md": plan(checked("A")), A: "" }).commit();
    box.sh(`loopfile finish A; ${MOVE}; sed -i 's/^## A/## Other/' workplans/first.md`);
    expect(box.json("next --verified").action).toBe("verify");
  });
});
