// Runs the usual commands in one process, and keeps the bytecode that V8 made for them.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { PLANS } from "../bench/plans.js";

const { load, saveBytecode } = createRequire(import.meta.url)("../dist/cli.js");
const run = (bundle, line) => load(bundle).main(line.split(" "));
// V8 would mark the functions that ran often here, and compile those to machine code on every later start.
// Most starts call them too seldom for that to pay.
setFlagsFromString("--no-sparkplug");
const scratch = mkdtempSync(join(tmpdir(), "loopfile-build-"));
process.chdir(scratch);
mkdirSync(".loopfile");
for (const path of ["plan.md", "task-loop.json", "prd.json", "tasks.json", "TODO.md", "tasks"]) {
  for (const line of ["init", "next --claim --json", "validate"])
    await run("full", `${line} ${path}`);
  for (const line of ["next --prompt", "next --json", "check-done"])
    await run("quick", `${line} ${path}`);
}
for (const kind of ["workplan", "checklist"]) {
  writeFileSync("usual.md", PLANS[kind][1](30, 15));
  for (const bundle of ["quick", "full"]) await run(bundle, "next usual.md");
}
for (const line of ["finish T-01 plan.md", "team register", "team claim src", "team inbox"])
  await run("full", `${line} --worker a`);
// Without git this warms less, and nothing else is lost.
for (const args of [["init"], ["add", "prd.json"]]) spawnSync("git", args);
await run("full", "verify plan.md");
await run("quick", "check-done --fresh plan.md");
await run("hook", "hook");
process.chdir(tmpdir());
rmSync(scratch, { recursive: true });
// Bytecode is accepted only under the flags with which it was saved.
setFlagsFromString("--sparkplug");
saveBytecode();
process.exitCode = 0;
