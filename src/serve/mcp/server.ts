import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { LoopfileError } from "../../checker/base/errors.ts";
import type { Call } from "../../store/call.ts";
import { projectOf } from "../../store/root.ts";
import { PLAN_TOOLS } from "./plan-tools.ts";
import { TEAM_TOOLS } from "./team-tools.ts";
import type { ServerSetup } from "./tool.ts";

const INSTRUCTIONS =
  "Call next with claim, do that one task, then call finish or block. The work is done only when the verdict is done.";

/** Serves until the client goes, or `signal` is set off. */
export async function serveMcp(
  caller: Call,
  { version, ...given }: Omit<ServerSetup, "call"> & { version: string },
): Promise<void> {
  // A caller without a name would count as a person, so the server always has one.
  const call = { ...caller, worker: caller.holder, confine: projectOf(caller).root };
  const gone = new AbortController();
  given.signal.addEventListener("abort", () => gone.abort());
  process.stdin.on("close", () => gone.abort());

  const handle = serveStdio(() => {
    const server = new McpServer({ name: "loopfile", version }, { instructions: INSTRUCTIONS });
    for (const [name, { description, input, output, readOnly, run }] of Object.entries({
      ...PLAN_TOOLS,
      ...TEAM_TOOLS,
    })) {
      const config = {
        description,
        inputSchema: input,
        outputSchema: output,
        annotations: { readOnlyHint: readOnly },
      };
      server.registerTool(name, config, async (values, context) => {
        try {
          const signal = AbortSignal.any([gone.signal, context.mcpReq.signal]);
          const text = JSON.stringify(await run(values, { ...given, call, signal }));
          return {
            content: [{ type: "text" as const, text }],
            structuredContent: JSON.parse(text),
          };
        } catch (error) {
          if (!(error instanceof LoopfileError)) throw error;
          return {
            isError: true,
            content: [{ type: "text" as const, text: `${error.code}: ${error.message}` }],
          };
        }
      });
    }
    return server;
  });
  await new Promise((resolve) => gone.signal.addEventListener("abort", resolve));
  await handle.close();
}
