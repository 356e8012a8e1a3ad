import type { Mapping } from "../checker/syntax/data.ts";
import { type AgentReport, eachWith, mappingOf, membersOf, unlessGiven } from "./agent.ts";
import { type Host, usualAnswer, usualEvent, usualHookEntry } from "./host.ts";

const STATUS_BY_ERROR: Mapping = {
  rate_limit: 429,
  authentication_failed: 401,
  billing_error: 402,
};

function addUsage(report: AgentReport, usage: Mapping): void {
  report.addTokens(
    [usage.input_tokens, usage.cache_read_input_tokens, usage.cache_creation_input_tokens],
    [usage.output_tokens],
  );
}

function read(event: Mapping, report: AgentReport): void {
  const { type, subtype } = event;
  const message = mappingOf(event.message);
  const parts = event.is_api_error_message || event.error ? [] : membersOf(message.content);
  for (const part of parts) {
    if (type === "assistant") report.acted(part.text ?? part.name, part.input);
    else if (part.type === "tool_result") report.printed(part.content);
  }
  // A turn that is cut off has no result. Each part of a message repeats the message's usage.
  if (type === "assistant" && message.usage && report.isNew(message.id))
    addUsage(report, mappingOf(message.usage));
  const { status, resetsAt } = mappingOf(event.rate_limit_info);
  if (type === "rate_limit_event")
    report.resetAt = status === "rejected" ? Number(resetsAt) * 1000 : undefined;
  // The first refusal of a key may be only a login that has to be renewed.
  if (subtype === "api_retry" && !(event.error_status === 401 && event.attempt === 1))
    report.failed(`${event.error_status ?? "No connection"}: ${event.error}`, event.error_status);
  if (type === "assistant" && event.error)
    report.failed(
      membersOf(message.content)[0]?.text,
      STATUS_BY_ERROR[String(event.error)] ?? event.api_error_status,
    );
  if (type !== "result") return;

  // These totals are those of the whole process. `usage` leaves out compaction.
  report.tokens = undefined;
  const models = membersOf(event.modelUsage);
  for (const use of models)
    report.addTokens(
      [use.inputTokens, use.cacheReadInputTokens, use.cacheCreationInputTokens],
      [use.outputTokens],
    );
  if (models.length === 0) addUsage(report, mappingOf(event.usage));
  if (typeof event.total_cost_usd === "number") report.cost = event.total_cost_usd;
  for (const { tool_name: tool } of membersOf(event.permission_denials))
    report.printed(`Claude Code was not allowed to use ${tool}.`);
  if (!event.is_error) report.acted(event.result);
  else if (!report.fault || event.api_error_status)
    report.failed(
      event.result ?? subtype,
      event.api_error_status ?? (report.resetAt ? 429 : undefined),
    );
}

export const claudeHost: Host = {
  name: "claude",
  shellVariable: "CLAUDECODE",
  sessionVariable: "CLAUDE_CODE_SESSION_ID",
  agent: {
    reportsCost: true,
    argumentsFor: (setup) => [
      ...unlessGiven(
        setup,
        ["--permission-mode", "--dangerously-skip-permissions"],
        ["--permission-mode", "acceptEdits"],
      ),
      ...unlessGiven(
        setup,
        ["--allowedTools", "--allowed-tools"],
        ["--allowedTools", "Bash,mcp__loopfile,mcp__plugin_loopfile_loopfile"],
      ),
      ...eachWith("--add-dir", setup.writable),
      ...["-p", "--output-format", "stream-json", "--verbose"],
      ...setup.given,
    ],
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
    // "claude -p" exits before a hook on its failure has run. Any other reason for an end is that the user has left.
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
