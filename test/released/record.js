// Records what a release stores and offers. Usage: LOOPFILE_TEST_BUILD=BUILT-CHECKOUT node test/released/record.js
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { BUILD, Sandbox } from "../support/sandbox.js";
import { SCENARIOS } from "./scenarios.js";
import { answerTo, keep, restore } from "./stored.js";
import { SURFACE_FILES, surfaceOf } from "./surface.js";

const commit = execFileSync("git", ["rev-parse", "--short=7", "HEAD"], { cwd: BUILD, encoding: "utf8" }).trim();
const folder = `${import.meta.dirname}/${commit}`;
// This fails for a release that has been recorded, so no record is ever rewritten.
mkdirSync(folder);

function mustRun(box, script) {
  const { exit, stderr } = box.sh(script);
  if (exit !== 0) throw new Error(`This failed: ${script}\n${stderr}`);
}

const recorded = {};
for (const [name, { files, store, prepare = "", questions }] of Object.entries(SCENARIOS)) {
  const [writer, reader] = [new Sandbox(files), new Sandbox()];
  mustRun(writer, store);
  keep(writer, `${folder}/${name}`);
  restore(`${folder}/${name}`, reader);
  mustRun(reader, prepare);
  recorded[name] = { prepare, answers: questions.map((question) => ({ question, ...answerTo(question, reader) })) };
  for (const box of [writer, reader]) box.remove();
}
writeFileSync(`${folder}/answers.json`, `${JSON.stringify(recorded, null, 2)}\n`);

const box = new Sandbox(SURFACE_FILES).commit();
writeFileSync(`${folder}/surface.txt`, `${(await surfaceOf(box)).join("\n")}\n`);
box.remove();
