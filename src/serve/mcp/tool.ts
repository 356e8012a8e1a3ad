import * as z from "zod";
import type { Call } from "../../store/call.ts";

/** What the operator fixed when the server started. No call can change it. */
export interface ServerSetup {
  call: Call;
  /** The plan for calls that name none. */
  plan: string | undefined;
  /** The command that validates an integration; empty when there is none. */
  validation: readonly string[];
  timeout: number | undefined;
  signal: AbortSignal;
}

export interface Tool {
  description: string;
  /** Strict, so that an argument such as `worker` is refused and not ignored. */
  input: z.ZodObject;
  output: z.ZodObject;
  readOnly: boolean;
  run(input: unknown, setup: ServerSetup): object | Promise<object>;
}

interface ToolDefinition<Input extends z.ZodRawShape> {
  description: string;
  input: Input;
  /** The keys that the result is sure to have. */
  output: z.ZodRawShape;
  run(input: z.infer<z.ZodObject<Input>>, setup: ServerSetup): object | Promise<object>;
}

/** A tool that may change something. */
export function changingTool<Input extends z.ZodRawShape>(definition: ToolDefinition<Input>): Tool {
  const input = z.strictObject(definition.input);
  return {
    description: definition.description,
    input,
    output: z.looseObject({ version: z.literal(1), ...definition.output }),
    readOnly: false,
    run: (given, setup) => definition.run(input.parse(given), setup),
  };
}

/** A tool that a host may call without asking the user. */
export function readingTool<Input extends z.ZodRawShape>(definition: ToolDefinition<Input>): Tool {
  return { ...changingTool(definition), readOnly: true };
}

export const text = (hint: string) => z.string().min(1).describe(hint);
export const texts = (hint: string) => z.array(z.string()).optional().describe(hint);
export const flag = (hint: string) => z.boolean().optional().describe(hint);
export const limit = z.int().min(1).max(200).optional().describe("Items on a page; 50 by default.");
export const PAGING = { cursor: text("The nextCursor of the page before.").optional(), limit };
export const PAGE = { items: z.array(z.looseObject({})), nextCursor: z.string().nullable() };
export const CHANGED = { changed: z.boolean() };
