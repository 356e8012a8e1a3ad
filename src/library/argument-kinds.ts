import {
  type ArgumentKind,
  type ArgumentKinds,
  CHECKER_ARGUMENTS,
  OBJECT,
  SWITCH,
  TEXT,
  TEXTS,
} from "../checker/arguments.ts";
import { ALL_KEYS } from "../checker/model/new-task.ts";
import { RUN_OPTION_LIST, type RunOption } from "../loop/run/option-table.ts";

const NUMBER: ArgumentKind = {
  expected: "a number from 0",
  fits: (value) => typeof value === "number" && value >= 0,
};
const FUNCTION: ArgumentKind = {
  expected: "a function",
  fits: (value) => typeof value === "function",
};
/** Null is refused, since it would be read as a file's name. */
const FILE_NAME: ArgumentKind = { ...TEXT, refusesNull: true };
/** A misspelt `checks` would make a task that is done on the agent's word. */
const TASK_FIELDS: ArgumentKind = { ...OBJECT, knownKeys: ["id", ...ALL_KEYS] };

const CALLS: ArgumentKinds = {
  path: FILE_NAME,
  paths: {
    expected: "a string or an array of strings",
    fits: (value) => TEXT.fits(value) || TEXTS.fits(value),
  },
  cwd: TEXT,
  remote: TEXT,
  verified: SWITCH,
  fresh: SWITCH,
};

const CHANGES: ArgumentKinds = {
  id: TEXT,
  reason: TEXT,
  note: TEXT,
  force: SWITCH,
  lease: NUMBER,
};

const PLANNING: ArgumentKinds = {
  task: TASK_FIELDS,
  "task.paths": TEXTS,
  changes: TASK_FIELDS,
  "changes.paths": TEXTS,
  title: TEXT,
  description: TEXT,
  assignee: TEXT,
  checks: TEXTS,
  mayChange: TEXTS,
  dependsOn: TEXTS,
  priority: {
    expected: "a string or a number",
    fits: (value) => TEXT.fits(value) || Number.isFinite(value),
  },
  lists: {
    expected: '"replace", "append" or "remove"',
    fits: (value) => value === "replace" || value === "append" || value === "remove",
  },
  before: TEXT,
  replaces: TEXT,
  from: TEXT,
  to: TEXT,
};

const PROOF: ArgumentKinds = {
  base: TEXT,
  accept: TEXTS,
  reopen: SWITCH,
  verify: SWITCH,
  timeout: NUMBER,
  onProgress: FUNCTION,
  signal: {
    expected: "an AbortSignal",
    fits: (value) => typeof (value as AbortSignal).throwIfAborted === "function",
  },
};

const QUEUE: ArgumentKinds = {
  state: FILE_NAME,
  event: TEXT,
  token: TEXT,
  manifest: TEXT,
  feedback: TEXT,
  deliverable: TEXT,
  interval: NUMBER,
};

function kindOfRunOption({ kind, repeats }: RunOption): ArgumentKind {
  if (kind === "switch") return SWITCH;
  if (kind === "text") return repeats ? TEXTS : TEXT;
  return NUMBER;
}

const RUN: ArgumentKinds = {
  ...Object.fromEntries(
    RUN_OPTION_LIST.map((option) => [`options.${option.key}`, kindOfRunOption(option)]),
  ),
  "options.agent": {
    expected: "a host's name or a function",
    fits: (value) => TEXT.fits(value) || FUNCTION.fits(value),
  },
  "options.run": TEXT,
  onEvent: FUNCTION,
  onOutput: FUNCTION,
  onActivity: FUNCTION,
};

/** The arguments of the functions in `loopfile/node`. */
export const LIBRARY_ARGUMENTS: ArgumentKinds = {
  ...CHECKER_ARGUMENTS,
  ...CALLS,
  ...CHANGES,
  ...PLANNING,
  ...PROOF,
  ...QUEUE,
  ...RUN,
};
