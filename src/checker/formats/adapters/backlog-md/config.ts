import type { Plan } from "../../../model/plan.ts";
import { type State, stateOfWord } from "../../../model/state.ts";
import { sourceOf } from "../../../syntax/source.ts";
import { FILE_START } from "../../common/findings.ts";
import { Input } from "../../common/input.ts";
import type { Surroundings } from "../../definition.ts";

export interface BacklogConfig {
  /** The last is the finished one. */
  statuses: readonly string[];
  prefix: string;
}

const FILES = ["../backlog.config.yml", "config.yml", "config.yaml"];
const USUAL: BacklogConfig = { statuses: ["To Do", "In Progress", "Done"], prefix: "task" };

/** A broken file is an error of the plan, since it says which status is the finished one. */
export function readConfig(plan: Plan, readBeside: Surroundings["readBeside"]): BacklogConfig {
  for (const name of FILES) {
    const text = readBeside(name);
    if (text === undefined) continue;
    const input = new Input(sourceOf(`${plan.path}/${name}`, text));
    const fields = input.readYaml();
    if (text.trim() === "")
      input.findings.error(
        "invalid-value",
        "The file is empty, so the statuses are in doubt. Restore or delete it.",
        FILE_START,
      );
    plan.diagnostics.push(...input.plan.diagnostics);
    plan.title = fields?.text("project_name") ?? null;
    const statuses = (fields?.texts("statuses") ?? []).map((word) => word.trim());
    return {
      statuses: statuses.length > 0 ? statuses : USUAL.statuses,
      prefix: fields?.text("task_prefix") ?? USUAL.prefix,
    };
  }
  return USUAL;
}

const plain = (word: string) => word.toLowerCase().replace(/[\s_-]/g, "");

/** Nothing for a word that is not one of the project's statuses. */
export function stateInBacklog(
  word: string,
  { statuses }: BacklogConfig = USUAL,
): State | undefined {
  const nth = statuses.findIndex((status) => plain(status) === plain(word));
  if (nth < 0) return undefined;
  const usual = stateOfWord(word);
  // People add a column such as "Blocked" at the end, and do not mean it as the finished one.
  if (nth === statuses.findLastIndex((status) => stateOfWord(status) !== "blocked")) return "done";
  if (nth === 0 || /^(?:ready|planned|next|new)$/i.test(word))
    return usual === "blocked" ? usual : "todo";
  return usual === undefined || usual === "done" ? "in_progress" : usual;
}
