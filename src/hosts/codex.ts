import { type Mapping, stringLiteral } from "../checker/syntax/data.ts";
import { type AgentReport, mappingOf, membersOf } from "./agent.ts";
import { HTTP } from "./faults.ts";
import { type Host, usualAnswer, usualEvent, usualHookEntry } from "./host.ts";
import type { PendingFiles } from "./install/pending-files.ts";
import { codexStarter } from "./starting/codex.ts";

/**
 * Codex gives a server only the variables that are listed, and `codex exec` cancels a tool that is
 * not approved.
 */
const APPROVAL = 'default_tools_approval_mode = "approve"\n';
const PASSED_ON = `env_vars = ["LOOPFILE_WORKER", "LOOPFILE_REMOTE"]\n${APPROVAL}`;
const SERVER_TABLE =
  /(?:\r?\n)?^\[mcp_servers\.loopfile\]\r?\n(?:(?:command|args|env_vars|default_tools_approval_mode) = .*\r?\n)*/m;
const CONFIG = ".codex/config.toml";

/** Codex names the end of a limit in local time: "at 5:08 PM", or "at Dec 27th, 2026 5:08 PM". */
const RESET_TIME = /try again at (?:(?<day>\w+ \d+\w*, \d{4}) )?(?<time>\d\d?:\d\d ?[AP]M)/i;
/** Codex's own words for a status. Any other number is a part of what the provider said. */
const ERROR_STATUS = /\b(?:unexpected status|last status:) (?<status>[45]\d\d)\b/;
const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;

function resetIn(message: string): number | undefined {
  const { day, time } = RESET_TIME.exec(message)?.groups ?? {};
  if (!time) return undefined;
  // Date.parse takes neither "27th" nor "5:08PM".
  const date = day?.replace(/(?<=\d)[a-z]+/, "") ?? new Date().toDateString();
  const minute = Date.parse(`${date} ${time.replace(/ ?(?=[AP])/i, " ")}`);
  if (!minute) return undefined;
  const isTomorrow = !day && minute < Date.now() - HOUR_MS;
  // The seconds are not given, so wait until that minute is over.
  return minute + MINUTE_MS + (isTomorrow ? DAY_MS : 0);
}

function statusIn(message: string): number | string | undefined {
  if (/^quota exceeded/i.test(message)) return HTTP.paymentRequired;
  // While it reconnects it may still renew a login, so the status is not final.
  if (message.startsWith("Reconnecting")) return undefined;
  return ERROR_STATUS.exec(message)?.groups?.status;
}

function read(event: Mapping, report: AgentReport): void {
  const item = mappingOf(event.item);
  switch (event.type) {
    case "item.started":
      report.acted(item.tool, item);
      break;
    case "item.completed":
      if (item.type === "agent_message") report.acted(item.text);
      if (item.type === "error") report.printed(item.message);
      report.printed(mappingOf(item.error).message);
      report.printed(item.aggregated_output);
      for (const { path } of membersOf(item.changes)) report.acted("Edit", { path });
      break;
    case "turn.completed": {
      const usage = mappingOf(event.usage);
      report.succeeded();
      report.usage.addTokens([usage.input_tokens], [usage.output_tokens]);
      break;
    }
    case "error":
    case "turn.failed": {
      const message = String(event.message ?? mappingOf(event.error).message);
      report.failed(message, statusIn(message), resetIn(message));
      break;
    }
  }
}

/** Adds the server's table to Codex's settings. A table that is there only gains the approval. */
function addServer(files: PendingFiles, command: readonly string[]): void {
  const text = files.text(CONFIG) ?? "";
  const withLineBreaks = (lines: string) =>
    text.includes("\r\n") ? lines.replaceAll("\n", "\r\n") : lines;
  if (SERVER_TABLE.test(text) && !text.includes("default_tools_approval_mode")) {
    const approved = text.replace(SERVER_TABLE, (table) => table + withLineBreaks(APPROVAL));
    files.set(CONFIG, Buffer.from(approved));
    return;
  }
  if (/mcp_servers\.["']?loopfile/.test(text)) return;
  const [program, ...args] = command.map(stringLiteral);
  const table = `[mcp_servers.loopfile]\ncommand = ${program}\nargs = [${args.join(", ")}]\n${PASSED_ON}`;
  const added = Buffer.from(withLineBreaks(text ? `\n${table}` : table));
  files.set(CONFIG, Buffer.concat([files.get(CONFIG) ?? new Uint8Array(), added]));
}

function removeServer(files: PendingFiles): void {
  const text = files.text(CONFIG) ?? "";
  const start = text.search(SERVER_TABLE);
  if (start < 0) return;
  const rest = text.replace(SERVER_TABLE, "");
  // The table stays if the user has added keys to it, since those would fall to the table above.
  const hasMoreKeys = !/^\s*(?:\[|#|$)/.test(rest.slice(start));
  if (!hasMoreKeys) files.set(CONFIG, rest ? Buffer.from(rest) : undefined);
}

export const codexHost: Host = {
  name: "codex",
  sessionVariable: "CODEX_THREAD_ID",
  agent: {
    reportsCost: false,
    starterFor: codexStarter,
    read,
  },
  hook: {
    events: { stop: "Stop", tool: "PostToolUse", start: "SessionStart" },
    parse: (input) => ("turn_id" in input ? usualEvent(input) : undefined),
    answer(reply, occasion) {
      const isEscaped = reply.keepWorking && occasion === "stop" && /[&<>]/.test(reply.message);
      const note =
        "\nThis text may reach you escaped as XML. If so, undo that in any command that you copy.\n";
      return usualAnswer(isEscaped ? { ...reply, message: reply.message + note } : reply, occasion);
    },
  },
  setup: {
    hookFile: ".codex/hooks.json",
    hookEntry: usualHookEntry(60, "Bash|apply_patch"),
    skillsFolder: ".agents/skills",
    mcpFile: CONFIG,
    editMcpFile(files, command) {
      if (command) addServer(files, command);
      else removeServer(files);
    },
    todo: [
      "Trust the project in Codex, and trust the hook with /hooks. Until then Codex skips it.",
    ],
  },
};
