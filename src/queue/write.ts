import { timestamp } from "../checker/base/time.ts";
import { YamlEditor } from "../checker/editors/syntax/yaml.ts";
import { renderYamlLines } from "../checker/editors/syntax/yaml-render.ts";
import type { QueueState } from "../checker/formats/queue/state.ts";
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

/** The file's bytes with the state changed from `before` to `after`, and a line added to its log. */
export function writeQueue(
  source: Source,
  before: QueueState,
  after: QueueState,
  logLine: string | undefined,
): Uint8Array {
  let current = source;
  const edit = (make: (head: YamlEditor, values: Mapping) => Edit[]) => {
    const span = findFrontmatter(current.text) ?? { start: 0, end: 0 };
    const head = parseYaml(excerptOf(current.text, span)).document as YamlDocument;
    current = current.after(make(new YamlEditor(head), head.value as Mapping));
  };
  const changed = (old: Mapping, values: Record<string, Scalar | undefined>) =>
    Object.fromEntries(
      Object.entries(values).filter(([key, value]) => old[key] !== value && (value || key in old)),
    );

  if (after.active !== before.active) {
    const {
      revisions,
      outcome,
      manifest_format,
      extra = {},
      ...rest
    } = { ...IDLE, ...after.active };
    // Loopfile's own keys are removed when they are empty.
    const own = {
      revisions: revisions || undefined,
      outcome: outcome ?? undefined,
      manifest_format: manifest_format ?? undefined,
    };
    const leaving = before.active?.extra ?? {};
    const swapsKeys = extra !== leaving && Object.keys({ ...extra, ...leaving }).length > 0;
    edit((head, { active_task: old }) => {
      if (isMapping(old) && Object.keys(old).length > 0 && !swapsKeys)
        return head.update(["active_task"], changed(old, { ...rest, ...own }));
      const kept = before.active || !isMapping(old) ? {} : old;
      return head.replace("active_task", { ...kept, ...extra, ...rest, ...changed({}, own) });
    });
  }
  for (const key of ["queue", "completed"] as const) {
    if (after[key] === before[key]) continue;
    // An entry that stays is kept as it is written.
    const asWritten = (old: unknown) =>
      after[key].map((entry) => (Array.isArray(old) && old[before[key].indexOf(entry)]) || entry);
    edit((head, old) => head.replace(key, asWritten(old[key])));
  }
  const { lock, iteration } = after;
  const lockKeys = {
    locked_by: lock && timestamp(lock.since),
    lock_expiry: lock && timestamp(lock.expires),
    lock_token: lock?.token ?? undefined,
  };
  const status = after.active ? "running" : "idle";
  edit((head, old) =>
    head.update([], changed(old, { status, iteration, ...(lock === before.lock ? {} : lockKeys) })),
  );
  const { text } = current;
  return current.editedBytes(
    logLine ? [insertion(text.length, `${text.endsWith("\n") ? "" : "\n"}${logLine}\n`)] : [],
  );
}
