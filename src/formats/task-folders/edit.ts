import type { Plan, Task } from "../../model/plan.ts";
import { fileNameOf } from "../../model/words.ts";
import { escapeMarkdown, escapeProse } from "../../syntax/markdown-text.ts";
import { type Edit, insertion } from "../../syntax/source.ts";
import { renderYamlLines } from "../../syntax/yaml-edit.ts";
import { dependencyAdder, nextId, sharedKeys } from "../common/new-task.ts";
import { fileNameOfTask, type TaskFile } from "../common/task-file.ts";
import type { Editor, NewTask, PlanFile } from "../definition.ts";
import { STATE_BY_FOLDER } from "./read.ts";

const FOLDER_BY_STATE = { todo: "pending", in_progress: "in-progress", blocked: "attention", done: "completed" };

export function taskFoldersEditor({ path, tasks }: Plan, files: readonly PlanFile[]): Editor {
  const nameOf = (task: Task) => fileNameOfTask(files, task);
  const inFileOf = (task: Task, edits: Edit[]) => edits.map((edit) => ({ ...edit, file: nameOf(task) }));
  return {
    setState(task, state, _reason, lease) {
      const fields = task.source as TaskFile;
      // The format has no folder for cancelled tasks. They lie with the blocked ones, where no worker looks for work.
      const written = state === "cancelled" ? "blocked" : state;
      if (written === STATE_BY_FOLDER.get(fields.folder)) return { edits: [], written, keepsReason: false };
      const folder = written === "todo" && lease?.rework ? "needs-changes" : FOLDER_BY_STATE[written];
      const move = { file: nameOf(task), moveTo: folder + nameOf(task).slice(fields.folder.length) };
      fields.movedTo = `${path}/${move.moveTo}`;
      const { status } = fields.values;
      const restated =
        typeof status === "string" && status !== folder ? fields.document.update([], { status: folder }) : [];
      return { edits: [...inFileOf(task, restated), move], written, keepsReason: false };
    },
    leaseKeys: ({ source }) => ((source as TaskFile).folder === "needs-changes" ? { rework: true } : {}),
    addDependencies: (task, ids) => inFileOf(task, dependencyAdder(tasks)(task, ids)),
    add(task) {
      const id = task.id ?? nextId(tasks, "T-01");
      const isTaken = files.some(({ name }) => name.toLowerCase().endsWith(`/${id.toLowerCase()}.md`));
      const isFit = /^\w[\w.-]{0,100}$/.test(id) && !/^readme$/i.test(id) && !isTaken;
      return [{ ...insertion(0, renderTaskFile(tasks, id, task)), file: `pending/${isFit ? id : fileNameOf(id)}.md` }];
    },
  };
}

export function renderTaskFile(tasks: readonly Task[], id: string, task: NewTask): string {
  const { assignee, ...keys } = sharedKeys(tasks, task);
  const head = renderYamlLines({ id, title: task.title, ...keys, ...(assignee ? { assigned_to: assignee } : {}) });
  return `---\n${head}---\n\n# ${escapeMarkdown(task.title)}\n${task.description ? `\n${escapeProse(task.description)}\n` : ""}`;
}
