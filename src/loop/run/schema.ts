import * as z from "zod";
import { settingsWith } from "../../store/schema.ts";
import { type RunOption, SETTABLE } from "./option-table.ts";

function valueSchemaOf({ kind, repeats, isWhole }: RunOption): z.ZodType {
  switch (kind) {
    case "switch":
      return z.boolean();
    case "text":
      return repeats ? z.array(z.string()) : z.string();
    case "count":
      return z.int().min(1);
    case "amount":
      return isWhole ? z.int().min(1) : z.number().min(0);
    case "duration":
      return z.union([z.string(), z.number()]);
  }
}

function settingSchemaOf(option: RunOption): z.ZodType {
  const { kind, hint, choices } = option;
  const description =
    kind === "duration" ? `${hint} A duration such as "90s", "10m" or "2h".` : hint;
  return valueSchemaOf(option).optional().meta({ description, examples: choices });
}

const runDefaults = z
  .looseObject(Object.fromEntries(SETTABLE.map((option) => [option.key, settingSchemaOf(option)])))
  .describe("Defaults for the flags of loopfile run.");

export const SCHEMAS = { settings: settingsWith(runDefaults) };
