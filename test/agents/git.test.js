// Git as people have it set up.
import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { plan, sandbox, task, until } from "../support/index.js";

const TWO = plan(task("A", "todo", "checks: test -f A"), task("B", "todo", "checks: test -f B"));
const RUN = (work = ":") => [
  "run",
  "--commit",
  "--",
  "sh",
  "-c",
  `${work}; touch "$LOOPFILE_TASK"; loopfile finish "$LOOPFILE_TASK"`,
];
const project = (files = { "plan.md": TWO }) => sandbox(files).commit();

function withHook(box, name, script) {
  chmodSync(
    box.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` }).path(`.git/hooks/${name}`),
    0o755,
  );
  return box;
}

describe("hooks under --commit", () => {
  test("one that picks files by a glob refuses them, and the run does not exit 0", () => {
    const box = withHook(project(), "pre-commit", 'git diff --cached --quiet -- "*.js"');
    expect([box.run(RUN("touch x.js")).exit, box.git("ls-tree", "HEAD", "x.js")]).toEqual([3, ""]);
  });

  test("one that rewrites a file keeps no later edit out", () => {
    const box = withHook(
      project(),
      "pre-commit",
      "tr a-z A-Z < list > up; mv up list; git add list",
    );
    expect([
      box.run(RUN('echo "did $LOOPFILE_TASK" >> list')).exit,
      box.git("show", "HEAD:list"),
    ]).toEqual([0, "DID A\nDID B"]);
  });

  test("one that hangs does not outlast SIGTERM", async () => {
    const box = withHook(project(), "pre-commit", 'touch "$HOME/hung"; exec sleep 300');
    const { child, done } = box.start(RUN());
    await until(() => box.has("../home/hung"));
    child.kill("SIGTERM");
    expect((await done).exit).toBe(143);
  });
});

test("--commit takes a plan whose only change is progress", () => {
  const box = project();
  box.run("block A --reason later");
  box.commit().run("reopen A");
  expect([box.run(RUN()).exit, box.git("status", "--porcelain")]).toEqual([0, ""]);
});

test("an empty .git folder is no repository", () => {
  const box = sandbox({ "work/plan.md": TWO, "work/A": "" });
  expect(box.sh("mkdir .git; cd work; loopfile finish A; test -d .loopfile").exit).toBe(0);
});

describe("worktrees share their leases", () => {
  const CLAIMS = (folder) =>
    `loopfile next --claim --worker a; cd "$HOME/other/${folder}"; loopfile next --claim --worker b`;

  test("in a package whose .loopfile is not committed", () => {
    const script = `git worktree add -q "$HOME/other"; cd pkg; mkdir .loopfile; ${CLAIMS("pkg")}`;
    expect(project({ "pkg/plan.md": TWO }).sh(script).stdout).toBe("A\nB\n");
  });

  test("in a submodule", () => {
    const script = `lib=$PWD; git init -q "$HOME/super"; cd "$HOME/super"
git -c protocol.file.allow=always submodule add -q "$lib" lib; cd lib; git worktree add -q "$HOME/other"; ${CLAIMS("")}`;
    expect(project().sh(script).stdout).toBe("A\nB\n");
  });
});

test("work inside a submodule is named", () => {
  const box = project();
  box.sh(
    'git clone -q . "$HOME/lib"; git -c protocol.file.allow=always submodule add -q "$HOME/lib" vendored',
  );
  const { stdout, stderr } = box.commit().run(RUN("echo more >> vendored/plan.md"));
  expect(stdout + stderr).toContain("vendored");
});

test.each([
  ["on a branch", "", "touch db; git add db", 0],
  ["on no branch", "--detach", "touch db; git add db", 0],
  ["that drops a task", "", "echo '- [ ] T001 One' > TODO.md", 1],
])("integrate in a package, with merge.ff=only, judges a child %s", (_, flag, work, exit) => {
  const box = project({ "pkg/TODO.md": "- [ ] T001 One\n- [ ] T002 Two\n" });
  const prepared = box.sh(`git config merge.ff only; cd pkg
loopfile team init --objective Ledger; loopfile team register --worker p; loopfile team delegate Work --id c --worker p
git worktree add -q ${flag} "$HOME/c"; touch own; git add own; git commit -qm own
cd "$HOME/c/pkg"; loopfile team register --worker c; loopfile team claim pkg/db pkg/TODO.md --worker c; ${work}; git commit -qam work`);
  expect(prepared.exit, prepared.stderr).toBe(0);
  const result = box.run("team integrate c --worker p -- true", { cwd: "pkg" });
  expect([result.exit, box.has("pkg/db"), box.read("pkg/TODO.md")], result.stderr).toEqual([
    exit,
    exit === 0,
    expect.stringContaining("T002"),
  ]);
});

test("--commit after SIGKILL takes what the killed turn had made", async () => {
  const box = project();
  const { child, done } = box.start(RUN('touch early "$HOME/begun"; exec sleep 300'));
  await until(() => box.has("../home/begun"));
  child.kill("SIGKILL");
  await done;
  expect([
    box.run(RUN()).exit,
    box.git("ls-files", "early"),
    box.git("status", "--porcelain"),
  ]).toEqual([0, "early", ""]);
});

test("claims are read where they are pushed, when a remote has two addresses", () => {
  const clone = project().clone("fork");
  const { stdout, stderr } =
    clone.sh(`git clone -q --bare . "$HOME/fork.git"; git remote set-url --push origin "$HOME/fork.git"
git clone -q "$HOME/fork.git" "$HOME/second"
(cd "$HOME/second"; loopfile next --claim --worker a --remote origin); loopfile next --claim --worker b --remote origin`);
  expect(stdout, stderr).toBe("A\nB\n");
});

const folderOfNewGit = process.env.PATH.split(delimiter).find((folder) =>
  String(spawnSync(join(folder, "git"), ["init", "-h"]).output).includes("ref-format"),
);

test.skipIf(!folderOfNewGit)(
  "in a reftable repository, a branch is known by name, and holds its task while it exists",
  () => {
    const box = sandbox({ "plan.md": TWO, A: "" });
    box.env.PATH = folderOfNewGit + delimiter + box.env.PATH;
    box.git("init", "--quiet", "--initial-branch=main", "--ref-format=reftable");
    box.commit().run("team init --objective Ledger");
    expect(box.json("team register --worker a").branch).toBe("main");
    const { stdout } =
      box.sh(`git worktree add -q "$HOME/side"; (cd "$HOME/side"; loopfile finish A; git commit -qam A) >&2
git worktree remove --force "$HOME/side"; loopfile next; git branch -qD side; loopfile next`);
    expect([stdout, box.has(".git/reftable")]).toEqual(["B\nA\n", true]);
  },
);
