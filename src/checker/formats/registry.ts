import { choose } from "../base/suggest.ts";
import { backlogFormat } from "./adapters/backlog-md/format.ts";
import { beadsFormat } from "./adapters/beads/format.ts";
import { bmadFormat } from "./adapters/bmad/format.ts";
import { checklistFormat } from "./adapters/checklist/format.ts";
import { outlineFormat } from "./adapters/outline/format.ts";
import { ralphLoopFormat } from "./adapters/ralph-loop/format.ts";
import { storiesFormat } from "./adapters/stories/format.ts";
import { taskmasterFormat } from "./adapters/taskmaster/format.ts";
import { yamlStoriesFormat } from "./adapters/yaml-stories/format.ts";
import type { FormatDefinition } from "./definition.ts";
import { queueFormat } from "./queue/format.ts";
import { taskFoldersFormat } from "./task-folders/format.ts";
import { taskLoopFormat } from "./task-loop/format.ts";
import { teamJournalFormat } from "./team-journal/format.ts";
import { workerLoopFormat } from "./worker-loop/format.ts";
import { workplanFormat } from "./workplan/format.ts";

/**
 * Every format. Detection asks them in this order, so the broad ones, stories and checklist, follow
 * their rivals.
 */
const REGISTRY = [
  queueFormat,
  ralphLoopFormat,
  workplanFormat,
  bmadFormat,
  yamlStoriesFormat,
  taskLoopFormat,
  taskmasterFormat,
  storiesFormat,
  checklistFormat,
  outlineFormat,
  taskFoldersFormat,
  backlogFormat,
  workerLoopFormat,
  beadsFormat,
  teamJournalFormat,
] as const;

/** The name of a file format. Later versions add formats. */
export type Format = (typeof REGISTRY)[number]["name"];

export const FORMATS: readonly FormatDefinition<Format>[] = REGISTRY;
export const FORMAT_NAMES: Format[] = FORMATS.map(({ name }) => name);

export function formatNamed(name: string | undefined): FormatDefinition<Format> | undefined {
  return name === undefined
    ? undefined
    : FORMATS[FORMAT_NAMES.indexOf(choose("format", name, FORMAT_NAMES))];
}
