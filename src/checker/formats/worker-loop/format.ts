import { isWorkerLoop } from "../../../generated/worker-loop.js";
import { viewOnly } from "../../model/plan.ts";
import { isMapping } from "../../syntax/data.ts";
import { type Fields, KnownKeys } from "../common/fields.ts";
import type { Input } from "../common/input.ts";
import type { FormatDefinition } from "../definition.ts";

export interface WorkerLoop {
  agent: string;
  maxIdleChecks: number;
  idleCount: number;
  pollSeconds: number;
}

export const WORKER_DEFAULTS = { maxIdleChecks: 10, idleCount: 0, pollSeconds: 5 };

const WORKER_KEYS = new KnownKeys([
  "agent",
  "max_idle_checks",
  "idle_count",
  "poll_interval",
  "started_at",
]);

export function readWorkerLoop(input: Input): { loop: WorkerLoop; fields: Fields } | undefined {
  const fields = input.readJson();
  if (!fields) return undefined;
  fields.check(isWorkerLoop, WORKER_KEYS, fields.document.value);
  const loop = {
    agent: fields.text("agent") ?? "",
    maxIdleChecks: Number(fields.values.max_idle_checks ?? WORKER_DEFAULTS.maxIdleChecks),
    idleCount: Number(fields.values.idle_count ?? WORKER_DEFAULTS.idleCount),
    pollSeconds: Number(fields.values.poll_interval ?? WORKER_DEFAULTS.pollSeconds),
  };
  const view = [
    `Worker: ${loop.agent}`,
    `Idle checks: ${loop.idleCount} of ${loop.maxIdleChecks}, every ${loop.pollSeconds} s`,
    `Started: ${fields.text("started_at") ?? "unknown"}`,
  ];
  input.plan.summaryAt = () => viewOnly(view);
  return { loop, fields };
}

export const workerLoopFormat: FormatDefinition<"worker-loop"> = {
  name: "worker-loop",
  syntax: "json",
  names: ["forge-worker-loop.json"],
  detect: ({ jsonValue: file }) =>
    isMapping(file) && "agent" in file && ("idle_count" in file || "max_idle_checks" in file),
  read(input): undefined {
    readWorkerLoop(input);
  },
};
