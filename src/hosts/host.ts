import type { Mapping } from "../syntax/data.ts";
import type { PendingFiles } from "./install/pending-files.ts";

/** All that Loopfile knows about one agent host. */
export interface Host {
  name: string;
  /** The settings file that holds the hook, from the project root; keys that it must have; and the hook's entry in it. */
  hookFile: string;
  hookFileKeys?: Mapping;
  hookEntry(command: string): object;
  /** The name of the event that is sent when the agent tries to stop. */
  event: string;
  /** The variable that holds the project's root while a hook runs. */
  rootVariable?: string;
  skillsFolder: string;
  mcpFile: string;
  /** Adds the MCP server's command, or without one removes it. By default the file is JSON, with `mcpServers`. */
  editMcpFile?(files: PendingFiles, command?: readonly string[]): void;
  /** What the user still has to do after an installation. */
  todo: string[];
  /** Reads an event, but only one that this host has sent: hosts share names of events. */
  parse(input: Mapping): StopEvent | undefined;
  answer(reply: Reply): object;
}

/** What a host says when its agent tries to stop. */
export interface StopEvent {
  /** Null when the host names none. */
  session: string | null;
  /** The folders that the conversation may be working in. */
  folders: string[];
  /** Equal for two deliveries of one event; null when the host gives no turn id. */
  turn: string | null;
}

/** What the hook has decided: `message` is for the agent when it is to keep working, and for the user when not. */
export interface Reply {
  keepWorking: boolean;
  message: string;
}

export function textIn(input: Mapping, key: string): string | null {
  return typeof input[key] === "string" && input[key] !== "" ? input[key] : null;
}

/** Reads the keys that the hosts share. `turnKey` names the turn's id. */
export function usualEvent(input: Mapping, turnKey = "turn_id"): StopEvent {
  const roots = Array.isArray(input.workspace_roots) ? input.workspace_roots : [];
  const turnId = textIn(input, turnKey);
  return {
    session: textIn(input, "session_id"),
    folders: [input.cwd, ...roots].filter((folder) => typeof folder === "string"),
    turn: turnId && JSON.stringify([turnId, input.loop_count, input.stop_hook_active, input.last_assistant_message]),
  };
}

export function usualAnswer({ keepWorking, message }: Reply): object {
  if (keepWorking) return { decision: "block", reason: message };
  return message ? { systemMessage: message } : {};
}

/** `timeout` is in the host's own unit. */
export function usualHookEntry(timeout: number): Host["hookEntry"] {
  return (command) => ({ hooks: [{ type: "command", command, timeout }] });
}
