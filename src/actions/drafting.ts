import { dirname, join, resolve } from "node:path";
import { faultLines } from "../checker/base/diagnostic.ts";
import { invalid, usage } from "../checker/base/errors.ts";
import { byteLength, clip, listOf, oneLine } from "../checker/base/words.ts";
import type { FlatTask } from "../checker/editors/flat-plan.ts";
import { writerOf } from "../checker/editors/registry.ts";
import { explain } from "../checker/model/explain.ts";
import { isClosed } from "../checker/model/state.ts";
import { sourceOf } from "../checker/syntax/source.ts";
import { cannotFail } from "../guard/check-commands.ts";
import { scriptReaderOf } from "../guard/file-goal.ts";
import type { Call } from "../store/call.ts";
import type { LoadedPlan } from "../store/load.ts";
import { writingRules } from "../store/package-data.ts";
import { loadValid, scopeOf } from "../store/select.ts";
import { projectOfPlanIn, targetsOf } from "../store/targets.ts";
import { transact } from "../store/transaction.ts";
import { WorkTree } from "../store/work-tree.ts";
import { pathFrom, readBytes, realPath, statOf, withFileErrors } from "../system/files.ts";
import { isPlaceholder } from "./add.ts";
import { ask } from "./ask.ts";
import { nativeFormatFor } from "./convert.ts";
import { isFolder, requireAbsent } from "./init.ts";
import { commandFor, fenced } from "./prompt-text.ts";
import { Revision } from "./revision.ts";
import type { Proposal } from "./types.ts";

/** A document up to this length goes into the prompt, which can then be pasted anywhere. */
const MOST_QUOTED_BYTES = 32 * 1024;

/** What a plan is to be made from. */
export interface Request {
  /** The plan's file, as the agent is to name it. */
  path: string;
  text: string;
  /** The document that the text comes from. */
  source?: string | undefined;
  /** The same from the project root, for the plan's key `source`. A pipe has none. */
  document?: string | undefined;
  /** What a person wants changed in the plan that is there. */
  feedback?: string | null | undefined;
}

/** A request for a plan that is not there yet, from a document. */
export function requestFrom(source: string, given: string | undefined, call: Call): Request {
  const { format } = call;
  if (format && !writerOf(format))
    throw usage(`--from writes a workplan or a task-loop, and no ${format.name}.`);
  const usual = format?.defaultPath ?? "plan.md";
  const isInFolder = given !== undefined && isFolder(given, call);
  const path = isInFolder ? join(given, usual) : (given ?? usual);
  if ((format ?? nativeFormatFor(path)).name !== nativeFormatFor(path).name)
    throw usage(
      `A ${format?.name} named ${path} would be read as something else. Choose a name like ${usual}.`,
    );
  requireAbsent(resolve(call.cwd, path), path);
  const decoded = sourceOf(
    source,
    withFileErrors("read", source, () => readBytes(resolve(call.cwd, source))),
  );
  if (decoded.fault)
    throw invalid(
      decoded.fault.code,
      `${source} is not text that can be read. ${decoded.fault.message}`,
      source,
    );
  const text = decoded.source.text.replaceAll("\r\n", "\n").trim();
  if (text === "") throw usage(`${source} is empty, so there is nothing to plan.`);
  const file = resolve(call.cwd, source);
  const { root } = projectOfPlanIn(dirname(resolve(call.cwd, path)), call.cwd);
  const isKept = statOf(file)?.isFile() && !file.startsWith("/dev/");
  return { path, text, source, document: isKept ? pathFrom(root, realPath(file)) : undefined };
}

/** Makes a new plan name the document that it was made from, if its agent has left that out. */
export function linkDocument({ path, document }: Request, call: Call): void {
  if (document === undefined) return;
  const { targets, project } = scopeOf([path], call);
  transact(project, call, (transaction) => {
    const loaded = loadValid(targets, call)[0] as LoadedPlan;
    if (loaded.plan.document === document) return;
    const revision = new Revision(transaction, loaded, call);
    revision.apply(revision.editor.setDocument?.(document) ?? []);
    revision.save([]);
  });
}

