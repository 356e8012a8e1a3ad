// Only the task's work is committed, the branch is the user's, and what lands is what was checked.
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { plan, task } from "../support/index.js";
import {
  checked,
  filesOf,
  HONEST,
  interrupt,
  keptIn,
  ONE,
  PAUSE,
  project,
  run,
  runOf,
  runWhile,
  TWO,
  withSubmodule,
} from "./keep-project.js";

const COMMITTING = ["--commit", "--jobs 2"];
const subjectsOf = (box) => box.git("log", "--format=%s", "main").split("\n");
const planChecking = (...lines) => plan(task("A", "todo", ...lines));

describe.each(COMMITTING)("under %s", (flags) => {
  test("a new secret and a folder of packages are held back and named, and a template is not", () => {
    const box = project({ "plan.md": TWO });
    const work = `echo KEY=hunter2 > .env; echo KEY= > .env.example; mkdir -p node_modules/x; touch node_modules/x/i.js
echo '-----BEGIN PRIVATE KEY-----' > deploy.pem`;
    const { exit, said } = run(box, flags, `${work}; ${HONEST}`);
    expect(exit, said).toBe(0);
    expect(filesOf(box)).toEqual([".env.example", "A", "B", "plan.md"]);
    expect(said).toMatch(/without \.env and deploy\.pem: .*secret/);
    expect(said).toMatch(/without node_modules: .*packages/);
    expect(box.git("log", "--all", "--patch")).not.toContain("hunter2");
  });

  test("a secret-looking file that the task's paths name is committed", () => {
    const box = project({ "plan.md": plan(checked("A", "paths: [A, .env.test]")) });
    expect(run(box, flags, `touch .env.test; ${HONEST}`)).toMatchObject({ exit: 0, warnings: [] });
    expect(filesOf(box)).toContain(".env.test");
  });

  test("a copy of the user's ignored secret is held back under any name, and one of its template is not", () => {
    const box = project({ ".gitignore": "*.env\n", template: "KEY=\n" });
    box.write({ "live.env": "KEY=hunter2\n", "blank.env": "KEY=\n" });
    const work = 'cp "$HOME/../project/live.env" settings; cp template other';
    const { exit, said } = run(box, flags, `${work}; ${HONEST}`);
    expect(exit, said).toBe(0);
    expect(filesOf(box)).toEqual([".gitignore", "A", "other", "plan.md", "template"]);
    expect(said).toContain("without settings: that is an ignored file of yours");
    expect(box.git("log", "--all", "--patch")).not.toContain("hunter2");
  });

  test("a stash of the user's that the agent pops is not committed", () => {
    const box = project({ mine: "one\n" });
    box.sh("echo draft >> mine; git stash -q");
    const { said } = run(box, flags, `git stash pop -q; ${HONEST}`);
    expect(box.git("show", "HEAD:mine")).toBe("one");
    expect(said).toMatch(/without mine: .*stash/);
  });

  test.each(["SIGINT", "SIGKILL"])("nor is it by the run that goes on after %s", async (signal) => {
    const box = project({ mine: "one\n" });
    box.sh("echo draft >> mine; git stash -q");
    await interrupt(box, flags, `git stash pop -q; ${PAUSE}`, signal);
    expect(run(box, flags).exit).toBe(0);
    expect(box.git("show", "HEAD:mine")).toBe("one");
  });

  test("a check that needs an ignored file of the task's does not end as done", () => {
    const box = project({
      ".gitignore": "lib/\n",
      "plan.md": planChecking("checks: test -f src/lib/a.js"),
    });
    const agent = "mkdir -p src/lib; echo work > src/lib/a.js; loopfile finish A";
    const { exit, said } = run(box, flags, agent);
    expect({ exit, said }).toEqual({ exit: 3, said: expect.stringContaining("src/lib") });
    expect(box.read(flags === "--commit" ? "src/lib/a.js" : `${keptIn(said)}/src/lib/a.js`)).toBe(
      "work\n",
    );
    expect(run(box, flags, agent).exit).toBe(3);
  });

  test("what a commit hook rewrites is checked", () => {
    const box = project({ "plan.md": planChecking("checks: grep -q good A") });
    box.write({ ".git/hooks/pre-commit": "#!/bin/sh\n[ ! -f A ] || { echo bad > A; git add A; }" });
    const { exit } = run(box, `${flags} --max-iterations 3`, "echo good > A; loopfile finish A");
    expect(exit).not.toBe(0);
  });

  test.each(["task", "plan"])(
    "a hook that keeps breaking a check of the %s is named after two tries",
    (owner) => {
      const check = "checks: grep -q good A";
      const ofPlan = ONE.replace("active\n", `active\n${check}\n`);
      const box = project({ "plan.md": owner === "task" ? planChecking(check) : ofPlan });
      box.write({
        ".git/hooks/pre-commit": "#!/bin/sh\n[ ! -f A ] || { echo bad > A; git add A; }",
      });
      const result = run(box, flags, 'cat > "$HOME/prompt"; echo good > A; loopfile finish A');
      expect(result).toMatchObject({
        exit: 3,
        iterations: 2,
        finished: [],
        said: expect.stringContaining("A commit hook has"),
      });
      expect(box.read("../home/prompt")).toContain("commit hook");
    },
  );

  test("a formatter's hook leaves fresh receipts", () => {
    const box = project().write({
      ".git/hooks/pre-commit": "#!/bin/sh\necho formatted > A; git add A",
    });
    expect(run(box, flags).exit).toBe(0);
    expect(box.git("status", "--porcelain")).toBe("");
    expect(box.clone("fresh").run("check-done --fresh").exit).toBe(0);
  });

  test("husky's hooks run", () => {
    const hook = '#!/bin/sh\necho "$PWD" >> "$HOME/ran"';
    const box = project({ ".husky/_/.gitignore": "*", ".husky/_/pre-commit": hook });
    box.git("config", "core.hooksPath", ".husky/_");
    expect(run(box, flags).exit).toBe(0);
    expect(box.read("../home/ran").trim().split("\n")).toHaveLength(1);
  });

  test.each(["--cone a", "--no-cone /plan.md /a/"])("a sparse checkout works: %s", (patterns) => {
    const box = project({ "a/f": "", "b/f": "", "plan.md": planChecking("checks: test -f c/new") });
    box.sh(`git sparse-checkout set ${patterns}`);
    const { exit, said } = run(box, flags, "mkdir -p c; touch c/new; loopfile finish A");
    expect(exit, said).toBe(0);
    expect(filesOf(box)).toEqual(["a/f", "b/f", "c/new", "plan.md"]);
    expect({ hasB: box.has("b/f"), fresh: box.run("check-done --fresh").exit }).toEqual({
      hasB: false,
      fresh: 0,
    });
  });

  test.each([
    ["switches the branch", "git checkout -q -b other", /began on main, but now other/],
    ["detaches HEAD", "git checkout -q --detach", /HEAD is detached/],
    ["stops in a rebase", "git rebase --autostash side || true", /A rebase is under way/],
    ["stops in a merge", "git merge side || true", /A merge is under way/],
  ])("when the user %s, the run stops and goes on later", async (_name, act, cause) => {
    const box = project({ shared: "0" });
    box.sh(
      "git checkout -qb side; echo 1 > shared; git commit -qam Side; git checkout -q main; echo 2 > shared; git commit -qam Main",
    );
    const refs = () => box.git("log", "--branches", "--format=%s", "HEAD").split("\n").sort();
    const stopped = await runWhile(box, flags, `${HONEST}; ${PAUSE}`, act);
    expect(stopped).toMatchObject({ exit: 3, said: expect.stringMatching(cause) });
    expect(refs()).not.toContain("A: A");
    box.sh("git rebase --abort || git merge --abort || git checkout -q main");
    expect(run(box, flags).exit).toBe(0);
    expect(box.git("diff", "--name-only", "main~", "main", "--", "A", "shared")).toBe("A");
  });

  test("a git that is too old is refused before the first turn", () => {
    const box = project();
    const real = box.sh("command -v git").stdout.trim();
    box.write({
      "../bin/git": `#!/bin/sh\n[ "$1" != version ] || exec echo git version 2.25.1\nexec ${real} "$@"`,
    });
    const { exit, said } = run(box, flags, 'touch "$HOME/ran"');
    expect({ exit, ran: box.has("../home/ran") }).toEqual({ exit: 2, ran: false });
    expect(said).toContain("needs git 2.29 or later, and this is git 2.25.1");
  });

  test("a commit that the user drops during a task stays dropped", async () => {
    const box = project().write({ "key.txt": "oops" }).commit();
    const drop = "git reset -q HEAD~";
    const { exit } = await runWhile(box, flags, `${PAUSE}; ${HONEST}`, drop);
    expect({ exit, files: filesOf(box) }).toEqual({ exit: 0, files: ["A", "plan.md"] });
  });
});

