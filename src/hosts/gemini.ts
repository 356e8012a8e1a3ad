import { type Host, usualAnswer, usualEvent, usualHookEntry } from "./host.ts";

export const geminiHost: Host = {
  name: "gemini",
  hookFile: ".gemini/settings.json",
  hookEntry: usualHookEntry(60_000),
  event: "AfterAgent",
  rootVariable: "GEMINI_PROJECT_DIR",
  skillsFolder: ".agents/skills",
  mcpFile: ".gemini/settings.json",
  todo: ["Restart Gemini CLI, and trust the folder if it asks."],
  parse: (input) => (input.hook_event_name === "AfterAgent" ? usualEvent(input) : undefined),
  answer: usualAnswer,
};
