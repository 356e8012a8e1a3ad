import { type Host, usualAnswer, usualEvent, usualHookEntry } from "./host.ts";

export const claudeHost: Host = {
  name: "claude",
  hookFile: ".claude/settings.json",
  hookEntry: usualHookEntry(60),
  event: "Stop",
  rootVariable: "CLAUDE_PROJECT_DIR",
  skillsFolder: ".claude/skills",
  mcpFile: ".mcp.json",
  todo: [
    "Restart Claude Code, or review the hook with /hooks.",
    "Claude Code ends a turn after 8 blocks in a row; CLAUDE_CODE_STOP_HOOK_BLOCK_CAP=0 lifts that.",
  ],
  parse: (input) => usualEvent(input),
  answer: usualAnswer,
};
