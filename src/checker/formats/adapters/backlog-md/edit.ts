import { usage } from "../../../base/errors.ts";
import { quote, slug } from "../../../base/words.ts";
import type { Plan, Task } from "../../../model/plan.ts";
import type { State } from "../../../model/state.ts";
import { escapeProse } from "../../../syntax/markdown-text.ts";
import { type Edit, insertion } from "../../../syntax/source.ts";
import { renderYamlLines } from "../../../syntax/yaml-edit.ts";
import { nextId, priorityWord, sharedKeys } from "../../common/new-task.ts";
import { replaceProse } from "../../common/prose-edits.ts";
import { ALL_KEYS, setField } from "../../common/set-field.ts";
import { fieldsOf } from "../../common/task-fields.ts";
import { fileNameOfTask } from "../../common/task-file.ts";
import type { Editor, NewTask, PlanEdit, PlanFile, Setting } from "../../definition.ts";
import { type BacklogConfig, stateInBacklog } from "./config.ts";
import type { BacklogTask } from "./read.ts";

export function backlogEditor(
  { path, tasks }: Plan,
  files: readonly PlanFile[],
  config: BacklogConfig,
): Editor {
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
      // A state that the project has no status for leaves the task open, so that the tool does not count it as done.
      const written = wordOf(state) ? state : "todo";
      const status =
        wordOf(written, [fields.text("status") ?? "", String(lease?.was), ...config.statuses]) ??
        "To Do";
      const edits: PlanEdit[] =
        status === fields.values.status
          ? []
          : fields.document.update([], { status }).map((edit) => ({ ...edit, file }));
      if (fields.folder === "completed" && written !== "done") {
        const moveTo = file.replace("completed", "tasks");
        fields.movedTo = `${path}/${moveTo}`;
        edits.push({ file, moveTo });
      }
      return { edits, written, keepsReason: false };
    },
    keys: ALL_KEYS,
    set: (task, setting) =>
      setInFile(tasks, task, setting).map((edit) => ({
        ...edit,
        file: fileNameOfTask(files, task),
      })),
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
        assignee: [assignee ?? []].flat(),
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
  const { document, findings, body } = task.source as BacklogTask;
  const { key, value } = setting;
  if (key === "assignee") return document.setList([], key, value ? [value] : []);
  if (key === "priority") return setField(tasks, task, { key, value: ownPriority(value) });
  if (key !== "description")
    return setField(tasks, task, setting, key === "dependsOn" ? ["dependencies"] : undefined);
  const { text } = findings.source;
  const section =
    /^#+ +Description *(?:\s*<!-- [A-Z_:]+BEGIN -->)?(?=\r?$)(.*?)(?=\n<!-- [A-Z_:]+END -->|\n## |(?!.))/dims;
  const [start, end] = section.exec(text.slice(body))?.indices?.[1] ?? [];
  if (start !== undefined && end !== undefined)
    return replaceProse(
      text,
      [{ start: body + start, end: body + end }],
      value,
      text[body + start - 1] === ">" ? "\n" : "\n\n",
    );
  const at = body + Math.max(0, text.slice(body).search(/^## |(?!.)/ms));
  return value ? [insertion(at, `\n## Description\n\n${escapeProse(value)}\n\n`)] : [];
}
