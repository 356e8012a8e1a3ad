import { type CompletionItem, CompletionItemKind, type Position } from "vscode-languageserver";
import queue from "../../schemas/queue.schema.json" with { type: "json" };
import ralphLoop from "../../schemas/ralph-loop.schema.json" with { type: "json" };
import taskFile from "../../schemas/task-file.schema.json" with { type: "json" };
import workplanFrontmatter from "../../schemas/workplan-frontmatter.schema.json" with { type: "json" };
import workplanTask from "../../schemas/workplan-task.schema.json" with { type: "json" };
import { Input } from "../formats/input.ts";
import { nextId } from "../formats/new-task.ts";
import { DEPENDENCY_KEYS } from "../formats/task-fields.ts";
import { isTaskFence } from "../formats/workplan/fences.ts";
import { renderYaml } from "../syntax/yaml-edit.ts";
import type { Opened } from "./opened.ts";

/** As much of a published schema as hints need. */
interface Schema {
  description?: string;
  type?: string;
  const?: unknown;
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
}

const FRONTMATTER: Record<string, Schema> = {
  workplan: workplanFrontmatter,
  queue,
  "ralph-loop": ralphLoop,
  "task-folders": taskFile,
};
const BOXES = { " ": "todo", x: "done", "-": "in progress", "!": "blocked" };

const branches = (schema: Schema | undefined): Schema[] =>
  schema ? [schema, ...(schema.anyOf ?? []).flatMap(branches), ...branches(schema.items)] : [];
const propertiesOf = (schema: Schema | undefined) => branches(schema).find(({ properties }) => properties)?.properties;

/** The YAML around a position. It is found by lines, because what is being typed rarely parses. */
function contextAt({ plan, source }: Opened, { line, character }: Position) {
  const offset = source.offset(line + 1, character + 1);
  const { frontmatter, markdown } = new Input(source);
  const fence =
    plan.format === "workplan"
      ? markdown.blocks.filter(isTaskFence).find(({ content }) => content.start <= offset && offset < content.end)
      : undefined;
  const inHead = frontmatter?.closed && frontmatter.start <= offset && offset < frontmatter.end;
  const span = fence?.content ?? (inHead ? frontmatter : undefined);
  const root: Schema | undefined = fence ? workplanTask : FRONTMATTER[plan.format ?? ""];
  if (!span || !root) return undefined;
  const lines = source.text
    .slice(span.start, offset)
    .split(/\r?\n/)
    .map((each) => each.replace(/^[ \t>]*>/, ""));
  const typed = lines.pop() ?? "";
  const indentOf = (text: string) => text.search(/[^ ]|$/) + (/^ *-/.test(text) ? 1 : 0);
  const parent = lines
    .findLast((each) => /^ *[\w-]+: *(?:#.*)?$/.test(each) && indentOf(each) < indentOf(typed))
    ?.match(/[\w-]+/)?.[0];
  const properties = (parent && propertiesOf(root.properties?.[parent])) || root.properties || {};
  return { typed, parent, properties, block: source.text.slice(span.start, span.end) };
}

export function hintAt(opened: Opened, position: Position): string | undefined {
  const key = /^[\s>-]*([\w$-]+):/.exec(opened.source.line(position.line + 1))?.[1];
  return key && contextAt(opened, position)?.properties[key]?.description;
}

export function completionsAt(opened: Opened, position: Position): CompletionItem[] {
  const context = contextAt(opened, position);
  if (!context) return proseCompletions(opened, position);
  const { typed, parent, properties, block } = context;
  const key =
    /^[ -]*([\w-]+):/.exec(typed)?.[1] ?? (/^ *-/.test(typed) && parent && parent in properties ? parent : undefined);
  const start = {
    ...position,
    character: position.character - (/[^\s:,["']*$/.exec(typed.replace(/^ *-/, ""))?.[0].length ?? 0),
  };
  const item = (
    label: string,
    newText: string,
    kind: CompletionItemKind,
    detail: string | undefined,
  ): CompletionItem => {
    return {
      label,
      kind,
      detail,
      textEdit: {
        range: { start, end: position },
        newText: /[:-]$/.test(typed) && start.character === position.character ? ` ${newText}` : newText,
      },
    };
  };
  const isPresent = (line: string) => block.split("\n").some((each) => each.replace(/^[\s>]*/, "").startsWith(line));

  if (key === undefined) {
    const missing = Object.entries(properties).filter(
      ([name, { description }]) =>
        name !== "$schema" && !description?.startsWith("The same as") && (parent || !isPresent(`${name}:`)),
    );
    return missing.map(([name, { description }]) => item(name, `${name}: `, CompletionItemKind.Property, description));
  }
  if (DEPENDENCY_KEYS.some((each) => each === key)) {
    const own = /^[\s>]*id: *["']?(.*?)["']?\s*$/m.exec(block)?.[1];
    const others = opened.plan.tasks.filter(({ id }) => id !== own);
    return others.map(({ id, title, state }) =>
      item(id, renderYaml(id), CompletionItemKind.Reference, `${title} (${state})`),
    );
  }
  return branches(properties[key]).flatMap((branch) => {
    const values =
      branch.type === "boolean" ? ["true", "false"] : typeof branch.const === "string" ? [branch.const] : [];
    return values.map((value) => item(value, value, CompletionItemKind.EnumMember, branch.description));
  });
}

function proseCompletions({ plan, source }: Opened, position: Position): CompletionItem[] {
  const line = source.line(position.line + 1);
  const typed = line.slice(0, position.character);
  if (plan.format === "checklist" && /^[\s>]*(?:[-+*]|\d+[.)]) \[$/.test(typed)) {
    const end = {
      ...position,
      character: position.character + (/^.?\]/.exec(line.slice(position.character))?.[0].length ?? 0),
    };
    return Object.entries(BOXES).map(([mark, detail]) => ({
      label: `[${mark}]`,
      filterText: mark,
      detail,
      textEdit: { range: { start: position, end }, newText: `${mark}]` },
    }));
  }
  if (plan.format !== "workplan" || !"task".startsWith(typed)) return [];
  const id = nextId(plan.tasks, "T-01").replace(/[$}\\]/g, "\\$&");
  const newText = `## \${1:${id}}: \${2:Title}\n\n\`\`\`task\nid: $1\nstatus: todo\nchecks:\n  - \${3:npm test}\n\`\`\`\n\n$0`;
  const range = { start: { ...position, character: 0 }, end: position };
  return [
    {
      label: "task",
      detail: "A new task",
      kind: CompletionItemKind.Snippet,
      insertTextFormat: 2,
      textEdit: { range, newText },
    },
  ];
}
