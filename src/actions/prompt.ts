import { dirname, join, resolve } from "node:path";
import { clip, sentence, shellWord } from "../checker/base/words.ts";
import type { NextStep } from "../checker/model/decide.ts";
import type { Task } from "../checker/model/plan.ts";
import { findFrontmatter } from "../checker/syntax/frontmatter.ts";
import { unescapeMarkdown } from "../checker/syntax/markdown-text.ts";
import { lineStart } from "../checker/syntax/source.ts";
import type { Call } from "../store/call.ts";
import type { LoadedPlan } from "../store/load.ts";
import { lessonsOf, logFileOf } from "../store/log.ts";
import { UNKNOWN_TREE_HASH } from "../store/migration.ts";
import { receiptOf } from "../store/receipts.ts";
import { readRecord, WHOLE_PLAN } from "../store/records.ts";
import type { Project } from "../store/root.ts";
import type { Failure } from "../store/schema.ts";
import type { SharedState } from "../store/shared-state.ts";
import { pathsStandingFor } from "../store/targets.ts";
import { env } from "../system/environment.ts";
import { attempt, pathFrom, readIfPresent, realPath, statOf, textOf } from "../system/files.ts";
import { hasBranch } from "../system/repository.ts";
import { type Answer, loadedPlanOf } from "./ask.ts";
import { type Briefing, commandFor, promptOf } from "./prompt-text.ts";

function memoryFiles({ root }: Project): string[] {
  return ["AGENTS.md", "CLAUDE.md", "GEMINI.md"].map((name) => join(root, name)).filter(statOf);
}

function documentOf({ plan, project }: LoadedPlan): string[] {
  const file = plan.document ? resolve(project.root, plan.document) : undefined;
  return file && attempt(() => statOf(file)) ? [file] : [];
}

/** What loops have noted of a task, and of the tasks that it depends on. */
function pastOf(loaded: LoadedPlan, task: Task): Pick<Briefing, "built" | "blocked"> {
  const built = task.dependsOn.flatMap((id) => {
    const files = readRecord("history", loaded, id)?.files ?? [];
    return files.length > 0 ? { id, files } : [];
  });
  const { blockedFor, savedWork } = readRecord("history", loaded, task.id) ?? {};
  const isSaved = savedWork && hasBranch(loaded.project.git, savedWork);
  const restore = isSaved ? commandToRestore(savedWork, loaded) : undefined;
  return { built, blocked: blockedFor ? { reason: blockedFor, restore } : undefined };
}

/** The branch also has the plan as it was then, which must stay out. */
function commandToRestore(branch: string, { path }: LoadedPlan): string {
  const words = [`${branch}~`, branch, "--", `:(exclude)${path}`, ":(exclude)*.loopfile/*"];
  return `git diff-tree -p --binary ${words.map(shellWord).join(" ")} | git apply --3way`;
}

/** A worker of task folders may have a persona file, which leads its prompt. */
function personaOf({ file, plan }: LoadedPlan, { worker }: Call): string {
  const name = worker && plan.canonicalName?.(worker);
  const bytes =
    name && /^\w[\w.-]*$/.test(name)
      ? readIfPresent(join(dirname(file), "agents", name, "personality.md"))
      : undefined;
  return bytes ? textOf(bytes).trim() : "";
}

function answersOn(shared: SharedState, { key }: LoadedPlan, { task }: NextStep): string[] {
  const questions = [...(shared.teamFor("questions")?.questions.values() ?? [])];
  return questions.flatMap(({ entry, answer }) =>
    answer && entry.on?.plan === key && entry.on.task === task?.id
      ? `${sentence(clip(entry.text, 400))} Answer: ${answer.text}`
      : [],
  );
}

/**
 * What a plan says before its tasks, less its title, its comments and the headings that lead to the
 * first task.
 */
export function introductionOf({ plan, format, files }: LoadedPlan): string {
  if (format?.syntax !== "markdown" || format.tree) return plan.introduction ?? "";
  const text = files[0]?.source.text ?? "";
  const first = plan.tasks[0]?.source.extent?.().start ?? 0;
  const lines = text
    .slice(findFrontmatter(text)?.body ?? 0, lineStart(text, first))
    .replace(/<!--.*?(?:-->|$)/gs, "")
    .trim()
    .split(/\r?\n/);
  const isTitle =
    lines[0]?.startsWith("# ") && unescapeMarkdown(lines[0].slice(2).trim()) === plan.title;
  const last = lines.findLastIndex((line) => !/^(?:#{2,6} .*|-{3,}|\s*)$/.test(line));
  return lines
    .slice(isTitle ? 1 : 0, last + 1)
    .join("\n")
    .trim();
}

/** The brief of the next step. */
export function promptFor(answer: Answer, step: NextStep, call: Call): string {
  const summary = answer.decision.planDecisions.find(({ plan }) => plan === step.plan)?.summary;
  if (summary) return `${summary.advice.join("\n")}\n`;
  const loaded = loadedPlanOf(answer, step);
  const shown = (file: string) => pathFrom(realPath(call.cwd), file);
  const log = logFileOf(loaded);
  const flag = (name: string, value: string | undefined) =>
    value && value !== env(`LOOPFILE_${name.toUpperCase()}`) ? [`--${name}`, value] : [];
  const flags = [
    ...(call.worker ? ["--worker", call.worker] : []),
    ...flag("format", call.format?.name),
    ...flag("tag", call.tag),
    ...flag("remote", call.remote),
  ];
  const program = call.program ?? "loopfile";
  const briefing = {
    program,
    persona: personaOf(loaded, call),
    flags,
    readFirst: [
      ...documentOf(loaded).map((file) => `${shown(file)}, which the plan was made from`),
      ...memoryFiles(loaded.project).map(shown),
      ...(statOf(log) ? [`the end of ${shown(log)}`] : []),
      ...(loaded.project.git ? ["the recent git history"] : []),
    ],
    introduction: introductionOf(loaded),
    commits: loaded.project.git && call.commits === true,
    ...(step.task ? pastOf(loaded, step.task) : { built: [] }),
    team: answer.sharedStateOf(loaded.project).teamFor("context")?.context,
    lessons: lessonsOf(loaded),
    answers: answersOn(answer.sharedStateOf(loaded.project), loaded, step),
    failure: step.task ? readRecord("failures", loaded, step.task.id) : undefined,
    earlierFailure: step.task ? planFailureBefore(loaded, step.task) : undefined,
    changed: step.isRenewal && step.task ? changedSinceProof(answer, loaded, step.task) : [],
    verifyAll: commandFor(
      "verify",
      pathsStandingFor(answer.loaded),
      ["--reopen", ...(call.trusts ? ["--loop"] : []), ...flags],
      program,
    ),
  };
  return promptOf(step, briefing);
}

function changedSinceProof(answer: Answer, loaded: LoadedPlan, task: Task): string[] {
  const receipt = receiptOf(loaded, task);
  if (!receipt || receipt.tree.hash === UNKNOWN_TREE_HASH) return [];
  const workTree = answer.workTreeOf(loaded.project);
  return workTree.writtenSince(Date.parse(receipt.at), receipt.tree.without);
}

/** How the plan's own checks fail, unless that began during this task. */
export function planFailureBefore(loaded: LoadedPlan, task: Task): Failure | undefined {
  const failure =
    loaded.plan.checks.length > 0 ? readRecord("failures", loaded, WHOLE_PLAN) : undefined;
  return failure?.during === task.id ? undefined : failure;
}
