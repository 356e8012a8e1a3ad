import { join } from "node:path";
import { isFailure } from "../formats/generated/failure.js";
import { isReceipt } from "../formats/generated/receipt.js";
import { isSettings } from "../formats/generated/settings.js";
import { isTaskState } from "../formats/generated/task-state.js";
import { mismatches, type Validator } from "../formats/schema-check.ts";
import type { Failure, Receipt, Settings, TaskState } from "../formats/schemas/runtime.ts";
import { invalid, LoopfileError } from "../model/errors.ts";
import { shortHash } from "../model/words.ts";
import { escapeInvisible } from "../syntax/data.ts";
import { entriesOf, readIfPresent, textOf } from "./files.ts";
import type { Project } from "./project.ts";

/** A plan as the runtime state knows it. */
export interface PlanKey {
  project: Project;
  /** The path from the project root, and for a Task Master tag other than master, `:` and the tag. */
  key: string;
}

interface Records {
  receipts: Receipt;
  states: TaskState;
  failures: Failure;
}

const VALIDATORS: Record<keyof Records, Validator> = { receipts: isReceipt, states: isTaskState, failures: isFailure };

/** A file name for any text: readable, safe everywhere, and distinct also where case is ignored. */
export function fileNameOf(text: string): string {
  const readable = text
    .replace(/[^A-Za-z0-9]+/g, "-")
    .toLowerCase()
    .slice(0, 40)
    .replace(/^-|-$/g, "");
  return readable ? `${readable}-${shortHash(text)}` : shortHash(text);
}

/** One file for each task, so that branches which finish different tasks merge without a conflict. */
export function recordFile(kind: keyof Records, { project, key }: PlanKey, id: string): string {
  return join(project.own, kind, fileNameOf(key), `${fileNameOf(id)}.json`);
}

export function jsonBytes(value: unknown): Uint8Array {
  return Buffer.from(`${escapeInvisible(JSON.stringify(value, null, 2))}\n`);
}

export function parseState<Value>(file: string, bytes: Uint8Array, isValid: Validator): Value {
  let value: unknown;
  try {
    value = JSON.parse(textOf(bytes));
  } catch {
    throw invalid("store-error", `${file} is not JSON. Mend or delete it.`, file);
  }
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

/** A damaged receipt or failure proves nothing, so it counts as absent. */
export function readRecord<Kind extends "receipts" | "failures">(
  kind: Kind,
  plan: PlanKey,
  id: string,
): Records[Kind] | undefined {
  try {
    const record = readState<Records[Kind]>(recordFile(kind, plan, id), VALIDATORS[kind]);
    return record?.plan === plan.key && record.task === id ? record : undefined;
  } catch (error) {
    if (error instanceof LoopfileError && error.code === "store-error") return undefined;
    throw error;
  }
}

function statesFolder({ project, key }: PlanKey): string {
  return join(project.own, "states", fileNameOf(key));
}

export function readTaskStates(plan: PlanKey): TaskState[] {
  const folder = statesFolder(plan);
  const files = entriesOf(folder).filter(({ name }) => name.endsWith(".json"));
  return files
    .flatMap(({ name }) => readState<TaskState>(join(folder, name), isTaskState) ?? [])
    .filter((state) => state.plan === plan.key);
}

export function settingsFile({ own }: Project): string {
  return join(own, "settings.json");
}

export function readSettings(project: Project): Settings {
  return readState<Settings>(settingsFile(project), isSettings) ?? { version: 1 };
}
