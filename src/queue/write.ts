import { timestamp } from "../checker/base/time.ts";
import { YamlEditor } from "../checker/editors/syntax/yaml.ts";
import { renderYamlLines } from "../checker/editors/syntax/yaml-render.ts";
import type { Entry, QueueState } from "../checker/formats/queue/state.ts";
import { isMapping, type Mapping, type Scalar } from "../checker/syntax/data.ts";
import { excerptOf } from "../checker/syntax/excerpt.ts";
import { findFrontmatter } from "../checker/syntax/frontmatter.ts";
import { type Edit, insertion, type Source } from "../checker/syntax/source.ts";
import { parseYaml, type YamlDocument } from "../checker/syntax/yaml.ts";

const IDLE = {
  id: null,
  description: null,
  phase: null,
  retries: 0,
  feedback: null,
  manifest_path: null,
  log_path: null,
};

export const EMPTY_QUEUE = `---
status: idle
active_task:
${renderYamlLines(IDLE, "  ")}queue: []
completed: []
locked_by: null
lock_expiry: null
iteration: 0
---

# Log

`;

/**
 * The file's bytes with the state changed from `before` to `after`, and a line added to its log.
 */
export function writeQueue(
  source: Source,
  before: QueueState,
  after: QueueState,
  logLine: string | undefined,
): Uint8Array {
  let current = source;
  // Each edit is made on the result of the last, so the frontmatter is parsed again for each.
  const edit = (make: (head: YamlEditor, values: Mapping) => Edit[]) => {
    const span = findFrontmatter(current.text) ?? { start: 0, end: 0 };
    const head = parseYaml(excerptOf(current.text, span)).document as YamlDocument;
    current = current.after(make(new YamlEditor(head), head.value as Mapping));
  };

  if (after.active !== before.active)
    edit((head, old) => activeTaskEdits(head, old.active_task, before.active, after.active));
  for (const key of ["queue", "completed"] as const) {
    if (after[key] !== before[key])
      edit((head, old) => head.replace(key, listAsWritten(old[key], before[key], after[key])));
  }
  edit((head, old) => head.update([], changedKeys(old, topKeysOf(before, after))));

  if (!logLine) return current.editedBytes([]);
  const { text } = current;
  const lineBreak = text.endsWith("\n") ? "" : "\n";
  return current.editedBytes([insertion(text.length, `${lineBreak}${logLine}\n`)]);
}

type Values = Record<string, Scalar | undefined>;

/** The values that differ from those in the file. An empty one is not added as a new key. */
function changedKeys(written: Mapping, values: Values): Values {
  const changed = Object.entries(values).filter(
    ([key, value]) => written[key] !== value && (value || key in written),
  );
  return Object.fromEntries(changed);
}

function activeTaskEdits(
  head: YamlEditor,
  written: unknown,
  before: QueueState["active"],
  after: QueueState["active"],
): Edit[] {
  const { revisions, outcome, manifest_format, extra = {}, ...common } = { ...IDLE, ...after };
  // Loopfile's own keys are removed when they are empty.
  const own = {
    revisions: revisions || undefined,
    outcome: outcome ?? undefined,
    manifest_format: manifest_format ?? undefined,
  };
  // `extra` holds the keys that Loopfile does not know. They come and go with their task.
  const oldExtra = before?.extra ?? {};
  const swapsExtra = extra !== oldExtra && Object.keys({ ...extra, ...oldExtra }).length > 0;
  const old = isMapping(written) ? written : {};
  if (Object.keys(old).length > 0 && !swapsExtra)
    return head.update(["active_task"], changedKeys(old, { ...common, ...own }));
  const kept = before ? {} : old;
  return head.replace("active_task", { ...kept, ...extra, ...common, ...changedKeys({}, own) });
}

/** The new list, in which each entry that stays is kept as the file has it. */
function listAsWritten(
  written: unknown,
  before: readonly Entry[],
  after: readonly Entry[],
): unknown[] {
  const items = Array.isArray(written) ? written : [];
  return after.map((entry) => items[before.indexOf(entry)] || entry);
}

function topKeysOf(before: QueueState, { active, iteration, lock }: QueueState): Values {
  const keys = { status: active ? "running" : "idle", iteration };
  if (lock === before.lock) return keys;
  return {
    ...keys,
    locked_by: lock && timestamp(lock.since),
    lock_expiry: lock && timestamp(lock.expires),
    lock_token: lock?.token ?? undefined,
  };
}
