import { isMapping } from "../checker/syntax/data.ts";
import { env } from "../system/environment.ts";
import { claudeHost } from "./claude.ts";
import { codexHost } from "./codex.ts";
import { copilotHost } from "./copilot.ts";
import { cursorHost } from "./cursor.ts";
import { geminiHost } from "./gemini.ts";
import { type HookEvent, type HookProtocol, type Host, type Occasion, textIn } from "./host.ts";
import { opencodeHost } from "./opencode.ts";

/** Every host. They are asked from last to first, and Claude Code takes any event that no other has claimed. */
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
  const name = textIn(input, "hook_event_name");
  const occasion = name
    ? HOOKS.flatMap(({ events }) => Object.entries(events)).find(([, each]) => each === name)?.[0]
    : "stop";
  const hook = occasion ? HOOKS.findLast((each) => each.parse(input)) : undefined;
  return hook && { hook, occasion: occasion as Occasion, event: hook.parse(input) as HookEvent };
}

/** The conversation whose agent has started this process. One host inside another leaves that open. */
export function callingSession(): string | undefined {
  const [session, ...others] = HOSTS.flatMap(
    ({ sessionVariable }) => (sessionVariable && env(sessionVariable)) || [],
  );
  return others.length === 0 ? session : undefined;
}
