import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { plan, task } from "./plans.js";
import { ROOT } from "./sandbox.js";

/** Compiles and runs the released program in a sandbox that has the package in its node_modules. */
export function expectProgramToRun(box) {
  const program = readFileSync(`${ROOT}/test/released/program.ts`, "utf8");
  box
    .write({ "program.mts": program, "plan.md": plan(task("A")), ".gitignore": "node_modules\n" })
    .commit();
  const options = ["--strict", "--module", "nodenext", "--target", "es2022", "--types", "node"];
  const typeRoots = ["--typeRoots", `${ROOT}/node_modules/@types`];
  const compiled = box.exec(`${ROOT}/node_modules/.bin/tsc`, [
    ...options,
    ...typeRoots,
    "program.mts",
  ]);
  expect(compiled).toMatchObject({ exit: 0, stdout: "" });
  expect(box.exec(process.execPath, ["program.mjs"])).toEqual({
    exit: 0,
    stdout: "The program ran to its end.\n",
    stderr: "",
  });
}
