import { byteLength, clip, listOf, oneLine, shellWord } from "../checker/base/words.ts";
import type { NextStep } from "../checker/model/decide.ts";
import { type Plan, replacementsOf, type Task } from "../checker/model/plan.ts";

export interface Briefing {
  /** How the agent calls Loopfile. */
  program: string;
  /** What leads the prompt. */
  persona: string;
  /** What follows the id and the path in a command, such as `--worker anvil`. */
  flags: readonly string[];
  /** Files to read before starting. */
  readFirst: readonly string[];
  /** What holds for every task: the plan's own words, the team's, and the newest lessons. */
  introduction: string;
  team?: { objective: string; constraints: readonly string[] } | null | undefined;
  lessons: readonly string[];
  /** Questions that were asked on the task, each with its answer. */
  answers: readonly string[];
  failure?: { summary: string; output: string; since?: string[] | undefined } | undefined;
  /** How the plan's own checks failed before work on this task began. */
  earlierFailure?: { summary: string; output: string } | undefined;
  /** The files that the task's dependencies have changed. */
  built: readonly { id: string; files: readonly string[] }[];
  /** For a task that was blocked: why, and the command that brings a job's saved work back. */
  blocked?: { reason: string; restore: string | undefined } | undefined;
  /** Whether the loop commits the task. Absent outside a repository. */
  commits: boolean | undefined;
  /** The command that verifies every done task at once. */
  verifyAll: string;
  /** For proof that is stale: the files that were written since it was made. */
  changed: readonly string[];
}

// With these bounds a prompt stays the same size whatever the plan's.
const LONGEST_TEXT = 6000;
const LONGEST_PERSONA = 20_000;
const MOST_ITEMS = 40;
const MOST_SPLITS = 3;
const MOST_FILES_NAMED = 12;
export const MOST_LESSONS = 10;
/** Well within what Linux allows for one argument, which is 128 KiB. */
const MOST_BYTES = 48 * 1024;

/** A fence that the text cannot close. */
export function fenced(text: string): string {
  const marks = "`".repeat(
    (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3),
  );
  return `${marks}\n${text.trimEnd()}\n${marks}`;
}

function boundedBy(share: number, items: readonly string[]): string[] {
  const more =
    items.length > MOST_ITEMS ? [`(and ${items.length - MOST_ITEMS} more in the plan)`] : [];
  return [
    ...items.slice(0, MOST_ITEMS).map((item) => clip(item, Math.ceil(1000 * share))),
    ...more,
  ];
}

function bulletsOf(items: readonly string[], share: number): string {
  return boundedBy(share, items)
    .map((item) => `- ${oneLine(item)}`)
    .join("\n");
}

function shortened(text: string, share: number): string {
  return clip(text, Math.ceil(LONGEST_TEXT * share));
}

function paragraphs(...texts: string[]): string {
  return texts.filter(Boolean).join("\n\n");
}

/** A heading and its body. An empty body gives neither. */
const section = (title: string, body: string) => (body ? [`## ${title}`, body] : []);

export function commandFor(
  verb: string,
  operands: readonly string[],
  flags: readonly string[],
  program = "loopfile",
): string {
  const words = operands.some((word) => word.startsWith("-"))
    ? [...flags, "--", ...operands]
    : [...operands, ...flags];
  return `${program} ${verb} ${words.map(shellWord).join(" ")}`;
}

function describeFailure(failure: Briefing["failure"], lead = ""): string {
  if (!failure) return "";
  const since = failure.since?.length
    ? `It was done. These tasks were finished since, and must keep working: ${oneLine(listOf(failure.since))}.`
    : "";
  return [lead + failure.summary, failure.output && fenced(failure.output.slice(-2000)), since]
    .filter(Boolean)
    .join("\n\n");
}

function renewalPrompt({ verifyAll, changed }: Briefing, share: number): string {
  const advice =
    "A log or a note that is written after every turn would bring you back here for ever. If one of these is that, first add it to .gitignore, and untrack it.";
  const parts = [
    "# Verify the work",
    "Every task is done, but the code has changed since some of their checks passed. Run this last, change nothing after it, and stop. It reopens any task that no longer passes:",
    `    ${verifyAll}`,
    ...section(
      "Changed since",
      changed.length > 0 ? `${fenced(boundedBy(share, changed).join("\n"))}\n\n${advice}` : "",
    ),
  ];
  return `${parts.join("\n\n")}\n`;
}

