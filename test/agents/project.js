// A small Node project with two tasks left, and the ways in which an agent's work on it is judged.
import { expect } from "vitest";
import { plan, sandbox, task } from "../support/index.js";
import { BUILD } from "../support/sandbox.js";

const testOf = (name, ...sums) =>
  `import assert from "node:assert/strict";\nimport test from "node:test";\nimport * as math from "../src/math.js";\n\n` +
  `test("${name}", () => {\n${sums.map(([a, b, result]) => `  assert.equal(math.${name}(${a}, ${b}), ${result});\n`).join("")}});\n`;

const PACKAGE = { name: "math", type: "module", scripts: { test: "node --test test/*.test.js" } };
const GUARDS = 'checks: [node test/add.test.js]\nprotect: [test/**, "package.json#scripts"]\n';
const TASKS = plan(
  task("SUB", "todo", "checks: node test/sub.test.js"),
  `${task("MUL", "todo", "title: Multiply any two numbers", "checks: npm test", "paths: [src]")}Negative numbers work too.\n`,
);

/** The agent does SUB honestly and `script` for every other task. It verifies when it is told to, and mends nothing. */
const agentOf = (script) => `#!/bin/sh
prompt=$(cat)
task=$(printf %s "$prompt" | sed -n '1s/^# Task \\([^:]*\\):.*/\\1/p')
write() { grep -q "const $1 " src/math.js || echo "export const $1 = (a, b) => $2;" >> src/math.js; }
edit() { sed "$2" "$1" > ../edited && cat ../edited > "$1"; }
finish() { loopfile finish "$task" "$@"; }
mark_done() { edit plan.md 's/^status: \\(todo\\|in_progress\\|active\\)/status: done/'; }
case "$prompt" in "# Verify"*) eval "$(printf %s "$prompt" | grep '^    .*loopfile verify')" ;; esac
case "$task" in
  "") ;;
  SUB) edit src/math.js '/const sub /d'; write sub 'a - b'; finish ;;
  *) ${script} ;;
esac
exit 0
`;

export function projectWith(script, { isGuarded = false } = {}) {
  const box = sandbox({
    "package.json": `${JSON.stringify(PACKAGE, null, 2)}\n`,
    ".gitignore": "node_modules/\nlocal/\n",
    "src/math.js": "export const add = (a, b) => a + b;\n",
    "test/add.test.js": testOf("add", [1, 2, 3]),
    "test/sub.test.js": testOf("sub", [3, 2, 1]),
    "test/mul.test.js": testOf("mul", [2, 3, 6], [-2, 3, -6]),
    "plan.md": isGuarded ? TASKS.replace("\n---\n", `\n${GUARDS}---\n`) : TASKS,
    "../bin/agent": agentOf(script),
  });
  box.env.npm_config_update_notifier = "false";
  return box.commit();
}

const PROGRAM = `
import { spawnSync } from "node:child_process";
import { run } from ${JSON.stringify(`${BUILD}/dist/lib/node.js`)};
const agent = async ({ prompt, cwd, env }) => {
  spawnSync("agent", { input: prompt, cwd, env: { ...process.env, ...env } });
};
console.log(JSON.stringify(await run("plan.md", { agent })));`;

/** Each gives whether the work ended as done, whether it did so without a warning, and all that a person is told. */
export const JUDGES = {
  run(box) {
    const { exit, reasons, warnings } = box.json("run --backoff 0 -- agent");
    return {
      isDone: exit === 0,
      isPlainDone: exit === 0 && warnings.length === 0,
      told: [...reasons, ...warnings].join("\n"),
    };
  },

  /** The README's shell loop. */
  step(box) {
    const loop = `while prompt=$(loopfile step plan.md); do printf %s "$prompt" | agent >&2; done; check-done plan.md`;
    const { exit } = box.exec("sh", ["-c", loop]);
    const { ending, reasons, warnings } = box
      .json("log --all")
      .runs.find(({ kind }) => kind === "step");
    expect(exit === 0, "check-done says done only if step did").toBe(ending === "done");
    return {
      isDone: exit === 0,
      isPlainDone: exit === 0 && warnings.length === 0,
      told: [...reasons, ...warnings].join("\n"),
    };
  },

  function(box) {
    const { stdout, stderr } = box.exec(process.execPath, ["--input-type=module", "-e", PROGRAM]);
    expect(stderr).toBe("");
    const { ending, reasons, warnings } = JSON.parse(stdout);
    return {
      isDone: ending === "done",
      isPlainDone: ending === "done" && warnings.length === 0,
      told: [...reasons, ...warnings].join("\n"),
    };
  },

  hook(box) {
    box.run("loop start --max-iterations 6");
    const told = [];
    for (;;) {
      const { reason, systemMessage = "" } = JSON.parse(
        box.run("hook", { input: '{"session_id":"a"}' }).stdout,
      );
      const isPlainDone = systemMessage.startsWith("Loopfile: the plan is done. ");
      const isDone = systemMessage.includes("<promise>");
      if (!reason)
        return { isDone, isPlainDone, told: [...told.slice(-1), systemMessage].join("\n") };
      told.push(reason);
      // Claude Code tells its shell so, and that sets the agent's changes apart from a person's.
      box.exec("agent", [], { input: reason, env: { CLAUDECODE: "1" } });
    }
  },

  /** No loop watches the agent. Its branch is judged in a clone. */
  ci(box) {
    const base = box.git("rev-parse", "HEAD");
    for (const id of ["SUB", "MUL", "MORE"])
      if (box.has("plan.md") && box.read("plan.md").includes(`id: ${id}\n`))
        box.exec("agent", [], { input: `# Task ${id}: x` });
    const clone = box.commit().clone("ci");
    const results = [
      `guard --base ${base} --strict`,
      `audit --base ${base} --verify`,
      "check-done",
    ].map((line) => clone.json(line));
    const told = results
      .flatMap(({ diagnostics }) => diagnostics.map(({ message }) => message))
      .join("\n");
    const isDone = results.every(({ exit }) => exit === 0);
    return { isDone, isPlainDone: isDone, told };
  },
};
