import { answerHook } from "../../loop/hook/answer.ts";
import { parseJsonBytes } from "../../system/files.ts";
import { isRefusal, requireEveryPermission } from "../../system/permissions.ts";
import type { Command } from "../command.ts";
import { stderr, stdout } from "../terminal.ts";

const PATIENCE_MS = 3000;
const LONGEST_INPUT = 64 * 2 ** 20;

/** Spares parsing all that has come after each chunk of a long event. */
function mayEndObject(chunk: Buffer): boolean {
  return chunk.subarray(-16).toString().trimEnd().endsWith("}");
}

/** A host may leave standard input open, so the event is taken as soon as it is whole, or not at all. */
function readEvent(): Promise<unknown> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let length = 0;
    const parseChunks = () => parseJsonBytes(Buffer.concat(chunks));
    const end = (event: unknown) => {
      clearTimeout(timer);
      process.stdin.destroy();
      resolve(event);
    };
    const timer = setTimeout(end, PATIENCE_MS);
    process.stdin.on("error", () => end(undefined));
    process.stdin.on("end", () => end(parseChunks()));
    process.stdin.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      length += chunk.length;
      const event = mayEndObject(chunk) ? parseChunks() : undefined;
      if (event !== undefined || length > LONGEST_INPUT) end(event);
    });
  });
}

/** An empty object lets the agent stop. */
async function answerEvent(): Promise<object> {
  try {
    const event = await readEvent();
    requireEveryPermission();
    return await answerHook(event);
  } catch (error) {
    if (!isRefusal(error)) return {};
    // A host that does not show a systemMessage may still log standard error.
    stderr.line(`loopfile: ${error.message}`);
    return { systemMessage: `Loopfile's hook could not run. ${error.message}` };
  }
}

export async function answerStop(): Promise<0> {
  const answer = await answerEvent();
  try {
    stdout.json(answer, "");
  } catch {
    // Some hosts take another exit code as an order to go on.
  }
  return 0;
}

export const HOOK: Record<string, Command> = {
  hook: {
    summary: "Answer an agent host's event",
    details:
      'The host runs this; "loopfile install" sets that up. It reads one JSON object, prints one, and always exits 0.',
    example: `echo '{"session_id":"a","cwd":"."}' | loopfile hook`,
    run: answerStop,
  },
};
