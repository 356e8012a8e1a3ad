import type { HookEvent, Occasion, Reply } from "../../hosts/host.ts";
import { HOOKS, hookEventOf } from "../../hosts/registry.ts";
import { projectOf, settingsFile } from "../../store/root.ts";
import { env } from "../../system/environment.ts";
import { attempt, realPath, statOf } from "../../system/files.ts";
import {
  armedSignOf,
  loopFileOf,
  moreLoopsFolderOf,
  moreWorkerLoopsFolder,
  workerLoopFile,
} from "./places.ts";

/** Claude Code moves longer output to a file. */
const LONGEST_MESSAGE = 9000;

/** The JSON object that answers a host's event. It never throws: a hook that fails must not trap a conversation. */
export async function answerHook(input: unknown): Promise<object> {
  const sent = hookEventOf(input);
  if (!sent || env("LOOPFILE_RUN")) return {};
  const { keepWorking, message } = await replyTo(sent.event, sent.occasion).catch(
    (error: Error) => ({
      keepWorking: false,
      message:
        sent.occasion === "stop"
          ? `Loopfile let the agent stop, but the work may not be done: ${error.message}`
          : "",
    }),
  );
  // The end of a prompt says how to report, so the middle is what goes.
  const shortened = `${message.slice(0, LONGEST_MESSAGE - 3000)}\n…\n${message.slice(-2990)}`;
  return sent.hook.answer(
    { keepWorking, message: message.length > LONGEST_MESSAGE ? shortened : message },
    sent.occasion,
  );
}

/** The loops are loaded only when one may be armed, which keeps every other stop fast. */
async function replyTo(event: HookEvent, occasion: Occasion): Promise<Reply> {
  const root = HOOKS.flatMap(({ rootVariable }) => (rootVariable && env(rootVariable)) || []).slice(
    0,
    1,
  );
  const named = [...event.folders, ...root].filter((folder) => statOf(folder)?.isDirectory());
  for (const cwd of (event.folders.length > 0 ? named : [...named, "."]).map(realPath)) {
    const project = projectOf({ cwd });
    const mayBeArmed =
      statOf(loopFileOf(project)) ||
      statOf(moreLoopsFolderOf(project)) ||
      attempt(() => statOf(armedSignOf(project)));
    const armed =
      mayBeArmed && (await import("./armed-reply.ts")).replyArmed(event, occasion, project, cwd);
    if (armed) return armed;
    const mayLoop =
      statOf(workerLoopFile()) ||
      statOf(moreWorkerLoopsFolder()) ||
      (env("LOOPFILE_WORKER") && statOf(settingsFile(project)));
    const reply =
      mayLoop &&
      occasion === "stop" &&
      (await import("./worker-reply.ts")).replyWorker(event, project, cwd);
    if (reply) return reply;
  }
  return { keepWorking: false, message: "" };
}
