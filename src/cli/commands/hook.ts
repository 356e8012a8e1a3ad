import { answerHook } from "../../loop/hook/answer.ts";
import { parseJsonBytes } from "../../system/files.ts";
import type { Command } from "../command.ts";
import { stdout } from "../terminal.ts";

const PATIENCE_MS = 3000;
const LONGEST_INPUT = 64 * 2 ** 20;

/** A host may leave standard input open, so the event is taken as soon as it is whole, or not at all. */
function readEvent(): Promise<unknown> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let length = 0;
    const end = (event: unknown) => {
      clearTimeout(timer);
      process.stdin.destroy();
      resolve(event);
    };
    const timer = setTimeout(end, PATIENCE_MS);
    process.stdin
      .on("error", () => end(undefined))
      .on("end", () => end(parseJsonBytes(Buffer.concat(chunks))));
    process.stdin.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      length += chunk.length;
      const event = /\}\s*$/.test(chunk.subarray(-16).toString())
        ? parseJsonBytes(Buffer.concat(chunks))
        : undefined;
      if (event !== undefined || length > LONGEST_INPUT) end(event);
    });
  });
}

export async function answerStop(): Promise<0> {
  const answer = await readEvent()
    .then(answerHook)
    .catch(() => ({}));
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
