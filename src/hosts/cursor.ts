import { type Host, textIn, usualEvent } from "./host.ts";

export const cursorHost: Host = {
  name: "cursor",
  shellVariable: "CURSOR_AGENT",
  hook: {
    events: { stop: "stop" },
    rootVariable: "CURSOR_PROJECT_DIR",
    parse(input) {
      const conversation = textIn(input, "conversation_id");
      if (!conversation && !textIn(input, "cursor_version") && input.hook_event_name !== "stop")
        return undefined;
      const event = usualEvent(input, "generation_id");
      return { ...event, session: conversation ?? event.session };
    },
    answer: ({ keepWorking, message }, occasion) =>
      keepWorking && occasion === "stop" ? { followup_message: message } : {},
  },
  setup: {
    hookFile: ".cursor/hooks.json",
    hookFileKeys: { version: 1 },
    hookEntry: (command) => ({ command, timeout: 60, loop_limit: null }),
    skillsFolder: ".agents/skills",
    mcpFile: ".cursor/mcp.json",
    todo: [
      'Reload Cursor. It shows no message when a loop ends; "loopfile loop status" says why it did.',
    ],
  },
};
