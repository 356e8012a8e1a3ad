import { escapeInvisible, type Mapping } from "../checker/syntax/data.ts";
import { type AgentReport, mappingOf } from "./agent.ts";
import { HTTP } from "./faults.ts";
import type { Host } from "./host.ts";
import { opencodeStarter } from "./starting/opencode.ts";

/** A line of its log about a failed request to the main model. */
const STREAM_ERROR =
  /^timestamp=\S+ level=ERROR .*message="stream error".* small=false .*error\.error="(?:AI_\w+: )?(?<message>.*)"/m;

function read(event: Mapping, report: AgentReport): void {
  const part = mappingOf(event.part);
  const state = mappingOf(part.state);
  const tokens = mappingOf(part.tokens);
  // It prints a tool only at its end, so this is the first sign that a refused request has gone through.
  if (event.type === "step_start") report.succeeded();
  if (event.type === "text") report.acted(part.text);
  if (event.type === "tool_use") {
    report.acted(part.tool, state.input);
    report.printed(state.output ?? state.error);
    // It prints no events of a subagent.
    if (part.tool === "task" && mappingOf(state.metadata).sessionId)
      report.usage.hasUnseenWork = true;
  }
  if (event.type === "step_finish") {
    const cache = mappingOf(tokens.cache);
    report.usage.addTokens(
      [tokens.input, cache.read, cache.write],
      [tokens.output, tokens.reasoning],
    );
    report.usage.addHostsCost(part.cost);
  }
  if (event.type === "error") readError(mappingOf(event.error), report);
}

function readError({ name, data }: Mapping, report: AgentReport): void {
  const { message = name, statusCode, isRetryable, responseHeaders } = mappingOf(data);
  const seconds = Number(mappingOf(responseHeaders)["retry-after"]);
  let status = statusCode;
  if (name === "ProviderAuthError") status ??= HTTP.unauthorized;
  if (isRetryable) status ??= HTTP.unavailable;
  report.failed(message, status, seconds ? Date.now() + seconds * 1000 : undefined);
}

/** OpenCode has plugins in place of hooks. This one passes its events to the hook, in Claude Code's form. */
function plugin(program: readonly string[]): string {
  return `// Written by "loopfile install opencode". It runs "loopfile hook" when a conversation falls idle.
import { execFile } from "node:child_process";

const [program, ...args] = ${escapeInvisible(JSON.stringify([...program, "hook"]))};

export const Loopfile = async ({ client, directory }) => {
  const failed = new Set();
  const ask = (hook_event_name, session_id) =>
    new Promise((done) => {
      const child = execFile(program, args, { cwd: directory }, (error, out) => done(error ? {} : JSON.parse(out)));
      child.stdin.on("error", () => {}).end(JSON.stringify({ hook_event_name, session_id, cwd: directory }));
    });
  return {
    "shell.env": async ({ sessionID }, { env }) => Object.assign(env, sessionID && { LOOPFILE_SESSION: sessionID }),
    "tool.execute.after": async ({ tool, sessionID }, result) => {
      const { reason } = /bash|edit|write|patch/.test(tool) ? await ask("PostToolUse", sessionID) : {};
      if (reason) result.output += "\\n\\n" + reason;
    },
    event: async ({ event }) => {
      const id = event.properties?.sessionID;
      if (event.type === "session.error") failed.add(id);
      if (event.type === "session.status" && event.properties.status.type === "busy") failed.delete(id);
      // After an error or Escape the user has the word, and a subagent is no conversation of its own.
      if (event.type !== "session.idle" || failed.has(id)) return;
      if ((await client.session.get({ path: { id } })).data?.parentID) return;
      const { reason, systemMessage: message } = await ask("Stop", id);
      if (reason) await client.session.promptAsync({ path: { id }, body: { parts: [{ type: "text", text: reason }] } });
      else if (message) await client.tui.showToast({ body: { message, variant: "info" } });
    },
  };
};
`;
}

export const opencodeHost: Host = {
  name: "opencode",
  sessionVariable: "LOOPFILE_SESSION",
  agent: {
    reportsCost: true,
    starterFor: opencodeStarter,
    read,
    readErrors(lines, report) {
      const message = STREAM_ERROR.exec(lines)?.groups?.message;
      if (message && !report.fault && message !== report.lastError)
        report.failed(message, HTTP.unavailable);
    },
  },
  setup: {
    hookFile: ".opencode/plugins/loopfile.js",
    hookScript: plugin,
    skillsFolder: ".agents/skills",
    mcpFile: "opencode.json",
    mcpEntry: (command) => [["mcp", "loopfile"], { type: "local", command }],
    todo: [
      'Restart OpenCode. "opencode run" ends before a plugin can answer, so there use "loopfile run --agent opencode".',
    ],
  },
};
