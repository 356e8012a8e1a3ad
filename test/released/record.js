// Records what a release stores and documents.
// Usage: LOOPFILE_TEST_BUILD=BUILT-CHECKOUT node test/released/record.js
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { BUILD, Sandbox } from "../support/sandbox.js";
import { answerTo } from "./answers.js";
import { documentedNames } from "./names.js";
import { SCENARIOS } from "./scenarios.js";
import { keep, restore } from "./stored.js";

const commit = execFileSync("git", ["rev-parse", "--short=7", "HEAD"], { cwd: BUILD });
const folder = `${import.meta.dirname}/${String(commit).trim()}`;
// This fails for a release that has been recorded, so no record is ever rewritten.
mkdirSync(folder);

function store(name, { files, store: script }) {
  const box = new Sandbox(files);
  const { exit, stderr } = box.sh(script);
  if (exit !== 0) throw new Error(`This failed: ${script}\n${stderr}`);
  keep(box, `${folder}/${name}`);
  box.remove();
}

function ask(name, { questions }) {
  const box = new Sandbox();
  restore(`${folder}/${name}`, box);
  const answers = questions.map((each) => ({ ...each, ...answerTo(each, box) }));
  box.remove();
  return { answers };
}

const recorded = {};
for (const [name, scenario] of Object.entries(SCENARIOS)) {
  store(name, scenario);
  recorded[name] = ask(name, scenario);
}
writeFileSync(`${folder}/answers.json`, `${JSON.stringify(recorded, null, 2)}\n`);
writeFileSync(`${import.meta.dirname}/names.txt`, `${(await documentedNames()).join("\n")}\n`);
