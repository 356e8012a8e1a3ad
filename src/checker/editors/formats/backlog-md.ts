import { refused, usage } from "../../base/errors.ts";
import { listOf, quote, slug } from "../../base/words.ts";
import { type BacklogConfig, normalPriority } from "../../formats/adapters/backlog-md/config.ts";
import type { BacklogLayout } from "../../formats/adapters/backlog-md/format.ts";
import { backlogFormat } from "../../formats/adapters/backlog-md/format.ts";
import type { BacklogTask } from "../../formats/adapters/backlog-md/task.ts";
import { fieldsOf } from "../../formats/common/task-fields.ts";
import type { NewTask } from "../../model/new-task.ts";
import { ALL_KEYS } from "../../model/new-task.ts";
import type { Task } from "../../model/plan.ts";
import { isClosed, type State } from "../../model/state.ts";
import { escapeProse } from "../../syntax/markdown-text.ts";
import type { Edit } from "../../syntax/source.ts";
import { insertion } from "../../syntax/source.ts";
import { fileNameOfTask, inFile } from "../common/in-file.ts";
import { idLike, nextId, priorityWord } from "../common/new-task.ts";
import { cannotEdit, insertSection, replaceProse } from "../common/prose-edits.ts";
import { setField } from "../common/set-field.ts";
import type { Editor, FormatEditing, PlanEdit, Setting } from "../definition.ts";
import { documentEditor } from "../syntax/document.ts";
import { renderYamlLines } from "../syntax/yaml-render.ts";
import { renderOwnBlock, setOwnKey } from "./backlog-md-block.ts";

export const backlogEditing: FormatEditing<BacklogLayout> = {
  format: backlogFormat,
  editor: backlogEditor,
};

/** Statuses that would claim more than the state does. */
const SAYS_MORE: Partial<Record<State, RegExp>> = {
  blocked: /review|qa/i,
  cancelled: /duplicate|invalid|superseded/i,
};

function backlogEditor({ plan: { path, tasks }, files, config }: BacklogLayout): Editor {
  const { statuses } = config;
  const wordOf = (state: State, words = statuses.words) =>
    words.find((word) => statuses.stateOf(word) === state && !SAYS_MORE[state]?.test(word));
  return {
    leaseKeys: (task) => {
      const was = fieldsOf(task).text("status") ?? "";
      return statuses.stateOf(was) === "todo" ? { was } : {};
    },
    setState(task, state, _reason, lease) {
      const fields = task.source as BacklogTask;
      const file = fileNameOfTask(files, task);
      if (state === "done" && !wordOf(state))
        throw refused(
          "unsafe-edit",
          `No status of ${path} is for finished work. Add Done to its statuses.`,
        );
      // A state that the project has no status for leaves the task open, so that the tool does not
      // count it as done.
      const written = wordOf(state) ? state : "todo";
      const status =
        wordOf(written, [fields.text("status") ?? "", String(lease?.was), ...statuses.words]) ??
        "To Do";
      const edits: PlanEdit[] =
        status === fields.values.status
          ? []
          : inFile(file, documentEditor(fields.document).update([], { status }));
      if (fields.folder === "completed" && !isClosed(written)) {
        const moveTo = file.replace("completed", "tasks");
        fields.movedTo = `${path}/${moveTo}`;
        edits.push({ file, moveTo });
      }
      return { edits, written, keepsReason: false };
    },
    keys: ALL_KEYS,
    set: (task, setting) =>
      inFile(fileNameOfTask(files, task), setInFile(tasks, task, setting, config)),
    add(task, before) {
      const prefix = config.prefix.toUpperCase();
      const tops = tasks
        .filter(({ id }) => !id.includes("."))
        .map((each) => ({ ...each, id: each.id.toUpperCase() }));
      const id = task.id ?? nextId(tops, `${prefix}-1`);
      if (id.toUpperCase().replace(/-\d+(?:\.\d+)*$/, "") !== prefix || !/^[\w.-]+\d$/.test(id))
        throw usage(`An id here is written like ${prefix}-7, and ${quote(id)} is not.`);
      const priority = ownPriority(task.priority, config);
      const ordinal = before?.source.data().ordinal;
      const head = {
        id,
        title: task.title,
        status: wordOf("todo") ?? "To Do",
        assignee: task.assignee === undefined ? [] : [task.assignee],
        labels: [],
        dependencies: (task.dependsOn ?? []).map((each) => idLike(tasks, each)),
        ...(typeof ordinal === "number" && { ordinal }),
        ...(priority !== undefined && { priority }),
      };
      const block = renderOwnBlock(task);
      const body = task.description ? `\n## Description\n\n${escapeProse(task.description)}\n` : "";
      const file = `tasks/${id.toLowerCase()} - ${slug(task.title, 12, 60) || "task"}.md`;
      return [
        {
          ...insertion(0, `---\n${renderYamlLines(head)}---\n${block && `\n${block}`}${body}`),
          file,
        },
      ];
    },
  };
}

function ownPriority(
  priority: NewTask["priority"],
  { priorities }: BacklogConfig,
): string | undefined {
  if (priority === undefined) return undefined;
  if (priorities.length === 0)
    return priorityWord(priority, "Backlog.md", ["high", "medium", "low"]);
  const word = normalPriority(String(priority));
  if (priorities.includes(word)) return word;
  throw usage(`This project knows no priority ${priority}. Use ${listOf(priorities, "or")}.`);
}

function setInFile(
  tasks: readonly Task[],
  task: Task,
  setting: Setting,
  config: BacklogConfig,
): Edit[] {
  const fields = task.source as BacklogTask;
  const { key, value } = setting;
  if (key === "assignee")
    return documentEditor(fields.document).setList([], key, value ? [value] : []);
  if (key === "priority") return setField(tasks, task, { key, value: ownPriority(value, config) });
  if (key === "description") return setDescription(task, value);
  if (key === "checks" || key === "paths" || key === "mayChange")
    return setOwnKey(fields, key, value);
  return setField(tasks, task, setting, key === "dependsOn" ? ["dependencies"] : undefined);
}

/** The tool may put a comment at each end of the prose. */
const DESCRIPTION =
  /^#+ +Description *(?! )(?:\s*<!-- [A-Z_:]+BEGIN -->)?(?=\r?$)(?<prose>.*?)(?=\n<!-- [A-Z_:]+END -->|\n## |(?!.))/ims;

function setDescription(task: Task, description: string | undefined): Edit[] {
  const { findings, body, ownBlock } = task.source as BacklogTask;
  const { text } = findings.source;
  const section = DESCRIPTION.exec(text.slice(body));
  if (section) {
    const end = body + section.index + section[0].length;
    const start = end - (section.groups?.prose ?? "").length;
    // The checks would go with the old prose.
    if (ownBlock && ownBlock.start < end && ownBlock.end > start)
      throw cannotEdit("description", task);
    const followsComment = text[start - 1] === ">";
    return replaceProse(text, [{ start, end }], description, followsComment ? "\n" : "\n\n");
  }
  if (!description) return [];
  const firstSection = text.slice(body).search(/^## /m);
  const at = firstSection < 0 ? text.length : body + firstSection;
  return [insertSection(text, at, `## Description\n\n${escapeProse(description)}\n`)];
}
