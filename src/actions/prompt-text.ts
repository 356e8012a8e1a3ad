import { byteLength, clip, listOf, oneLine, shellWord } from "../checker/base/words.ts";
import type { NextStep } from "../checker/model/decide.ts";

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
  /** The command that verifies every done task at once. */
  verifyAll: string;
  /** For proof that is stale: the files that were written since it was made. */
  changed: readonly string[];
}

// With these bounds a prompt stays the same size whatever the plan's.
const LONGEST_TEXT = 6000;
const LONGEST_PERSONA = 20_000;
const MOST_ITEMS = 40;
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

/** A brief of one step for an agent that knows nothing else. */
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

/** `share` is the part of its usual length that each text may have. */
function taskPrompt({ action, plan, task }: NextStep, briefing: Briefing, share: number): string {
  const { flags, readFirst, answers, failure, earlierFailure, verifyAll, program } = briefing;
  const bounded = (items: readonly string[]) => boundedBy(share, items);

  const command = (verb: string, more: string[] = []) =>
    `    ${commandFor(verb, [task?.id ?? plan.id ?? "", plan.path], [...more, ...flags], program)}`;
  if (!task)
    return `Every task in ${plan.path} is closed, but the plan is still active. Close it:\n\n${command("finish")}\n`;

  const { path, line } = task.source.place();
  const parent = plan.tasks[task.parent];
  const description = task.source.description();
  const bullets = (items: readonly string[]) =>
    bounded(items)
      .map((item) => `- ${oneLine(item)}`)
      .join("\n");
  const assignment =
    action === "verify"
      ? "This task is marked done, but its checks have not been seen to pass. Make them pass."
      : "Do this one task and no other, then stop.";
  const text = (whole: string) => clip(whole, Math.ceil(LONGEST_TEXT * share));
  const { introduction, team, lessons } = briefing;
  const paragraphs = (...all: string[]) => all.filter(Boolean).join("\n\n");
  const own = plan.format?.ownCommand;
  const checks = [...new Set([...task.checks, ...plan.checks])];
  const parts = [
    `# Task ${oneLine(task.id)}: ${clip(oneLine(task.title), 300)}`,
    `${assignment} It stands in ${path}, line ${line}${parent ? `, as a part of "${clip(oneLine(parent.title), 200)}"` : ""}.`,
    ...section("What to do", description && description !== task.title ? text(description) : ""),
    ...section("Why it was reopened", text(task.feedback ?? "")),
    ...section("It is done when", bullets(task.criteria)),
    ...section("Answers", bullets(answers)),
    ...section(
      "The whole plan",
      paragraphs(clip(oneLine(plan.title ?? ""), 300), text(introduction)),
    ),
    ...section(
      "The team's objective",
      team
        ? paragraphs(
            text(team.objective),
            team.constraints.length > 0 ? "Keep to these constraints:" : "",
            bullets(team.constraints),
          )
        : "",
    ),
    ...section("Lessons from earlier tasks", bullets(lessons.slice(-MOST_LESSONS))),
    ...section("Edit only", bullets(task.paths)),
    ...section(
      "Protected files",
      plan.protect.length > 0
        ? `Add files as you need, but change or delete none that matches, unless it is listed above:\n\n${fenced(bounded(plan.protect).join("\n"))}`
        : "",
    ),
    ...section("Read first", bullets(readFirst)),
    ...section(
      "Failing before this task began",
      describeFailure(
        earlierFailure,
        "A check for the whole plan failed before this task began, and has to pass all the same. ",
      ),
    ),
    ...section("Last failure", describeFailure(failure)),
    "## Checks",
    checks.length > 0
      ? `These must pass, from the project root:\n\n${fenced(bounded(checks).join("\n"))}`
      : "The task names none. Run the lightest reliable check that shows it works.",
    "## Report",
    `When the work is done, run this${checks.length > 0 && !own ? ". It runs the checks, and marks the task done if they pass" : ""}:`,
    own ? `    ${own(task, "done")}` : command("finish"),
    ...(own
      ? []
      : ['If you have learnt something that later tasks need, add --note "the lesson".']),
    ...(action === "verify"
      ? [
          "If more tasks were marked done by hand, this checks them all at once:",
          `    ${verifyAll}`,
        ]
      : []),
    "If you cannot do it, say why:",
    own
      ? `    ${own(task, "blocked")}`
      : (action === "verify" ? `${command("reopen")}\n` : "") +
        command("block", ["--reason", "what is in the way"]),
    "Do not edit a status by hand, and do not remove or weaken a task or a check.",
  ];
  return `${parts.join("\n\n")}\n`;
}
