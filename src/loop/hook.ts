import { callOf } from "../store/call.ts";
import { env } from "../store/environment.ts";
import { realPath, statOf } from "../store/files.ts";
import { projectAt } from "../store/project.ts";
import { settingsFile } from "../store/records.ts";
import { ALLOW, outputFor, type Reply, type StopEvent, stopEventOf } from "./hosts.ts";
import { loopFileOf, workerLoopFile } from "./places.ts";

/** The JSON object that answers a host's stop event. It never throws: a hook that fails must not trap a conversation. */
export async function answerHook(input: unknown): Promise<object> {
  const event = stopEventOf(input);
  if (!event || env("LOOPFILE_RUN")) return {};
  try {
    return outputFor(event, await replyTo(event));
  } catch (error) {
    return outputFor(event, {
      keepWorking: false,
      message: `Loopfile let the agent stop, but the work may not be done: ${(error as Error).message}`,
    });
  }
}

async function replyTo(event: StopEvent): Promise<Reply> {
  const named = [...event.folders, env("CLAUDE_PROJECT_DIR") ?? env("GEMINI_PROJECT_DIR") ?? []]
    .flat()
    .filter((folder) => statOf(folder)?.isDirectory());
  const folders = event.folders.length > 0 ? named : [...named, "."];
  for (const cwd of folders.map(realPath)) {
    const project = projectAt(cwd, cwd);
    if (statOf(loopFileOf(project))) {
      const reply = (await import("./armed.ts")).replyArmed(event, project, callOf({ cwd }));
      if (reply) return reply;
    }
    const mayLoop = statOf(workerLoopFile()) || (env("LOOPFILE_WORKER") && statOf(settingsFile(project)));
    const reply = mayLoop && (await import("./worker-reply.ts")).replyWorker(event, project, callOf({ cwd }));
    if (reply) return reply;
  }
  return ALLOW;
}
