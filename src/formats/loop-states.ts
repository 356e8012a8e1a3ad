import type { Standing } from "../model/plan.ts";
import { clip, oneLine } from "../model/words.ts";
import { Fields, KnownKeys } from "./fields.ts";
import { FILE_START, Findings } from "./findings.ts";
import { isRalphLoop } from "./generated/ralph-loop.js";
import { isWorkerLoop } from "./generated/worker-loop.js";
import type { Input } from "./input.ts";
import type { Reading } from "./reading.ts";

export interface WorkerLoop {
  agent: string;
  maxIdleChecks: number;
  idleCount: number;
  pollSeconds: number;
}

export const WORKER_DEFAULTS = { maxIdleChecks: 10, idleCount: 0, pollSeconds: 5 };

const WORKER_KEYS = new KnownKeys(["agent", "max_idle_checks", "idle_count", "poll_interval", "started_at"]);
const RALPH_KEYS = new KnownKeys([
  "active",
  "iteration",
  "max_iterations",
  "completion_promise",
  "started_at",
  "session_id",
]);

function shown(view: string[]): () => Standing {
  return () => ({ verdict: null, action: null, task: null, advice: [], view });
}

export function readWorkerLoop(input: Input): Reading & { loop?: WorkerLoop; file?: Fields } {
  const findings = new Findings(input.source, "worker-loop");
  const { plan, source } = findings;
  const document = input.readJson(findings);
  if (!document) return { plan, source };
  const file = new Fields(findings, document, [], document.value);
  file.check(isWorkerLoop, WORKER_KEYS, document.value);
  const loop = {
    agent: file.text("agent") ?? "",
    maxIdleChecks: Number(file.values.max_idle_checks ?? WORKER_DEFAULTS.maxIdleChecks),
    idleCount: Number(file.values.idle_count ?? WORKER_DEFAULTS.idleCount),
    pollSeconds: Number(file.values.poll_interval ?? WORKER_DEFAULTS.pollSeconds),
  };
  plan.standing = shown([
    `Worker: ${loop.agent}`,
    `Idle checks: ${loop.idleCount} of ${loop.maxIdleChecks}, every ${loop.pollSeconds} s`,
    `Started: ${file.text("started_at") ?? "unknown"}`,
  ]);
  return { plan, source, loop, file };
}

export function readRalphLoop(input: Input): Reading {
  const findings = new Findings(input.source, "ralph-loop");
  const { plan, source } = findings;
  const document = input.readFrontmatter(findings, "active, iteration and max_iterations");
  if (!document) return { plan, source };
  const head = new Fields(findings, document, [], document.value);
  head.check(isRalphLoop, RALPH_KEYS, document.value);
  const limit = Number(head.text("max_iterations"));
  const promise = head.text("completion_promise")?.replace(/^null$/, "");
  if (!(limit > 0) && !promise) {
    const message =
      "This loop has neither an iteration limit nor a completion promise, so nothing ends it. Set max_iterations.";
    findings.warn(
      "unbounded-loop",
      message,
      "max_iterations" in head.values ? head.span("max_iterations") : FILE_START,
    );
  }
  plan.standing = shown([
    `${head.values.active === false ? "Inactive" : "Active"}, iteration ${head.text("iteration") ?? "unknown"} ${limit > 0 ? `of ${limit}` : "with no limit"}`,
    `Promise: ${promise || "none"}`,
    `Started: ${head.text("started_at") ?? "unknown"}`,
    `Prompt: ${clip(oneLine(source.text.slice(input.frontmatter?.body)), 200)}`,
  ]);
  return { plan, source };
}
