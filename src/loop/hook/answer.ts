import type { HookEvent, Occasion, Reply } from "../../hosts/host.ts";
import { HOOKS, hookEventOf } from "../../hosts/registry.ts";
import { type Project, projectOf, settingsFile } from "../../store/root.ts";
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
const KEPT_START = 6000;
const KEPT_END = 2990;

/**
 * The JSON object that answers a host's event. It never throws: a hook that fails must not trap a
 * conversation.
 */
export async function answerHook(input: unknown): Promise<object> {
  const sent = hookEventOf(input);
  if (!sent || env("LOOPFILE_RUN")) return {};
  const { event, occasion, hook } = sent;
  const reply = await replyTo(event, occasion).catch((error) => replyToError(error, occasion));
  return hook.answer({ ...reply, message: shortened(reply.message) }, occasion);
}

function replyToError(error: Error, occasion: Occasion): Reply {
  const message = `Loopfile let the agent stop, but the work may not be done: ${error.message}`;
  return { keepWorking: false, message: occasion === "stop" ? message : "" };
}

/** The end of a prompt says how to report, so a long one loses its middle. */
function shortened(message: string): string {
  if (message.length <= LONGEST_MESSAGE) return message;
  return `${message.slice(0, KEPT_START)}\n…\n${message.slice(-KEPT_END)}`;
}

/** The code for loops is imported only when one may exist, which keeps every other stop fast. */
async function replyTo(event: HookEvent, occasion: Occasion): Promise<Reply> {
  for (const cwd of foldersOf(event)) {
    const project = projectOf({ cwd });
    if (mayHaveArmedLoop(project)) {
      const { replyArmed } = await import("./armed-reply.ts");
      const reply = replyArmed(event, occasion, project, cwd);
      if (reply) return reply;
    }
    if (occasion === "stop" && mayHaveWorkerLoop(project)) {
      const { replyWorker } = await import("./worker-reply.ts");
      const reply = replyWorker(event, project, cwd);
      if (reply) return reply;
    }
  }
  return { keepWorking: false, message: "" };
}

/**
 * Where to look for a loop: the event's folders, the host's project root, or else the present one.
 */
function foldersOf(event: HookEvent): string[] {
  const root = HOOKS.map(({ rootVariable }) => rootVariable && env(rootVariable)).find(Boolean);
  const named = root ? [...event.folders, root] : event.folders;
  const folders = named.filter((folder) => statOf(folder)?.isDirectory());
  if (event.folders.length === 0) folders.push(".");
  return folders.map(realPath);
}

function mayHaveArmedLoop(project: Project): boolean {
  return Boolean(
    statOf(loopFileOf(project)) ||
      statOf(moreLoopsFolderOf(project)) ||
      attempt(() => statOf(armedSignOf(project))),
  );
}

function mayHaveWorkerLoop(project: Project): boolean {
  return Boolean(
    statOf(workerLoopFile()) ||
      statOf(moreWorkerLoopsFolder()) ||
      (env("LOOPFILE_WORKER") && statOf(settingsFile(project))),
  );
}