/** The writing guide shows only a workplan. */
function jsonExampleOf(path: string): string {
  const task = (id: string, title: string, dependsOn: string[], check: string): FlatTask => {
    const blanks = { reason: null, assignee: null, priority: undefined, paths: [], mayChange: [] };
    const description = "What to build, and where, for an agent that knows nothing else.";
    return {
      id,
      title,
      description,
      state: "todo",
      dependsOn,
      checks: [check],
      recheck: true,
      optional: false,
      ...blanks,
    };
  };
  const tasks = [
    task("T-01", "Parse an amount", [], "npm test -- amount"),
    task("T-02", "Add up an account", ["T-01"], "npm test -- balance"),
  ];
  const names = {
    id: "ledger",
    title: "Build the ledger",
    introduction: "What holds for every task. Each prompt repeats it.",
  };
  const rules = { checks: [], protect: [] };
  const content = nativeFormatFor(path).write(
    { ...names, ...rules, status: "active", tasks, isMarkdown: false },
    () => {},
  );
  return JSON.stringify(content, null, 2);
}

/** The prompt for cutting a request into tasks. */
export function draftingPrompt(
  { path, text, source, document, feedback }: Request,
  program = "loopfile",
): string {
  const isQuoted = byteLength(text) <= MOST_QUOTED_BYTES;
  const quoted =
    isQuoted || !source
      ? fenced(isQuoted ? text : clip(text, MOST_QUOTED_BYTES / 4))
      : `Read all of ${source}.`;
  const parts = [
    "# Write the plan",
    `Cut the request below into tasks, and write them to ${path}. Look at the project first. Change no other file, and do none of the tasks: a person reads the plan before any work starts.`,
    `## The request${source ? `, from ${oneLine(source)}` : ""}`,
    quoted,
    ...(feedback
      ? [
          "## What to change",
          "The plan is there, and was sent back with these words:",
          fenced(clip(feedback, 2000)),
        ]
      : []),
    "## What makes a good plan",
    writingRules("The tasks"),
    "## The format",
    nativeFormatFor(path).syntax === "json"
      ? fenced(jsonExampleOf(path))
      : writingRules("The file"),
    ...(document
      ? [`Also give the plan the key \`source\`, with the value ${JSON.stringify(document)}.`]
      : []),
    "When it is written, run this, mend what it reports, and stop:",
    `    ${commandFor("validate", [path], ["--strict"], program)}`,
  ];
  return `${parts.join("\n\n")}\n`;
}

/** What keeps a new plan from being shown to a person, a line each. */
export function draftFaults(path: string, call: Call): string[] {
  if (!statOf(resolve(call.cwd, path))) return [`${path} was not written.`];
  const { diagnostics, planDecisions, verdict } = ask([path], call).decision;
  const plan = planDecisions[0]?.plan;
  const isInDoubt =
    plan &&
    (plan.doubts.length > 0 || [plan, ...plan.tasks].some(({ checksInDoubt }) => checksInDoubt));
  if (!plan || verdict === "invalid" || isInDoubt) return faultLines(diagnostics);
  if (plan.tasks.some(isPlaceholder))
    return [`${path} still has the placeholder that "init" wrote.`];
  // A task that is closed from the start would count as done without ever being checked.
  const closed = plan.tasks.flatMap(({ id, state }) => (isClosed(state) ? id : []));
  if (closed.length > 0)
    return [`Every task of a new plan has to be open, and these are not: ${listOf(closed)}.`];
  return verdict === "blocked" ? explain(planDecisions) : [];
}

export function proposalOf(path: string, call: Call): Proposal {
  const { plan, project } = loadValid(targetsOf([path], call), call)[0] as LoadedPlan;
  const scriptsOf = scriptReaderOf(new WorkTree(project).view([]));
  const tasks = plan.tasks.map(({ id, title, dependsOn, checks }) => {
    const isUnchecked = checks.every((check) => cannotFail(check, scriptsOf));
    return { id, title, dependsOn: [...dependsOn], checks: [...checks], isUnchecked };
  });
  return { path, tasks, checks: [...plan.checks] };
}
