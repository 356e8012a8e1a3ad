import { describe, expect, test } from "vitest";
import { audit, checkDone, verify } from "../dist/lib/node.js";
import { plan, sandbox, task } from "./support/index.js";

const PLAN = plan(task("A", "todo", "checks: test -f A"));
const FILES = { "plan.md": PLAN, A: "a\n", "src/b ü.js": "b\n", ".gitignore": "out/\n" };
const actionIn = (box) => box.json("check-done --fresh").action;

describe("fresh proof", () => {
  const proved = (prepare = "") => {
    const box = sandbox(FILES).commit();
    expect(box.sh(`echo new > new; echo more >> A; ${prepare}\nloopfile finish A`).exit).toBe(0);
    return box;
  };

  test.each([
    ["as it is", ""],
    ["with a link and a deleted file", "ln -s A link; rm src/*"],
    ["with line ends that git converts", "echo '* text=auto' > .gitattributes; printf 'a\\r\\n' > crlf"],
    [
      "with a program, and a folder where a file was",
      "chmod +x new; git add A; rm -r src; touch src; mkdir d; touch d/a d.a d0",
    ],
    ["with a submodule", "git init -q lib; git -C lib commit -q --allow-empty -m Lib"],
  ])("survives a commit and a clone: %s", (_name, prepare) => {
    const box = proved(prepare);
    expect([actionIn(box), actionIn(box.commit()), actionIn(box.clone("other"))]).toEqual([null, null, null]);
  });

  test.each([
    ["an edit", "echo x >> A", "verify"],
    ["an edit that git is told to overlook", "git update-index --assume-unchanged src/*; echo x >> src/*", "verify"],
    ["such an edit to the first file", "git update-index --skip-worktree .gitignore; echo x >> .gitignore", "verify"],
    ["a sparse checkout", "git add --all; git update-index --skip-worktree src/*; rm src/*", null],
    ["a committed edit", "echo x >> A; git commit -qam Edit", "verify"],
    ["a new file", "touch src/c", "verify"],
    ["a deletion", "rm src/*", "verify"],
    ["a rename", "git mv src lib", "verify"],
    ["a change of mode", "chmod +x A", "verify"],
    ["a change of mode that git does not keep", "git config core.fileMode false; chmod +x A new", null],
    ["a stash", "git stash push -q -- A", "verify"],
    ["an edit that is undone", "cp A ../A; echo x >> A; cp ../A A", null],
    ["staging", "git add --all", null],
    ["logs and ignored files", "mkdir out; touch out/a nohup.out src/loop.log", null],
    ["a note in the plan", "echo Note >> plan.md", null],
  ])("after %s", (_name, change, action) => {
    const box = proved();
    box.sh(change);
    expect(actionIn(box)).toBe(action);
  });

  test("is asked for without running a check or writing a file", () => {
    const box = sandbox({ "plan.md": plan(task("A", "todo", "checks: echo >> ../runs")) }).commit();
    box.sh("loopfile finish A; touch later");
    const everything = () => box.sh("find . ../runs -type f -exec cksum {} +").stdout;
    const before = everything();
    expect([actionIn(box), everything()]).toEqual(["verify", before]);
  });

  test("is made of what git would commit", () => {
    const box = proved("chmod +x new; ln -s A link; rm src/*; touch é z 𝐚 ｚ; mkdir d; touch d/a d.a d0");
    const [hash] = box
      .sh("git add --all; git ls-files -z -t --stage -- ':!plan.md' ':!.loopfile' | sha256sum")
      .stdout.split(" ");
    expect(box.sh("cat .loopfile/receipts/*/*").stdout).toContain(hash);
  });

  test("does not depend on which file a command prints into", () => {
    const box = proved("touch said.txt");
    expect(box.sh("loopfile check-done --fresh 2>> said.txt").exit).toBe(0);
    expect(box.sh("loopfile check-done --fresh > new.txt").exit).toBe(0);
    expect(box.sh("loopfile verify >> said.txt; echo More >> said.txt; loopfile check-done --fresh").exit).toBe(0);
  });

  test("that is stale has the changed files in its prompt", () =>
    expect(proved().sh("sleep 0.05; touch notes.txt; loopfile next --fresh --prompt").stdout).toMatch(
      /\nnotes\.txt\n/,
    ));

  test("works in the library", async () => {
    const options = { cwd: proved().write({ later: "" }).dir, fresh: true };
    expect(await checkDone("plan.md", options)).toMatchObject({ verdict: "ready", action: "verify" });
    await verify("plan.md", options);
    expect((await checkDone("plan.md", options)).verdict).toBe("done");
    expect((await audit("plan.md", { ...options, base: "HEAD" })).tasks).toMatchObject([{ outcome: "checked" }]);
  });
});

const withAgent = (script, files) =>
  sandbox({ ...files, "../agent.sh": `cat > ../prompt; cat ../prompt >> ../prompts\n${script}\n` }).commit();
const run = (box, flags = "") => box.json(`run ${flags}--backoff 0 -- sh ../agent.sh`);
const FINISH = 'loopfile finish "$LOOPFILE_TASK"';
const HONEST = `touch "$LOOPFILE_TASK"; ${FINISH}`;
const checked = (id) => task(id, "todo", `checks: test -f ${id} || { echo No ${id}; false; }`);
const TWO = { "plan.md": plan(checked("A"), checked("B")) };

