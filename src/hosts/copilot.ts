import type { Mapping } from "../checker/syntax/data.ts";
import { type AgentReport, mappingOf, membersOf } from "./agent.ts";
import { HTTP } from "./faults.ts";
import type { Host } from "./host.ts";
import { copilotStarter } from "./starting/copilot.ts";

function read(event: Mapping, report: AgentReport): void {
  const data = mappingOf(event.data);
  if (event.type === "assistant.message") report.acted(data.content);
  if (event.type === "tool.execution_start") report.acted(data.toolName, data.arguments);
  if (event.type === "tool.execution_complete")
    report.printed(mappingOf(data.result).content ?? mappingOf(data.error).message);
  if (event.type === "session.error")
    report.failed(
      data.message,
      data.statusCode ?? (data.errorType === "authentication" ? HTTP.unauthorized : undefined),
    );
}

/** It has no `setup`: it reads Claude Code's hook file, and ignores a hook after 8 blocks. */
export const copilotHost: Host = {
  name: "copilot",
  sessionVariable: "COPILOT_AGENT_SESSION_ID",
  agent: {
    reportsCost: false,
    starterFor: copilotStarter,
    read,
    conclude(report, _code, written) {
      for (const { usage } of membersOf(mappingOf(written).modelMetrics))
        report.usage.addTokens([mappingOf(usage).inputTokens], [mappingOf(usage).outputTokens]);
    },
  },
};
