import { McpServer, type ServerContext } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { LoopfileError } from "../../checker/base/errors.ts";
import type { Call } from "../../store/call.ts";
import { projectOf } from "../../store/root.ts";
import { explainRefusal } from "../../system/permissions.ts";
import { PLAN_TOOLS } from "./plan-tools.ts";
import { TEAM_TOOLS } from "./team-tools.ts";
import type { ServerSetup, Tool } from "./tool.ts";

const PROGRESS_EVERY_MS = 2000;
const INSTRUCTIONS =
  "Call next with claim, do that one task, then call finish or block. The work is done only when the verdict is done.";

/** A refusal or a bad call is a result that the model can read. Anything else is the server's fault. */
async function callTool(tool: Tool, input: unknown, setup: ServerSetup) {
  try {
    const text = JSON.stringify(await tool.run(input, setup));
    // Parsing it again drops the keys that are undefined.
    return { content: [{ type: "text" as const, text }], structuredContent: JSON.parse(text) };
  } catch (thrown) {
    const error = explainRefusal(thrown);
    if (!(error instanceof LoopfileError)) throw error;
    const text = `${error.code}: ${error.message}`;
    return { isError: true, content: [{ type: "text" as const, text }] };
  }
}

/** A client gives up on a call that stays silent, and a task's checks may take minutes. */
async function withProgress<Result>(
  { mcpReq: request }: ServerContext,
  work: Promise<Result>,
): Promise<Result> {
  const progressToken = request._meta?.progressToken;
  if (progressToken === undefined) return work;
  let progress = 0;
  const timer = setInterval(() => {
    const params = { progressToken, progress: ++progress };
    // A client that has gone ends the call through its signal.
    request.notify({ method: "notifications/progress", params }).catch(() => {});
  }, PROGRESS_EVERY_MS);
  try {
    return await work;
  } finally {
    clearInterval(timer);
  }
}

function serverWith(setup: ServerSetup, version: string): McpServer {
  const server = new McpServer({ name: "loopfile", version }, { instructions: INSTRUCTIONS });
  for (const [name, tool] of Object.entries({ ...PLAN_TOOLS, ...TEAM_TOOLS })) {
    const config = {
      description: tool.description,
      inputSchema: tool.input,
      outputSchema: tool.output,
      annotations: { readOnlyHint: tool.readOnly },
    };
    server.registerTool(name, config, (input, context) => {
      const signal = AbortSignal.any([setup.signal, context.mcpReq.signal]);
      return withProgress(context, callTool(tool, input, { ...setup, signal }));
    });
  }
  return server;
}

/** Serves until the client goes, or `signal` is set off. */
export async function serveMcp(
  caller: Call,
  { version, ...given }: Omit<ServerSetup, "call"> & { version: string },
): Promise<void> {
  // A caller without a name would count as a person, so the server always has one.
  const call = { ...caller, worker: caller.holder, confine: projectOf(caller).root };
  const ending = new AbortController();
  given.signal.addEventListener("abort", () => ending.abort());
  process.stdin.on("close", () => ending.abort());

  const handle = serveStdio(() => serverWith({ ...given, call, signal: ending.signal }, version));
  await new Promise((resolve) => ending.signal.addEventListener("abort", resolve));
  await handle.close();
}