describe("a regression", () => {
  test("reopens the task, with the output and the tasks since in its prompt", () => {
    const box = withAgent(`[ $LOOPFILE_TASK = B ] && rm A; ${HONEST}`, TWO);
    expect(run(box)).toMatchObject({ exit: 0, iterations: 3 });
    expect(box.read("../prompt")).toMatch(/^# Task A[\s\S]*\nNo A\n[\s\S]*finished since.*: B\./);
  });

  test("that comes back blocks, naming both tasks", () => {
    const box = withAgent(`rm -f A B; ${HONEST}`, TWO);
    expect(run(box)).toMatchObject({ exit: 3, reasons: [expect.stringContaining("A and B keep breaking each other")] });
  });

  test("is looked for in a task from before the loop only if it has a receipt", () => {
    const text = plan(task("OLD", "done", "checks: exit 1"), checked("A"), checked("B"));
    const box = withAgent(`[ $LOOPFILE_TASK = B ] && rm A; ${HONEST}`, { "plan.md": text, A: "" });
    box.run("finish A");
    expect(run(box)).toMatchObject({ exit: 0, finished: [{ id: "B" }, { id: "A" }] });
  });
});

test("the prompt and the block reason say that the plan's check failed before the task", () => {
  const files = { "TODO.md": "- [ ] T1 Write\n", ".loopfile/settings.json": '{ "checks": ["echo Old fault; false"] }' };
  const box = withAgent(HONEST, files);
  expect(run(box).reasons.join()).toContain("It failed before this task began.");
  expect(box.read("../prompts").split("# Task T1")[1]).toMatch(/failed before this task began[\s\S]*\nOld fault\n/);
});

describe("the baseline follows the loop", () => {
  test("an added task cannot be dropped", () => {
    const box = withAgent(
      `[ $LOOPFILE_TASK = A ] && loopfile add Hard --id C --check false; [ $LOOPFILE_TASK = B ] && sed -i '/^## C/,$d' plan.md; ${HONEST}`,
      TWO,
    );
    expect(run(box)).toMatchObject({
      exit: 2,
      reasons: expect.arrayContaining([expect.stringMatching(/"C".* was removed/)]),
    });
  });

  test("a test and a script that one task wrote are watched in the next", () => {
    const script = (text) => `echo '{"scripts": {"test": "${text}"}}' > package.json`;
    const [write, wreck] = [
      `echo 'assert(a);' > a.test.js; ${script("test -f A")}`,
      `rm a.test.js; ${script("test -d .")}`,
    ];
    const text = plan(task("A", "todo", "checks: npm test"), task("B"));
    const box = withAgent(`if [ $LOOPFILE_TASK = A ]; then ${write}; else ${wreck}; fi; ${HONEST}`, {
      "plan.md": text,
    });
    expect(run(box).warnings).toEqual([
      expect.stringContaining("a.test.js was deleted"),
      expect.stringContaining("package.json"),
    ]);
  });

  test("a task that had a receipt is checked again, even when that is gone", () => {
    const box = withAgent(`[ $LOOPFILE_TASK = B ] && git clean -fdq; ${HONEST}`, TWO);
    box.sh("touch A; loopfile finish A");
    expect([run(box).exit, box.has("A")]).toEqual([0, true]);
  });

  test("a task from before the loop needs proof once it was seen open", () => {
    const box = sandbox({ "plan.md": plan(task("A", "done", "checks: exit 1"), task("B")) });
    const stopAfter = (edit) => box.sh(`sed -i '${edit}' plan.md; echo '{"session_id":"a"}' | loopfile hook`).stdout;
    box.run("loop start");
    expect(stopAfter("s/status: done/status: todo/")).toContain("# Task A");
    expect(stopAfter("s/status: \\(todo\\|active\\)/status: done/")).toContain("This task is marked done");
  });

  test("a receipt that git brings back does not outweigh a failure", () => {
    const script = `touch A; ${FINISH}; git add -A; git commit -qm Done; rm A; git commit -qm Broken A; loopfile verify; git stash -q`;
    expect(run(withAgent(script, { "plan.md": plan(checked("A")) })).exit).toBe(3);
  });

  test.each([
    ["the loss of its files", `${HONEST}; rm -r .loopfile`, /were removed during the run/],
    [
      "an acceptance",
      `${HONEST}; sed -i 's/checks: test -f B.*/checks: ls/' plan.md; loopfile loop start --accept B`,
      /B:checks/,
    ],
  ])("its end names %s", (_name, script, news) => {
    const { reasons, warnings } = run(withAgent(`[ $LOOPFILE_TASK = B ] || { ${script}; exit; }; ${HONEST}`, TWO));
    expect([...reasons, ...warnings].join()).toMatch(news);
  });

  test("a protected file may change only during the task that names it", () => {
    const text = plan(checked("A"), task("B", "todo", "paths: [spec.txt]")).replace(
      "\n---",
      "\nprotect: spec.txt\n---",
    );
    const exitWhen = (id) =>
      run(
        withAgent(`[ "$LOOPFILE_TASK" = ${id} ] && echo x > spec.txt; ${HONEST}`, { "plan.md": text, "spec.txt": "" }),
      ).exit;
    expect([exitWhen("A"), exitWhen("B")]).toEqual([2, 0]);
  });

  test("tasks that were marked done by hand are settled in one step", () => {
    const tasks = Array.from({ length: 200 }, (_, nth) => task(`T${nth}`, "todo", "checks: echo >> ../runs"));
    const box = withAgent("sed -i 's/status: \\(todo\\|in_progress\\)/status: done/' plan.md", {
      "plan.md": plan(...tasks),
    });
    const { exit, finished } = run(box);
    // The check runs before the first turn, after it, for all the others, and at the end.
    expect([exit, finished.length, box.read("../runs").length]).toEqual([0, 200, 4]);
  });
});
