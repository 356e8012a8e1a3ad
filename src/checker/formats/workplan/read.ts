import { isWorkplanFrontmatter } from "../../../generated/workplan-frontmatter.js";
import { isWorkplanTask } from "../../../generated/workplan-task.js";
import { hasErrors } from "../../base/diagnostic.ts";
import { didYouMean, nearest } from "../../base/suggest.ts";
import { listOf, quote } from "../../base/words.ts";
import type { Plan, PlanStatus } from "../../model/plan.ts";
import { isClosed, normalWord, stateOfWord } from "../../model/state.ts";
import { isMapping } from "../../syntax/data.ts";
import type { Block } from "../../syntax/markdown-blocks.ts";
import { type Fence, fenceContent } from "../../syntax/markdown-blocks.ts";
import type { Source } from "../../syntax/source.ts";
import { restOfLine } from "../../syntax/source.ts";
import type { YamlDocument } from "../../syntax/yaml.ts";
import { parseYaml } from "../../syntax/yaml.ts";
import { YamlSeries } from "../../syntax/yaml-series.ts";
import type { Dialect } from "../common/dialect.ts";
import { type Fields, KnownKeys } from "../common/fields.ts";
import type { Findings } from "../common/findings.ts";
import type { Input } from "../common/input.ts";
import { reportUnreadLists } from "../common/json-rules.ts";
import { isTaskFence, reportConflict, reportCut } from "../common/markdown-rules.ts";
import { reportOpenText } from "../common/open-text.ts";
import { readPlanKeys, readPlanOrder, reportNewerVersion } from "../common/plan-keys.ts";
import { HARMLESS_KEYS, TASK_KEYS, TaskFields } from "../common/task-fields.ts";
import { FencedTask } from "./fenced-task.ts";
import { isWhole, reportHidden } from "./fences.ts";
import { reportLooseBoxes } from "./loose-boxes.ts";
import { Sections, titleOf } from "./sections.ts";

export const WORKPLAN_DIALECT: Dialect = {
  todo: ["todo"],
  in_progress: ["in_progress", "progress"],
  blocked: ["blocked", "wait"],
  done: ["done"],
  cancelled: ["cancel"],
};

export interface WorkplanLayout {
  plan: Plan;
  source: Source;
  head: Fields;
  blocks: readonly Block[];
}

const PLAN_STATUSES = new Map<string, PlanStatus>([
  ...["active", "ready", "todo"].map((word) => [word, "active"] as const),
  ...["done", "finished", "completed"].map((word) => [word, "closed"] as const),
  ...["draft", "proposed", "paused", "blocked", "backlog"].map(
    (word) => [word, "on-hold"] as const,
  ),
  ...["archived", "cancelled"].map((word) => [word, "archived"] as const),
]);
const PLAN_KEYS = new KnownKeys(["id", "title", "status", "depends_on", "priority"]);
const KEYS = new KnownKeys(
  [...TASK_KEYS, "optional", "needs_human", "blocking_reason", "cancel_reason"],
  HARMLESS_KEYS,
);

/** One series for all plans, since those of a folder are short and laid out alike. */
const TASK_BLOCKS = new YamlSeries();

export function readWorkplan(input: Input): WorkplanLayout | undefined {
  const { source, findings, plan } = input;
  const { blocks, fault } = input.markdown;
  if (reportConflict(findings, blocks)) return undefined;
  const head = readHead(input);
  findings.faults([fault]);
  const offsets = blocks.filter(isTaskFence).map(({ start }) => start);
  if (!findings.isWithinTaskLimit(offsets.length)) return undefined;

  readBlocks(findings, blocks);
  TaskFields.rankTheRest(plan.tasks);
  if (offsets.length > 0 && !hasErrors(plan.diagnostics)) {
    reportCut(input);
    reportLooseBoxes(input);
    reportOpenText(input, { offsets, tasksAreSections: true, howToAdd: "a ```task block" });
  }
  return head && { plan, source, head, blocks };
}

