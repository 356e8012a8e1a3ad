import { basename, dirname, join } from "node:path";
import type { Task } from "../checker/model/plan.ts";
import { stateOfWord } from "../checker/model/state.ts";
import { unescapeMarkdown } from "../checker/syntax/markdown-text.ts";
import { insertion } from "../checker/syntax/source.ts";
import { MARKDOWN } from "../store/folder-files.ts";
import { afterEdits, applyTaskStates, type LoadedPlan, taskIn } from "../store/load.ts";
import { logFileOf } from "../store/log.ts";
import { receiptOf } from "../store/receipts.ts";
import { applySettings, recordFile } from "../store/records.ts";
import { readMember } from "../store/tree.ts";
import { pathFrom, textIfPresent } from "../system/files.ts";
import { git, namesIn } from "../system/git.ts";
import type { Goal } from "./goal.ts";

// Reads a tree together with the tasks that were finished and archived since a commit.

const IN_ARCHIVE = /^archived?\//;
const LOGGED_CHANGE = /^- \S+ (?:.*?: )??(?<verb>finish|reopen) (?<id>\S+?)(?::\s|\s*$)/;

/** What has happened since the base. */
export interface Since {
  commit: string;
  /** The files that the base lacks, from the project's root. */
  newFiles(): readonly string[];
}

interface Archived {
  /** Its path from the top of the tree. */
  name: string;
  text: string;
}

export function withArchivedTasks(goal: Goal, loaded: LoadedPlan, since: Since): LoadedPlan {
  if (!loaded.format?.tree) return loaded;
  const missing = new Set(goal.tasks.map(({ id }) => id).filter((id) => !taskIn(loaded, id)));
  if (missing.size === 0) return loaded;
  const archived = since
    .newFiles()
    .map((path) => pathFrom(loaded.real, join(loaded.project.root, path)))
    .filter((name) => IN_ARCHIVE.test(name) && MARKDOWN.test(name))
    .map((name) => ({ name, text: textIfPresent(join(loaded.real, name)) }));

  const withAll = withFiles(loaded, archived);
  const finished = archived.filter((file) => {
    const id = withAll.files.find(({ name }) => name === file.name)?.plan.tasks[0]?.id ?? "";
    const task = taskIn(withAll, id);
    return task?.state === "done" && missing.has(task.id) && wasFinished(task, file, loaded, since);
  });
  return withFiles(loaded, finished);
}

function withFiles(loaded: LoadedPlan, files: readonly Archived[]): LoadedPlan {
  if (files.length === 0) return loaded;
  const edits = files.map(({ name, text }) => ({ ...insertion(0, text), file: name }));
  const extended = afterEdits(loaded, edits);
  applySettings(extended.plan, extended.project);
  applyTaskStates(extended);
  return extended;
}

/** A file without a status looks the same in the archive whether it was finished or dropped. */
function wasFinished(task: Task, file: Archived, loaded: LoadedPlan, since: Since): boolean {
  if (task.source.data().status || stateOfWord(basename(dirname(file.name))) === "done")
    return true;
  const receipt = pathFrom(loaded.project.root, recordFile("receipts", loaded, task.id));
  if (receiptOf(loaded, task) && since.newFiles().includes(receipt)) return true;
  return wasCommittedAsDone(file, loaded, since.commit) || isLoggedAsDone(task, loaded);
}

/** Whether the last status folder that a commit since the base put the file into is one for done. */
function wasCommittedAsDone({ name, text }: Archived, loaded: LoadedPlan, commit: string): boolean {
  const flags = ["--format=", "--name-only", "--diff-filter=A", "--no-renames", "--relative", "-z"];
  const added = namesIn(git(loaded.real, ["log", ...flags, `${commit}..HEAD`, "--", "."]));
  const last = added.find((each) => basename(each) === basename(name) && !IN_ARCHIVE.test(each));
  const folder = last?.split("/")[0] ?? "";
  if (!last || !loaded.format?.tree?.taskFolders.includes(folder)) return false;
  const { plan } = readMember(loaded.path, last, Buffer.from(text), { format: loaded.format });
  return plan.tasks[0]?.state === "done";
}

function isLoggedAsDone({ id }: Task, loaded: LoadedPlan): boolean {
  const changes = textIfPresent(logFileOf(loaded))
    .split("\n")
    .map((line) => LOGGED_CHANGE.exec(unescapeMarkdown(line))?.groups);
  return changes.findLast((change) => change?.id === id)?.verb === "finish";
}
