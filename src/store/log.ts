import { dirname, join } from "node:path";
import { timestamp } from "../checker/base/time.ts";
import { clip, fileNameOf } from "../checker/base/words.ts";
import { escapeMarkdown, unescapeMarkdown } from "../checker/syntax/markdown-text.ts";
import { textIfPresent } from "../system/files.ts";
import { maskSecrets } from "../system/secrets.ts";
import type { LoadedPlan } from "./load.ts";

export function logFileOf({ format, file, project, key }: LoadedPlan): string {
  return format?.logFile
    ? join(dirname(file), format.logFile)
    : join(project.own, "logs", `${fileNameOf(key)}.md`);
}

/** One line of a log, whatever the text holds. */
export function logLine(now: number, text: string, length = 600): string {
  return `- ${timestamp(now - (now % 1000))} ${escapeMarkdown(clip(maskSecrets(text), length))}`;
}

export const LONGEST_LESSON = 1000;

/**
 * `lesson` is `ID: TEXT`. The line names no worker, so that no other line of the log can look like
 * it.
 */
export function lessonLine(now: number, lesson: string): string {
  return logLine(now, `Lesson from ${lesson}`, 2 * LONGEST_LESSON);
}

export function lessonIn(line: string): string | undefined {
  const lesson = /^- \S+ Lesson from (.*\S)/.exec(line)?.[1];
  return lesson && unescapeMarkdown(lesson);
}

/** The lessons in a plan's log, the oldest first. */
export function lessonsOf(loaded: LoadedPlan): string[] {
  return textIfPresent(logFileOf(loaded))
    .split("\n")
    .flatMap((line) => lessonIn(line) ?? []);
}
