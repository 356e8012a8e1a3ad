import { shellWord } from "../../../base/words.ts";
import type { Task } from "../../../model/plan.ts";
import type { State } from "../../../model/state.ts";
import type { FormatDefinition } from "../../definition.ts";
import { readIssues } from "./read.ts";

const FLAGS = { todo: "open", in_progress: "in_progress", blocked: "blocked" };

function ownCommand(task: Task | null, state: State): string {
  if (!task) return "bd create TITLE";
  const id = shellWord(task.id);
  return state === "done" || state === "cancelled"
    ? `bd close ${id}`
    : `bd update ${id} --status ${FLAGS[state]}`;
}

export const beadsFormat: FormatDefinition<"beads"> = {
  name: "beads",
  syntax: "jsonl",
  isImported: true,
  isFallback: true,
  speaksForFolder: true,
  names: ["issues.jsonl"],
  places: [".beads/issues.jsonl"],
  whereTasksGo: 'Add one with "bd create".',
  ownCommand,
  detect({ source }, hint) {
    const first = source.text.slice(0, 100_000).trimStart().split("\n", 1)[0] ?? "";
    return (
      !/^\{\s*"version"\s*:/.test(first) &&
      (hint === "own" || (first.includes('"issue_type"') && first.includes('"title"')))
    );
  },
  read: readIssues,
};
