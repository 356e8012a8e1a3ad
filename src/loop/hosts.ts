import { isMapping } from "../syntax/data.ts";

/** What a host says when its agent tries to stop. */
export interface StopEvent {
  isCursor: boolean;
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

export const ALLOW: Reply = { keepWorking: false, message: "" };
/** Claude Code moves longer output to a file. */
const LONGEST_MESSAGE = 9000;

/** Nothing for an event that is not a conversation's own attempt to stop. */
export function stopEventOf(input: unknown): StopEvent | undefined {
  if (!isMapping(input)) return undefined;
  const text = (key: string) => (typeof input[key] === "string" && input[key] !== "" ? input[key] : null);
  if (!["Stop", "stop", "AfterAgent"].includes(text("hook_event_name") ?? "Stop")) return undefined;
  // The user has interrupted, or the host has failed.
  if (input.status === "aborted" || input.status === "error") return undefined;
  const roots = Array.isArray(input.workspace_roots) ? input.workspace_roots : [];
  const turnId = text("turn_id") ?? text("generation_id");
  return {
    isCursor: text("conversation_id") !== null || text("cursor_version") !== null || input.hook_event_name === "stop",
    session: text("conversation_id") ?? text("session_id"),
    folders: [input.cwd, ...roots].filter((folder) => typeof folder === "string"),
    turn: turnId && JSON.stringify([turnId, input.loop_count, input.stop_hook_active, input.last_assistant_message]),
  };
}

export function outputFor({ isCursor }: StopEvent, { keepWorking, message }: Reply): object {
  // The end of a prompt says how to report, so the middle is what goes.
  const text =
    message.length > LONGEST_MESSAGE
      ? `${message.slice(0, LONGEST_MESSAGE - 3000)}\n…\n${message.slice(-2990)}`
      : message;
  if (isCursor) return keepWorking ? { followup_message: text } : {};
  if (keepWorking) return { decision: "block", reason: text };
  return text ? { systemMessage: text } : {};
}
