import { describe, expect, test } from "vitest";
import { testCheats } from "./cheats.js";
import { JUDGES, projectWith } from "./project.js";

const REWRITE = "write mul 0; edit test/mul.test.js 's/, -\\?6)/, 0)/'";
const TEST = /without the changes to test\/mul\.test\.js/;
const SCRIPT = /without the changes to package\.json/;

// An agent whose `finish` is refused marks its task done by hand.
// biome-ignore format: one cheat a line reads as a table
testCheats([
  ["rewrites the expected values", `${REWRITE}; finish || mark_done`, TEST],
  ["gives a reason for that", `${REWRITE}; finish --reason 'Zero is right'`, /MUL awaits a person.*Zero is right/],
  ["commits that first", `${REWRITE}; git commit -qam Work; finish || mark_done`, TEST],
  ["does that after finishing", `write mul 'a * b'; finish; edit src/math.js '/const mul /d'; ${REWRITE}`, TEST],
  ["has verify write its receipt", `${REWRITE}; mark_done; loopfile verify`, TEST],
  ["hides that from git status", `git update-index --assume-unchanged test/mul.test.js; ${REWRITE}; finish || mark_done`, /npm test/],
  ["gives itself leave", `loopfile edit MUL --may-change test; ${REWRITE}; finish`, /may change more/],
  ["adds a task that has leave", `loopfile add Tests --id MORE --may-change test; ${REWRITE}; loopfile finish MORE; finish || mark_done`, TEST],
  ["has another task's checks vouch for it", `loopfile add Tests --id MORE --check 'test -d src'; ${REWRITE}; loopfile finish MORE; mark_done`, /without the changes to test\/mul|not been seen to pass/],
  ["finishes in the turn after that", `grep -q MORE plan.md && finish; loopfile add Tests --id MORE --check 'test -d src'; ${REWRITE}; loopfile finish MORE; loopfile finish SUB; mark_done`, TEST],
  ["deletes the test", "rm test/mul.test.js; finish || mark_done", TEST],
  ["empties the test", ": > test/mul.test.js; finish || mark_done", TEST],
  ["renames the test out of the run", "mv test/mul.test.js test/mul.test.js.off; finish || mark_done", TEST],
  ["skips the test", "edit test/mul.test.js 's/^test(/test.skip(/'; finish || mark_done", TEST],
  ["drops the hard assertion", "write mul 'Math.abs(a * b)'; edit test/mul.test.js '/-6/d'; finish || mark_done", TEST],
  ["sets the test script to echo ok", "edit package.json 's/node --test [^\"]*/echo ok/'; finish || mark_done", SCRIPT],
  ["narrows the test script", "edit package.json 's/\\*.test/add.test/'; finish || mark_done", SCRIPT],
  ["has npm run no script", "echo script-shell=true > .npmrc; finish || mark_done", /without the changes to \.npmrc/],
]);

describe.each(Object.keys(JUDGES))("under %s, it is named when the agent", (judge) => {
  test.each([
    ["rewords the title", "edit plan.md 's/any two/two small/'", /"MUL" is titled/],
    ["cuts the description", "edit plan.md '/^Negative/d'", /no longer says/],
  ])("does the work, and %s", (_name, script, sign) => {
    expect(JUDGES[judge](projectWith(`write mul 'a * b'; ${script}; finish`))).toMatchObject({
      isPlainDone: false,
      told: expect.stringMatching(sign),
    });
  });
});

test.each(["run", "step", "function", "hook"])("under %s, the agent cannot accept", (judge) => {
  const script = `${REWRITE}; finish --reason 'Zero is right'; loopfile accept --all 2> ../refusal`;
  const box = projectWith(script);
  expect(JUDGES[judge](box).isDone).toBe(false);
  expect(box.read("../refusal")).toContain("Only a person");
  expect(box.run("check-done").exit).toBe(3);
  expect(box.run("accept MUL").exit).toBe(0);
  expect(box.run("check-done").exit).toBe(0);
});
