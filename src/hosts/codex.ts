import { type Mapping, stringLiteral } from "../checker/syntax/data.ts";
import { type AgentReport, eachWith, mappingOf, membersOf, unlessGiven } from "./agent.ts";
import { type Host, usualAnswer, usualEvent, usualHookEntry } from "./host.ts";

/** Codex gives a server only the variables that are listed, and `codex exec` cancels a tool that is not approved. */
const APPROVAL = 'default_tools_approval_mode = "approve"\n';
const PASSED_ON = `env_vars = ["LOOPFILE_WORKER", "LOOPFILE_REMOTE"]\n${APPROVAL}`;
const SERVER_TABLE =
  /(?:\r?\n)?^\[mcp_servers\.loopfile\]\r?\n(?:(?:command|args|env_vars|default_tools_approval_mode) = .*\r?\n)*/m;
const CONFIG = ".codex/config.toml";
const SANDBOX_FLAGS = [
  "-s",
  "--sandbox",
  "--dangerously-bypass-approvals-and-sandbox",
  "--yolo",
  "--full-auto",
  "--approve-for-me",
];

/** Codex names the end of a limit in local time: "at 5:08 PM", or "at Dec 27th, 2026 5:08 PM". */
function resetIn(message: string): number | undefined {
  const [, day, time] =
    /try again at (?:(\w+ \d+\w*, \d{4}) )?(\d\d?:\d\d ?[AP]M)/i.exec(message) ?? [];
  const minute = Date.parse(
    `${day?.replace(/(?<=\d)[a-z]+/, "") ?? new Date().toDateString()} ${time?.replace(/ ?(?=[AP])/i, " ")}`,
  );
  // The seconds are left out, and a time of day that is long past is tomorrow's.
  return minute
    ? minute + 60_000 + (!day && minute < Date.now() - 3_600_000 ? 86_400_000 : 0)
    : undefined;
}

function read(event: Mapping, report: AgentReport): void {
  const [item, usage] = [mappingOf(event.item), mappingOf(event.usage)];
  if (event.type === "item.started") report.acted(item.tool, item);
  if (event.type === "item.completed" && item.type === "agent_message") report.acted(item.text);
  if (event.type === "item.completed") report.printed(item.aggregated_output);
  for (const { path } of event.type === "item.completed" ? membersOf(item.changes) : [])
    report.acted("Edit", { path });
  if (event.type === "turn.completed") {
    report.acted("");
    report.addTokens([usage.input_tokens], [usage.output_tokens]);
  }
  if (event.type !== "error" && event.type !== "turn.failed") return;
  const message = String(event.message ?? mappingOf(event.error).message);
  // While it reconnects, it may still renew a login.
  const status = /^Reconnecting/.test(message)
    ? undefined
    : /(?<![\w.:/-])[45]\d\d(?![\w/-])/.exec(message)?.[0];
  report.failed(message, /^quota exceeded/i.test(message) ? 402 : status, resetIn(message));
}

export const codexHost: Host = {
  name: "codex",
  sessionVariable: "CODEX_THREAD_ID",
  agent: {
    reportsCost: false,
    argumentsFor: (setup) => [
      ...["exec", "--json"],
      ...unlessGiven(setup, ["--skip-git-repo-check"], ["--skip-git-repo-check"]),
      ...unlessGiven(setup, SANDBOX_FLAGS, ["--sandbox", "workspace-write"]),
      ...eachWith("--add-dir", setup.writable),
      ...setup.given,
    ],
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
      const text = files.text(CONFIG) ?? "";
      if (!command) {
        const rest = text.replace(SERVER_TABLE, "");
        // The table stays if the user has added keys to it, since those would fall to the table above.
        const isWhole = /^\s*(?:\[|#|$)/.test(rest.slice(text.search(SERVER_TABLE)));
        if (isWhole && rest !== text) files.set(CONFIG, rest ? Buffer.from(rest) : undefined);
      } else if (SERVER_TABLE.test(text) && !text.includes("default_tools_approval_mode")) {
        // The first release wrote the table without it.
        const lineBreak = text.includes("\r\n") ? "\r\n" : "\n";
        files.set(
          CONFIG,
          Buffer.from(
            text.replace(SERVER_TABLE, (table) => table + APPROVAL.replace("\n", lineBreak)),
          ),
        );
      } else if (!/mcp_servers\.["']?loopfile/.test(text)) {
        const [program, ...args] = command.map(stringLiteral);
        const table = `${text ? "\n" : ""}[mcp_servers.loopfile]\ncommand = ${program}\nargs = [${args.join(", ")}]\n${PASSED_ON}`;
        const added = Buffer.from(text.includes("\r\n") ? table.replaceAll("\n", "\r\n") : table);
        files.set(CONFIG, Buffer.concat([files.get(CONFIG) ?? new Uint8Array(), added]));
      }
    },
    todo: [
      "Trust the project in Codex, and trust the hook with /hooks. Until then Codex skips it.",
    ],
  },
};
