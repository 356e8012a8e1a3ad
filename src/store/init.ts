import { basename, dirname, join, resolve } from "node:path";
import { renderTaskFile } from "../formats/task-folders.ts";
import { renderTask } from "../formats/workplan/edit.ts";
import { refused, usage } from "../model/errors.ts";
import type { Format } from "../model/plan.ts";
import { oneLine, slug } from "../model/words.ts";
import { escapeMarkdown } from "../syntax/markdown-text.ts";
import { renderYamlLines } from "../syntax/yaml-edit.ts";
import type { Call } from "./call.ts";
import { entriesOf, realPath, slashed, statOf, touching } from "./files.ts";
import { requireAllowed } from "./load.ts";
import { schemaBytes } from "./package-files.ts";
import { projectAt } from "./project.ts";
import { jsonBytes } from "./records.ts";
import { transact } from "./transaction.ts";

const USUAL_PATHS: Partial<Record<Format, string>> = {
  workplan: "plan.md",
  "task-loop": ".taw/task-loop.json",
  stories: "prd.json",
  taskmaster: ".taskmaster/tasks/tasks.json",
  checklist: "TODO.md",
  "task-folders": "tasks",
};
const FIRST = {
  title: "Describe the first task",
  description: "Say what to build. Give the task checks: shell commands that pass once it is done.",
};

function formatFor(path: string | undefined): Format {
  const name = basename(path ?? "").toLowerCase();
  if (/^(?:prd|feature_list)\.json$/.test(name)) return "stories";
  if (name.endsWith(".json")) return name === "tasks.json" ? "taskmaster" : "task-loop";
  return /^(?:todo|tasks|@?fix_plan|implementation_plan)\.md$/.test(name)
    ? "checklist"
    : name === "tasks"
      ? "task-folders"
      : "workplan";
}

function starter(format: Format, title: string, $schema: string): string | object {
  const heading = `# ${escapeMarkdown(title)}\n\n`;
  if (format === "checklist") return `${heading}- [ ] T001 ${FIRST.title}\n`;
  if (format === "task-folders") return renderTaskFile([], "T-01", FIRST);
  if (format === "task-loop")
    return { $schema, version: 1, tasks: [{ id: "T-01", ...FIRST, status: "pending", passes: false, checks: [] }] };
  if (format === "stories")
    return {
      $schema,
      project: title,
      userStories: [{ id: "US-001", ...FIRST, acceptanceCriteria: [], passes: false }],
    };
  if (format === "taskmaster")
    return { $schema, master: { tasks: [{ id: 1, ...FIRST, status: "pending", dependencies: [], subtasks: [] }] } };
  return `---\n${renderYamlLines({ id: slug(title, 4) || "plan", title, status: "active" })}---\n\n${heading}${renderTask([], FIRST, 2)}`;
}

/** Writes a starter plan, and never over a file that is there. */
export function initPlan(
  given: string | undefined,
  call: Call,
  title?: string,
): { version: 1; path: string; format: Format } {
  const format = call.format ?? formatFor(given);
  const usual = USUAL_PATHS[format];
  if (!usual) throw usage(`A ${format} file is no plan. It is made by the command that uses it.`);
  const isFolder =
    given !== undefined &&
    format !== "task-folders" &&
    (given.endsWith("/") || touching("read", given, () => statOf(resolve(call.cwd, given)))?.isDirectory());
  const path = isFolder ? join(given, usual) : (given ?? usual);
  const target = resolve(call.cwd, path);
  const file = format === "task-folders" ? join(target, "pending", "T-01.md") : target;
  requireAllowed(call, file);
  const project = projectAt(dirname(target), call.cwd);

  return transact(project, call, ({ writes }) => {
    if (statOf(file) || entriesOf(target).length > 0)
      throw refused("exists", `${path} exists already, and is left as it is.`);
    // The installed package's schema stays current; without one, a copy is kept in the project.
    const installed = join(project.root, "node_modules/loopfile/schemas", `${format}.schema.json`);
    const schema = statOf(installed) ? installed : schemaCopy(project.own, format);
    const reference = slashed(realPath(dirname(file)), schema).replace(/^(?!\.\.?\/)/, "./");
    const content = starter(format, oneLine(title ?? "") || basename(project.root) || "Plan", reference);
    if (typeof content !== "string" && schema !== installed) writes.write(schema, schemaBytes(format));
    writes.replace(file, undefined, typeof content === "string" ? Buffer.from(content) : jsonBytes(content));
    return { version: 1, path, format };
  });
}

function schemaCopy(own: string, name: string): string {
  return join(own, "schemas", `${name}.schema.json`);
}
