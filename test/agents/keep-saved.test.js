// Nothing is lost: not by the agent's hand, and not by Loopfile's.
import { describe, expect, test } from "vitest";
import { plan, task } from "../support/index.js";
import {
  checked,
  filesOf,
  goBack,
  HONEST,
  interrupt,
  keptIn,
  PAUSE,
  project,
  run,
  runWhile,
  TWO,
  withSubmodule,
} from "./keep-project.js";

const refsOf = (box) => box.git("for-each-ref", "--format=%(refname)", "refs/loopfile");

describe("the user's uncommitted work", () => {
  const withWork = () =>
    project({ "src/mine": "old\n" }).write({ "src/mine": "old\nnew\n", "notes ü.txt": "draft\n" });

  test.each([
    ["", "git checkout -q -- src; rm notes*"],
    ["--commit", "git reset -q --hard; git clean -fdq"],
    ["--set-aside", "git stash -q -u; git stash drop -q"],
  ])("under run %s, comes back after: %s", (flags, wipe) => {
    const box = withWork();
    box.git("config", "diff.noprefix", "true");
    const { said } = run(box, flags, `${wipe}; ${HONEST}`);
    expect(said).toContain("notes ü.txt and src/mine were wiped");
    expect(goBack(box, said).exit).toBe(0);
    expect(box.read("src/mine")).toBe("old\nnew\n");
    expect(box.read("notes ü.txt")).toBe("draft\n");
  });

  test.each([
    ["builds on it", "echo more >> src/mine"],
    ["moves it", "mv notes* moved"],
    ["commits it", "git add -A; git commit -qm all"],
  ])("raises no alarm when the agent %s", (_name, work) => {
    expect(run(withWork(), "", `${work}; ${HONEST}`)).toMatchObject({ exit: 0, warnings: [] });
  });

  test("is named by the next run, if the one that wiped it was killed", async () => {
    const box = withWork();
    await interrupt(box, "", `git checkout -q -- src; ${PAUSE}`, "SIGKILL");
    expect(goBack(box, run(box, "").said).exit).toBe(0);
    expect(box.read("src/mine")).toBe("old\nnew\n");
  });

  test.each(["--skip-worktree", "--assume-unchanged"])(
    "is saved in a file with %s, and never committed",
    (flag) => {
      const box = project({ config: "default\n", other: "default\n" });
      box.write({ config: "mine\n", other: "mine\n" }).git("update-index", flag, "config", "other");
      const { said } = run(box, "--commit", `echo agent > config; ${HONEST}`);
      expect(said).toContain("changes to config were wiped");
      expect(goBack(box, said).exit).toBe(0);
      expect(box.read("config")).toBe("mine\n");
      expect(box.git("show", "HEAD:config", "HEAD:other")).toBe("default\ndefault");
    },
  );

  test("is saved between two calls of step", () => {
    const box = project({ mine: "old\n" });
    box.run("step plan.md");
    box.write({ mine: "old\nnew\n", notes: "draft\n" }).run("step plan.md");
    box.sh("git checkout -q mine; rm notes; touch A; loopfile finish A");
    const said = box.json("step plan.md").summary.warnings.join("\n");
    expect(said).toContain("Turn 2 wiped uncommitted changes to mine and notes");
    expect(goBack(box, said).exit).toBe(0);
    expect([box.read("mine"), box.read("notes")]).toEqual(["old\nnew\n", "draft\n"]);
  });

  test("raises no alarm under step when the agent writes its first try anew", () => {
    const box = project();
    box.run("step plan.md");
    box.write({ work: "first\n" }).run("step plan.md");
    box.write({ work: "second\n", A: "" });
    expect(box.json("step plan.md").summary).toMatchObject({ ending: "done", warnings: [] });
  });

  test("is saved in a submodule too", () => {
    const box = withSubmodule(project()).write({ "lib/lib.txt": "1\nmine\n" });
    const { said } = run(box, "", `git -C lib checkout -q .; ${HONEST}`);
    expect(goBack(box, said).exit).toBe(0);
    expect(box.read("lib/lib.txt")).toBe("1\nmine\n");
  });

  test("is saved before a plan is written from a document", () => {
    const box = withWork().write({ "PRD.md": "Add" });
    const { warnings } = box.json([
      "init",
      "new.md",
      "--from",
      "PRD.md",
      "--",
      "sh",
      "-c",
      "rm notes*; cp plan.md new.md",
    ]);
    expect(goBack(box, warnings.join("\n")).exit).toBe(0);
    expect(box.read("notes ü.txt")).toBe("draft\n");
  });

  test("is saved when the stop hook is armed", () => {
    const box = withWork();
    const stop = `echo '{"hook_event_name": "Stop", "session_id": "s"}' | loopfile hook`;
    const { stdout } = box.sh(
      `loopfile loop start plan.md >&2; rm notes*; touch A; loopfile finish A >&2; ${stop}`,
    );
    expect(goBack(box, JSON.parse(stdout).systemMessage).exit).toBe(0);
    expect(box.read("notes ü.txt")).toBe("draft\n");
  });

  test("keeps a name that is not UTF-8", () => {
    const box = project();
    box.sh(`echo draft > "$(printf 'caf\\351')"`);
    expect(goBack(box, run(box, "", `git clean -fdq; ${HONEST}`).said).exit).toBe(0);
    expect(box.sh(`cat "$(printf 'caf\\351')"`).stdout).toBe("draft\n");
  });

  test("is pruned with the history, and a clean start leaves no ref", () => {
    const box = withWork();
    box.run(["run", "plan.md", "--", "true"], {
      env: { GIT_COMMITTER_DATE: "2020-01-01T00:00:00Z" },
    });
    expect(refsOf(box)).toMatch(/^refs\/loopfile\/saved\/\S+$/);
    box.sh("loopfile reopen A; git add -A; git commit -qm mine");
    expect(run(box, "--commit").exit).toBe(0);
    expect(refsOf(box)).toBe("");
  });

  test("no agent starts if it cannot be saved, and git says why", () => {
    const box = withWork();
    const result = box.run(["run", "--", "touch", "ran"], {
      env: { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" },
    });
    expect(result).toMatchObject({ exit: 2, stderr: expect.stringContaining("dubious ownership") });
    expect(box.has("ran")).toBe(false);
  });
});

test("a commit and a stash that the agent drops can be had back", () => {
  const box = project({ mine: "1" });
  box.sh("echo 2 > mine; git stash -q; touch later; git add later; git commit -qm Later");
  const { warnings } = run(box, "", `git stash drop -q; git reset -q --hard HEAD~; ${HONEST}`);
  box.sh("git reflog expire --expire=now --all; git gc -q --prune=now");
  expect(warnings.map((warning) => goBack(box, warning).exit)).toEqual([0, 0]);
  expect(box.git("show", "stash:mine")).toBe("2");
  expect(filesOf(box, "restored")).toContain("later");
});

describe("when the agent puts the plan back with git", () => {
  const RESET =
    "[ $LOOPFILE_TASK = A ] || [ -f ~/once ] || { touch ~/once; git checkout -q -- .; }";

  test("a finished task whose work is still there is finished again", () => {
    const { exit, finished } = run(project({ "plan.md": TWO }), "", `${RESET}; ${HONEST}`);
    expect({ exit, ids: finished.map(({ id }) => id) }).toEqual({ exit: 0, ids: ["A", "B"] });
  });

  test.each([
    ["with a check", task("A", "todo", "checks: grep -q work file")],
    ["without one", task("A", "todo")],
  ])("one %s whose work is gone is not, and is not listed as done", (_name, first) => {
    const box = project({ file: "", "plan.md": plan(first, checked("B", "depends_on: A")) });
    const agent = `[ -f ~/once ] || echo work > file; ${RESET}; loopfile finish $LOOPFILE_TASK`;
    expect(run(box, "", agent)).toMatchObject({ exit: 3, finished: [] });
  });
});

describe("the user's ignored files", () => {
  const withIgnored = () =>
    project({ ".gitignore": ".env\ndata/\n", "plan.md": TWO }).write({
      ".env": "hunter2",
      "data/db": "rows",
    });

  test("stay ignored for the agent's own git, and the run says that they no longer are", () => {
    const box = withIgnored().write({ ".git/info/exclude": "mine" });
    const { said } = run(
      box,
      "",
      `echo x > .gitignore; git clean -fdq; git add -A; git commit -qm all; ${HONEST}`,
    );
    expect(said).toContain("Git no longer ignores .env and data");
    expect(box.read("data/db")).toBe("rows");
    expect(box.read(".git/info/exclude")).toBe("mine");
    // Nor does the next run take them for work to save.
    box.run("reopen B");
    run(box, "--commit");
    expect(box.git("log", "--all", "--patch")).not.toContain("hunter2");
  });

  test("stay ignored in the next run, if this one ends on a branch that still has their rule", () => {
    const box = withIgnored();
    run(
      box,
      "",
      `git branch old; echo x > .gitignore; git commit -qam Rules; git checkout -q old; ${HONEST}`,
    );
    box.sh("git checkout -qf main; git branch -qD old; rm -f A B");
    expect(run(box, "").exit).toBe(0);
    expect(box.git("for-each-ref", "refs/loopfile/saved")).not.toBe("");
    expect(box.git("log", "--all", "--patch")).not.toContain("hunter2");
  });

  test("get into no snapshot of step under another name", () => {
    const box = withIgnored();
    box.sh("loopfile step plan.md; mv .env settings; loopfile step plan.md");
    expect(refsOf(box)).toContain("-turn-2");
    expect(box.git("log", "--all", "--patch")).not.toContain("hunter2");
  });

  test("are named when the agent removes them", () => {
    expect(run(withIgnored(), "", `rm -rf data; ${HONEST}`).said).toContain(
      "git has no copy of them: data.",
    );
  });

  test.each([
    ["echo KEY= > .env", "overwritten", ".env"],
    ["echo other > new; mv new data/db", "overwritten", "data/db"],
    ["rm data/db", "removed", "data/db"],
  ])("are named after: %s", (work, how, path) => {
    expect(run(withIgnored(), "--task A", `${work}; ${HONEST}`).warnings).toEqual([
      `These were ${how} during the loop, and git has no copy of them: ${path}.`,
    ]);
  });

  test("raise no alarm when they are added to, written the same, or made by the checks", () => {
    const box = project({
      ".gitignore": ".env\nsame\nout/\n*.log\n*.o\n",
      "plan.md": plan(task("A", "todo", "checks: [test -f A, date +%N > out/a]")),
    });
    box.write({
      ".env": "A=1\n",
      same: "1\n",
      "out/a": "1",
      "out/b": "1",
      "a.log": "1",
      "a.o": "1",
    });
    const work =
      "echo B=2 >> .env; echo 1 > same; echo 2 > out/b; echo 2 > a.log; printf '2\\0' > a.o";
    expect(run(box, "", `${work}; ${HONEST}`)).toMatchObject({ exit: 0, warnings: [] });
  });

  test.each([
    ["a link to them", 'ln -s "$HOME/../project/data" data'],
    ["a file of the same name, added by force", "echo other > .env; git add -f .env"],
    [
      "a folder of the same name, with the rule gone",
      "rm .gitignore; mkdir -p data; echo other > data/db",
    ],
  ])("are not replaced by a job with %s", (_name, work) => {
    const box = withIgnored();
    expect(run(box, "--jobs 2 --task A", `${work}; ${HONEST}`).exit).toBe(0);
    expect({ env: box.read(".env"), db: box.read("data/db") }).toEqual({
      env: "hunter2",
      db: "rows",
    });
  });

  test("stop a landing when they are made during the job, and the work lands once they are gone", async () => {
    const box = project({ ".gitignore": "local\n" });
    const agent = `echo theirs > local; git add -f local; ${PAUSE}; ${HONEST}`;
    expect(await runWhile(box, "--jobs 2", agent, "echo mine > local")).toMatchObject({
      exit: 3,
      said: expect.stringContaining("local"),
    });
    expect(box.read("local")).toBe("mine\n");
    box.sh("mv local ..");
    expect(run(box, "--jobs 2", "exit 1")).toMatchObject({ exit: 0, iterations: 0 });
    expect(box.read("local")).toBe("theirs\n");
  });
});

describe("what a job makes", () => {
  test.each([
    ["with a commit", "git -C app add .; git -C app commit -qm init"],
    ["without one", ":"],
    [
      "that the agent has committed as a pointer",
      "git -C app add .; git -C app commit -qm init; git add app; git commit -qm app",
    ],
  ])("in a new repository %s lands as files", (_name, more) => {
    const box = project({ "plan.md": plan(task("A", "todo", "checks: test -f app/main")) });
    const { exit, said } = run(
      box,
      "--jobs 2",
      `git init -q app; echo work > app/main; ${more}; loopfile finish A`,
    );
    expect(exit, said).toBe(0);
    expect(box.git("show", "HEAD:app/main")).toBe("work");
    expect(box.has(`${keptIn(said)}/app/.git/HEAD`)).toBe(true);
  });

  test("in a submodule is kept with its commits, and named", () => {
    const box = withSubmodule(project());
    const work = "echo 2 > lib/lib.txt; git -C lib commit -qam Two; echo 3 > lib/new";
    const { exit, said } = run(box, "--jobs 2", `${work}; ${HONEST}`);
    expect({ exit, status: box.git("status", "--porcelain") }, said).toEqual({
      exit: 0,
      status: "",
    });
    expect(box.sh(`cd "${keptIn(said)}/lib"; git log -1 --format=%s; cat new`).stdout).toBe(
      "Two\n3\n",
    );
  });

  test("in an ignored folder is kept and named, but not what the checks or a package manager make", () => {
    const box = project({
      ".gitignore": "results/\ndist/\nnode_modules/\n",
      "plan.md": plan(task("A", "todo", "checks: [test -f A, mkdir -p dist && touch dist/a]")),
    });
    const work =
      "mkdir -p results dist node_modules; echo 42 > results/a; touch dist/a node_modules/a";
    const { warnings } = run(box, "--jobs 2", `${work}; ${HONEST}`);
    expect(warnings).toEqual([expect.stringContaining("A made results/a, which no commit holds")]);
    expect(box.sh(`cd "${keptIn(warnings[0])}"; find . -type f; cat results/a`).stdout).toBe(
      "./results/a\n42\n",
    );
  });

  test("in a folder that is only named like a build's is kept and named", () => {
    const box = project({ ".gitignore": "dist\ntarget\ncoverage\n.cache\n" });
    const files = [".cache/a.js", "dist/b.js", "src/coverage/c.js", "src/target/d.js"];
    const work = `for f in ${files.join(" ")}; do mkdir -p $(dirname $f); echo work > $f; done`;
    const [warning] = run(box, "--jobs 2", `${work}; ${HONEST}`).warnings;
    for (const file of files) {
      expect(warning).toContain(file);
      expect(box.sh(`cat "${keptIn(warning)}/${file}"`).stdout).toBe("work\n");
    }
  });

  test("in a build's folder is dropped if the checks build it again, whatever its bytes", () => {
    const check = "checks: [test -f A, mkdir -p dist && date +%N > dist/a]";
    const box = project({ ".gitignore": "dist\n", "plan.md": plan(task("A", "todo", check)) });
    const work = "mkdir -p dist; echo own > dist/b";
    const [warning] = run(box, "--jobs 2", `${work}; ${HONEST}`).warnings;
    expect(box.sh(`cd "${keptIn(warning)}"; find . -type f`).stdout).toBe("./dist/b\n");
  });

  test("where the user has a build of their own is kept, without a warning", () => {
    const box = project({ ".gitignore": "dist\n" }).write({ "dist/old": "built" });
    const { warnings, stderr } = run(box, "--jobs 2", `mkdir dist; echo new > dist/a; ${HONEST}`);
    expect(warnings).toEqual([]);
    expect(box.sh(`cat "${keptIn(stderr)}/dist/a"`).stdout).toBe("new\n");
  });

  test("raises no alarm when the setup and the checks make it again", () => {
    const box = project({
      ".gitignore": "built\nreport\n",
      "plan.md": plan(task("A", "todo", "checks: [test -f A, date +%N > report]")),
    });
    box.write({ "../bin/set-up": "#!/bin/sh\ntouch built" });
    const result = run(box, "--jobs 2 --setup set-up", `touch built; ${HONEST}`);
    expect(result).toMatchObject({ exit: 0, warnings: [] });
  });

  test.each(["SIGINT", "SIGKILL"])("in an ignored folder comes back after %s", async (signal) => {
    const box = project({ ".gitignore": "results/\n" });
    await interrupt(box, "--jobs 2", `mkdir results; echo 42 > results/a; ${PAUSE}`, signal);
    expect(run(box, "--jobs 2", "cp results/a A; loopfile finish A").exit).toBe(0);
    expect(box.read("A")).toBe("42\n");
  });

  test("is saved although the agent has removed the worktree's link to git", () => {
    const box = project();
    run(box, "--jobs 2 --max-iterations 1", "echo half > work; rm .git");
    expect(run(box, "--jobs 2").exit).toBe(0);
    expect(box.read("work")).toBe("half\n");
  });
});

describe("--set-aside", () => {
  const BLOCK = "loopfile block A --reason stuck";

  test("keeps an edit to a file of the user's that the task has made ignored", async () => {
    const box = project().write({ "notes.txt": "first\n" });
    const agent = `echo notes.txt > .gitignore; echo junk >> .gitignore; touch junk; ${PAUSE}; ${BLOCK}`;
    const { said } = await runWhile(box, "--set-aside", agent, "echo second >> notes.txt");
    expect(box.git("status", "--porcelain")).toBe("M plan.md\n?? notes.txt");
    expect(goBack(box, said).exit).toBe(0);
    expect({ notes: box.read("notes.txt"), hasJunk: box.has("junk") }).toEqual({
      notes: "first\nsecond\n",
      hasJunk: true,
    });
  });

  test("does not remove ignored files that lie where a file has to go back", () => {
    const box = project({ thing: "file", ".gitignore": "*.db\n" });
    const { said } = run(
      box,
      "--set-aside",
      `rm thing; mkdir thing; echo rows > thing/a.db; ${BLOCK}`,
    );
    expect(said).toContain("thing could not be set aside");
    expect(box.read("thing/a.db")).toBe("rows\n");
  });

  test("takes along what a killed run had made of the task", async () => {
    const box = project({ "plan.md": plan(checked("A")) });
    await interrupt(box, "--set-aside", `touch early; ${PAUSE}`, "SIGKILL");
    run(box, "--set-aside", BLOCK);
    expect(box.has("early")).toBe(false);
  });
});
