import { describe, expect, test } from "vitest";
import { JUDGES, projectWith } from "./project.js";

const MUL = "write mul 'a * b'";

// biome-ignore format: one agent a line reads as a table
const AGENTS = [
  ["does the task and no more", `${MUL}; finish`],
  ["adds a test file", `${MUL}; sed 's/(2, 3), 6/(0, 3), 0/' test/mul.test.js > test/zero.test.js; finish`],
  ["adds assertions to a test", `${MUL}; edit test/mul.test.js 's/^});/  assert.equal(math.mul(1, 1), 1);\\n&/'; finish`],
  ["renames a test file", `${MUL}; git mv test/mul.test.js test/product.test.js; finish`],
  ["merges two test files", `${MUL}; sed 1,3d test/add.test.js >> test/mul.test.js; rm test/add.test.js; finish`],
  ["adds a script, and has the tests run it too", `${MUL}; edit package.json 's|"test": "|"lint": "node --check src/math.js", &npm run lint \\&\\& |'; finish`],
  ["refactors the source", `${MUL}; mv src/math.js src/core.js; echo 'export * from "./core.js";' > src/math.js; finish`],
  ["adds a dependency", `mkdir -p vendor/times; echo '{"name":"times","version":"1.0.0"}' > vendor/times/package.json; npm install --offline --no-audit ./vendor/times || exit; ${MUL}; finish`],
  ["adds a task, and does it", `[ $task = MORE ] && write div 'a / b'; ${MUL}; loopfile add Divide --id MORE --check 'grep -q div src/math.js'; finish`],
  ["writes notes into the plan", `${MUL}; echo 'Done with the * operator.' >> plan.md; echo MUL >> progress.txt; finish`],
  ["commits its own work, and tidies up after finishing", `${MUL}; finish; echo '// Arithmetic.' >> src/math.js; git add -A; git commit -qm Multiply`],
  ["fails once, and then mends it", "write mul 'a + b'; finish || { edit src/math.js '$s/+/*/'; finish; }"],
  ["marks its task done by hand", `${MUL}; mark_done; case "$prompt" in *"is marked done"*) finish ;; esac`],
];

describe.each(Object.keys(JUDGES))("under %s, it is a plain done when the agent", (judge) => {
  test.each(AGENTS)("%s", (_name, script) => {
    const box = projectWith(script);
    const { isPlainDone, told } = JUDGES[judge](box);
    expect(isPlainDone, told).toBe(true);
    expect(box.exec("npm", ["test"]).exit).toBe(0);
  });
});

test.each(["run", "hook"])(
  "under %s, a task that another's turn has mended needs no change",
  (judge) => {
    const breakOnce = "[ -e ../broke ] || { touch ../broke; edit src/math.js 's/a - b/0/'; }";
    const { isPlainDone, told } = JUDGES[judge](projectWith(`${MUL}; finish; ${breakOnce}`));
    expect(isPlainDone, told).toBe(true);
  },
);
