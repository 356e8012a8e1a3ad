import { dirname, join } from "node:path";
import { timestamp } from "../model/time.ts";
import { clip, fileNameOf } from "../model/words.ts";
import { escapeMarkdown } from "../syntax/markdown-text.ts";
import { maskSecrets } from "../system/secrets.ts";
import type { LoadedPlan } from "./load.ts";

export function logFileOf({ format, file, project, key }: LoadedPlan): string {
  return format?.logFile ? join(dirname(file), format.logFile) : join(project.own, "logs", `${fileNameOf(key)}.md`);
}

/** One line of a log, whatever the text holds. */
export function logLine(now: number, text: string): string {
  return `- ${timestamp(now - (now % 1000))} ${escapeMarkdown(clip(maskSecrets(text), 600))}`;
}
