import type { Mapping } from "../checker/syntax/data.ts";
import { type AgentReport, mappingOf, membersOf } from "./agent.ts";
import { HTTP } from "./faults.ts";
import { type Host, usualAnswer, usualEvent, usualHookEntry } from "./host.ts";
import { claudeStarter } from "./starting/claude.ts";

const STATUS_BY_ERROR: Mapping = {
  rate_limit: HTTP.tooManyRequests,
  authentication_failed: HTTP.unauthorized,
  billing_error: HTTP.paymentRequired,
};

function addUsage(report: AgentReport, usage: Mapping): void {
  report.usage.addTokens(
    [usage.input_tokens, usage.cache_read_input_tokens, usage.cache_creation_input_tokens],
    [usage.output_tokens],
  );
}

function read(event: Mapping, report: AgentReport): void {
  if (event.type === "assistant") readAssistant(event, report);
  else readToolResults(event, report);
  if (event.type === "rate_limit_event") readRateLimit(event, report);
  if (event.subtype === "api_retry") readRetry(event, report);
  if (event.type === "result") readResult(event, report);
}

/** The parts of an event's message. An error's text is not something that the model said. */
function partsOf(event: Mapping): Mapping[] {
  if (event.is_api_error_message || event.error) return [];
  return membersOf(mappingOf(event.message).content);
}

function readAssistant(event: Mapping, report: AgentReport): void {
  const message = mappingOf(event.message);
  for (const part of partsOf(event)) report.acted(part.text ?? part.name, part.input);
  // Usage is added up here because a turn that is cut off has no result. A message comes as
  // several events, each of which repeats its usage.
  if (message.usage && report.isNew(message.id)) addUsage(report, mappingOf(message.usage));
  if (message.usage) report.usage.coverage.tokens.coverRecent();
  if (event.error) {
    const status = STATUS_BY_ERROR[String(event.error)] ?? event.api_error_status;
    report.failed(membersOf(message.content)[0]?.text, status);
  }
}

function readToolResults(event: Mapping, report: AgentReport): void {
  for (const part of partsOf(event)) if (part.type === "tool_result") report.printed(part.content);
}

function readRateLimit(event: Mapping, report: AgentReport): void {
  const { status, resetsAt } = mappingOf(event.rate_limit_info);
  report.resetAt = status === "rejected" ? Number(resetsAt) * 1000 : undefined;
}

function readRetry({ error, error_status: status, attempt }: Mapping, report: AgentReport): void {
  // The first refusal of a key may be only a login that has to be renewed.
  if (status === HTTP.unauthorized && attempt === 1) return;
  report.failed(`${status ?? "No connection"}: ${error}`, status);
}

/** These cover the whole process, so they replace the sum so far. */
function readTotals(event: Mapping, report: AgentReport): void {
  const { usage } = report;
  // `modelUsage` is preferred, because `usage` leaves out compaction.
  const models = membersOf(event.modelUsage);
  if (models.length > 0 || event.usage) usage.tokens = undefined;
  for (const use of models)
    usage.addTokens(
      [use.inputTokens, use.cacheReadInputTokens, use.cacheCreationInputTokens],
      [use.outputTokens],
    );
  if (models.length === 0) addUsage(report, mappingOf(event.usage));
  usage.cost = undefined;
  usage.addHostsCost(event.total_cost_usd);
}

function readResult(event: Mapping, report: AgentReport): void {
  readTotals(event, report);
  for (const { tool_name: tool } of membersOf(event.permission_denials))
    report.printed(`Claude Code was not allowed to use ${tool}.`);
  const errors = Array.isArray(event.errors) ? event.errors.join(" ") : "";
  if (!event.is_error) report.succeeded(event.result);
  else if (!report.fault || event.api_error_status)
    report.failed(
      event.result || errors || event.subtype,
      event.api_error_status ?? (report.resetAt ? HTTP.tooManyRequests : undefined),
    );
}

export const claudeHost: Host = {
  name: "claude",
  shellVariable: "CLAUDECODE",
  sessionVariable: "CLAUDE_CODE_SESSION_ID",
  agent: {
    reportsCost: true,
    starterFor: claudeStarter,
    read,
  },
  hook: {
    events: {
      stop: "Stop",
      tool: "PostToolUse",
      start: "SessionStart",
      failure: "StopFailure",
      end: "SessionEnd",
    },
    rootVariable: "CLAUDE_PROJECT_DIR",
    // After an error, "claude -p" exits before StopFailure runs, so its SessionEnd, with the reason
    // "other", stands in for that. Any other reason means that the user has left, and is ignored.
    parse: (input) =>
      input.hook_event_name === "SessionEnd" && input.reason !== "other"
        ? undefined
        : usualEvent(input),
    answer: usualAnswer,
  },
  setup: {
    hookFile: ".claude/settings.json",
    hookEntry: usualHookEntry(60, "Edit|Write|MultiEdit|Bash"),
    skillsFolder: ".claude/skills",
    mcpFile: ".mcp.json",
    todo: [
      "Restart Claude Code, or review the hook with /hooks.",
      "Claude Code ends a turn after 8 blocks in a row without a tool; CLAUDE_CODE_STOP_HOOK_BLOCK_CAP=0 lifts that.",
    ],
  },
};
