export interface Host {
  hookFile: string;
  event: string;
  /** In the host's own unit. */
  timeout: number;
  /** The variable that holds the project's root while a hook runs. */
  rootVariable?: string;
  skills: string;
  mcpFile: string;
  /** What the user still has to do. */
  todo: string[];
}

export const HOSTS: Readonly<Record<string, Host>> = {
  claude: {
    hookFile: ".claude/settings.json",
    event: "Stop",
    timeout: 60,
    rootVariable: "CLAUDE_PROJECT_DIR",
    skills: ".claude/skills",
    mcpFile: ".mcp.json",
    todo: [
      "Restart Claude Code, or review the hook with /hooks.",
      "Claude Code ends a turn after 8 blocks in a row; CLAUDE_CODE_STOP_HOOK_BLOCK_CAP=0 lifts that.",
    ],
  },
  codex: {
    hookFile: ".codex/hooks.json",
    event: "Stop",
    timeout: 60,
    skills: ".agents/skills",
    mcpFile: ".codex/config.toml",
    todo: ["Trust the project in Codex, and trust the hook with /hooks. Until then Codex skips it."],
  },
  gemini: {
    hookFile: ".gemini/settings.json",
    event: "AfterAgent",
    timeout: 60_000,
    rootVariable: "GEMINI_PROJECT_DIR",
    skills: ".agents/skills",
    mcpFile: ".gemini/settings.json",
    todo: ["Restart Gemini CLI, and trust the folder if it asks."],
  },
  cursor: {
    hookFile: ".cursor/hooks.json",
    event: "stop",
    timeout: 60,
    rootVariable: "CURSOR_PROJECT_DIR",
    skills: ".agents/skills",
    mcpFile: ".cursor/mcp.json",
    todo: ['Reload Cursor. It shows no message when a loop ends; "loopfile loop status" says why it did.'],
  },
};