function readHead(input: Input): Fields | undefined {
  const head = input.readFrontmatter("id, title and status");
  if (!head) return undefined;
  const { plan } = input;
  reportNewerVersion(head, "loopfile");
  plan.id = head.text("id");
  plan.title = head.text("title");
  plan.document = head.text("source");
  plan.status = readPlanStatus(head, plan);
  plan.statusPlace = () => head.placeOf("status");
  readPlanKeys(head, plan);
  readPlanOrder(head, plan);
  reportUnreadLists(head, []);
  head.check(isWorkplanFrontmatter, PLAN_KEYS, head.document.value ?? {});
  return head;
}

function readPlanStatus(head: Fields, plan: Plan): PlanStatus | null {
  const word = head.values.status;
  if (word === undefined) return null;
  const normal = typeof word === "string" ? normalWord(word) : "";
  const own = PLAN_STATUSES.has(normal) ? normal : planWordFor(word);
  if (!own) {
    const meant = nearest(normal, PLAN_STATUSES.keys());
    const message = `The plan status ${quote(word)} is unknown. Expected ${listOf([...PLAN_STATUSES.keys()], "or")}.${didYouMean(meant)}`;
    head.report("status", "unknown-status", "error", message, meant ? { suggestion: meant } : {});
    return null;
  }
  if (own !== word) {
    const message = `The plan status ${quote(word)} is read as ${quote(own)}, which is this format's word for it.`;
    head.report("status", "status-spelling", "warning", message, {
      fix: head.quotedLike("status", own),
    });
  }
  if (own === "draft" || own === "cancelled") plan.stage = own;
  return PLAN_STATUSES.get(own) ?? null;
}

/** The word for a plan that is given the status of a task. */
function planWordFor(word: unknown): string | undefined {
  const state = typeof word === "string" ? stateOfWord(word) : undefined;
  return state === "in_progress" ? "active" : state;
}

function readBlocks(findings: Findings, blocks: readonly Block[]): void {
  const sections = new Sections(findings.source.text, blocks);
  let heading = -1;
  for (let index = 0; index < blocks.length; index++) {
    const block = blocks[index] as Block;
    if (block.kind === "heading") heading = index;
    if (isTaskFence(block)) {
      const document = parseFence(findings, block);
      if (document) readTask(new FencedTask(findings, document, block, sections, heading));
    } else {
      reportHidden(findings, block);
    }
  }
}

/** The YAML of a task fence, if that is one mapping. Anything else is reported. */
function parseFence(findings: Findings, fence: Fence): YamlDocument | undefined {
  if (!isWhole(findings, fence)) return undefined;
  const { text } = findings.source;
  const { document, faults } = parseYaml(fenceContent(text, fence), TASK_BLOCKS);
  if (!document) {
    findings.faults(faults);
    return undefined;
  }
  if (isMapping(document.value)) return document;
  const holds = document.value === null ? "is empty" : `holds ${quote(document.value)}`;
  const message = `This task fence ${holds}. Expected one task, as "id: …" and "status: …" lines with a space after each colon.`;
  findings.error("unreadable-item", message, restOfLine(text, fence.start));
  return undefined;
}

function readTask(fields: FencedTask): void {
  const { values } = fields;
  const id = fields.text("id");
  let state = fields.state(WORKPLAN_DIALECT);
  if (values.needs_human === true && !isClosed(state)) state = "blocked";
  const title = fields.text("title") ?? titleOf(fields.sections.heading(fields.heading), id ?? "");
  const task = fields.task(id ?? "", title, state);
  task.optional = values.optional === true;
  if (state === "blocked")
    task.reason =
      fields.text("blocking_reason") ?? (values.needs_human ? "it needs a person" : null);
  if (state === "cancelled") task.reason = fields.text("cancel_reason") ?? fields.text("reason");
  fields.reportUnread(task, isWorkplanTask, KEYS);
  if (id !== null) fields.findings.add(task);
}
