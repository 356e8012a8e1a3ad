// The operands and flags that several commands take.
import { listOf } from "../checker/base/words.ts";
import { FORMAT_NAMES } from "../checker/formats/registry.ts";
import type { Flags, Operand } from "./syntax.ts";

export const ID: Operand = { name: "ID", isTaskId: true };
export const PATH: Operand = { name: "path", optional: true };
export const PATHS: Operand = { name: "path", optional: true, repeats: true };

/** Every command takes these. */
export const COMMON_FLAGS = {
  json: { kind: "switch", help: "Print the result as JSON" },
  now: { kind: "time", help: "Use this time instead of the clock" },
  help: { kind: "switch", help: "Show this help" },
} satisfies Flags;

export const WORKER_FLAGS = {
  worker: { kind: "text", placeholder: "NAME", help: "Act as this worker (or LOOPFILE_WORKER)" },
  remote: {
    kind: "text",
    placeholder: "NAME",
    help: "Share state through this git remote (or LOOPFILE_REMOTE)",
  },
} satisfies Flags;

export const PLAN_FLAGS = {
  format: {
    kind: "text",
    placeholder: "NAME",
    choices: FORMAT_NAMES,
    help: "Read as this format instead of detecting it",
  },
  tag: { kind: "text", placeholder: "NAME", help: "Read this Task Master tag" },
  ...WORKER_FLAGS,
} satisfies Flags;

export const PROOF_FLAGS = {
  verified: {
    kind: "switch",
    help: "Count a done task with checks as open until it has a receipt",
  },
  fresh: {
    kind: "switch",
    help: "As --verified, and done needs proof that was made on the present files",
  },
} satisfies Flags;

export const REPORTERS = ["text", "json", "github", "sarif", "gitlab", "markdown"] as const;
export type Reporter = (typeof REPORTERS)[number];

export const REPORTER_FLAG = {
  reporter: {
    kind: "text",
    placeholder: "NAME",
    choices: REPORTERS,
    help: listOf(REPORTERS, "or"),
  },
} satisfies Flags;

export const TIMEOUT_FLAG = {
  timeout: { kind: "duration", help: "End a check after this long (10m)" },
} satisfies Flags;
