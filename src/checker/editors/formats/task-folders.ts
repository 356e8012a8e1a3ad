import { fileNameOf } from "../../base/words.ts";
import type { TaskFile } from "../../formats/common/task-file.ts";
import type { TreeLayout } from "../../formats/definition.ts";
import { taskFoldersFormat } from "../../formats/task-folders/format.ts";
import { STATE_BY_FOLDER } from "../../formats/task-folders/read.ts";
import type { NewTask } from "../../model/new-task.ts";
import { ALL_KEYS } from "../../model/new-task.ts";
import type { Task } from "../../model/plan.ts";
import { escapeMarkdown } from "../../syntax/markdown-text.ts";
import type { Edit } from "../../syntax/source.ts";
import { insertion } from "../../syntax/source.ts";
import { fileNameOfTask, inFile } from "../common/in-file.ts";
import { FIRST_TASK, nextId, sharedKeys } from "../common/new-task.ts";
import { renderDescription, replaceProse, retitle } from "../common/prose-edits.ts";
import { setField } from "../common/set-field.ts";
import type { Editor, FormatEditing, Setting } from "../definition.ts";
import { documentEditor } from "../syntax/document.ts";
import { renderYamlLines } from "../syntax/yaml-render.ts";

const FOLDER_BY_STATE = {
  todo: "pending",
  in_progress: "in-progress",
  blocked: "attention",
  done: "completed",
};

const SHORT_FOLDER_BY_STATE = {
  ...FOLDER_BY_STATE,
  todo: "todo",
  in_progress: "doing",
  done: "done",
};

/** A tree keeps the names that most of its tasks lie under. */
function foldersOf(files: TreeLayout["files"]): typeof FOLDER_BY_STATE {
  const countIn = (folders: typeof FOLDER_BY_STATE) =>
    files.filter(({ name }) => Object.values(folders).includes(name.split("/")[0] ?? "")).length;
  const isShort = countIn(SHORT_FOLDER_BY_STATE) > countIn(FOLDER_BY_STATE);
  return isShort ? SHORT_FOLDER_BY_STATE : FOLDER_BY_STATE;
}

export const taskFoldersEditing: FormatEditing<TreeLayout> = {
  format: taskFoldersFormat,
  editor: taskFoldersEditor,
  starter: {
    fileInTree: "pending/T-01.md",
    render: () => renderTaskFile([], "T-01", FIRST_TASK),
  },
};

function taskFoldersEditor({ plan: { path, tasks }, files }: TreeLayout): Editor {
  const nameOf = (task: Task) => fileNameOfTask(files, task);
  return {
    setState(task, state, _reason, lease) {
      const fields = task.source as TaskFile;
      // The format has no folder for cancelled tasks. They lie with the blocked ones, where no
      // worker looks for work.
      const written = state === "cancelled" ? "blocked" : state;
      const isRework = written === "todo" && Boolean(lease?.rework || task.feedback);
      const folder = isRework ? "needs-changes" : foldersOf(files)[written];
      const isThere = isRework
        ? folder === fields.folder
        : written === STATE_BY_FOLDER.get(fields.folder);
      if (isThere) return { edits: [], written, keepsReason: false };
      const move = {
        file: nameOf(task),
        moveTo: folder + nameOf(task).slice(fields.folder.length),
      };
      fields.movedTo = `${path}/${move.moveTo}`;
      const { status } = fields.values;
      const restated =
        typeof status === "string" && status !== folder
          ? documentEditor(fields.document).update([], { status: folder })
          : [];
      return { edits: [...inFile(nameOf(task), restated), move], written, keepsReason: false };
    },
    leaseKeys: ({ source }) =>
      (source as TaskFile).folder === "needs-changes" ? { rework: true } : {},
    keys: ALL_KEYS,
    set: (task, setting) => inFile(nameOf(task), setInFile(tasks, task, setting)),
    remove: (task) => [{ file: nameOf(task), isRemoved: true }],
    add(task) {
      const id = task.id ?? nextId(tasks, "T-01");
      const isTaken = files.some(({ name }) =>
        name.toLowerCase().endsWith(`/${id.toLowerCase()}.md`),
      );
      const isFit = /^\w[\w.-]{0,100}$/.test(id) && !/^readme$/i.test(id) && !isTaken;
      return [
        {
          ...insertion(0, renderTaskFile(tasks, id, task)),
          file: `${foldersOf(files).todo}/${isFit ? id : fileNameOf(id)}.md`,
        },
      ];
    },
  };
}

function setInFile(tasks: readonly Task[], task: Task, setting: Setting): Edit[] {
  const { findings, body } = task.source as TaskFile;
  const { text } = findings.source;
  const opening = /^\s*# .*/.exec(text.slice(body))?.[0];
  const heading = { start: body, end: body + (opening?.length ?? 0) };
  if (setting.key === "description") {
    const start = opening ? heading.end : text.slice(0, body).trimEnd().length;
    return replaceProse(text, [{ start, end: text.length }], setting.value);
  }
  const inHeading =
    setting.key === "title" &&
    task.title !== task.id &&
    retitle(text, heading, task, setting.value);
  const spellings = setting.key === "assignee" ? ["assigned_to", "assignee", "agent"] : undefined;
  return [...setField(tasks, task, setting, spellings), ...(inHeading ? [inHeading] : [])];
}

function renderTaskFile(tasks: readonly Task[], id: string, task: NewTask): string {
  const { assignee, ...keys } = sharedKeys(tasks, task);
  const head = renderYamlLines({
    id,
    title: task.title,
    ...keys,
    ...(assignee ? { assigned_to: assignee } : {}),
  });
  return `---\n${head}---\n\n# ${escapeMarkdown(task.title)}\n${renderDescription(task.description)}`;
}
