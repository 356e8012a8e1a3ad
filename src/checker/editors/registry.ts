import type { FormatDefinition, Reading } from "../formats/definition.ts";
import type { Format } from "../formats/registry.ts";
import { FORMATS } from "../formats/registry.ts";
import type { Editor, EditorHints, FormatEditing, Starter, Writer } from "./definition.ts";
import { backlogEditing } from "./formats/backlog-md.ts";
import { bmadEditing } from "./formats/bmad.ts";
import { checklistEditing } from "./formats/checklist.ts";
import { outlineEditing } from "./formats/outline.ts";
import { storiesEditing, yamlStoriesEditing } from "./formats/stories.ts";
import { taskFoldersEditing } from "./formats/task-folders.ts";
import { taskLoopEditing } from "./formats/task-loop.ts";
import { taskmasterEditing } from "./formats/taskmaster.ts";
import { workplanEditing } from "./formats/workplan.ts";

/** Every format that can be changed. Code that only reads plans must not import this. */
const EDITINGS: readonly FormatEditing[] = [
  workplanEditing,
  bmadEditing,
  yamlStoriesEditing,
  taskLoopEditing,
  taskmasterEditing,
  storiesEditing,
  checklistEditing,
  outlineEditing,
  taskFoldersEditing,
  backlogEditing,
];

type KnownFormat = FormatDefinition | null | undefined;

function editingOf(format: KnownFormat): FormatEditing | undefined {
  return EDITINGS.find((editing) => editing.format === format);
}

/** There is none for a state file, for another tool's export, or for a file too broken to edit. */
export function editorOf({
  format,
  layout,
}: Pick<Reading, "format" | "layout">): Editor | undefined {
  return layout && editingOf(format)?.editor(layout);
}

export function writerOf(format: KnownFormat): Writer | undefined {
  return editingOf(format)?.write;
}

export function starterOf(format: KnownFormat): (Starter & { path: string }) | undefined {
  const starter = editingOf(format)?.starter;
  if (!starter || !format?.defaultPath) return undefined;
  return { ...starter, path: format.defaultPath };
}

export function hintsOf(format: KnownFormat): EditorHints {
  return editingOf(format)?.hints ?? {};
}

/** The formats that `init` writes. */
export const STARTER_NAMES: readonly Format[] = FORMATS.filter(starterOf).map(({ name }) => name);