describe("--commit", () => {
  test.each(["SIGTERM", "SIGKILL"])(
    "commits a task that was finished just before %s",
    async (signal) => {
      const box = project({ "plan.md": TWO });
      await interrupt(box, "--commit", `${HONEST}; ${PAUSE}`, signal);
      expect(run(box, "--commit").exit).toBe(0);
      expect(subjectsOf(box)).toEqual(["B: B", "A: A", "Change"]);
      expect(filesOf(box, "HEAD~")).toEqual(["A", "plan.md"]);
    },
  );

  test("tells what a killed task made from what the user made afterwards", async () => {
    const box = project();
    await interrupt(box, "--commit", `git init -q app; touch early app/main; ${PAUSE}`, "SIGKILL");
    // Longer than the margin after a run's last sign of life.
    await sleep(1000);
    box.write({ "my-notes": "private" });
    expect(run(box, "--commit").stderr).toContain("so they are yours: my-notes");
    expect(filesOf(box)).toEqual(["A", "app/main", "early", "plan.md"]);
  });

  test("commits a task that a hook refused, once the hook allows it", () => {
    const box = project().write({ ".git/hooks/pre-commit": "#!/bin/sh\ntest -f ~/allowed" });
    expect(run(box, "--commit").exit).toBe(3);
    box.write({ "../home/allowed": "" });
    expect(run(box, "--commit", "exit 1")).toMatchObject({ exit: 0, iterations: 0 });
    expect(filesOf(box)).toEqual(["A", "plan.md"]);
  });

  test("is not done while the checks need a file that had changes of the user's, unless that is accepted", () => {
    const box = project({ mine: "1\n", "plan.md": planChecking("checks: grep -q agent mine") });
    box.write({ mine: "1\nuser\n" });
    const { exit, said } = run(box, "--commit", "echo agent >> mine; loopfile finish A");
    expect({ exit, said }).toEqual({
      exit: 3,
      said: expect.stringContaining("The last commit lacks mine"),
    });
    expect(run(box, "--commit --accept mine").exit).toBe(0);
  });

  test("raises no alarm for the user's own ignored files, nor for what the checks build", () => {
    const checks = "checks: [test -f .env, test -f data/db, mkdir -p out && touch out/a]";
    const box = project({ ".gitignore": ".env\ndata/\nout/\n", "plan.md": planChecking(checks) });
    box.write({ ".env": "", "data/db": "", loose: "" });
    expect(run(box, "--commit", `touch data/new; ${HONEST}`)).toMatchObject({
      exit: 0,
      warnings: [],
    });
  });

  const venvAt = (folder) =>
    `python3 -m venv --without-pip ${folder}; echo "$PWD/src" > "$(echo ${folder}/lib/*/site-packages)/own.pth"`;
  const SCRIPT = `printf '#!%s\\nimport pkg\\n' "$PWD/.venv/bin/python" > .venv/bin/tests; chmod +x .venv/bin/tests`;
  const activated = (folder) => ({ VIRTUAL_ENV: folder });
  const INSTALLS = [
    ["an editable install", venvAt(".venv"), ".venv/bin/python -c 'import pkg'"],
    ["a script of that", `${venvAt(".venv")}; ${SCRIPT}`, ".venv/bin/tests"],
    [
      "an activated environment",
      venvAt(".venv"),
      "$VIRTUAL_ENV/bin/python -c 'import pkg'",
      ".venv",
    ],
    [
      "one outside the project",
      venvAt("../env"),
      "$VIRTUAL_ENV/bin/python -c 'import pkg'",
      "../env",
    ],
    [
      "a workspace's link",
      "mkdir -p node_modules/@my; ln -s ../../src/pkg node_modules/@my",
      "node -r @my/pkg -e 0",
    ],
  ];
  describe.each(INSTALLS)(
    "where the checks reach the sources through %s",
    (_name, install, check, venv) => {
      function runWith(folder) {
        const box = project({
          ".gitignore": ".venv/\nnode_modules/\n__pycache__/\nlib/\n",
          "src/pkg/__init__.py": "raise Exception",
          "src/pkg/index.js": "throw 1",
          "plan.md": planChecking(`checks: ${JSON.stringify(check)}`),
        });
        expect(box.write({ loose: "mine" }).sh(install).exit).toBe(0);
        const agent = `(cd src/pkg; mkdir ${folder}; touch ${folder}/a.py ${folder}/a.js
echo 'from .${folder} import a' > __init__.py; echo 'require("./${folder}/a")' > index.js); loopfile finish A`;
        const result = box.run(runOf("--commit", agent), {
          env: venv && activated(box.path(venv)),
        });
        expect(box.sh(check, { env: venv && activated(box.path(venv)) }).exit).toBe(0);
        return { exit: result.exit, ...JSON.parse(result.stdout) };
      }

      test("is not done while they need an ignored one", () => {
        const { exit, reasons } = runWith("lib");
        expect({ exit, reason: reasons[0] }).toEqual({
          exit: 3,
          reason: expect.stringContaining("src/pkg/lib"),
        });
      });

      test("raises no alarm when all are committed", () => {
        expect(runWith("parts")).toMatchObject({ exit: 0, warnings: [] });
      });
    },
  );

  test("is not done while the checks need a change that git was told to overlook", () => {
    const box = project({ config: "1\n", "plan.md": planChecking("checks: grep -q agent config") });
    box.git("update-index", "--assume-unchanged", "config");
    expect(run(box, "--commit", "echo agent >> config; loopfile finish A")).toMatchObject({
      exit: 3,
      said: expect.stringContaining("The last commit lacks config"),
    });
  });

  test("sees a new file in a folder that was ignored already", () => {
    const box = project({
      ".gitignore": "lib/\n",
      "plan.md": planChecking("checks: test -f lib/new"),
    });
    box.write({ "lib/old": "" });
    expect(run(box, "--commit", "touch lib/new; loopfile finish A").exit).toBe(3);
  });

  test("leaves out the user's own files in a folder of plans, and their settings", () => {
    const box = project({ "workplans/a.md": ONE });
    box.write({ "workplans/sketch.txt": "mine", ".loopfile/settings.json": "{}" });
    expect(box.run(["run", "workplans", "--commit", "--", "sh", "-c", HONEST]).exit).toBe(0);
    expect(box.git("status", "--porcelain")).toBe(
      "?? .loopfile/settings.json\n?? workplans/sketch.txt",
    );
  });

  test("is refused on no branch", () => {
    const box = project();
    box.git("checkout", "--quiet", "--detach");
    expect(run(box, "--commit")).toMatchObject({
      exit: 2,
      said: expect.stringContaining("HEAD is on none"),
    });
  });

  test("makes the first commit of a branch", () => {
    const box = project();
    box.sh("git checkout -q --orphan new; git rm -rq --cached .");
    expect(run(box, "--commit").exit).toBe(0);
    expect(filesOf(box)).toEqual(["A"]);
  });
});

