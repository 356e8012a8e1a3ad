// Times whole processes in turns with an empty Node script, and prints medians. Exits 1 when a limit is missed.
// Usage: node bench/speed.js [part of a row's name]
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { PLANS, write, writeJournal, writeRepository, writeTaskTree } from "./plans.js";

const CLI = resolve(import.meta.dirname, "../dist/cli.js");
const scratch = mkdtempSync(join(tmpdir(), "loopfile-bench-"));
// Extra certificates slow every start, which would flatter the ratios.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, CLAUDE_LOCAL_DIR: scratch };
const empty = join(scratch, write(scratch, "empty.js", ""));
const meter = join(
  scratch,
  write(
    scratch,
    "meter.cjs",
    'process.on("exit", () => require("fs").writeSync(3, String(process.resourceUsage().maxRSS)));',
  ),
);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function run(args, cwd, input, program = process.execPath) {
  const began = performance.now();
  const result = spawnSync(program, args, {
    cwd,
    env,
    input,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  if (result.status !== 0)
    throw new Error(`${args.join(" ")} exited ${result.status}: ${result.stderr}`);
  return { ms: performance.now() - began, megabytes: Number(result.output[3]) / 1024 };
}

/** `prepare` fills a folder, and gives the arguments for each round. The time is a multiple of `against`'s. */
function row(
  name,
  prepare,
  {
    limit = Number.POSITIVE_INFINITY,
    memory = Number.POSITIVE_INFINITY,
    rounds = 31,
    input,
    against,
    gitStatuses = 0,
  } = {},
) {
  if (!name.includes(process.argv[2] ?? "")) return;
  const folder = mkdtempSync(join(scratch, "row-"));
  mkdirSync(join(folder, ".loopfile"));
  const argsOf = prepare(folder);
  const pairs = Array.from({ length: rounds }, (_, round) => [
    run(against ? [CLI, ...against] : [empty], folder).ms +
      (gitStatuses && gitStatuses * run(["status"], folder, "", "git").ms),
    run([CLI, ...argsOf(round)], folder, input).ms,
  ]);
  const [base, time] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  const { megabytes } = run(["--require", meter, CLI, ...argsOf(rounds)], folder, input);
  const isMissed = time / base > limit || megabytes > memory;
  if (isMissed) process.exitCode = 1;
  const bound = Number.isFinite(limit) ? `${limit}×${isMissed ? " MISSED" : ""}` : "";
  console.log(
    `| ${name} | ${time.toFixed(0)} ms | ${(time / base).toFixed(2)}× ${against ? "`next`" : ""}${gitStatuses ? ` and ${gitStatuses} × \`git status\`` : ""} | ${megabytes.toFixed(0)} MB | ${bound} |`,
  );
}

console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0].model}; an empty script takes ${median(Array.from({ length: 21 }, () => run([empty]).ms)).toFixed(0)} ms.\n`,
);
console.log("| Command | Time | Multiple | Memory | Limit |\n|---|---|---|---|---|");
try {
  for (const [format, [file, textOf]] of Object.entries(PLANS)) {
    const plan = (count, argsOf) => (folder) =>
      write(folder, file, textOf(count, count / 2)) && argsOf;
    const [small, large] = format.endsWith("workplan") ? [1.6, 9] : [1.75, 10];
    const sizes = {
      20: { limit: small },
      1000: { limit: 3 },
      10000: { limit: large, memory: 200, rounds: 11 },
      80000: { limit: 100, rounds: 3 },
    };
    for (const [count, bounds] of Object.entries(sizes)) {
      row(
        `next, ${format}, ${Number(count).toLocaleString("en")} tasks`,
        plan(Number(count), () => ["next", file]),
        bounds,
      );
    }
    for (const count of format === "workplan" ? [20, 1000, 10000] : [1000]) {
      const toggle = (round) => (round % 2 ? ["release", id, file] : ["start", id, file]);
      let id;
      const prepare = (folder) => {
        plan(count)(folder);
        id = spawnSync(process.execPath, [CLI, "next", file], {
          cwd: folder,
          encoding: "utf8",
        }).stdout.trim();
        return toggle;
      };
      row(`start or release, ${format}, ${count.toLocaleString("en")} tasks`, prepare, {
        limit: 2,
        rounds: 15,
        against: ["next", file],
      });
    }
  }
  const [, workplan] = PLANS["flat workplan"];
  row(
    "finish, workplan, 1,000 tasks",
    (folder) =>
      write(folder, "plan.md", workplan(1000, 500)) &&
      ((round) => ["finish", `T-${501 + round}`, "plan.md"]),
    { limit: 2, rounds: 15, against: ["next", "plan.md"] },
  );
  row(
    "next, 1,000 task files",
    (folder) => writeTaskTree(folder, 1000) ?? (() => ["next", "tasks"]),
    { limit: 5 },
  );
  row(
    "check-done --fresh, 20,000 files",
    (folder) => {
      writeRepository(folder, 20000);
      write(
        folder,
        "done.md",
        workplan(20, 20).replace("status: active", 'status: done\nchecks: "true"'),
      );
      write(folder, "plan.md", workplan(20, 10));
      run([CLI, "verify", "done.md"], folder);
      return () => ["check-done", "done.md", "--fresh"];
    },
    { limit: 1, against: ["next", "plan.md"], gitStatuses: 2 },
  );
  row(
    "run, 1,000 tasks marked done by hand",
    (folder) => (round) => {
      const file = write(
        folder,
        `plan-${round}.md`,
        workplan(1000, 0).replace("status: active", 'status: active\nchecks: "true"'),
      );
      return ["run", file, "--", "sed", "-i", "s/status: [tia].*/status: done/", file];
    },
    { rounds: 3 },
  );
  for (const event of ["Stop", "PostToolUse", "SessionStart"])
    row(`hook, unarmed, ${event}`, () => () => ["hook"], {
      limit: 1.5,
      input: JSON.stringify({ session_id: "a", hook_event_name: event }),
    });
  row(
    "team inbox, 10,000 entries",
    (folder) => writeJournal(folder, 10000) ?? (() => ["team", "inbox", "--worker", "w1"]),
    { limit: 5 },
  );
  row(
    "team claim, 10,000 entries",
    (folder) =>
      writeJournal(folder, 10000) ??
      ((round) => ["team", "claim", `docs/${round}`, "--worker", "w1"]),
    { limit: 5 },
  );
  row(
    "next, 20 tasks, 10,000 entries",
    (folder) =>
      writeJournal(folder, 10000) ??
      (write(folder, "plan.md", workplan(20, 10)) && (() => ["next", "plan.md"])),
    { limit: 1.75 },
  );
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
