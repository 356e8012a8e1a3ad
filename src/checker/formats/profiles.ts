import { queueFormat } from "./queue/format.ts";
import { FORMAT_NAMES, type Format } from "./registry.ts";
import { taskLoopFormat } from "./task-loop/format.ts";
import { teamJournalFormat } from "./team-journal/format.ts";
import { workerLoopFormat } from "./worker-loop/format.ts";
import { workplanFormat } from "./workplan/format.ts";

// The parts of the specification that an implementation claims one by one.

export const DISCOVERY = "discovery";

/** Core has the first two, and the Runtime level the journal. */
const WITHOUT_PROFILE: readonly Format[] = [
  workplanFormat.name,
  taskLoopFormat.name,
  teamJournalFormat.name,
];

/** The profile that a reader of a format has to claim, if any. */
export function profileOf(format: Format): string | undefined {
  if (WITHOUT_PROFILE.includes(format)) return undefined;
  return format === workerLoopFormat.name ? queueFormat.name : format;
}

export const PROFILES: string[] = [
  "doubts",
  DISCOVERY,
  ...new Set(FORMAT_NAMES.flatMap((format) => profileOf(format) ?? [])),
];
