import { usage } from "../checker/base/errors.ts";
import { decide } from "../checker/model/decide.ts";
import type { Plan } from "../checker/model/plan.ts";
import type { Call } from "../store/call.ts";
import { fileIn, type LoadedPlan, load, loadAll } from "../store/load.ts";
import { targetsOf } from "../store/targets.ts";
import { transact } from "../store/transaction.ts";
import { readMember } from "../store/tree.ts";
import { fileLockOf, type Writes, withLock } from "../system/writes.ts";

/** One line that `--fix` changes. */
export interface FixedLine {
  path: string;
  line: number;
  before: string;
  after: string;
}

function meaningOf(plan: Plan, now: number): string {
  const { verdict, step } = decide([plan], { now });
  return JSON.stringify([verdict, step?.task?.id, plan.tasks.map(({ id, state }) => [id, state])]);
}

function mended(
  loaded: LoadedPlan,
  call: Call,
): { bytes: Uint8Array; lines: FixedLine[] } | undefined {
  const { path, diagnostics } = loaded.plan;
  const fixable = diagnostics.filter((found) => found.fix !== undefined && found.path === path);
  const file = fileIn(loaded);
  if (!file || fixable.length === 0) return undefined;
  const { source, format, plan } = file;
  const edits = fixable.map(({ line, column, endLine, endColumn, fix = "" }) => ({
    start: source.offset(line, column),
    end: source.offset(endLine, endColumn),
    text: fix,
  }));
  const reread = (bytes: Uint8Array) => readMember(path, "", bytes, { format, tag: plan.tag });
  const after = reread(source.editedBytes(edits));
  // A mend that changes what the file says, as one through a YAML anchor can, is not made.
  if (meaningOf(after.plan, call.now()) !== meaningOf(reread(file.bytes).plan, call.now()))
    return undefined;
  const numbers = [...new Set(fixable.map(({ line }) => line))].sort((a, b) => a - b);
  const lines = numbers.map((line) => ({
    path,
    line,
    before: source.line(line),
    after: after.source.line(line),
  }));
  return { bytes: after.bytes, lines };
}

/** Corrects the faults for which there is exactly one right correction. */
export function fixPlans(paths: readonly string[], call: Call, dryRun: boolean): FixedLine[] {
  if (paths.includes("-")) throw usage("Standard input cannot be fixed. Name a file.");
  return loadAll(targetsOf(paths, call, "all"), call).flatMap((found) => {
    const planned = mended(found, call);
    if (!planned || dryRun) return planned?.lines ?? [];
    const fix = (writes: Writes) => {
      const loaded = load(found, call);
      const result = mended(loaded, call);
      if (result) writes.replace(loaded.file, fileIn(loaded)?.bytes, result.bytes);
      return result?.lines ?? [];
    };
    if (found.plan.summaryAt) return withLock(fileLockOf(found.file), fix);
    return transact(found.project, { ...call, remote: undefined }, ({ writes }) => fix(writes));
  });
}
