import { usage } from "../../base/errors.ts";
import { quote, slug } from "../../base/words.ts";
import { stateInBacklog } from "../../formats/adapters/backlog-md/config.ts";
import type { BacklogLayout } from "../../formats/adapters/backlog-md/format.ts";
import { backlogFormat } from "../../formats/adapters/backlog-md/format.ts";
import type { BacklogTask } from "../../formats/adapters/backlog-md/read.ts";
import { fieldsOf } from "../../formats/common/task-fields.ts";
import type { NewTask } from "../../model/new-task.ts";
import { ALL_KEYS } from "../../model/new-task.ts";
import type { Task } from "../../model/plan.ts";
import type { State } from "../../model/state.ts";
import { escapeProse } from "../../syntax/markdown-text.ts";
import type { Edit } from "../../syntax/source.ts";
import { insertion } from "../../syntax/source.ts";
import { fileNameOfTask, inFile } from "../common/in-file.ts";
import { nextId, priorityWord, sharedKeys } from "../common/new-task.ts";
import { insertSection, replaceProse } from "../common/prose-edits.ts";
import { setField } from "../common/set-field.ts";
import type { Editor, FormatEditing, PlanEdit, Setting } from "../definition.ts";
import { documentEditor } from "../syntax/document.ts";
import { renderYamlLines } from "../syntax/yaml-render.ts";

export const backlogEditing: FormatEditing<BacklogLayout> = {
  format: backlogFormat,
  editor: backlogEditor,
};

function backlogEditor({ plan: { path, tasks }, files, config }: BacklogLayout): Editor {
  const wordOf = (state: State, words = config.statuses) =>
    words.find(
      (word) =>
        stateInBacklog(word, config) === state && (state !== "blocked" || !/review|qa/i.test(word)),
    );
  return {
    leaseKeys: (task) => {
      const was = fieldsOf(task).text("status") ?? "";
      return stateInBacklog(was, config) === "todo" ? { was } : {};
    },
    setState(task, state, _reason, lease) {
      const fields = task.source as BacklogTask;
      const file = fileNameOfTask(files, task);
      // A state that the project has no status for leaves the task open, so that the tool does not
      // count it as done.
      const written = wordOf(state) ? state : "todo";
      const status =
        wordOf(written, [fields.text("status") ?? "", String(lease?.was), ...config.statuses]) ??
        "To Do";
      const edits: PlanEdit[] =
        status === fields.values.status
          ? []
          : inFile(file, documentEditor(fields.document).update([], { status }));
      if (fields.folder === "completed" && written !== "done") {
        const moveTo = file.replace("completed", "tasks");
        fields.movedTo = `${path}/${moveTo}`;
        edits.push({ file, moveTo });
      }
      return { edits, written, keepsReason: false };
    },
    keys: ALL_KEYS,
    set: (task, setting) => inFile(fileNameOfTask(files, task), setInFile(tasks, task, setting)),
    add(task, before) {
      const prefix = config.prefix.toUpperCase();
      const tops = tasks
        .filter(({ id }) => !id.includes("."))
        .map((each) => ({ ...each, id: each.id.toUpperCase() }));
      const id = task.id ?? nextId(tops, `${prefix}-1`);
      if (id.toUpperCase().replace(/-\d+(?:\.\d+)*$/, "") !== prefix || !/^[\w.-]+\d$/.test(id))
        throw usage(`An id here is written like ${prefix}-7, and ${quote(id)} is not.`);
      const { assignee, ...keys } = sharedKeys(
        tasks,
        { ...task, priority: ownPriority(task.priority) },
        "dependencies",
      );
      const ordinal = before?.source.data().ordinal;
      const head = {
        id,
        title: task.title,
        status: wordOf("todo") ?? "To Do",
        assignee: assignee === undefined ? [] : [assignee],
        labels: [],
        dependencies: [],
        ...(typeof ordinal === "number" && { ordinal }),
        ...keys,
      };
      const body = task.description ? `\n## Description\n\n${escapeProse(task.description)}\n` : "";
      const file = `tasks/${id.toLowerCase()} - ${slug(task.title, 12, 60) || "task"}.md`;
      return [{ ...insertion(0, `---\n${renderYamlLines(head)}---\n${body}`), file }];
    },
  };
}

function ownPriority(priority: NewTask["priority"]): string | undefined {
  return priority === undefined
    ? undefined
    : priorityWord(priority, "Backlog.md", ["high", "medium", "low"]);
}

function setInFile(tasks: readonly Task[], task: Task, setting: Setting): Edit[] {
  const fields = task.source as BacklogTask;
  const { key, value } = setting;
  if (key === "assignee")
    return documentEditor(fields.document).setList([], key, value ? [value] : []);
  if (key === "priority") return setField(tasks, task, { key, value: ownPriority(value) });
  if (key === "description") return setDescription(fields, value);
  return setField(tasks, task, setting, key === "dependsOn" ? ["dependencies"] : undefined);
}

/** The tool may put a comment at each end of the prose. */
const DESCRIPTION =
  /^#+ +Description *(?:\s*<!-- [A-Z_:]+BEGIN -->)?(?=\r?$)(?<prose>.*?)(?=\n<!-- [A-Z_:]+END -->|\n## |(?!.))/ims;

function setDescription({ findings, body }: BacklogTask, description: string | undefined): Edit[] {
  const { text } = findings.source;
  const section = DESCRIPTION.exec(text.slice(body));
  if (section) {
    const end = body + section.index + section[0].length;
    const start = end - (section.groups?.prose ?? "").length;
    const followsComment = text[start - 1] === ">";
    return replaceProse(text, [{ start, end }], description, followsComment ? "\n" : "\n\n");
  }
  if (!description) return [];
  const firstSection = text.slice(body).search(/^## /m);
  const at = firstSection < 0 ? text.length : body + firstSection;
  return [insertSection(text, at, `## Description\n\n${escapeProse(description)}\n`)];
}
