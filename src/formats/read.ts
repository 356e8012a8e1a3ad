import { LIMITS } from "../model/limits.ts";
import type { Format } from "../model/plan.ts";
import { decode } from "../syntax/encoding.ts";
import type { Fault } from "../syntax/fault.ts";
import { Source } from "../syntax/source.ts";
import { readChecklist } from "./checklist/read.ts";
import { detect, LOOKED_FOR, looksLikeJson } from "./detect.ts";
import { FILE_START, Findings } from "./findings.ts";
import { Input } from "./input.ts";
import { readJournal } from "./journal/read.ts";
import { readRalphLoop, readWorkerLoop } from "./loop-states.ts";
import { readQueue } from "./queue/read.ts";
import type { Reading, ReadOptions } from "./reading.ts";
import { readStories } from "./stories/read.ts";
import { readLoneTaskFile } from "./task-folders.ts";
import { readTaskLoop } from "./task-loop.ts";
import { readTaskmaster } from "./taskmaster.ts";
import { readWorkplan } from "./workplan/read.ts";

const READERS: Record<Format, (input: Input, options: ReadOptions) => Reading> = {
  workplan: readWorkplan,
  "task-loop": readTaskLoop,
  stories: readStories,
  taskmaster: readTaskmaster,
  checklist: readChecklist,
  "task-folders": readLoneTaskFile,
  queue: readQueue,
  "worker-loop": readWorkerLoop,
  "ralph-loop": readRalphLoop,
  "team-journal": readJournal,
};

/** Reads one file in any format. It never throws: what is wrong is in the plan's diagnostics. */
export function read(
  path: string,
  content: string | Uint8Array,
  options: ReadOptions & { format?: Format | undefined } = {},
): Reading {
  const { source, fault } = sourceOf(path, content);
  const input = new Input(source);
  const format = options.format ?? (fault ? null : detect(input));
  if (format && !fault) return READERS[format](input, options);

  const findings = new Findings(source, format);
  if (fault) {
    findings.faults([fault]);
  } else if (source.text.trim() === "") {
    findings.error("unknown-format", "The file is empty, so it cannot be done. Write a plan in it.", FILE_START);
  } else if (!looksLikeJson(input) || input.readJson(findings)) {
    findings.error(
      "unknown-format",
      `This is no plan that Loopfile knows. It looked for ${LOOKED_FOR}. --format names one.`,
      FILE_START,
    );
  }
  return { plan: findings.plan, source };
}

export function sourceOf(path: string, content: string | Uint8Array): { source: Source; fault?: Fault | undefined } {
  const isSurelySmall = typeof content !== "string" || content.length * 3 <= LIMITS.fileBytes;
  if ((isSurelySmall ? content : new TextEncoder().encode(content)).length > LIMITS.fileBytes) {
    const message = `The file is larger than the limit of ${LIMITS.fileBytes / 2 ** 20} MiB. Split it.`;
    return { source: new Source(path, ""), fault: { code: "limit-exceeded", message, ...FILE_START } };
  }
  const { text, encoding, fault } = decode(content);
  return { source: new Source(path, text, encoding), fault };
}
