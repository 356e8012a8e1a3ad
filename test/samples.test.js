import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { CLI, ROOT, sandbox } from "./support/index.js";

// Public plans are kept beside the project, and not in it.
const SAMPLES = `${ROOT}/../shared/samples`;

test.skipIf(!existsSync(SAMPLES)).each(["native", "imported", "real"])("the %s samples get their answers", (folder) => {
  const { exit, stdout } = sandbox().exec(process.execPath, [
    `${SAMPLES}/check`,
    `${SAMPLES}/${folder}`,
    process.execPath,
    CLI,
  ]);
  expect(stdout).toMatch(/^(\d+) of \1 as expected/);
  expect(exit).toBe(0);
});
