import { stringLiteral } from "../syntax/data.ts";
import { type Host, usualAnswer, usualEvent, usualHookEntry } from "./host.ts";

/** Codex gives a server only the environment variables that are listed. */
const PASSED_ON = 'env_vars = ["LOOPFILE_WORKER", "LOOPFILE_REMOTE"]\n';
const SERVER_TABLE = /(?:\r?\n)?^\[mcp_servers\.loopfile\]\r?\n(?:(?:command|args|env_vars) = .*\r?\n)*/m;
const CONFIG = ".codex/config.toml";

export const codexHost: Host = {
  name: "codex",
  hookFile: ".codex/hooks.json",
  hookEntry: usualHookEntry(60),
  event: "Stop",
  skillsFolder: ".agents/skills",
  mcpFile: CONFIG,
  editMcpFile(files, command) {
    const text = files.text(CONFIG) ?? "";
    if (!command) {
      const rest = text.replace(SERVER_TABLE, "");
      // The table stays if the user has added keys to it, since those would fall to the table above.
      const isWhole = /^\s*(?:\[|#|$)/.test(rest.slice(text.search(SERVER_TABLE)));
      if (isWhole && rest !== text) files.set(CONFIG, rest ? Buffer.from(rest) : undefined);
    } else if (!/mcp_servers\.["']?loopfile/.test(text)) {
      const [program, ...args] = command.map(stringLiteral);
      const table = `${text ? "\n" : ""}[mcp_servers.loopfile]\ncommand = ${program}\nargs = [${args.join(", ")}]\n${PASSED_ON}`;
      const added = Buffer.from(text.includes("\r\n") ? table.replaceAll("\n", "\r\n") : table);
      files.set(CONFIG, Buffer.concat([files.get(CONFIG) ?? new Uint8Array(), added]));
    }
  },
  todo: ["Trust the project in Codex, and trust the hook with /hooks. Until then Codex skips it."],
  parse: (input) => ("turn_id" in input ? usualEvent(input) : undefined),
  answer: usualAnswer,
};
