import * as z from "zod";

/** One of several words, each with the hint that an editor shows beside it. */
export function words<Word extends string>(meanings: Record<Word, string>) {
  const entries = Object.entries<string>(meanings) as [Word, string][];
  return z.union(entries.map(([word, meaning]) => z.literal(word).describe(meaning)));
}

export const anyOf = (hint: string, ...types: z.ZodType[]) =>
  z.union(types).optional().describe(hint);
export const text = (hint: string) => z.string().nullish().describe(hint);
export const flag = (hint: string) => z.boolean().nullish().describe(hint);
export const count = (hint: string) => z.int().min(0).nullish().describe(hint);
export const time = (hint: string) => z.string().describe(`${hint} An ISO 8601 time in UTC.`);
export const label = z.union([z.string().regex(/\S/), z.number()]);
export const texts = (hint: string) => anyOf(hint, z.array(z.string()), z.string(), z.null());

export const version = z.literal(1).describe("The version of the protocol that this file follows.");
export const schemaKey = z
  .string()
  .optional()
  .describe("The schema that editors use for hints in this file.");
export const id = label.describe("The task's id, unique in the plan. Ids compare as text.");
const LEVELS = words({
  critical: "Before everything else (P0).",
  high: "Before the usual work (P1).",
  medium: "The default (P2).",
  low: "After the usual work (P3).",
});
export const priority = (hint: string) => anyOf(hint, LEVELS, z.number(), z.string(), z.null());

/** Another spelling of a key. The comment tells the language server to offer only the usual one. */
export const aliasOf = (key: string, schema: z.ZodType) =>
  schema.meta({ description: `The same as ${key}.`, $comment: "alias" });

const ids = z.union([z.array(label), z.string(), z.number(), z.null()]).optional();

/** The keys that hold for a whole plan, or in the settings for every plan. */
export const planKeys = {
  checks: texts(
    "Shell commands that must exit 0 before any task is done. They run after the task's own.",
  ),
  protect: texts(
    "Globs of files that a loop must not change or delete. FILE#MEMBER names one member of a JSON file.",
  ),
};

/** The keys that a task has in every format with keys. */
export const taskKeys = {
  depends_on: ids.describe(
    "Ids of the tasks that must be done first: a list, or one id. PLAN#ID names a task of another plan.",
  ),
  dependsOn: aliasOf("depends_on", ids),
  dependencies: aliasOf("depends_on", ids),
  blocked_by: aliasOf("depends_on", ids),
  checks: texts("Shell commands that must exit 0, from the project root, before the task is done."),
  recheck: flag(
    "Set to false when its checks are true only once. They are then not run again after it is done.",
  ),
  assignee: text("The only worker that is offered this task. Without one it is anyone's."),
  paths: texts(
    "Files and folders that the task edits, from the project root. They are claimed with it.",
  ),
  may_change: texts(
    "Globs of the tests and protected files that the task may change. It forbids no other file.",
  ),
};

export const smallerFirst = priority(
  "critical, high, medium or low; P0 to P3; or a number, the smaller first.",
);
export const title = z.union([z.string(), z.number()]);
export const anyWord = (meanings: Record<string, string>) =>
  anyOf(
    "Where the task stands. Common synonyms are read too.",
    words(meanings),
    z.string(),
    z.null(),
  );
export const textOrNumber = (hint: string) => anyOf(hint, z.string(), z.number(), z.null());
export const tally = (hint: string) => z.int().min(0).describe(hint);

export const size = z
  .looseObject({
    files: tally("How many files changed."),
    added: tally("How many lines were added."),
    removed: tally("How many were removed."),
  })
  .describe("The size of the task's change, without plans and their records.");

/** It takes any value, since a plan may have had this key for a purpose of its own. */
export const sourceKey = z
  .unknown()
  .optional()
  .describe(
    "The document that the plan was made from, as a path from the project root. Each prompt names it.",
  );
