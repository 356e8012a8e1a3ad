import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ROOT, Sandbox } from "./sandbox.js";

/**
 * A repository beside a sandbox, with the project's files as they are now and nothing installed or built. Tests build
 * in such a copy, so that the others keep the dist/ that they are running.
 */
export function freshCopy(box, name = "source") {
  const copy = new Sandbox({}, box, name);
  const listing = box.exec(
    "git",
    ["-C", ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard"],
    {
      env: process.env,
    },
  );
  for (const file of listing.stdout.split("\0")) {
    if (file !== "" && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), copy.path(file));
  }
  return copy.commit();
}

/** Runs npm with this machine's settings, and gives the last line that it printed. */
export function npm(box, ...args) {
  const { exit, stdout, stderr } = box.exec(
    "npm",
    [...args, "--no-audit", "--no-fund", "--prefer-offline"],
    {
      env: process.env,
      timeout: 900_000,
    },
  );
  expect(exit, stderr).toBe(0);
  return stdout.trim().split("\n").at(-1);
}
