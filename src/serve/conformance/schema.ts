import * as z from "zod";
import { PROFILES } from "../../checker/formats/profiles.ts";
import { FORMAT_NAMES } from "../../checker/formats/registry.ts";
import { LEVELS } from "./levels.ts";

const content = z.union([
  z.string(),
  z.object({ base64: z.string().describe("The bytes, for a file that is not UTF-8 text.") }),
  z.object({
    head: z.string().describe("The start of a file that is too large to write out."),
    repeat: z.string().describe("What follows, many times."),
    times: z.int().describe("How many times."),
    tail: z.string().describe("Its end."),
  }),
]);
const files = (hint: string) => z.record(z.string(), content).optional().describe(hint);
const words = z.array(z.string());
const profiles = z.array(z.enum(PROFILES)).optional();

const conformanceCase = z
  .object({
    name: z
      .string()
      .regex(/^[a-z0-9.-]+$/)
      .describe("Unique in its file. An invalid case is named for its one fault."),
    cites: z.array(z.string()).min(1).describe("The ids of the requirements that it tests."),
    level: z
      .enum(LEVELS)
      .optional()
      .describe("The lowest level that has to pass it; runtime by default."),
    profiles: profiles.describe("The profiles that it needs, where those are not the file's."),
    optional: z
      .boolean()
      .optional()
      .describe("Set when no level has to pass it, as it tests a limit."),
    format: z.enum(FORMAT_NAMES).optional().describe("Its format, where that is not the file's."),
    base: files("Files that are committed to a new git repository first, and then removed."),
    branches: words.optional().describe("Further branches to make at that commit."),
    files: files("The files in an empty folder, by path."),
    before: z.array(words).optional().describe("Commands that run first, and have to exit 0."),
    run: words
      .optional()
      .describe(
        "The command's arguments, to which --json is added. By default: next, and the first file.",
      ),
    expect: z
      .object({
        exit: z
          .int()
          .optional()
          .describe("The exit code. By default, the one that the command gives for the verdict."),
        verdict: z.string().optional().describe("The report's verdict."),
        task: z.string().nullable().optional().describe("The next task's id, or null for none."),
        action: z.string().nullable().optional().describe("The report's action."),
        refusal: z
          .string()
          .optional()
          .describe("The code of the error that the command is refused with."),
        diagnostics: words
          .optional()
          .describe(
            'Every diagnostic, as "SEVERITY CODE LINE". With a verdict, the default is none.',
          ),
        output: z
          .record(z.string(), z.unknown())
          .optional()
          .describe("Values that the output must hold; it may hold more keys."),
        prompt: words.optional().describe("Texts that the report's prompt must hold."),
        files: z
          .record(z.string(), z.union([content, z.null()]))
          .optional()
          .describe("Files afterwards, byte for byte; null for none."),
        contains: z
          .record(z.string(), words)
          .optional()
          .describe("Texts that files must hold afterwards."),
      })
      .describe("What the command must do."),
  })
  .meta({ id: "case", description: "One case." });

const conformance = z
  .object({
    format: z.enum(FORMAT_NAMES).describe("The format that the cases are about."),
    profiles: profiles.describe("The profiles that the cases need. By default, none."),
    cases: z.array(conformanceCase).describe("The cases."),
  })
  .meta({ title: "Conformance cases", description: "One file of conformance/." });

export type Case = z.infer<typeof conformanceCase>;
export type CaseFile = z.infer<typeof conformance>;

export const SCHEMAS = { conformance };
