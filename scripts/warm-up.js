// Runs the usual commands in one process, and keeps the bytecode that V8 made for them.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const cache = resolve("dist/dispatch.cache");
const { script, main } = createRequire(import.meta.url)("../dist/cli.js");
const scratch = mkdtempSync(join(tmpdir(), "loopfile-build-"));
process.chdir(scratch);
mkdirSync(".loopfile");
for (const path of ["plan.md", "task-loop.json", "prd.json", "tasks.json", "TODO.md", "tasks"]) {
  for (const args of [["init"], ["next", "--prompt"], ["next", "--claim", "--json"], ["check-done"]])
    await main([...args, path]);
}
for (const line of [
  "finish T-01 plan.md",
  "team register --worker a",
  "team claim src --worker a",
  "team inbox --worker a",
  "next prd.json",
  "hook",
]) {
  await main(line.split(" "));
}
process.chdir(tmpdir());
rmSync(scratch, { recursive: true });
writeFileSync(cache, script.createCachedData());
process.exitCode = 0;
