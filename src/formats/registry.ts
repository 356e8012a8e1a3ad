import { choose } from "../model/suggest.ts";
import { backlogFormat } from "./backlog-md/format.ts";
import { beadsFormat } from "./beads/format.ts";
import { bmadFormat } from "./bmad/format.ts";
import { checklistFormat } from "./checklist/format.ts";
import type { FormatDefinition } from "./definition.ts";
import { outlineFormat } from "./outline/format.ts";
import { queueFormat } from "./queue/format.ts";
import { ralphLoopFormat } from "./ralph-loop/format.ts";
import { storiesFormat } from "./stories/format.ts";
import { taskFoldersFormat } from "./task-folders/format.ts";
import { taskLoopFormat } from "./task-loop/format.ts";
import { taskmasterFormat } from "./taskmaster/format.ts";
import { teamJournalFormat } from "./team-journal/format.ts";
import { workerLoopFormat } from "./worker-loop/format.ts";
import { workplanFormat } from "./workplan/format.ts";
import { yamlStoriesFormat } from "./yaml-stories/format.ts";

/** Every format. Detection asks them in this order, so the broad ones, stories and checklist, follow their rivals. */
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
  return name === undefined ? undefined : FORMATS[FORMAT_NAMES.indexOf(choose("format", name, FORMAT_NAMES))];
}

/** The formats that `init` writes. */
export const STARTER_NAMES: readonly Format[] = FORMATS.flatMap(({ name, starter }) => (starter ? name : []));
