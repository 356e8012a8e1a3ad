// A reader of Loopfile plans that does Core and nothing more. spec/tour.md walks through it.
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { parseArgs } from "node:util";
import { Ajv } from "ajv";
import type { Nodes } from "mdast";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { isPair, parseDocument, visit } from "yaml";
import loop from "../../schemas/task-loop.schema.json" with { type: "json" };
import frontmatter from "../../schemas/workplan-frontmatter.schema.json" with { type: "json" };
import workplanTask from "../../schemas/workplan-task.schema.json" with { type: "json" };

type Keys = Record<string, unknown>;
type Task = { id: string; state: string; keys: Keys; needs: Task[] };
type Plan = { path: string; keys: Keys; state: string; tasks: Task[]; needs: Plan[] };
type Answer = { verdict: keyof typeof EXITS; action?: string; task?: Task };

const EXITS = { invalid: 2, ready: 1, waiting: 4, blocked: 3, done: 0 };
const DEPENDENCY_KEYS = ["depends_on", "dependsOn", "dependencies", "blocked_by"];
const WORDS = {
  todo: "todo, to do, pending, not started, open, backlog, failing",
  in_progress: "in progress, progress, doing, partial",
  blocked: "blocked, wait, waiting, deferred, review, ready for qa",
  done: "done, completed, complete, finished, passed, passing",
  cancelled: "cancel, cancelled, canceled, skipped",
};
const PLAN_WORDS = {
  hold: `draft, proposed, paused, backlog, ${WORDS.blocked}, ${WORDS.cancelled}`,
  active: `active, ready, ${WORDS.todo}, ${WORDS.in_progress}`,
  closed: WORDS.done,
  archived: "archived",
};
const OPENER = /^[ \t>]*(?:[-+*] +|\d+[.)] +)?(`{3,}|~{3,})[ \t]*task(?!\S)/im;
const BROKEN_OPENER = /(?:``|~~|'{3})[ \t]{0,9}task(?:[ \t]{0,9}\r?$| id:)/im;
const NEAR_TASK =
  /^(?:(?:[^=]*[^a-z=])?tasks?|.?ask|t.?sk|ta.?k|tas.?|.task|t.ask|ta.sk|tas.k|task.|atsk|tsak|taks)(?![a-z=])/i;
const ID_KEY = /(?:^|[\s{,])["']?id["']?[ \t]*:/;
const STATUS_KEY = /(?:^|[\s{,])["']?status["']?[ \t]*:[ \t]*["']?([\w -]*)/g;
const ajv = new Ajv();

const isOpen = (state = "done") => state !== "done" && state !== "cancelled";
const isJson = (path: string) => /\.jsonc?$/i.test(path);
const textOf = (value: unknown) => (typeof value === "string" ? value.trim() : "");

/** Core has only to say "invalid", so the first fault ends the reading. */
function check(condition: unknown, fault: string): asserts condition {
  if (!condition) throw new Error(fault);
}

function stateOf(status: unknown, words: Record<string, string> = WORDS): string | undefined {
  const word = textOf(status).toLowerCase().replace(/[-_]/g, " ");
  return Object.keys(words).find((state) => words[state]?.split(", ").includes(word));
}

/** JSON is YAML too, and this parser shows repeated keys and how a number was written. */
function parseKeys(text: string): Keys {
  const document = parseDocument(text, { uniqueKeys: (a, b) => String(a) === String(b) });
  check(document.errors.length === 0, String(document.errors[0]));
  visit(document, {
    Value(_, node, ancestors) {
      check(!node.tag || /2002:(str|int|float|bool|null|seq|map)$/.test(node.tag), "unknown tag");
      const isId = ["id", ...DEPENDENCY_KEYS].includes(String(ancestors.findLast(isPair)?.key));
      if (isId && "value" in node && Number.isFinite(node.value)) node.value = node.source;
    },
  });
  return { ...document.toJS() };
}

function readTask(keys: Keys, schema: object): Task {
  let state = stateOf(keys.status);
  const passes = keys.passes ?? true;
  // A schema holds what a writer should write. A reader takes more in these three keys.
  const wider = { status: "blocked", passes: typeof passes === "string" || passes, recheck: null };
  check(ajv.validate(schema, { ...keys, ...wider }), ajv.errorsText());
  check(state, `the status of ${keys.id} is unknown`);
  const isPassing = passes === true || stateOf(passes, { yes: `true, ${WORDS.done}` });
  if (state === "done" && !isPassing) state = "todo";
  if (keys.needs_human && isOpen(state)) state = "blocked";
  return { id: textOf(keys.id), state, keys, needs: [] };
}

function readPlan(path: string): Plan {
  const bytes = readFileSync(path);
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  const text = new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  check(!text.includes("\0") && !/^<{7}.*\n={7}/ms.test(text), "a NUL, or a merge conflict");
  return { path, needs: [], ...(isJson(path) ? readTaskLoop(text) : readWorkplan(text)) };
}

function readTaskLoop(text: string) {
  // Each pattern takes a whole string first, so that no comment or comma is found inside one.
  const json = text.replace(/("(?:\\.|[^"\\])*")|\/\/.*|\/\*[\s\S]*?\*\//g, "$1 ");
  JSON.parse(json.replace(/("(?:\\.|[^"\\])*")|(?<![[{,]\s*),(?=\s*[\]}])/g, "$1"));
  const { version, tasks } = parseKeys(json);
  check(version === 1 && Array.isArray(tasks), "version 1 and a list of tasks are expected");
  const read = ({ optional, needs_human, ...keys }: Keys) => readTask(keys, loop.definitions.task);
  return { keys: {}, state: "closed", tasks: tasks.map(read) };
}

function readWorkplan(text: string) {
  const parts = /^(?:\s*\n)?---[ \t]*\n(.*?)(?<=\n)(?:---|\.\.\.)[ \t]*(?:\n|$)(.*)/s.exec(text);
  const [, head = "", body = ""] = parts ?? [];
  const keys = parseKeys(head);
  const relaxed = { status: "blocked", checks: null, protect: null };
  check(ajv.validate(frontmatter, { ...keys, ...relaxed }), ajv.errorsText());
  check(typeof keys.loopfile !== "number" || keys.loopfile <= 1, "a newer protocol");
  const state = stateOf(keys.status, PLAN_WORDS);
  check(state, "the plan's status is unknown");
  return { keys, state, tasks: tasksIn(unified().use(remarkParse).parse(body), body) };
}

function tasksIn(node: Nodes, body: string): Task[] {
  if ("children" in node && node.type !== "paragraph" && node.type !== "heading")
    return node.children.flatMap((child) => tasksIn(child, body));
  const source = body.slice(node.position?.start.offset, node.position?.end.offset);
  const hasOpener = OPENER.test(source.replace(/.*/, ""));
  const marks = /^(?:```+|~~~+)/.exec(source)?.[0];
  if (node.type === "code" && marks) {
    // The parser does not say whether it met a closing line. Such a line is no part of the value.
    const isClosed =
      RegExp(`\\n[ \\t>]*${marks}+\\s*$`).test(source) && !node.value.endsWith(marks);
    if (node.lang === "task") {
      check(isClosed && !(hasOpener && node.value.includes(marks)), "a task is not closed");
      return [readTask(parseKeys(node.value), workplanTask)];
    }
    const info = source.slice(marks.length).replace(/\n.*/s, "").trim();
    const isReopened = RegExp(`\\n[ \\t>]*${marks}+[ \\t]*[A-Za-z]`).test(source);
    if (hasOpener) check(isClosed && !isReopened, "a fence hides a task");
    else check(!isMistyped(source, "fence", info), `"${info}" is not "task"`);
  } else if (node.type === "html" && hasOpener) {
    check(/^\s*(?:<!--(?!.*<!--).*-->|<pre[\s>].*<\/pre>)/is.test(source), "HTML hides a task");
  } else check(!isMistyped(source, node.type), `this is no task fence: ${source}`);
  return [];
}

