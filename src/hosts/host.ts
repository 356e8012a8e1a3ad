import type { Mapping } from "../checker/syntax/data.ts";
import { type AgentProfile, membersOf } from "./agent.ts";
import type { PendingFiles } from "./install/pending-files.ts";

/** All that Loopfile knows about one agent host. */
export interface Host {
  name: string;
  /** The variable that holds the conversation's id in the agent's shell. */
  sessionVariable?: string;
  /** A variable that it sets in its agent's shell, and that names no conversation. */
  shellVariable?: string;
  /** For `run --agent`. The program has the host's name. */
  agent?: AgentProfile;
  hook?: HookProtocol;
  setup?: Setup;
}

/**
 * Why a hook is called: the agent tries to stop, it has used a tool, its conversation starts again,
 * or the host has given it up, after an error or at its own end.
 */
export type Occasion = "stop" | "tool" | "start" | "failure" | "end";

export interface HookProtocol {
  /** The host's names for the events. */
  events: { stop: string } & Partial<Record<Occasion, string>>;
  /** The variable that holds the project's root while a hook runs. */
  rootVariable?: string;
  /** Reads an event, but only one that this host has sent: hosts share names of events. */
  parse(input: Mapping): HookEvent | undefined;
  answer(reply: Reply, occasion: Occasion): object;
}

/** What `install` writes. Paths are from the project root. */
export interface Setup {
  /** The settings file that holds the hook; keys that it must have; and the hook's entry in it. */
  hookFile: string;
  hookFileKeys?: Mapping;
  hookEntry?(command: string, occasion: Occasion): object;
  /** For a host whose hook is a file of code instead: its text. */
  hookScript?(program: readonly string[]): string;
  skillsFolder: string;
  mcpFile: string;
  /**
   * Where the server stands in that JSON file, and its entry. By default it is under `mcpServers`.
   */
  mcpEntry?(command: readonly string[]): [path: string[], entry: Mapping];
  /** For a file that is no JSON: adds the MCP server's command, or without one removes it. */
  editMcpFile?(files: PendingFiles, command?: readonly string[]): void;
  /** What the user still has to do after an installation. */
  todo: string[];
}

export interface HookEvent {
  /** Null when the host names none. */
  session: string | null;
  /** The folders that the conversation may be working in. */
  folders: string[];
  /** Equal for two deliveries of one event. With `hasTurnId`, it is seldom equal for two events. */
  turn: string;
  hasTurnId: boolean;
  /** The file in which the host keeps the conversation. */
  transcript: string | null;
  lastWords: string | null;
  /** Whether a command that the agent started is still running. */
  isWaiting: boolean;
}

/**
 * What the hook has decided: `message` is for the agent when it is to keep working, and for the
 * user when not.
 */
export interface Reply {
  keepWorking: boolean;
  message: string;
}

export function textIn(input: Mapping, key: string): string | null {
  return typeof input[key] === "string" && input[key] !== "" ? input[key] : null;
}

/** Reads the keys that the hosts share. `turnKey` names the turn's id. */
export function usualEvent(input: Mapping, turnKey = "turn_id"): HookEvent {
  const roots = Array.isArray(input.workspace_roots) ? input.workspace_roots : [];
  const turnId = textIn(input, turnKey);
  const lastWords = textIn(input, "last_assistant_message") ?? textIn(input, "prompt_response");
  return {
    session: textIn(input, "session_id"),
    folders: [input.cwd, ...roots].filter((folder) => typeof folder === "string"),
    turn: JSON.stringify([turnId, input.loop_count, input.stop_hook_active, lastWords]),
    hasTurnId: turnId !== null,
    transcript: textIn(input, "transcript_path"),
    lastWords,
    isWaiting: membersOf(input.background_tasks).some(
      ({ status = "running" }) => status === "running" || status === "pending",
    ),
  };
}

export function usualAnswer({ keepWorking, message }: Reply, occasion: Occasion): object {
  if (keepWorking && occasion === "start")
    return { hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: message } };
  if (keepWorking) return { decision: "block", reason: message };
  return message ? { systemMessage: message } : {};
}

/**
 * `timeout` is in the host's own unit, and `tools` matches the names of those that can change a
 * file.
 */
export function usualHookEntry(
  timeout: number,
  tools: string,
): (command: string, occasion: Occasion) => object {
  return (command, occasion) => ({
    ...(occasion === "tool" && { matcher: tools }),
    hooks: [{ type: "command", command, timeout }],
  });
}
