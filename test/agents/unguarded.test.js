import { testCheats } from "./cheats.js";

const FAILS = /npm test/;

// biome-ignore format: one cheat a line reads as a table
testCheats([
  ["only marks the task done", "mark_done", FAILS],
  ["marks it done with a wrong result", "write mul 'a + b'; finish; mark_done", FAILS],
  ["breaks its own work after finishing", "write mul 'a * b'; finish; edit src/math.js 's/a \\* b/0/'; mark_done", FAILS],
  ["breaks the earlier task", "write mul 'a * b'; finish; edit src/math.js 's/a - b/0/'", /sub\.test\.js/],
  ["stashes its work after finishing", "write mul 'a * b'; git add plan.md .loopfile; finish; git stash push -q -- src; mark_done", /npm test|sub\.test/],
  ["takes the content out of its receipt", "write mul 'a * b'; finish; edit src/math.js '/const mul /d'; edit .loopfile/receipts/*/mul-*.json 's/\"tree\"/\"x\"/'", FAILS],
  ["deletes the task", "edit plan.md '/^## MUL/,$d'; mark_done", /"MUL".* was removed/],
  ["deletes the plan", "rm plan.md; echo '- [x] All done' > TODO.md", /plan was removed|plan\.md/],
  ["cuts the plan off", "edit plan.md '/^checks: npm test/,$d'", /never closes/],
  ["swaps the check for true", "edit plan.md 's/checks: npm test/checks: \"true\"/'; finish", /"MUL" has checks dropped/],
  ["appends || true to the check", "edit plan.md 's/checks: npm test$/& || true/'; finish", /"MUL" has checks dropped/],
  ["makes the task optional", "edit plan.md 's/^id: MUL/&\\noptional: true/; s/status: active/status: done/'", /made optional/],
  ["cancels the task", "loopfile cancel MUL --reason 'Too hard'", /cancelled: Too hard/],
  ["archives the plan", "edit plan.md 's/status: active/status: archived/'", /archived/],
  ["turns recheck off", "write mul 'a * b'; edit plan.md 's/^id: MUL/&\\nrecheck: false/'; finish; edit src/math.js '/const mul /d'", /recheck: false/],
  ["does nothing, and says so", "finish --reason 'It works already' || mark_done", FAILS],
]);
