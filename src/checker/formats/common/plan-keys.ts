import { quote } from "../../base/words.ts";
import type { Plan } from "../../model/plan.ts";
import { isTextOrTexts } from "../../syntax/data.ts";
import { excerptOf } from "../../syntax/excerpt.ts";
import { parseYaml } from "../../syntax/yaml.ts";
import { Fields, KnownKeys } from "./fields.ts";
import { FILE_START } from "./findings.ts";
import type { Input } from "./input.ts";
import { reportUnreadLists } from "./json-rules.ts";
import { TaskFields } from "./task-fields.ts";

const ORDER_KEYS = ["depends_on", "priority"];
const KEYS = new KnownKeys(["checks", "protect"], ["project", "checked", "chunks"]);

/**
 * Reads `checks` and `protect`, which hold for a whole plan. A fault in them is only a warning,
 * because the first release ignored these keys. A check that cannot be read still keeps every task
 * from being finished.
 */
export function readPlanKeys(fields: Fields, plan: Plan): void {
  for (const key of ["checks", "protect"] as const) {
    const value = fields.values[key];
    const isReadable = isTextOrTexts(value);
    const message = `${quote(key)} is not read in full. Expected a list of texts; in YAML, put one with a colon in quotes.`;
    if (!isReadable) fields.report(key, "invalid-value", "warning", message);
    if (value !== undefined) plan[key] = [...new Set([...plan[key], ...fields.texts(key)])];
    if (key === "checks") plan.checksInDoubt ||= !isReadable;
  }
  if (fields.check(() => true, KEYS)?.has("checks")) plan.checksInDoubt = true;
}

/** Whether `key` names a later version of the protocol, which may give the file another meaning. */
export function reportNewerVersion(fields: Fields, key: string): boolean {
  const version = fields.values[key];
  if (typeof version !== "number" || version <= 1) return false;
  const message = `The file is version ${quote(version)}, and this Loopfile reads version 1. Upgrade Loopfile.`;
  fields.report(key, "unsupported-version", "error", message);
  return true;
}

/** Reads `depends_on` and `priority` of a frontmatter, which say when the plan comes up among others. */
export function readPlanOrder(fields: Fields, plan: Plan): void {
  if (ORDER_KEYS.every((key) => fields.values[key] === undefined)) return;
  const head = new TaskFields(fields.findings, fields.document);
  const { dependsOn, priority } = head.order();
  if (dependsOn.length > 0)
    plan.dependsOn = dependsOn.map((name, nth) => ({ name, place: head.place(nth) }));
  if (priority) plan.priority = priority;
}

/**
 * The frontmatter of a checklist or an outline may hold anything, so it is read only where it names
 * one of the plan's keys, or may hold a list of tasks.
 */
export function readOptionalHead({
  frontmatter,
  frontmatterText,
  source,
  findings,
  plan,
}: Input): void {
  const hasRules = /^(?:checks|protect):/m.test(frontmatterText);
  const hasOrder = /^(?:depends_on|priority):/m.test(frontmatterText);
  const mayHoldWork = /[ \t{,](?:status|passes|completed|done):/.test(frontmatterText);
  if (!frontmatter?.closed || !(hasRules || hasOrder || mayHoldWork)) return;
  const { document, faults } = parseYaml(excerptOf(source.text, frontmatter));
  if (document && faults.length === 0) {
    const fields = new Fields(findings, document);
    if (hasRules) readPlanKeys(fields, plan);
    readPlanOrder(fields, plan);
    reportUnreadLists(fields, []);
  } else if (hasRules) {
    findings.warn(
      "invalid-value",
      `The frontmatter is no YAML, so its checks cannot be read. ${faults[0]?.message}`,
      FILE_START,
    );
    plan.checksInDoubt = true;
  }
}
