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

/** Makes tools that only read, or tools that may change something. */
function toolMaker(readOnly: boolean) {
  return <Shape extends z.ZodRawShape>(
    description: string,
    shape: Shape,
    gives: z.ZodRawShape,
    run: (input: z.infer<z.ZodObject<Shape>>, setup: ServerSetup) => object | Promise<object>,
  ): Tool => {
    const input = z.strictObject(shape);
    const output = z.looseObject({ version: z.literal(1), ...gives });
    return {
      description,
      input,
      output,
      readOnly,
      run: (given, setup) => run(input.parse(given), setup),
    };
  };
}

export const query = toolMaker(true);
export const tool = toolMaker(false);

export const text = (hint: string) => z.string().min(1).describe(hint);
export const texts = (hint: string) => z.array(z.string()).optional().describe(hint);
export const flag = (hint: string) => z.boolean().optional().describe(hint);
export const limit = z.int().min(1).max(200).optional().describe("Items on a page; 50 by default.");
export const PAGING = { cursor: text("The nextCursor of the page before.").optional(), limit };
export const PAGE = { items: z.array(z.looseObject({})), nextCursor: z.string().nullable() };
export const CHANGED = { changed: z.boolean() };