function isMistyped(source: string, kind: string, info = ""): boolean {
  const states = [...source.matchAll(STATUS_KEY)].map(([, word]) => stateOf(word));
  if (!ID_KEY.test(source) || states.length === 0) return false;
  const isPlain = /^(?:ya?ml|te?xt|todo)?$/i.test(info);
  if (kind === "fence") return NEAR_TASK.test(info) || (isPlain && states.some(isOpen));
  if (!["paragraph", "heading", "code"].includes(kind) || source.includes("\\`")) return false;
  if (BROKEN_OPENER.test(source)) return kind !== "code" || states.some(isOpen);
  return /^[ \t>]*id:/m.test(source) && /^[ \t>]*status:/m.test(source) && states.some(isOpen);
}

function namesIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.map(textOf);
  return /^(?:none|n\/a|)$/i.test(String(value ?? "")) ? [] : [textOf(value)];
}

/** A plan is done without its optional tasks, unless another task needs one or all are optional. */
function openTasksOf({ tasks }: Plan): Task[] {
  const required = new Set(tasks.filter(({ keys }) => keys.optional !== true));
  for (const task of required)
    for (const other of task.needs) if (tasks.includes(other)) required.add(other);
  return tasks.filter((task) => isOpen(task.state) && (required.has(task) || required.size === 0));
}

const isDone = (plan: Plan) => /closed|archived/.test(plan.state) && !openTasksOf(plan).length;

function planNamed(name: string, from: Plan, plans: Plan[]): Plan {
  const files = [resolve(dirname(from.path), name), resolve(name)];
  const byPath = plans.filter(({ path }) => files.includes(resolve(path)));
  const found = byPath.length > 0 ? byPath : plans.filter(({ keys }) => textOf(keys.id) === name);
  check(found[0] && found.length === 1, `${name} has to name one plan`);
  return found[0];
}

