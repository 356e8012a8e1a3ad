import { dirname, join } from "node:path";
import { timestamp } from "../model/time.ts";
import { clip } from "../model/words.ts";
import { escapeMarkdown } from "../syntax/markdown-text.ts";
import type { Loaded } from "./load.ts";
import { fileNameOf } from "./records.ts";
import { maskSecrets } from "./secrets.ts";

export function progressFileOf(plan: string): string {
  return join(dirname(plan), "task-loop-progress.md");
}

export function logFileOf({ plan, file, project, key }: Loaded): string {
  if (plan.format === "task-loop") return progressFileOf(file);
  return join(project.own, "logs", `${fileNameOf(key)}.md`);
}

/** One line of a log, whatever the text holds. */
export function logLine(now: number, text: string): string {
  return `- ${timestamp(now - (now % 1000))} ${escapeMarkdown(clip(maskSecrets(text), 600))}`;
}