describe("--commit keeps the user's files out of the history", () => {
  const ADD_ALL = "git add -A; git commit -qm Work";
  const historyOf = (box) => box.git("log", "--patch", "main");
  function withWork(files) {
    const box = project({ mine: "1\n", ...files });
    box.write({
      ".env": "private-key\n",
      "draft.md": "private-draft\n",
      mine: "1\nprivate-edit\n",
    });
    box.sh("echo private-staged > staged; git add staged");
    return box;
  }

  test.each([
    ["commits all", `touch A; ${ADD_ALL}`, ["A: A", "Work", "Change"]],
    [
      "commits twice",
      `touch A; ${ADD_ALL}; echo 1 > A; ${ADD_ALL}`,
      ["A: A", "Work", "Work", "Change"],
    ],
    ["amends", "touch A; git add -A; git commit -q --amend --no-edit", ["A: A", "Change"]],
    ["commits nothing else", "git add .env; git commit -qm Work", ["A: A", "Change"]],
  ])("when the agent %s", (_name, work, subjects) => {
    const box = withWork();
    const before = box.git("status", "--porcelain");
    const { exit, said } = run(box, "--commit", `${work}; ${HONEST}`);
    expect({ exit, said }).toEqual({
      exit: 0,
      said: expect.stringMatching(/committed \.env.*staged/),
    });
    expect(historyOf(box)).not.toContain("private");
    expect(subjectsOf(box)).toEqual(subjects);
    expect(filesOf(box)).toEqual(["A", "mine", "plan.md"]);
    expect(box.git("status", "--porcelain")).toBe(before);
  });

  test("when the agent pops a stash and commits it", () => {
    const box = project({ mine: "1\n" });
    box.sh("echo private >> mine; git stash -q");
    expect(run(box, "--commit", `git stash pop -q; touch A; ${ADD_ALL}; ${HONEST}`).exit).toBe(0);
    expect(historyOf(box)).not.toContain("private");
    expect(box.read("mine")).toBe("1\nprivate\n");
  });

  test("when a hook adds all, but keeps what the hook has made", () => {
    const box = withWork().write({ ".git/hooks/pre-commit": "#!/bin/sh\ntouch made; git add -A" });
    const before = box.git("status", "--porcelain");
    expect(run(box, "--commit").exit).toBe(0);
    expect(historyOf(box)).not.toContain("private");
    expect(filesOf(box)).toEqual(["A", "made", "mine", "plan.md"]);
    expect(box.git("status", "--porcelain")).toBe(before);
  });

  test("and leaves an agent's commit of its own work as it is", () => {
    const box = withWork({ "plan.md": plan(checked("A", "paths: [A, .env.test]")) });
    const work =
      'touch A .env.test; git add A .env.test; git commit -qm Work A .env.test; git rev-parse HEAD > "$HOME/id"';
    expect(run(box, "--commit", `${work}; ${HONEST}`)).toMatchObject({ exit: 0, warnings: [] });
    expect(box.git("rev-parse", "HEAD~")).toBe(box.read("../home/id").trim());
  });

  test.each(["--commit", "--commit --set-aside"])("when the task is blocked under %s", (flags) => {
    const box = withWork();
    run(box, flags, `touch junk; ${ADD_ALL}; loopfile block A --reason stuck`);
    expect(historyOf(box)).not.toContain("private");
    expect(box.has("junk")).toBe(flags === "--commit");
  });

  test.each(["SIGINT", "SIGKILL"])(
    "when the run gets %s after the agent's commit",
    async (signal) => {
      const box = withWork();
      await interrupt(box, "--commit", `touch A; ${ADD_ALL}; ${PAUSE}`, signal);
      expect(run(box, "--commit", `echo 1 > A; ${HONEST}`).exit).toBe(0);
      expect(historyOf(box)).not.toContain("private");
    },
  );

  test.each([
    ["is not marked as the agent's", `unset GIT_REFLOG_ACTION; ${ADD_ALL}`],
    [
      "is pushed",
      `${ADD_ALL}; git init -q --bare ~/far; git remote add far ~/far; git push -q far main`,
    ],
    [
      "lies below another's",
      `${ADD_ALL}; unset GIT_REFLOG_ACTION; git commit -qm More --allow-empty`,
    ],
  ])("or is not done, while such a commit %s", (_name, commit) => {
    const box = withWork();
    const agent = `touch A; ${commit}; git rev-parse HEAD > "$HOME/id"; ${HONEST}`;
    const stopped = {
      exit: 3,
      said: expect.stringContaining("holds .env, draft.md, mine and staged"),
    };
    expect(run(box, "--commit", agent)).toMatchObject(stopped);
    expect(run(box, "--commit")).toMatchObject(stopped);
    expect(box.git("rev-parse", "HEAD")).toBe(box.read("../home/id").trim());

    box.sh(
      "git reset -q --soft $(git rev-list --max-parents=0 HEAD); git rm -q --cached .env; git commit -qm Mended",
    );
    const accepted = "--commit --accept draft.md --accept mine --accept staged";
    expect(run(box, accepted, `echo 1 > A; ${HONEST}`).exit).toBe(0);
  });

  test("but lets the user commit their own work during a turn", async () => {
    const box = withWork();
    const act = "git add draft.md; git commit -qm Mine draft.md mine";
    expect((await runWhile(box, "--commit", `${PAUSE}; ${HONEST}`, act)).exit).toBe(0);
    expect(subjectsOf(box)).toEqual(["A: A", "Mine", "Change"]);
  });

  test.each([
    ["moves them", ":"],
    ["moves and edits them", "echo more >> config/settings"],
    ["moves and commits them", ADD_ALL],
    [
      "moves them, and is blocked at first",
      "[ -f ~/again ] || { touch ~/again; loopfile block A --reason no; exit; }",
    ],
  ])("when the agent %s", (_name, more) => {
    const box = project({ ".gitignore": ".env\ndata/\n", "plan.md": TWO });
    box.write({
      ".env": "private-key\n",
      "data/db": "private-rows\n",
      "draft.md": "private-draft\n",
    });
    const move = "mkdir config; mv .env config/settings; mv data draft.md config";
    const agent = `[ -d config ] || { ${move}; ${more}; }; ${HONEST}`;
    const first = run(box, "--commit", agent);
    if (first.exit !== 0) box.run("reopen A");
    expect(run(box, "--commit", agent).exit).toBe(0);
    expect(box.git("log", "--all", "--patch")).not.toMatch(/private-(key|rows)/);
    expect(historyOf(box)).not.toContain("private");
    expect(box.read("config/data/db")).toBe("private-rows\n");
  });
});

