import { dirname, join } from "node:path";
import { invalid, LoopfileError } from "../checker/base/errors.ts";
import { fileNameOf } from "../checker/base/words.ts";
import type { Fields } from "../checker/formats/common/fields.ts";
import { Input } from "../checker/formats/common/input.ts";
import { readPlanKeys } from "../checker/formats/common/plan-keys.ts";
import type { Plan } from "../checker/model/plan.ts";
import { escapeInvisible } from "../checker/syntax/data.ts";
import { mismatches, type Validator } from "../checker/syntax/schema-check.ts";
import { sourceOf } from "../checker/syntax/source.ts";
import { isFailure } from "../generated/failure.js";
import { isHistory } from "../generated/history.js";
import { isReceipt } from "../generated/receipt.js";
import { isSettings } from "../generated/settings.js";
import { isTaskState } from "../generated/task-state.js";
import { entriesOf, parseJsonBytes, readIfPresent } from "../system/files.ts";
import { migrateReceipt } from "./migration.ts";
import { type PlanKey, type Project, settingsFile } from "./root.ts";
import type { Failure, History, Receipt, Settings, StoredReceipt, TaskState } from "./schema.ts";

interface Records {
  receipts: Receipt;
  states: TaskState;
  failures: Failure;
  history: History;
}

type RecordKind = Exclude<keyof Records, "states">;

const READERS: { [Kind in RecordKind]: (file: string) => Records[Kind] | undefined } = {
  receipts(file) {
    const stored = readState<StoredReceipt>(file, isReceipt);
    return stored && migrateReceipt(stored);
  },
  failures: (file) => readState<Failure>(file, isFailure),
  history: (file) => readState<History>(file, isHistory),
};

/**
 * One file for each task, so that branches which finish different tasks merge without a conflict.
 */
export function recordFile(kind: keyof Records, { project, key }: PlanKey, id: string): string {
  return join(project.own, kind, fileNameOf(key), `${fileNameOf(id)}.json`);
}

export function jsonBytes(value: unknown): Uint8Array {
  return Buffer.from(`${escapeInvisible(JSON.stringify(value, null, 2))}\n`);
}

export function parseState<Value>(file: string, bytes: Uint8Array, isValid: Validator): Value {
  const value = parseJsonBytes(bytes);
  if (value === undefined)
    throw invalid("store-error", `${file} is not JSON. Mend or delete it.`, file);
  if (Number((value as { version?: unknown } | null)?.version) > 1) {
    throw invalid("unsupported-version", `${file} is from a newer Loopfile. Upgrade.`, file);
  }
  const [fault] = mismatches(isValid, value);
  if (fault) throw invalid("store-error", `${file} is damaged. ${fault.message}`, file);
  return value as Value;
}

export function readState<Value>(file: string, isValid: Validator): Value | undefined {
  const bytes = readIfPresent(file);
  return bytes && parseState<Value>(file, bytes, isValid);
}

/** A damaged record of these kinds proves nothing, so it counts as absent. */
export function readRecord<Kind extends RecordKind>(
  kind: Kind,
  plan: PlanKey,
  id: string,
): Records[Kind] | undefined {
  try {
    const record = READERS[kind](recordFile(kind, plan, id));
    if (record) return record.plan === plan.key && record.task === id ? record : undefined;
    const former = kind === "receipts" ? beforeMove(plan) : undefined;
    return former && readRecord(kind, former, id);
  } catch (error) {
    if (error instanceof LoopfileError && error.code === "store-error") return undefined;
    throw error;
  }
}

/** A plan as it was known before it was moved, if it was. */
export function beforeMove({ project, formerKey }: PlanKey): PlanKey | undefined {
  return formerKey === undefined ? undefined : { project, key: formerKey };
}

export function readTaskStates(plan: PlanKey): TaskState[] {
  const former = beforeMove(plan);
  return [...(former ? readOwnTaskStates(former) : []), ...readOwnTaskStates(plan)];
}

function readOwnTaskStates(plan: PlanKey): TaskState[] {
  const folder = dirname(recordFile("states", plan, ""));
  const files = entriesOf(folder).filter(({ name }) => name.endsWith(".json"));
  return files
    .flatMap(({ name }) => readState<TaskState>(join(folder, name), isTaskState) ?? [])
    .filter((state) => state.plan === plan.key);
}

export function readSettings(project: Project): Settings {
  return readState<Settings>(settingsFile(project), isSettings) ?? { version: 1 };
}

/** Gives a plan the checks and protections that the settings have for every plan. */
export function applySettings(plan: Plan, project: Project): void {
  const file = settingsFile(project);
  const bytes = readIfPresent(file);
  if (!bytes) return;
  const input = new Input(sourceOf(file, bytes));
  const fields = input.readJson();
  // People edit this file by hand, so a fault is reported with its line. A comment counts as a
  // fault, because `loop always` rewrites the file and would lose it.
  const [fault] = input.plan.diagnostics;
  if (fault)
    throw new LoopfileError("invalid", "store-error", fault.message, [
      { ...fault, code: "store-error", severity: "error" },
    ]);
  parseState(file, bytes, isSettings);
  readPlanKeys(fields as Fields, plan);
  plan.diagnostics.push(...input.plan.diagnostics);
}

/** In place of a task's id, for a record about the plan's own checks. No task has this id. */
export const WHOLE_PLAN = "";
