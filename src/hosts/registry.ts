import { isMapping } from "../checker/syntax/data.ts";
import { env } from "../system/environment.ts";
import { claudeHost } from "./claude.ts";
import { codexHost } from "./codex.ts";
import { copilotHost } from "./copilot.ts";
import { cursorHost } from "./cursor.ts";
import { geminiHost } from "./gemini.ts";
import { type HookEvent, type HookProtocol, type Host, type Occasion, textIn } from "./host.ts";
import { opencodeHost } from "./opencode.ts";

/**
 * Every host. They are asked from last to first, and Claude Code takes any event that no other has
 * claimed.
 */
export const HOSTS: readonly Host[] = [
  claudeHost,
  codexHost,
  geminiHost,
  cursorHost,
  opencodeHost,
  copilotHost,
];
export const AGENT_NAMES = HOSTS.flatMap(({ name, agent }) => (agent ? name : []));
export const HOOKS = HOSTS.flatMap(({ hook }) => hook ?? []);

/** Nothing for an event that a loop has no use for. */
export function hookEventOf(
  input: unknown,
): { hook: HookProtocol; occasion: Occasion; event: HookEvent } | undefined {
  // With these statuses the user has interrupted, or the host has failed.
  if (!isMapping(input) || input.status === "aborted" || input.status === "error") return undefined;
  const occasion = occasionOf(textIn(input, "hook_event_name"));
  if (!occasion) return undefined;
  for (const hook of HOOKS.toReversed()) {
    const event = hook.parse(input);
    if (event) return { hook, occasion, event };
  }
  return undefined;
}

/** An event without a name is taken to be a stop. */
function occasionOf(eventName: string | null): Occasion | undefined {
  if (eventName === null) return "stop";
  for (const { events } of HOOKS)
    for (const [occasion, name] of Object.entries(events))
      if (name === eventName) return occasion as Occasion;
  return undefined;
}

/** The conversation whose agent started this process. It is unknown if one host runs in another. */
export function callingSession(): string | undefined {
  const [session, ...others] = HOSTS.flatMap(
    ({ sessionVariable }) => (sessionVariable && env(sessionVariable)) || [],
  );
  return others.length === 0 ? session : undefined;
}
