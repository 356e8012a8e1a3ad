// Stands in for a coding agent, so that docs/guide.md needs no account. It knows only this PRD.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

const PLAN = `---
id: prices
title: Prices for the accounts team
status: active
checks: [npm test]
---

## T-01: Separate the thousands

~~~task
id: T-01
status: todo
checks: [node test/thousands.test.js]
~~~

## T-02: Put refunds in parentheses

~~~task
id: T-02
status: todo
depends_on: [T-01]
checks: [node test/refunds.test.js]
~~~
`;

function replaceIn(file, before, after) {
  writeFileSync(
    file,
    readFileSync(file, "utf8").replace(before, () => after),
  );
}

function addTest(name, cents, expected) {
  const [imports] = readFileSync("test/price.test.js", "utf8").split("\n\n");
  const check = `test("${name}", () => assert.equal(formatPrice(${cents}), "${expected}"));`;
  writeFileSync(`test/${name}.test.js`, `${imports}\n\n${check}\n`);
}

const task = process.env.LOOPFILE_TASK;
const finish = (...flags) =>
  execFileSync("loopfile", ["finish", task, ...flags], { stdio: "inherit" });

if (task === "T-01") {
  replaceIn("price.js", "toFixed(2)", 'toLocaleString("en-US", { minimumFractionDigits: 2 })');
  addTest("thousands", 123456, "$1,234.56");
  finish();
} else if (task === "T-02") {
  replaceIn("price.js", /`-.*?`/, '"(" + amount + ")"');
  replaceIn("test/price.test.js", "-$12.50", "($12.50)");
  addTest("refunds", -123456, "($1,234.56)");
  finish("--reason", "The PRD replaces the minus sign with parentheses");
} else {
  writeFileSync("plan.md", PLAN);
}