/**
 * A brief of one step for an agent that knows nothing else. `share` is the part of its usual
 * length that each text may have, and is halved until the prompt is small enough.
 */
export function promptOf(step: NextStep, briefing: Briefing): string {
  for (let share = 1; ; share /= 2) {
    const persona =
      briefing.persona && `${clip(briefing.persona, Math.ceil(LONGEST_PERSONA * share))}\n\n`;
    const prompt =
      persona +
      (step.isRenewal ? renewalPrompt(briefing, share) : taskPrompt(step, briefing, share));
    if (byteLength(prompt) <= MOST_BYTES || share < 0.01) return prompt;
  }
}

function taskPrompt(step: NextStep, briefing: Briefing, share: number): string {
  const { plan, task } = step;
  if (!task) {
    const finish = stepCommand("finish", step, briefing);
    return `Every task in ${plan.path} is closed, but the plan is still active. Close it:\n\n${finish}\n`;
  }
  const checks = [...new Set([...task.checks, ...plan.checks])];
  const parts = [
    ...taskSections(step, task, briefing, share),
    ...contextSections(plan, briefing, share),
    ...fileSections(plan, task, briefing, share),
    ...failureSections(briefing),
    "## Checks",
    checks.length > 0
      ? `These must pass, from the project root:\n\n${fenced(boundedBy(share, checks).join("\n"))}`
      : "The task names none. Run the lightest reliable check that shows it works.",
    "## Report",
    ...howToFinish(step, task, briefing),
    "If you cannot do it, say why:",
    howToGiveUp(step, task, briefing),
    `Do not edit a status by hand, and do not remove or weaken a task or a check.${howToCommit(briefing)}`,
  ];
  return `${parts.join("\n\n")}\n`;
}

function howToCommit({ commits }: Briefing): string {
  if (commits === undefined) return "";
  return commits
    ? " Do not commit: the loop commits your work."
    : " Commit only if the plan or the project's instructions say so.";
}

/** The task that this one was split from, and the one that that was split from in turn. */
function splitTasksOf(plan: Plan, task: Task): Task[] {
  const found: Task[] = [];
  const wholeOf = (part: Task) => plan.tasks.find((each) => replacementsOf(each).includes(part.id));
  for (let whole = wholeOf(task); whole && !found.includes(whole); whole = wholeOf(whole))
    found.push(whole);
  return found;
}

function describeSplit(whole: Task, share: number): string {
  const description = whole.source.description();
  return paragraphs(
    `${oneLine(whole.id)}, "${clip(oneLine(whole.title), 200)}", was split into ${oneLine(listOf(replacementsOf(whole), "and", MOST_ITEMS))}. Do only your part of it.`,
    description === whole.title ? "" : shortened(description, share),
    bulletsOf(whole.criteria, share),
  );
}

function describeBlock({ blocked }: Briefing, { feedback }: Task, share: number): string {
  if (!blocked || blocked.reason === feedback) return "";
  const { reason, restore } = blocked;
  const wayOn = restore ? `To go on from the work of that try:\n\n    ${restore}` : "";
  return paragraphs(shortened(reason, share), wayOn);
}

/** A command on the step's task, or on its plan if it has none, indented as a code block. */
function stepCommand(
  verb: string,
  { plan, task }: NextStep,
  { flags, program }: Briefing,
  moreFlags: string[] = [],
): string {
  const operands = [task?.id ?? plan.id ?? "", plan.path];
  return `    ${commandFor(verb, operands, [...moreFlags, ...flags], program)}`;
}

