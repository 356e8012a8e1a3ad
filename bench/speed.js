// Times whole processes in turns with an empty Node script, and prints medians. Exits 1 when a
// limit is missed. Usage: node bench/speed.js [part of a row's name]
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { PLANS, write, writeJournal, writeTaskTree } from "./plans.js";

/** For `next` at 20, 1,000 and 10,000 tasks, as multiples of an empty script's time. */
const WORKPLAN_LIMITS = { small: 1.6, medium: 2.5, large: 7 };
const OTHER_LIMITS = { small: 1.75, medium: 3, large: 10 };
const NO_LIMIT = Number.POSITIVE_INFINITY;
const METER_DESCRIPTOR = 3;

const CLI = resolve(import.meta.dirname, "../dist/cli.js");
const scratch = mkdtempSync(join(tmpdir(), "loopfile-bench-"));
// Extra certificates slow every start, which would flatter the ratios.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, CLAUDE_LOCAL_DIR: scratch };
const empty = join(scratch, write(scratch, "empty.js", ""));
/** Loaded before a command, this reports its peak memory. */
const METER = `process.on("exit", () => require("fs").writeSync(${METER_DESCRIPTOR}, String(process.resourceUsage().maxRSS)));`;
const meter = join(scratch, write(scratch, "meter.cjs", METER));
const [, flatWorkplan] = PLANS["flat workplan"];
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

