// Written by "loopfile install opencode". It runs "loopfile hook" when a conversation falls idle.
import { execFile } from "node:child_process";

const [program, ...args] = ["loopfile","hook"];

export const Loopfile = async ({ client, directory }) => {
  const failed = new Set();
  const ask = (hook_event_name, session_id) =>
    new Promise((done) => {
      const child = execFile(program, args, { cwd: directory }, (error, out) => done(error ? {} : JSON.parse(out)));
      child.stdin.on("error", () => {}).end(JSON.stringify({ hook_event_name, session_id, cwd: directory }));
    });
  return {
    "shell.env": async ({ sessionID }, { env }) => Object.assign(env, sessionID && { LOOPFILE_SESSION: sessionID }),
    "tool.execute.after": async ({ tool, sessionID }, result) => {
      const { reason } = /bash|edit|write|patch/.test(tool) ? await ask("PostToolUse", sessionID) : {};
      if (reason) result.output += "\n\n" + reason;
    },
    event: async ({ event }) => {
      const id = event.properties?.sessionID;
      if (event.type === "session.error") failed.add(id);
      if (event.type === "session.status" && event.properties.status.type === "busy") failed.delete(id);
      // After an error or Escape the user has the word, and a subagent is no conversation of its own.
      if (event.type !== "session.idle" || failed.has(id)) return;
      if ((await client.session.get({ path: { id } })).data?.parentID) return;
      const { reason, systemMessage: message } = await ask("Stop", id);
      if (reason) await client.session.promptAsync({ path: { id }, body: { parts: [{ type: "text", text: reason }] } });
      else if (message) await client.tui.showToast({ body: { message, variant: "info" } });
    },
  };
};
