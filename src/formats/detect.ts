import type { Format } from "../model/plan.ts";
import { isMapping, type Mapping } from "../syntax/data.ts";
import { boxOf, OPEN_ITEM } from "./checklist/box.ts";
import type { Input } from "./input.ts";
import { holdsStories } from "./stories/items.ts";
import { tagsOf } from "./taskmaster.ts";
import { isMeantAsTask } from "./workplan/fences.ts";

const FORMAT_BY_NAME: Readonly<Record<string, Format>> = {
  "task-loop.json": "task-loop",
  "prd.json": "stories",
  "feature_list.json": "stories",
  "forge-worker-loop.json": "worker-loop",
  "workhorse-state.md": "queue",
  "ralph-loop.local.md": "ralph-loop",
  "fix_plan.md": "checklist",
  "@fix_plan.md": "checklist",
  "implementation_plan.md": "checklist",
  "todo.md": "checklist",
  "tasks.md": "checklist",
};

/** Names of files that may hold boxes or examples, and are passed over unless a person names them. */
export const NEVER_PLANS =
  /^(?:\.|(?:readme|changelog|contributing|agents|claude|gemini|index|_?template|pull_request_template)\.md$|(?:package(?:-lock)?|tsconfig.*)\.json$)/i;

export const LOOKED_FOR =
  "a workplan (frontmatter and ```task fences), a checklist (- [ ] items), JSON with a list of tasks, stories or features, and the state files";

export function looksLikeJson({ name, source }: Input): boolean {
  if (/\.jsonc?$/.test(name)) return true;
  const opening = /\.(?:md|markdown)$/.test(name) ? /^\s*(?:\[\s*)?\{\s*"/ : /^\s*(?:\{|\[\s*[{\]"]|\/[/*])/;
  return opening.test(source.text.slice(0, 1000));
}

/** The content decides; the name settles what the content leaves open. */
export function detect(input: Input): Format | null {
  const { name, source } = input;
  if (name.endsWith(".jsonl")) return "team-journal";
  let hint = Object.hasOwn(FORMAT_BY_NAME, name) ? FORMAT_BY_NAME[name] : undefined;
  if (!looksLikeJson(input))
    return detectMarkdown(input, hint ?? (/(?:^|[\\/])workplans[\\/]/.test(source.path) ? "workplan" : undefined));
  if (/\.taskmaster[\\/]/.test(source.path)) hint ??= "taskmaster";
  const value = input.json.document?.value;
  return (
    (isMapping(value)
      ? detectObject(value, hint, name)
      : holdsStories(value)
        ? hint === "task-loop"
          ? hint
          : "stories"
        : undefined) ??
    hint ??
    null
  );
}

function detectObject(value: Mapping, hint: Format | undefined, name: string): Format | undefined {
  const { tasks, version } = value;
  if (Array.isArray(tasks)) {
    const has = (key: string) => tasks.some((task) => isMapping(task) && key in task);
    if (hint === "task-loop" || hint === "taskmaster") return hint;
    if (
      typeof version === "number" &&
      ((hint === undefined && name !== "tasks.json") || String(value.$schema).includes("task-loop")) &&
      (has("status") || !has("passes"))
    )
      return "task-loop";
    const isTaskmaster = has("testStrategy") || has("subtasks") || (name === "tasks.json" && has("dependencies"));
    return isTaskmaster && !has("passes") && !holdsStories({ ...value, tasks: undefined }) ? "taskmaster" : "stories";
  }
  if (holdsStories(value) && hint !== "taskmaster") return "stories";
  if (tagsOf(value).length > 0) return "taskmaster";
  return "agent" in value && ("idle_count" in value || "max_idle_checks" in value) ? "worker-loop" : undefined;
}

function detectMarkdown(input: Input, hint: Format | undefined): Format | null {
  const { text } = input.source;
  const head = input.frontmatterText.slice(0, 20_000);
  const has = (key: string) => head.startsWith(`${key}:`) || head.includes(`\n${key}:`);
  if (hint === "queue" || hint === "ralph-loop") return hint;
  if (has("active_task") || (has("queue") && !has("id"))) return "queue";
  if (has("iteration") && (has("max_iterations") || has("completion_promise"))) return "ralph-loop";

  const { blocks } = input.markdown;
  if (blocks.some((block) => isMeantAsTask(text, block))) return "workplan";
  const hasPlanKeys = has("id") && (has("status") || has("title"));
  // A task fence that something left open hides is still a sign of a workplan.
  if ((hasPlanKeys && (hint !== "checklist" || text.includes("```task"))) || /^type: *["']?workplan/m.test(head))
    return "workplan";
  if (hint === "workplan" && (input.frontmatter || /^(?:id|status):/m.test(text.slice(0, 500)))) return hint;
  if (blocks.some((block) => boxOf(text, block))) return "checklist";
  return (
    hint ??
    (blocks.some((block) => "closed" in block && !block.closed && OPEN_ITEM.test(text.slice(block.start, block.end)))
      ? "checklist"
      : null)
  );
}
