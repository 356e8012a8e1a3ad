import { isMapping } from "../syntax/data.ts";
import { claudeHost } from "./claude.ts";
import { codexHost } from "./codex.ts";
import { cursorHost } from "./cursor.ts";
import { geminiHost } from "./gemini.ts";
import { type Host, type StopEvent, textIn } from "./host.ts";

/** Every host. They are asked from last to first, and Claude Code takes any event that no other has claimed. */
export const HOSTS: readonly Host[] = [claudeHost, codexHost, geminiHost, cursorHost];

/** Nothing for an event that is not a conversation's own attempt to stop. */
export function stopEventOf(input: unknown): { host: Host; event: StopEvent } | undefined {
  // With these statuses the user has interrupted, or the host has failed.
  if (!isMapping(input) || input.status === "aborted" || input.status === "error") return undefined;
  const name = textIn(input, "hook_event_name");
  if (name && !HOSTS.some(({ event }) => event === name)) return undefined;
  const host = HOSTS.findLast((each) => each.parse(input));
  return host && { host, event: host.parse(input) as StopEvent };
}