function link(plan: Plan, plans: Plan[]): void {
  const own = new Map(plan.tasks.map((task) => [task.id, task]));
  check(own.size > 0 && own.size === plan.tasks.length, "no task, or two with one id");
  const namesOf = ({ keys }: Task) => DEPENDENCY_KEYS.flatMap((key) => namesIn(keys[key]));
  for (const task of plan.tasks) task.needs = namesOf(task).flatMap((name) => own.get(name) ?? []);
  for (const name of isDone(plan) ? [] : namesIn(plan.keys.depends_on))
    plan.needs.push(planNamed(name, plan, plans));
  for (const task of plan.tasks)
    for (const name of namesOf(task).filter((each) => !own.has(each))) {
      const [, planName, id] = /^(.+?)#(.*)$/s.exec(name) ?? [];
      if (planName && (isDone(plan) || !isOpen(task.state))) continue;
      const other = planName && planNamed(planName, plan, plans).tasks.find((t) => t.id === id);
      check(other, `no task is named ${name}`);
      task.needs.push(other);
    }
}

/** Takes away the tasks that wait for nothing, until none is left. */
function checkForCycles(plans: Plan[]): void {
  const waits = new Map<Task, Task[]>();
  for (const { tasks, needs } of plans)
    for (const task of tasks) waits.set(task, task.needs.concat(...needs.map((p) => p.tasks)));
  while (waits.size > 0) {
    const free = [...waits].filter(([, needs]) => !needs.some((other) => waits.has(other)));
    check(free.length > 0, "tasks wait for each other");
    for (const [task] of free) waits.delete(task);
  }
}

/** The most urgent first. A sort keeps the order of equals. */
function byPriority<Item extends Task | Plan>(items: Item[], sign = 1): Item[] {
  const wordOf = ({ keys }: Item) => String(keys.priority).trim().toLowerCase();
  const hasNumber = (item: Item) => /^-?\d+(\.\d+)?$/.test(wordOf(item));
  const usual = items.some(hasNumber) ? Number.MAX_VALUE : 2;
  const rankOf = (item: Item) => {
    if (hasNumber(item)) return sign * Number(wordOf(item));
    const level = ["critical", "high", "medium", "low"].indexOf(wordOf(item));
    return level >= 0 ? level : Number(/^p(\d)(?!\w)/.exec(wordOf(item))?.[1] ?? usual);
  };
  return items.toSorted((a, b) => rankOf(a) - rankOf(b));
}

function decide(plan: Plan, worker: string): Answer {
  if (isDone(plan)) return { verdict: "done" };
  if (plan.state === "hold" || plan.state === "archived") return { verdict: "blocked" };
  const open = openTasksOf(plan);
  const workable = byPriority(plan.tasks, isJson(plan.path) ? -1 : 1)
    .filter((task) => open.includes(task) && task.state !== "blocked" && plan.needs.every(isDone))
    .filter((task) => task.needs.every(({ state }) => state === "done"));
  const isFree = ({ keys }: Task) => !worker || ["", worker].includes(textOf(keys.assignee));
  const ready = workable.filter(isFree);
  const task = ready.find(({ state }) => state === "in_progress") ?? ready[0];
  if (task) return { verdict: "ready", action: "work", task };
  if (workable.length > 0) return { verdict: "waiting" };
  return open.length > 0 ? { verdict: "blocked" } : { verdict: "ready", action: "close-plan" };
}

const [command = "", ...args] = process.argv.slice(2);
let answer: Answer | undefined;
try {
  const options = { json: { type: "boolean" }, worker: { type: "string" } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  check(["check-done", "next"].includes(command), "the command is check-done or next");
  const padded = (path: string) => path.replace(/\d+/g, (digits) => digits.padStart(20, "0"));
  const paths = [...new Set(positionals)].sort((a, b) => (padded(a) < padded(b) ? -1 : 1));
  const plans = byPriority(paths.map(readPlan));
  for (const plan of plans) link(plan, plans);
  checkForCycles(plans);
  const worker = textOf(values.worker ?? process.env.LOOPFILE_WORKER);
  const all = plans.map((plan) => decide(plan, worker));
  answer = all.find(({ task }) => task?.state === "in_progress");
  for (const verdict of Object.keys(EXITS)) answer ??= all.find((each) => each.verdict === verdict);
} catch (error) {
  console.error(String(error));
}
const { verdict = "invalid", action = null, task } = answer ?? {};
const report = { version: 1, verdict, action, task: task ? { id: task.id } : null };
console.log(args.includes("--json") ? JSON.stringify(report) : (task?.id ?? action ?? verdict));
process.exitCode = (command === "next" ? { ...EXITS, ready: 0, done: 1 } : EXITS)[verdict];