function run(args, cwd, input) {
  const began = performance.now();
  const result = spawnSync(process.execPath, args, {
    cwd,
    env,
    input,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  if (result.status !== 0)
    throw new Error(`${args.join(" ")} exited ${result.status}: ${result.stderr}`);
  const ms = performance.now() - began;
  const megabytes = Number(result.output[METER_DESCRIPTOR]) / 1024;
  return { ms, megabytes, stdout: String(result.stdout) };
}

/** What a row's time is a multiple of: an empty script, or `next`. */
function baseline({ against }) {
  if (!against) return { label: "", time: (folder) => run([empty], folder).ms };
  return { label: "`next`", time: (folder) => run([CLI, ...against], folder).ms };
}

/**
 * `prepare` fills a folder, and gives a function for the arguments of each round. `memory` is a
 * limit in MB.
 */
function row(name, prepare, options = {}) {
  if (!name.includes(process.argv[2] ?? "")) return;
  const { limit = NO_LIMIT, memory = NO_LIMIT, rounds = 31, input } = options;
  const folder = mkdtempSync(join(scratch, "row-"));
  mkdirSync(join(folder, ".loopfile"));
  const argsOf = prepare(folder);
  const base = baseline(options);
  const baseTimes = [];
  const times = [];
  for (let round = 0; round < rounds; round++) {
    baseTimes.push(base.time(folder));
    times.push(run([CLI, ...argsOf(round)], folder, input).ms);
  }
  const time = median(times);
  const multiple = time / median(baseTimes);
  const { megabytes } = run(["--require", meter, CLI, ...argsOf(rounds)], folder, input);
  const isMissed = multiple > limit || megabytes > memory;
  if (isMissed) process.exitCode = 1;
  const verdict = isMissed ? " MISSED" : "";
  const cells = [
    name,
    `${time.toFixed(0)} ms`,
    `${multiple.toFixed(2)}× ${base.label}`.trim(),
    `${megabytes.toFixed(0)} MB`,
    limit === NO_LIMIT ? "" : `${limit}×${verdict}`,
  ];
  console.log(`| ${cells.join(" | ")} |`);
}

function nextRows(format) {
  const [file, textOf] = PLANS[format];
  const limits = format.endsWith("workplan") ? WORKPLAN_LIMITS : OTHER_LIMITS;
  const sizes = [
    { count: 20, limit: limits.small },
    { count: 1000, limit: limits.medium },
    { count: 10_000, limit: limits.large, memory: 200, rounds: 11 },
    { count: 80_000, limit: 100, rounds: 3 },
  ];
  for (const { count, ...options } of sizes) {
    const prepare = (folder) => {
      write(folder, file, textOf(count, count / 2));
      return () => ["next", file];
    };
    row(`next, ${format}, ${count.toLocaleString("en")} tasks`, prepare, options);
  }
}

function startRows(format) {
  const [file, textOf] = PLANS[format];
  for (const count of format === "workplan" ? [20, 1000, 10_000] : [1000]) {
    const prepare = (folder) => {
      write(folder, file, textOf(count, count / 2));
      const id = run([CLI, "next", file], folder).stdout.trim();
      return (round) => [round % 2 === 0 ? "start" : "release", id, file];
    };
    const options = { limit: 2, rounds: 15, against: ["next", file] };
    row(`start or release, ${format}, ${count.toLocaleString("en")} tasks`, prepare, options);
  }
}

function workRows() {
  const finish = (folder) => {
    write(folder, "plan.md", flatWorkplan(1000, 500));
    return (round) => ["finish", `T-${501 + round}`, "plan.md"];
  };
  row("finish, workplan, 1,000 tasks", finish, {
    limit: 2,
    rounds: 15,
    against: ["next", "plan.md"],
  });

  const nextInTree = (folder) => {
    writeTaskTree(folder, 1000);
    return () => ["next", "tasks"];
  };
  row("next, 1,000 task files", nextInTree, { limit: 5 });

  const nextInFolder = (folder) => {
    const [, workplan] = PLANS.workplan;
    for (let nth = 1; nth <= 1000; nth++) {
      const isRetired = nth <= 990;
      const head = isRetired ? "status: done" : `status: active\ndepends_on: [P-${nth - 1}]`;
      const text = workplan(20, isRetired ? 20 : 0).replace(/^id: .*/m, `id: P-${nth}`);
      write(folder, `workplans/${nth}.md`, text.replace("status: active", head));
    }
    return () => ["next"];
  };
  row("next, 1,000 plans of 20 tasks, 990 of them retired", nextInFolder, {
    limit: 14,
    rounds: 11,
  });

  const runByHand = (folder) => (round) => {
    const text = flatWorkplan(1000, 0).replace("status: active", 'status: active\nchecks: "true"');
    const file = write(folder, `plan-${round}.md`, text);
    // A task in whose turn no file changes is not done.
    const agent = `touch work-${round}; sed -i 's/status: [tia].*/status: done/' ${file}`;
    return ["run", file, "--", "sh", "-c", agent];
  };
  row("run, 1,000 tasks marked done by hand", runByHand, { rounds: 3 });
}

function hookRows() {
  for (const event of ["Stop", "PostToolUse", "SessionStart"]) {
    const input = JSON.stringify({ session_id: "a", hook_event_name: event });
    row(`hook, unarmed, ${event}`, () => () => ["hook"], { limit: 1.5, input });
  }
}

function journalRows() {
  const withJournal = (argsOf) => (folder) => {
    writeJournal(folder, 10_000);
    return argsOf;
  };
  const inbox = () => ["team", "inbox", "--worker", "w1"];
  row("team inbox, 10,000 entries", withJournal(inbox), { limit: 5 });
  const claim = (round) => ["team", "claim", `docs/${round}`, "--worker", "w1"];
  row("team claim, 10,000 entries", withJournal(claim), { limit: 5 });
  const nextBesideJournal = (folder) => {
    writeJournal(folder, 10_000);
    write(folder, "plan.md", flatWorkplan(20, 10));
    return () => ["next", "plan.md"];
  };
  row("next, 20 tasks, 10,000 entries", nextBesideJournal, { limit: 1.75 });
}

const emptyMs = median(Array.from({ length: 21 }, () => run([empty]).ms));
const machine = `${cpus().length} × ${cpus()[0].model}`;
console.log(
  `Node ${process.version}, ${machine}; an empty script takes ${emptyMs.toFixed(0)} ms.\n`,
);
console.log("| Command | Time | Multiple | Memory | Limit |\n|---|---|---|---|---|");
try {
  for (const format of Object.keys(PLANS)) {
    nextRows(format);
    startRows(format);
  }
  workRows();
  hookRows();
  journalRows();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