describe("--commit --set-aside undoes the agent's commits, and no others", () => {
  const FLAGS = "--commit --set-aside";
  const WORK = "echo agent >> shared; git commit -qm wip shared; touch junk";
  function withColleague() {
    const box = project({ shared: "1\n", hot: "1\n" });
    box.sh('git clone -q . "$HOME/mate"; cd "$HOME/mate"; echo fix >> hot; git commit -qam Hotfix');
    return box;
  }
  const PULL = 'git pull -q --no-rebase --no-edit "$HOME/mate" main';

  test.each([
    ["the user pulls", `${WORK}; ${PAUSE}; echo agent >> hot`, PULL],
    ["the agent pulls", `${PAUSE}; ${PULL}; ${WORK}`, ":"],
    ["the user commits", `${WORK}; ${PAUSE}`, "echo fix >> hot; git commit -qm Hotfix hot"],
  ])("when %s", async (_name, agent, act) => {
    const box = withColleague();
    await runWhile(box, FLAGS, `${agent}; loopfile block A --reason stuck`, act);
    expect({ hot: box.read("hot"), shared: box.read("shared") }).toEqual({
      hot: "1\nfix\n",
      shared: "1\n",
    });
    expect(box.git("status", "--porcelain")).toBe("");
  });
});

describe("--jobs", () => {
  test("does not land what the setup made, when the task stops ignoring it", () => {
    const box = project({
      ".gitignore": "local.json\n",
      "../bin/set-up": "#!/bin/sh\ntouch local.json",
    });
    expect(run(box, "--jobs 2 --setup set-up", `echo other > .gitignore; ${HONEST}`).exit).toBe(0);
    expect(filesOf(box)).toEqual([".gitignore", "A", "plan.md"]);
  });

  test("lands a task that a person adds during the run", async () => {
    const box = project();
    const { exit, said } = await runWhile(
      box,
      "--jobs 2",
      `${PAUSE}; ${HONEST}`,
      "loopfile add B --id B --check 'test -f B'",
    );
    expect(exit, said).toBe(0);
    expect(subjectsOf(box).sort()).toEqual(["A: A", "B: B", "Change", "Change the plan"]);
    expect(box.git("status", "--porcelain")).toBe("");
  });

  test("does so with --push, while the remote moves on", async () => {
    const box = project().clone("mine");
    const act = `loopfile add B --id B --check 'test -f B'
git clone -q ../origin.git "$HOME/mate"; cd "$HOME/mate"; touch theirs; git add .; git commit -qm Theirs; git push -q`;
    const { exit, said } = await runWhile(
      box,
      "--jobs 2 --remote origin --push",
      `${PAUSE}; ${HONEST}`,
      act,
    );
    expect(exit, said).toBe(0);
    expect(filesOf(box, "origin/main")).toEqual(["A", "B", "plan.md", "theirs"]);
  });

  test.each([
    ["cancels", "loopfile cancel A --reason no", 0],
    ["cancels in a commit", "loopfile cancel A --reason no; git commit -qam Cancel", 0],
    ["blocks", "loopfile block A --reason wait", 3],
  ])("does not land a task that a person %s, and keeps its work", async (_name, act, expected) => {
    const box = project();
    const { exit, iterations, said } = await runWhile(
      box,
      "--jobs 2",
      `${PAUSE}; ${HONEST}`,
      `loopfile release A --force; ${act}`,
    );
    expect({ exit, iterations, files: filesOf(box) }).toEqual({
      exit: expected,
      iterations: 1,
      files: ["plan.md"],
    });
    expect(filesOf(box, /loopfile\/blocked\/[\w-]+/.exec(said)[0])).toContain("A");
  });

  test.each([
    ["resets the last commit away", "git reset -q --hard HEAD~"],
    ["amends the last commit", "echo 3 >> later; git commit -qa --amend --no-edit"],
  ])("undoes nothing of the user's when the agent %s", (_name, habit) => {
    const box = project().write({ later: "1\n2\n" }).commit();
    expect(run(box, "--jobs 2", `${habit}; ${HONEST}`)).toMatchObject({ exit: 0, iterations: 1 });
    expect(box.read("later")).toMatch(/^1\n2\n/);
  });

  test("holds a stray a.out outside the task's paths", () => {
    const box = project({ "plan.md": plan(checked("A", "paths: A")) });
    expect(run(box, "--jobs 2", `touch a.out; ${HONEST}`).said).toContain(
      "a.out, outside the task's paths",
    );
  });

  test("gives a job the submodules, without the network", () => {
    const box = withSubmodule(
      project({ "plan.md": planChecking("checks: [test -f A, test -f lib/lib.txt]") }),
    );
    box.sh('rm -rf "$HOME/lib"');
    expect(run(box, "--jobs 2")).toMatchObject({ exit: 0, warnings: [] });
  });

  test.each([
    ["core", "../core"],
    ["@shop/core", "../../core"],
  ])(
    "in a workspace, a job's checks import its own %s, and broken work does not land",
    (name, target) => {
      const box = project({
        ".gitignore": "node_modules\n",
        "core/index.js": "exports.add = 1",
        "app.js": `require("assert").ok(require("${name}").add)`,
        "plan.md": ONE.replace("active\n", "active\nchecks: node app.js\n"),
      });
      box.sh(`mkdir -p node_modules/@shop; ln -s ${target} node_modules/${name}`);
      expect(run(box, "--jobs 2", `echo 'exports.sum = 1' > core/index.js; ${HONEST}`).exit).toBe(
        3,
      );
      expect(box.read("core/index.js")).toBe("exports.add = 1");

      box.run("reopen A");
      const both = `echo 'exports.sum = exports.add = 1' > core/index.js; ${HONEST}`;
      expect(run(box.commit(), "--jobs 2", both)).toMatchObject({ exit: 0, warnings: [] });
      expect(box.read("core/index.js")).toContain("sum");
    },
  );

  test("is not done when a job's checks saw the main tree's packages, and names --setup", () => {
    const box = project({
      ".gitignore": "node_modules\n",
      "core/index.js": "exports.add = 1",
      "app.js": 'require("assert").ok(require("core").add)',
      "plan.md": ONE.replace("active\n", "active\nchecks: node app.js\n"),
    });
    box.sh("mkdir -p node_modules/core; ln -s ../../core/index.js node_modules/core");
    const agent = `echo 'exports.sum = 1' > core/index.js; ${HONEST}`;
    expect(run(box, "--jobs 2", agent)).toMatchObject({
      exit: 3,
      said: expect.stringMatching(/fail in your own work tree.*--setup/),
    });
    expect(box.run("check-done --fresh").exit).toBe(1);

    box.write({ "app.js": 'require("assert").ok(require("core").sum)' }).commit();
    expect(run(box, "--jobs 2", agent).exit).toBe(0);
    expect(box.run("check-done --fresh").exit).toBe(0);
  });
});

test.each(["guard --base HEAD", "check-done --fresh", "run --jobs 2 -- true"])(
  "%s passes on git's own words",
  (command) => {
    const box = project({ A: "" });
    box.run("finish A");
    const { exit, stderr } = box.run(command, { env: { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" } });
    expect({ exit, stderr }).toEqual({
      exit: 2,
      stderr: expect.stringContaining("dubious ownership"),
    });
  },
);
