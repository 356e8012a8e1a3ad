import type { Mapping } from "../checker/syntax/data.ts";
import { type AgentReport, mappingOf } from "./agent.ts";
import { HTTP } from "./faults.ts";
import { type Host, usualAnswer, usualEvent, usualHookEntry } from "./host.ts";
import { geminiStarter } from "./starting/gemini.ts";

const EXIT_NOT_AUTHENTICATED = 41;
/** Gemini exits with the HTTP status, of which the system keeps the last byte. */
const STATUS_BY_CODE = new Map([
  ...[400, 401, 403, 429, 500, 502, 503, 504, 529].map((status) => [status % 256, status] as const),
  [EXIT_NOT_AUTHENTICATED, HTTP.unauthorized],
]);
const FAILED_ATTEMPT = /^Attempt \d+ failed(?: with status (?<status>\d+))?.*/m;

function read(event: Mapping, report: AgentReport): void {
  if (event.type === "message" && event.role === "assistant") report.saidInPart(event.content);
  if (event.type === "tool_use") report.acted(event.tool_name, event.parameters);
  if (event.type === "tool_result") report.printed(event.output ?? mappingOf(event.error).message);
  if (event.type === "error") report.failed(event.message);
  if (event.type === "result") readResult(event, report);
}

function readResult({ stats, status, error }: Mapping, report: AgentReport): void {
  const { input_tokens: input, output_tokens: output, total_tokens: total } = mappingOf(stats);
  // The total also has what the model thought.
  report.usage.addTokens([input], [Number(total) - Number(input) || output]);
  if (error) report.failed(mappingOf(error).message);
  else if (status !== "error") report.succeeded();
  // Its cause has come in an event of its own, if at all.
  else if (report.lastError === undefined) report.failed(undefined);
}

export const geminiHost: Host = {
  name: "gemini",
  shellVariable: "GEMINI_CLI",
  agent: {
    reportsCost: false,
    starterFor: geminiStarter,
    // It would paste in the file that `@name` names.
    escapePrompt: (prompt) => prompt.replace(/(?<![\w\\])@(?=\S)/g, "\\@"),
    read,
    readErrors(lines, report) {
      const attempt = FAILED_ATTEMPT.exec(lines);
      if (attempt)
        report.failed(attempt[0].slice(0, 300), attempt.groups?.status ?? HTTP.unavailable);
      report.lastError ??= /^ {4}"message": "(.*)",?$/m.exec(lines)?.[1];
    },
    conclude(report, code) {
      const status = STATUS_BY_CODE.get(code ?? 0);
      const message = report.lastError ?? `HTTP status ${status}`;
      const seconds = Number(/retry (?:after|in) ([\d.]+)s/i.exec(message)?.[1]);
      if (status) report.failed(message, status, seconds ? Date.now() + seconds * 1000 : undefined);
    },
  },
  hook: {
    events: { stop: "AfterAgent", tool: "AfterTool", start: "SessionStart" },
    rootVariable: "GEMINI_PROJECT_DIR",
    parse: (input) =>
      /^After(?:Agent|Tool)$/.test(String(input.hook_event_name)) ? usualEvent(input) : undefined,
    answer: usualAnswer,
  },
  setup: {
    hookFile: ".gemini/settings.json",
    hookEntry: usualHookEntry(60_000, "write_file|replace|run_shell_command"),
    skillsFolder: ".agents/skills",
    mcpFile: ".gemini/settings.json",
    todo: ["Restart Gemini CLI, and trust the folder if it asks."],
  },
};