function taskSections(
  { action, plan }: NextStep,
  task: Task,
  briefing: Briefing,
  share: number,
): string[] {
  const wholes = splitTasksOf(plan, task).slice(0, MOST_SPLITS);
  const assignment =
    action === "verify"
      ? "This task is marked done, but its checks have not been seen to pass. Make them pass."
      : "Do this one task and no other, then stop.";
  const { path, line } = task.source.place();
  const parent = plan.tasks[task.parent];
  const partOf = parent ? `, as a part of "${clip(oneLine(parent.title), 200)}"` : "";
  const description = task.source.description();
  return [
    `# Task ${oneLine(task.id)}: ${clip(oneLine(task.title), 300)}`,
    `${assignment} It stands in ${path}, line ${line}${partOf}.`,
    ...section("What to do", description === task.title ? "" : shortened(description, share)),
    ...section(
      "What it is a part of",
      paragraphs(...wholes.map((whole) => describeSplit(whole, share))),
    ),
    ...section("Why it was blocked", describeBlock(briefing, task, share)),
    ...section("Why it was reopened", shortened(task.feedback ?? "", share)),
    ...section("It is done when", bulletsOf(task.criteria, share)),
    ...section("Answers", bulletsOf(briefing.answers, share)),
  ];
}

function contextSections(plan: Plan, briefing: Briefing, share: number): string[] {
  const { introduction, team, lessons } = briefing;
  const title = clip(oneLine(plan.title ?? ""), 300);
  const constraints = bulletsOf(team?.constraints ?? [], share);
  const objective = paragraphs(
    shortened(team?.objective ?? "", share),
    constraints && "Keep to these constraints:",
    constraints,
  );
  return [
    ...section("The whole plan", paragraphs(title, shortened(introduction, share))),
    ...section("The team's objective", objective),
    ...section("Lessons from earlier tasks", bulletsOf(lessons.slice(-MOST_LESSONS), share)),
  ];
}

function fileSections(
  plan: Plan,
  task: Task,
  { readFirst, built }: Briefing,
  share: number,
): string[] {
  const changes = built.map(({ id, files }) => `${id}: ${listOf(files, "and", MOST_FILES_NAMED)}`);
  const protections =
    plan.protect.length > 0
      ? `Add files as you need, but change or delete none that matches, unless it is listed above:\n\n${fenced(boundedBy(share, plan.protect).join("\n"))}`
      : "";
  return [
    ...section("Edit only", bulletsOf(task.paths, share)),
    ...section("Tests and protected files that you may change", bulletsOf(task.mayChange, share)),
    ...section("Protected files", protections),
    ...section("What its dependencies changed", bulletsOf(changes, share)),
    ...section("Read first", bulletsOf(readFirst, share)),
  ];
}

function failureSections({ failure, earlierFailure }: Briefing): string[] {
  const lead =
    "A check for the whole plan failed before this task began, and has to pass all the same. ";
  return [
    ...section("Failing before this task began", describeFailure(earlierFailure, lead)),
    ...section("Last failure", describeFailure(failure)),
  ];
}

function howToFinish(step: NextStep, task: Task, briefing: Briefing): string[] {
  const { action, plan } = step;
  const ownCommand = plan.format?.ownCommand;
  const parts: string[] = [];
  if (ownCommand) {
    parts.push("When the work is done, run this:", `    ${ownCommand(task, "done", plan.path)}`);
  } else {
    const hasChecks = task.checks.length + plan.checks.length > 0;
    parts.push(
      hasChecks
        ? "When the work is done, run this. It runs the checks, and marks the task done if they pass:"
        : "When the work is done, run this:",
      stepCommand("finish", step, briefing),
      'If you have learnt something that later tasks need, add --note "the lesson".',
    );
  }
  if (action === "verify")
    parts.push(
      "If more tasks were marked done by hand, this checks them all at once:",
      `    ${briefing.verifyAll}`,
    );
  return parts;
}

function howToGiveUp(step: NextStep, task: Task, briefing: Briefing): string {
  const ownCommand = step.plan.format?.ownCommand;
  if (ownCommand) return `    ${ownCommand(task, "blocked", step.plan.path)}`;
  const block = stepCommand("block", step, briefing, ["--reason", "what is in the way"]);
  // A task that is marked done has to be reopened before it can be blocked.
  return step.action === "verify" ? `${stepCommand("reopen", step, briefing)}\n${block}` : block;
}
