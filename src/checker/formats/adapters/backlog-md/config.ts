import type { Plan } from "../../../model/plan.ts";
import { sourceOf } from "../../../syntax/source.ts";
import { FILE_START } from "../../common/findings.ts";
import { Input } from "../../common/input.ts";
import type { Surroundings } from "../../definition.ts";
import { Statuses, USUAL_STATUSES } from "./statuses.ts";

export interface BacklogConfig {
  statuses: Statuses;
  /** The project's own, the highest first, as `normalPriority` writes them. */
  priorities: readonly string[];
  prefix: string;
}

export const ROOT_FILE = "backlog.config.yml";
const FILES = [`../${ROOT_FILE}`, "config.yml", "config.yaml"];
export const USUAL: BacklogConfig = {
  statuses: new Statuses(USUAL_STATUSES),
  priorities: [],
  prefix: "task",
};

/** As the tool compares and writes it. */
export function normalPriority(word: string): string {
  return word.trim().toLowerCase().replace(/\s+/g, " ");
}

/** Looks for the key as a line, as the tool does, so that a broken file still leads to its errors. */
export function backlogDirectoryIn(text: string): string | undefined {
  const value =
    /^(?:backlog_directory|backlogDirectory):(?<value>.*)/m.exec(text)?.groups?.value?.trim() ?? "";
  const quoted = /^(?<mark>["'])(?<path>.*?)\k<mark>/.exec(value)?.groups?.path;
  return (quoted ?? value.replace(/(?:^|\s)#.*/, "")).trim().replaceAll("\\", "/") || undefined;
}

/** A broken file is an error of the plan, since it says which status is the finished one. */
export function readConfig(plan: Plan, { readBeside, configuredBy }: Surroundings): BacklogConfig {
  for (const name of configuredBy ? [configuredBy] : FILES) {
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
      statuses: statuses.length > 0 ? new Statuses(statuses) : USUAL.statuses,
      priorities: (fields?.texts("priorities") ?? []).map(normalPriority),
      prefix: fields?.text("task_prefix") ?? USUAL.prefix,
    };
  }
  return USUAL;
}
