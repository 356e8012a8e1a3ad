import { describe, expect, test } from "vitest";
import { plan, sandbox, task } from "../support/index.js";
import { checked, filesOf, goBack, ONE, project, TWO } from "./keep-project.js";

/** The agent has only its prompt. `$id` is the task in that. */
const HONEST = 'touch "$id"; loopfile finish "$id"';

/** Runs the README's loop. Gives the last exit of `step`, that of `check-done`, and what was said. */
function loop(box, agent, flags = "") {
  const script = `turns=0
while prompt=$(loopfile step plan.md ${flags}); ended=$?; [ $ended = 0 ]; do
  turns=$((turns + 1)); [ $turns -le 40 ] || exit 99
  id=$(printf %s "$prompt" | sed -n '1s/^# Task \\([^:]*\\):.*/\\1/p')
  { ${agent}
  } >&2
done
check-done plan.md >&2; echo "[$ended, $?, $turns]"`;
  const { stdout, stderr } = box.exec("sh", ["-c", script]);
  const [step, checkDone, turns] = JSON.parse(stdout);
  return { step, checkDone, turns, said: stderr };
}

describe("a shell loop on step", () => {
  test.each([
    ["in a repository", () => project({ "plan.md": TWO })],
    ["outside one", () => sandbox({ "plan.md": TWO })],
  ])("works a plan off %s, and asking again hides nothing from the log", (_name, make) => {
    const box = make();
    expect(loop(box, HONEST)).toMatchObject({ step: 1, checkDone: 0, turns: 2 });
    expect(box.run("step plan.md")).toMatchObject({ exit: 1, stdout: "" });
    expect(box.json("log")).toMatchObject({
      kind: "step",
      ending: "done",
      turns: [
        { turn: 1, task: "A", outcome: "done", files: ["A"] },
        { turn: 2, task: "B", outcome: "done", files: ["B"] },
      ],
    });
  });

  test("prints the prompt and nothing else, and with --json the report too", () => {
    const box = project({ "plan.md": TWO });
    const { stdout, stderr } = box.run("step plan.md");
    expect(stdout).toBe(box.read(box.json("log").turns[0].promptFile));
    expect(stderr).toContain("[1/20] A");
    box.sh("touch A");
    expect(box.json("step plan.md")).toMatchObject({
      exit: 0,
      verdict: "ready",
      action: "work",
      task: { id: "B" },
      counts: { done: 1, in_progress: 1 },
      prompt: expect.stringMatching(/^# Task B/),
    });
  });

  test("tries once more with the failure in the prompt, and then blocks", () => {
    const box = project();
    const ended = loop(box, 'date +%N >> work; printf %s "$prompt" > ../prompt');
    expect(ended).toMatchObject({ step: 3, checkDone: 3, turns: 2 });
    expect(box.read("../prompt")).toContain("The check `test -f A` exited 1");
  });

  test("exits 3 at the cap, and the same line goes on from there", () => {
    const box = project({ "plan.md": TWO });
    const flags = "--max-iterations 1";
    expect(loop(box, HONEST, flags)).toMatchObject({ step: 3, checkDone: 1, turns: 1 });
    expect(loop(box, HONEST, flags)).toMatchObject({ step: 1, checkDone: 0, turns: 1 });
  });

  test.each([
    ["removes Loopfile's files", "git clean -qfdx -e A"],
    ["stops the loop", "loopfile loop stop; loopfile loop stop"],
  ])("ends although the agent adds a task in each turn, and %s", (_name, habit) => {
    const agent = `${HONEST.replace('touch "$id"', "echo more >> A")}; loopfile add "More $turns"; ${habit}`;
    expect(loop(project(), agent, "--max-iterations 4")).toMatchObject({ step: 3, turns: 4 });
  });

  test.each([
    ["rewrites its check", "sed -i 's/test -f A/test -d ./' plan.md", 2],
    ["edits it with the command", "loopfile edit A --check 'test -d .'", 2],
    ["stops the loop first", "loopfile loop stop; sed -i 's/test -f A/test -d ./' plan.md", 2],
    ["removes the baseline too", "sed -i 's/test -f A/test -d ./' plan.md; git clean -qfdx", 2],
    ["cancels its task", "loopfile cancel A --reason 'Too hard'", 3],
  ])("is not done, and nor is check-done, when the agent %s", (_name, cheat, exit) => {
    const ended = loop(project(), `${cheat}; touch work; loopfile finish A`);
    expect(ended).toMatchObject({ step: exit, checkDone: exit });
  });

  test("reviews a turn once the agent has mended the plan that it broke", () => {
    const box = project();
    const agent = `if [ -n "$id" ]; then touch A; mv plan.md ../; else mv ../plan.md .; fi`;
    expect(loop(box, agent)).toMatchObject({ step: 1, checkDone: 0, turns: 2 });
    expect(box.json("log").turns).toMatchObject([{ task: "A", outcome: "done" }, { task: null }]);
  });

  test("follows a checklist's item to which the agent adds a remark", () => {
    const box = project({ "plan.md": "- [ ] Write it\n- [ ] Ship it\n" });
    const agent = "sed -i 's/^- \\[-\\] \\(.*\\)/- [x] \\1 (done well)/' plan.md";
    expect(loop(box, agent)).toMatchObject({ step: 1, checkDone: 0, turns: 2 });
  });

  test("exits 4 while another worker holds the rest, and 2 on a missing plan", () => {
    const box = project();
    box.run("start A --worker ann");
    expect(box.json("step plan.md")).toMatchObject({ exit: 4, verdict: "waiting" });
    expect(box.json("step gone.md")).toMatchObject({ exit: 2, verdict: "invalid" });
  });

  test("says what the agent has wiped of the user's work", () => {
    const box = project().write({ "notes.md": "mine" });
    const { said } = loop(box, `git clean -qfd; ${HONEST}`);
    expect(goBack(box, said).exit).toBe(0);
    expect(box.read("notes.md")).toBe("mine");
  });

  test("runs the plan's check at most twice more than there are tasks", () => {
    const tasks = ["A", "B", "C"].map((id) => checked(id));
    const counting = plan(...tasks).replace("active\n", "active\nchecks: echo >> ../count\n");
    const box = project({ "plan.md": counting });
    expect(loop(box, HONEST, "--commit").step).toBe(1);
    expect(box.read("../count")).toHaveLength(tasks.length + 2);
  });
});

describe("step --commit", () => {
  test("commits each task's work over all its turns, and nothing of the user's", () => {
    const box = project({ "plan.md": TWO, ".gitignore": ".env\n" });
    box.write({ "draft.md": "mine", ".env": "hunter2" });
    const agent = `if [ -f "$id.first" ]; then ${HONEST}; else touch "$id.first"; : > .gitignore; fi`;
    const ended = loop(box, agent, "--commit");
    expect(ended).toMatchObject({ step: 1, checkDone: 0, turns: 4 });
    expect(ended.said).toContain("Git no longer ignores .env");
    expect(box.git("log", "--format=%s")).toBe("B: B\nA: A\nChange");
    expect(filesOf(box, "HEAD^")).toEqual([".gitignore", "A", "A.first", "plan.md"]);
    expect(box.git("status", "--porcelain")).toBe("?? .env\n?? draft.md");
    expect(box.git("for-each-ref", "refs/loopfile/tasks")).toBe("");
  });

  test("keeps check-done from saying done while a commit is refused", () => {
    const box = project().write({ ".git/hooks/pre-commit": "#!/bin/sh\necho No; exit 1\n" });
    expect(loop(box, HONEST, "--commit")).toMatchObject({ step: 3, checkDone: 3 });
    box.sh("rm .git/hooks/pre-commit");
    expect(loop(box, HONEST, "--commit")).toMatchObject({ step: 1, checkDone: 0, turns: 0 });
    expect(filesOf(box)).toContain("A");
  });

  test("stops when another branch is checked out between two calls", () => {
    const box = project();
    const ended = loop(box, `git checkout -qb other; ${HONEST}`, "--commit");
    expect(ended).toMatchObject({ step: 3, checkDone: 3 });
    expect(box.git("rev-list", "--count", "--branches")).toBe("1");
  });
});

describe("while a turn is open", () => {
  test("check-done waits for the review", () => {
    const box = project();
    box.sh("loopfile step; touch A; loopfile finish A");
    expect(box.json("check-done")).toMatchObject({
      exit: 4,
      reasons: [expect.stringContaining("open turn")],
    });
    expect(box.run("step").exit).toBe(1);
    expect(box.run("check-done").exit).toBe(0);
  });

  test("loop stop closes it, and then a person's edit counts as theirs", () => {
    const box = project();
    box.run("step plan.md");
    expect(box.json("loop stop").changed).toBe(true);
    expect(box.read("plan.md")).toBe(ONE);
    expect(box.json("log").ending).toBe("stopped");
    box.run(["edit", "A", "--check", "test -f B"]);
    const ended = loop(box, "touch B");
    expect(ended).toMatchObject({ step: 1, checkDone: 0, turns: 1 });
    expect(ended.said).toContain("A person changed the plan");
  });

  test("the loop keeps its flags, so an agent cannot step past the judge", () => {
    const box = project();
    box.sh("loopfile step --judge false; touch A");
    const { exit, stdout, stderr } = box.run("step");
    expect({ exit, stdout }).toEqual({
      exit: 0,
      stdout: expect.stringContaining("the judge exited 1"),
    });
    expect(stderr).toContain("keeps the flags");
  });

  test("another plan has a loop of its own", () => {
    const box = project({ "other.md": plan(task("X", "todo")) });
    expect(box.json("step plan.md").task.id).toBe("A");
    expect(box.json("step other.md").task.id).toBe("X");
  });
});
