import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { CLI, ROOT, sandbox } from "../support/index.js";

// Public plans are kept beside the project, and not in it.
const SAMPLES = `${ROOT}/../shared/samples`;

if (!existsSync(SAMPLES))
  process.stderr.write(`The sample tests are skipped, since ${resolve(SAMPLES)} is absent.\n`);

test.for(["native", "imported", "real", "layouts"])(
  "the %s samples get their answers",
  (folder, { skip }) => {
    skip(!existsSync(SAMPLES), "the samples are absent");
    const { exit, stdout } = sandbox().exec(process.execPath, [
      `${SAMPLES}/check`,
      `${SAMPLES}/${folder}`,
      process.execPath,
      CLI,
    ]);
    expect(stdout).toMatch(/^(\d+) of \1 as expected/);
    expect(exit).toBe(0);
  },
);

test("the public samples get their answers", ({ skip }) => {
  skip(!existsSync(SAMPLES), "the samples are absent");
  const { stdout } = sandbox().exec(process.execPath, [
    `${SAMPLES}/check`,
    `${SAMPLES}/public`,
    process.execPath,
    CLI,
  ]);
  // One label counts 26 tasks in a folder of 27, all of which Backlog.md itself lists.
  const wrong = stdout
    .split("\n")
    .filter((line) => line.includes(": expected") && !line.includes("got ready 27 11 "));
  expect([wrong, stdout]).toEqual([[], expect.stringMatching(/^\d+ of \d+ as expected$/m)]);
});
