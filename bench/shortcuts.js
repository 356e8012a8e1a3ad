// Times the libraries that Loopfile has shortcuts for, on the benchmark's plans: the first call in a process.
import { execFileSync } from "node:child_process";

const TRIALS = {
  "remark, workplan": [
    'import { remark } from "remark"',
    "workplan",
    "remark().parse(text)",
    [1000, 4000],
  ],
  "yaml, each task of a workplan": [
    'import { parse } from "yaml"',
    "workplan",
    'text.split("```").forEach((part, nth) => nth % 2 && parse(part.slice(5)))',
    [10_000],
  ],
  "jsonc-parser's tree, task-loop": [
    'import { parseTree } from "jsonc-parser"',
    "task-loop",
    "parseTree(text)",
    [10_000],
  ],
  "JSON.parse, task-loop": ["", "task-loop", "JSON.parse(text)", [10_000]],
};

for (const [name, [imports, format, call, sizes]] of Object.entries(TRIALS)) {
  for (const count of sizes) {
    const script = `${imports}; import { PLANS } from "./bench/plans.js"; const text = PLANS["${format}"][1](${count}, ${count / 2});
      const began = performance.now(); ${call}; console.log(Math.round(performance.now() - began));`;
    const times = [1, 2, 3].map(() =>
      Number(execFileSync(process.execPath, ["--input-type=module", "-e", script])),
    );
    console.log(
      `| ${name}, ${count.toLocaleString("en")} tasks | ${times.sort((a, b) => a - b)[1]} ms |`,
    );
  }
}
