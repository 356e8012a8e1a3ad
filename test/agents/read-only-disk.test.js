import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { CLI, plan, sandbox, task } from "../support/index.js";

const OWN_MOUNTS = ["--map-root-user", "--mount"];
const canMount = spawnSync("unshare", [...OWN_MOUNTS, "true"]).status === 0;
const ON_READ_ONLY_DISK =
  'here=$(pwd -P) && mount --bind "$here" "$here" && mount -o remount,ro,bind "$here" && cd "$here" && exec "$@"';

test.for(["finish A", "init docs/new/plan.md", "step"])(
  "%s names a read-only disk as the cause",
  (command, { skip }) => {
    skip(!canMount, "a read-only disk needs a mount namespace");
    const box = sandbox({ "plan.md": plan(task("A")) });
    const words = [
      "sh",
      "-c",
      ON_READ_ONLY_DISK,
      "sh",
      process.execPath,
      CLI,
      ...command.split(" "),
    ];
    const { exit, stderr } = box.exec("unshare", [...OWN_MOUNTS, ...words]);
    expect(stderr).toContain("the file system is read-only");
    expect(exit).toBe(2);
  },
);

test("guard names a full temporary folder as the cause", ({ skip }) => {
  skip(!canMount, "a small disk needs a mount namespace");
  const box = sandbox({ "plan.md": plan(task("A"), "Some prose.\n".repeat(10_000)) }).commit();
  const onSmallDisk =
    'mkdir ../small && mount -t tmpfs -o size=4k disk ../small && TMPDIR=$PWD/../small exec "$@"';
  const words = ["sh", "-c", onSmallDisk, "sh", process.execPath, CLI, "guard", "--base", "HEAD"];
  const { exit, stderr } = box.exec("unshare", [...OWN_MOUNTS, ...words]);
  expect(stderr).toContain("the disk is full");
  expect(exit).toBe(2);
});
