import { dirname, join } from "node:path";
import { type Decision, decide, type Facts, faultsOf, type Step } from "../model/decide.ts";
import { byPlace, type Diagnostic } from "../model/diagnostic.ts";
import { LoopfileError } from "../model/errors.ts";
import { emptyPlan, type Plan } from "../model/plan.ts";
import { promptOf } from "../model/prompt.ts";
import { clip, sentence } from "../model/words.ts";
import type { Call } from "./call.ts";
import { env } from "./environment.ts";
import { factsOf } from "./facts.ts";
import { readIfPresent, realPath, slashed, statOf, textOf } from "./files.ts";
import { JOURNAL, Live } from "./live.ts";
import { type Loaded, loadAll, targetsOf } from "./load.ts";
import { logFileOf } from "./log.ts";
import { type Project, projectOf } from "./project.ts";
import { readRecord } from "./records.ts";

export interface Answer {
  decision: Decision;
  loaded: Loaded[];
}

/** Judges plans that are loaded, with their leases, receipts and team. */
export function judge(loaded: Loaded[], call: Call, known?: Live): Answer {
  const lives = new Map(known ? [[known.project.shared, known]] : []);
  const facts = new Map<Plan, Facts>();
  for (const each of loaded) {
    if (each.plan.standing || each.plan.tasks.length === 0) continue;
    const live = lives.get(each.project.shared) ?? new Live(each.project, call.remote);
    lives.set(each.project.shared, live);
    facts.set(each.plan, factsOf(each, live, call));
  }
  const plans = loaded.map(({ plan }) => plan);
  return {
    loaded,
    decision: decide(plans, { now: call.now(), assignee: call.assignee, facts: (plan) => facts.get(plan) ?? {} }),
  };
}

/** Is it done, and what is next? Whatever goes wrong with files or the store is the verdict `invalid`. */
export function ask(paths: readonly string[], call: Call): Answer {
  try {
    return judge(loadAll(targetsOf(paths, call), call), call);
  } catch (error) {
    return answerTo(error);
  }
}

export function answerTo(error: unknown): Answer {
  if (!(error instanceof LoopfileError) || error.kind !== "invalid") throw error;
  const decision = decide([emptyPlan("", null, [...error.diagnostics])], { now: 0 });
  return { loaded: [], decision: { ...decision, judgements: [] } };
}

/** The faults of plans; when none is named, of the team's journal too. */
export function faultsAt(paths: readonly string[], call: Call): { loaded: Loaded[]; diagnostics: Diagnostic[] } {
  const project = paths.length === 0 ? projectOf(call) : undefined;
  const live = project && new Live(project, call.remote);
  const journal = live?.bytes(JOURNAL) && live.journal().plan.diagnostics;
  let loaded: Loaded[] = [];
  try {
    loaded = loadAll(targetsOf(paths, call, "all"), call);
  } catch (error) {
    if (!journal || !(error instanceof LoopfileError) || error.code !== "no-plan") throw error;
  }
  const timed = loaded.flatMap(({ plan }) => plan.standing?.(call.now()).fault ?? []);
  return {
    loaded,
    diagnostics: faultsOf(loaded.map(({ plan }) => plan))
      .concat(timed, journal ?? [])
      .sort(byPlace),
  };
}

export function holderOf({ loaded }: Answer, { plan }: Step): Loaded {
  return loaded.find((each) => each.plan === plan) as Loaded;
}

function memoryFiles({ root }: Project): string[] {
  return ["AGENTS.md", "CLAUDE.md", "GEMINI.md"].map((name) => join(root, name)).filter(statOf);
}

/** A worker of task folders may have a persona file, which leads its prompt. */
function personaOf({ file, plan }: Loaded, { worker }: Call): string {
  const name = worker && plan.canonicalName?.(worker);
  const bytes =
    name && /^\w[\w.-]*$/.test(name) ? readIfPresent(join(dirname(file), "agents", name, "personality.md")) : undefined;
  return bytes ? `${clip(textOf(bytes).trim(), 20_000)}\n\n` : "";
}

function answersOn({ project, key }: Loaded, { task }: Step, { remote }: Call): string[] {
  const questions = [...(new Live(project, remote).teamFor("questions")?.questions.values() ?? [])];
  return questions.flatMap(({ entry, answer }) =>
    answer && entry.on?.plan === key && entry.on.task === task?.id
      ? `${sentence(clip(entry.text, 400))} Answer: ${answer.text}`
      : [],
  );
}

/** The brief of the next step. */
export function briefOf(answer: Answer, step: Step, call: Call): string {
  const standing = answer.decision.judgements.find(({ plan }) => plan === step.plan)?.standing;
  if (standing) return `${standing.advice.join("\n")}\n`;
  const loaded = holderOf(answer, step);
  const shown = (file: string) => slashed(realPath(call.cwd), file);
  const log = logFileOf(loaded);
  const flag = (name: string, value: string | undefined) =>
    value && value !== env(`LOOPFILE_${name.toUpperCase()}`) ? [`--${name}`, value] : [];
  return (
    personaOf(loaded, call) +
    promptOf(step, {
      flags: [
        ...(call.worker ? ["--worker", call.worker] : []),
        ...flag("format", call.format),
        ...flag("tag", call.tag),
        ...flag("remote", call.remote),
      ],
      readFirst: [...memoryFiles(loaded.project).map(shown), ...(statOf(log) ? [`the end of ${shown(log)}`] : [])],
      answers: answersOn(loaded, step, call),
      failure: step.task ? readRecord("failures", loaded, step.task.id) : undefined,
    })
  );
}
