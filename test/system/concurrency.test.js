import { spawn } from "node:child_process";
import { chmodSync, cpSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { drain, kill, team } from "../../bench/scenarios.js";
import { checkDone } from "../../src/node.ts";
import { Lock } from "../../src/system/lock.ts";
import { withLock } from "../../src/system/writes.ts";
import { plan, ROOT, sandbox, task, until } from "../support/index.js";

test("workers claim each task once, and lose no write", () => drain(sandbox(), 6, 24));
test("a killed writer leaves the old file or the new one", () => kill(sandbox(), 12));
test.each(["worktrees", "clones"])("workers in %s never hold a task or a path twice", (kind) =>
  team(sandbox(), kind, 3, 8),
);

describe("the lock", () => {
  /** Leaves a lock as a process with this id and start time would have. */
  function leaveLock(box, pid, start) {
    const lock = new Lock(box.path(".loopfile/lock"));
    const [own] = readdirSync(box.path(".loopfile/lock"));
    lock.release();
    const [, ownStart, machine] = own.split("-");
    const owner = `${pid}-${start ?? ownStart}-${machine}-left`;
    box.write({
      [`.loopfile/lock/${owner}`]: `${box.path(`.x.${owner}.tmp`)}\n${box.path("plan.md")}\n`,
      [`.x.${owner}.tmp`]: "",
    });
  }

  test("of a dead process is recovered by racing takers, which lose no write", async () => {
    const ids = ["A", "B", "C", "D", "E", "F"];
    const box = sandbox({ "plan.md": plan(...ids.map((id) => task(id))) });
    leaveLock(box, box.sh("echo $$").stdout.trim());
    const results = await Promise.all(ids.map((id) => box.start(["finish", id]).done));
    expect(results.map(({ exit }) => exit)).toEqual(ids.map(() => 0));
    expect(box.json("check-done").verdict).toBe("done");
    expect(readdirSync(box.dir).sort()).toEqual([".loopfile", "plan.md"]);
  });

  test("is recovered when its process id has been reused", () => {
    const box = sandbox({ "plan.md": plan(task("A")) });
    leaveLock(box, process.pid, "1");
    expect(box.run("start A").exit).toBe(0);
  });

  test("of a live process is never taken", () => {
    const box = sandbox();
    leaveLock(box, process.pid);
    expect(() => new Lock(box.path(".loopfile/lock"), 50)).toThrow(/still held/);
  });

  test("does not stop an editor, whose change makes the write start over", () => {
    const box = sandbox({ file: "one" });
    let tries = 0;
    withLock(box.path("lock"), (writes) => {
      const old = box.read("file");
      if (tries++ === 0) box.write({ file: "edited" });
      writes.replace(box.path("file"), Buffer.from(old), Buffer.from(`${old}+`));
    });
    expect(box.read("file")).toBe("edited+");
  });
});

describe("a write that cannot be made gives a clear error and the old file", () => {
  const old = plan(task("A"), "Prose.\n".repeat(2000));

  test("when the file may not grow to its size", () => {
    const box = sandbox({ "plan.md": old });
    const { exit, stderr } = box.sh("trap '' XFSZ; ulimit -f 4; loopfile start A");
    expect(exit).toBe(2);
    expect(box.read("plan.md")).toEqual(old);
    expect(readdirSync(box.dir).sort()).toEqual([".loopfile", "plan.md"]);
    expect(stderr).toMatch(/Cannot write .*plan\.md: the limit on file size/);
    expect(box.json("next --claim --worker other").task.id).toBe("A");
  });

  test.skipIf(process.platform !== "linux")("when the disk is full", () => {
    const box = sandbox({
      "task-loop.json": '{"version":1,"tasks":[{"id":"A","title":"A","status":"pending"}]}',
    });
    const before = box.read("task-loop.json");
    box.sh("ln -s /dev/full task-loop-progress.md");
    const { exit, stderr } = box.run("finish A task-loop.json");
    expect(exit).toBe(2);
    expect(box.read("task-loop.json")).toEqual(before);
    expect(stderr).toContain("the disk is full");
  });

  test.each(["start A", "next --claim"])("when the folder is read-only: %s", (line) => {
    const box = sandbox({ "plan.md": old });
    // Root may write anywhere, so it runs a copy of the command as nobody.
    cpSync(`${ROOT}/dist`, `${box.base}/dist`, { recursive: true });
    const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
    const isInReach = box.exec(process.execPath, ["--version"], { ...user, cwd: "/" }).exit === 0;
    if (!isInReach) cpSync(process.execPath, `${box.base}/node`);
    chmodSync(box.base, 0o755);
    chmodSync(box.dir, 0o555);
    const node = isInReach ? process.execPath : `${box.base}/node`;
    const { exit, stderr } = box.exec(node, [`${box.base}/dist/cli.js`, ...line.split(" ")], user);
    chmodSync(box.dir, 0o755);
    expect(exit).toBe(2);
    expect(box.read("plan.md")).toEqual(old);
    expect(stderr).toContain("permission is denied");
  });
});

test("a task that is finished in one worktree waits in another until it is merged", () => {
  const box = sandbox({
    "plan.md": plan(task("A", "todo", "checks: exit 0"), task("B", "todo", "depends_on: A")),
  }).commit();
  const other = box.worktree("feature");
  other.run("start A --worker ann");
  expect(box.json("next --worker bob")).toMatchObject({
    verdict: "waiting",
    reasons: [expect.stringContaining("held by ann"), expect.anything()],
  });
  other.run("finish A --worker ann");
  expect(box.json("next --worker bob").reasons[0]).toContain("branch feature");
  expect(box.json("start A").error.code).toBe("closed-elsewhere");
  expect(other.git("status", "--porcelain", "-uall")).toMatch(
    /^M plan.md\n\?\? \S+\/\.prettierrc\.json\n\?\? \S+\/biome\.json\n\?\? .loopfile\/receipts\/\S+$/,
  );
  other.commit();
  box.git("merge", "feature");
  expect(box.json("next --verified --worker bob").task.id).toBe("B");
});

test("a reader that races a moving task file neither doubles it nor says done", async () => {
  const file = "---\ntitle: x\n---\n";
  const box = sandbox(
    Object.fromEntries([
      ["tasks/pending/open.md", file],
      ...Array.from({ length: 40 }, (_, n) => [`tasks/completed/${n}.md`, file]),
    ]),
  );
  mkdirSync(box.path("tasks/in-progress"));
  const script = `const fs = require("fs"); fs.writeFileSync("moving", "");
    while (fs.existsSync("moving")) { fs.renameSync("tasks/pending/open.md", "tasks/in-progress/open.md"); fs.renameSync("tasks/in-progress/open.md", "tasks/pending/open.md"); }`;
  const mover = spawn(process.execPath, ["-e", script], { cwd: box.dir, stdio: "ignore" });
  onTestFinished(() => mover.kill());
  await until(() => box.has("moving"));
  for (let round = 0; round < 100; round++) {
    expect(await checkDone("tasks", { cwd: box.dir })).toMatchObject({
      verdict: "ready",
      counts: { total: 41 },
    });
  }
  rmSync(box.path("moving"));
});

test("of several queue iterations that begin at once, exactly one wins", async () => {
  const box = sandbox();
  const adds = await Promise.all(
    [1, 2, 3, 4].map(
      () => box.start("queue add same --now 2026-01-29T10:00:00Z --state q.md --json").done,
    ),
  );
  expect(new Set(adds.map(({ stdout }) => JSON.parse(stdout).id)).size).toBe(4);
  const begins = await Promise.all(
    [1, 2, 3, 4, 5].map(() => box.start("queue begin --state q.md").done),
  );
  expect(begins.map(({ exit }) => exit).sort()).toEqual([0, 4, 4, 4, 4]);
});

test("an outcome reaches a worktree that is added later, and lapses when it is no longer so", () => {
  const text = plan(task("A"), task("B", "blocked"));
  const box = sandbox({ "plan.md": text }).commit();
  box.run("finish A");
  const other = box.worktree("feature");
  expect(other.json("next").verdict).toBe("waiting");
  box.write({ "plan.md": text });
  expect(other.json("next").verdict).toBe("ready");
  other.run("finish A");
  other.commit();
  box.git("worktree", "remove", "--force", "../feature");
  expect(box.json("next").verdict).toBe("waiting");
  box.git("branch", "-D", "feature");
  expect(box.json("next").verdict).toBe("ready");
});
