import { read } from "../formats/read.ts";
import { decide } from "../model/decide.ts";
import { usage } from "../model/errors.ts";
import type { Plan } from "../model/plan.ts";
import type { Call } from "./call.ts";
import { type Loaded, load, loadAll, targetsOf } from "./load.ts";
import { fileLockOf, transact, withLock } from "./transaction.ts";
import type { Writes } from "./writes.ts";

/** One line that `--fix` changes. */
export interface FixedLine {
  path: string;
  line: number;
  before: string;
  after: string;
}

function outcomeOf(plan: Plan, now: number): string {
  const { verdict, step } = decide([plan], { now });
  return JSON.stringify([verdict, step?.task?.id, plan.tasks.map(({ id, state }) => [id, state])]);
}

function mended({ plan, document }: Loaded, call: Call): { bytes: Uint8Array; lines: FixedLine[] } | undefined {
  const fixable = plan.diagnostics.filter(({ fix, path }) => fix !== undefined && path === plan.path);
  if (!document || fixable.length === 0) return undefined;
  const { source } = document;
  const edits = fixable.map(({ line, column, endLine, endColumn, fix = "" }) => ({
    start: source.offset(line, column),
    end: source.offset(endLine, endColumn),
    text: fix,
  }));
  const bytes = source.editedBytes(edits);
  const reread = (content: Uint8Array) => read(plan.path, content, { format: plan.format ?? undefined, tag: plan.tag });
  const after = reread(bytes);
  // A mend that changes what the file says, as one through a YAML anchor can, is not made.
  if (outcomeOf(after.plan, call.now()) !== outcomeOf(reread(document.bytes).plan, call.now())) return undefined;
  const lines = [...new Set(fixable.map(({ line }) => line))].sort((a, b) => a - b);
  return {
    bytes,
    lines: lines.map((line) => ({ path: plan.path, line, before: source.line(line), after: after.source.line(line) })),
  };
}

/** Mends what has exactly one right mend. */
export function fixPlans(paths: readonly string[], call: Call, dryRun: boolean): FixedLine[] {
  if (paths.includes("-")) throw usage("Standard input cannot be fixed. Name a file.");
  return loadAll(targetsOf(paths, call, "all"), call).flatMap((found) => {
    const planned = mended(found, call);
    if (!planned || dryRun) return planned?.lines ?? [];
    const fix = (writes: Writes) => {
      const loaded = load(found, call);
      const result = mended(loaded, call);
      if (result) writes.replace(loaded.file, loaded.document?.bytes, result.bytes);
      return result?.lines ?? [];
    };
    if (found.plan.standing) return withLock(fileLockOf(found.file), fix);
    return transact(found.project, { ...call, remote: undefined }, ({ writes }) => fix(writes));
  });
}
