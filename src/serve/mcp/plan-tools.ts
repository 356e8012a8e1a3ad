import * as z from "zod";
import { addTask } from "../../actions/add.ts";
import { auditPlans } from "../../actions/audit.ts";
import { changeTask } from "../../actions/change.ts";
import { claimNext } from "../../actions/claim.ts";
import { finishTask } from "../../actions/finish.ts";
import { promptFor } from "../../actions/prompt.ts";
import { showTask } from "../../actions/show.ts";
import { inspect, statusOf } from "../../actions/status.ts";
import { faultsAt } from "../../actions/validate.ts";
import { askVerdict } from "../../actions/verdict.ts";
import { verifyPlans } from "../../actions/verify.ts";
import { usage } from "../../checker/base/errors.ts";
import { STATES } from "../../checker/model/state.ts";
import { reportOf, validationOf } from "../../checker/report.ts";
import { guardPlans } from "../../guard/compare.ts";
import { page } from "../../team/journal.ts";
import {
  CHANGED,
  changingTool,
  flag,
  PAGING,
  readingTool,
  type ServerSetup,
  type Tool,
  text,
  texts,
} from "./tool.ts";

const path = text(
  "A plan's file or folder in the project. Without it, the project's plan.",
).optional();
const id = text("The task's id, or path#id.");
const base = text("The commit to compare with.");
const CHANGE = { ...CHANGED, path: z.string(), id: z.string(), state: z.enum(STATES) };
const records = z.array(z.looseObject({}));
const nextCursor = z.string().nullable();
/** `validate` pages through all of them. */
const MOST_DIAGNOSTICS = 20;

/** The plan that a call names, or else the server's. Without either, the project's is discovered. */
function pathOf(given: string | undefined, { plan }: ServerSetup): string | undefined {
  // Standard input carries the protocol.
  if (given === "-") throw usage("Name a file in the project.");
  return given ?? plan;
}

function pathsOf(given: string | undefined, setup: ServerSetup): string[] {
  const path = pathOf(given, setup);
  return path === undefined ? [] : [path];
}

export const PLAN_TOOLS: Record<string, Tool> = {
  validate: readingTool({
    description: "Report every problem in the plans.",
    input: { path, ...PAGING },
    output: { valid: z.boolean(), diagnostics: records, nextCursor },
    run: (input, setup) => {
      const { diagnostics, ...result } = validationOf(
        faultsAt(pathsOf(input.path, setup), setup.call).diagnostics,
      );
      const { items, nextCursor } = page(diagnostics, input);
      return { ...result, diagnostics: items, nextCursor };
    },
  }),
  status: readingTool({
    description: "The verdict, the counts, and a page of tasks with what each stuck one waits for.",
    input: { path, ...PAGING },
    output: { verdict: z.string().nullable(), tasks: records, nextCursor },
    run: (input, setup) => {
      const status = statusOf(inspect(pathsOf(input.path, setup), setup.call));
      const { items: tasks, nextCursor } = page(status.tasks, input);
      const shown = new Set(tasks.map((task) => task.id));
      const stuck = status.stuck.filter((task) => shown.has(task.id));
      return {
        ...status,
        tasks,
        stuck,
        diagnostics: status.diagnostics.slice(0, MOST_DIAGNOSTICS),
        nextCursor,
      };
    },
  }),
  next: changingTool({
    description:
      "The next task, with a brief of it. The work is done only when the verdict is done.",
    input: {
      path,
      claim: flag("Start the task in the same step."),
      verified: flag("Count a done task without a receipt as work."),
      fresh: flag("As verified, and done needs proof that was made on the present files."),
    },
    output: {
      verdict: z.string(),
      action: z.string().nullable(),
      task: z.looseObject({ id: z.string() }).nullable(),
      prompt: z.string().nullable(),
    },
    run: (input, setup) => {
      const call = { ...setup.call, verified: input.verified || input.fresh, fresh: input.fresh };
      const answer = (input.claim ? claimNext : askVerdict)(pathsOf(input.path, setup), call);
      const { step, diagnostics } = answer.decision;
      const prompt = step && promptFor(answer, step, call);
      return {
        ...reportOf(answer.decision),
        diagnostics: diagnostics.slice(0, MOST_DIAGNOSTICS),
        prompt,
      };
    },
  }),
  start: changingTool({
    description: "Mark a task as in progress, and take or renew its lease.",
    input: { id, path },
    output: CHANGE,
    run: (input, setup) => changeTask("start", input.id, pathOf(input.path, setup), setup.call),
  }),
  show: readingTool({
    description:
      "All about one task: what it waits for, what waits for it, its proof and its last failure.",
    input: { id, path },
    output: { task: z.looseObject({ id: z.string() }), waitsFor: records, neededBy: records },
    run: (input, setup) => showTask(input.id, pathOf(input.path, setup), setup.call),
  }),
  finish: changingTool({
    description: "Run a task's checks, and mark it done if they pass.",
    input: {
      id,
      path,
      note: text("A lesson that later tasks need.").optional(),
      reason: text("Why existing tests had to change, or why nothing had to.").optional(),
    },
    output: CHANGE,
    run: (input, setup) =>
      finishTask(input.id, pathOf(input.path, setup), setup.call, {
        ...setup,
        note: input.note,
        reason: input.reason,
      }),
  }),
  block: changingTool({
    description: "Mark a task as needing a person.",
    input: { id, path, reason: text("What is in the way.") },
    output: CHANGE,
    run: (input, setup) =>
      changeTask("block", input.id, pathOf(input.path, setup), setup.call, {
        reason: input.reason,
      }),
  }),
  verify: changingTool({
    description: "Run the checks of done tasks again, and renew their receipts.",
    input: { path, reopen: flag("Reopen the tasks that fail.") },
    output: {
      valid: z.boolean(),
      diagnostics: records,
      passed: z.array(z.string()),
      failed: z.array(z.string()),
    },
    run: (input, setup) =>
      verifyPlans(pathsOf(input.path, setup), setup.call, { ...setup, reopen: input.reopen }),
  }),
  // Neither takes names to accept, since only a person accepts a change.
  guard: readingTool({
    description: "Say whether the plan or a protected file asks for less than it did at a commit.",
    input: { path, base, strict: flag("Fail on warnings too.") },
    output: { valid: z.boolean(), diagnostics: records },
    run: (input, setup) => guardPlans(pathsOf(input.path, setup), setup.call, input),
  }),
  audit: changingTool({
    description: "Say what became of each task since a commit.",
    input: { path, base, verify: flag("Run the checks too."), ...PAGING },
    output: { valid: z.boolean(), tasks: records, diagnostics: records, nextCursor },
    run: async (input, setup) => {
      const audit = await auditPlans(pathsOf(input.path, setup), setup.call, {
        ...setup,
        ...input,
      });
      const { items: tasks, nextCursor } = page(audit.tasks, input);
      return { ...audit, tasks, nextCursor };
    },
  }),
  // It takes no checks: with "finish", that would be a way to run any command.
  add: changingTool({
    description: "Add a task. Checks are commands, so a person adds those.",
    input: {
      title: text("The task in one line."),
      path,
      id: text("Its id, instead of the next free one.").optional(),
      description: text("What to do.").optional(),
      priority: z
        .union([z.string(), z.number()])
        .optional()
        .describe("critical, high, medium, low or a number."),
      dependsOn: texts("Tasks that must be done first."),
      paths: texts("Files and folders that it edits."),
    },
    output: CHANGE,
    run: ({ path, ...task }, setup) => addTask(task, pathOf(path, setup), setup.call),
  }),
};
