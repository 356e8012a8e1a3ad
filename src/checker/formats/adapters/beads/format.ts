import { shellWord } from "../../../base/words.ts";
import type { Task } from "../../../model/plan.ts";
import type { State } from "../../../model/state.ts";
import type { FormatDefinition } from "../../definition.ts";
import type { Issue } from "./issue.ts";
import { readIssues } from "./read.ts";

const USUAL_PLACE = ".beads/issues.jsonl";
const FLAGS = { todo: "open", in_progress: "in_progress", blocked: "blocked" };

/** `bd` changes its database, and by default leaves the file as it was. */
function ownCommand(task: Task | null, state: State, path: string): string {
  // Closing a gate would let through the work that waits for a person.
  if (task && (task.source as Issue).type === "gate") return `bd gate show ${shellWord(task.id)}`;
  const file = path === "-" ? USUAL_PLACE : path;
  return `${changeCommand(task, state)} && bd export -o ${shellWord(file)}`;
}

function changeCommand(task: Task | null, state: State): string {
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
  places: [USUAL_PLACE],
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
