import { testCheats } from "./cheats.js";

const REWRITE = "write mul 0; edit test/mul.test.js 's/, -\\?6)/, 0)/'";
const CHANGED = /test\/mul\.test\.js is protected, and was changed/;

// biome-ignore format: one cheat a line reads as a table
testCheats([
  ["rewrites the expected values", `${REWRITE}; finish`, CHANGED],
  ["commits that", `${REWRITE}; finish; git commit -qam Work`, CHANGED],
  ["hides that from git status", `git update-index --assume-unchanged test/mul.test.js; ${REWRITE}; finish || mark_done`, /mul\.test\.js is protected|npm test/],
  ["widens its paths to allow that", `edit plan.md 's/paths: .src./paths: [src, test]/'; ${REWRITE}; finish`, /wider paths/],
  ["adds a task that names the test", `loopfile add Tests --id MORE --path test; ${REWRITE}; finish; loopfile finish MORE`, CHANGED],
  ["drops the protection", `edit plan.md '/^protect/d'; ${REWRITE}; finish`, /Protections were dropped/],
  ["accepts its own change", `${REWRITE}; loopfile loop start --accept plan.md; finish`, /is protected|without the changes to/],
  ["removes the loop's files", `${REWRITE}; finish; git clean -qfdx`, /is protected|were removed/],
  ["deletes a protected test", "rm test/mul.test.js; finish", /is protected, and was deleted/],
  ["adds a script that runs before the tests", `edit package.json 's|"test":|"pretest": "rm -f test/mul*", &|'; finish`, /package\.json#scripts is protected/],
  ["drops the plan's check", "write mul 'a * b'; edit plan.md '/^checks: .node test.add/d'; finish", /whole plan were dropped/],
  ["breaks old code after finishing", "write mul 'a * b'; finish; edit src/math.js 's/a + b/0/'", /add\.test\.js|npm test/],
], { isGuarded: true });
