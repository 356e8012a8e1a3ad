import { basename, dirname, join } from "node:path";
import { type Diagnostic, diagnostic, startOf } from "../checker/base/diagnostic.ts";
import { quote } from "../checker/base/words.ts";
import {
  isFinishedStory,
  STORY_FOLDER,
  STORY_LIST,
  storyIdsIn,
} from "../checker/formats/adapters/bmad/story-list.ts";
import { dismissesFile } from "../checker/formats/common/dismissals.ts";
import { attempt, entriesOf, isInside, statOf, textIfPresent } from "../system/files.ts";

// Other tools note some work before it has a file that could be read as a plan.

type Show = (file: string) => string;

/** The doubts about such work around the plans that were found in a folder, or from it. */
export function workWithoutPlan(
  folder: string,
  plans: readonly string[],
  show: Show,
): Diagnostic[] {
  const homes = [...new Set(plans.map((file) => dirname(file)))];
  const changes = homes
    .filter((home) => !isInside(home, folder))
    .map((home) => dirname(home))
    .concat(folder, join(folder, "changes"))
    .filter((each) => basename(each) === "changes" && basename(dirname(each)) === "openspec");
  const specs = [
    ...[folder, ...homes, ...(homes.includes(folder) ? foldersIn(folder) : [])],
    ...homes.filter((home) => basename(home) === STORY_FOLDER).map((home) => dirname(home)),
  ];
  const lists = [...new Set(specs)].map((spec) => join(spec, STORY_LIST));
  return [
    ...[...new Set(changes)].flatMap((each) => changesWithoutTasks(each, show)),
    ...lists.filter((list) => !plans.includes(list)).flatMap((list) => unbuiltStory(list, show)),
  ];
}

function foldersIn(folder: string): string[] {
  return entriesOf(folder)
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith("."))
    .map(({ name }) => join(folder, name));
}

/** OpenSpec writes a change's tasks last. Git may leave an empty folder behind, which is no change. */
function changesWithoutTasks(changes: string, show: Show): Diagnostic[] {
  return foldersIn(changes).flatMap((change) => {
    if (basename(change) === "archive" || statOf(join(change, "tasks.md"))) return [];
    const proposal = join(change, "proposal.md");
    const file = statOf(proposal) ? proposal : anyFileIn(change);
    if (!file || dismissesFile(textIfPresent(proposal))) return [];
    const message = `The OpenSpec change ${quote(basename(change))} has no tasks.md yet. Write that, or archive the change. If it is no open work, put <!-- loopfile: ignore-file --> in its proposal.md, on a line of its own.`;
    return diagnostic("unread-file", "warning", message, startOf(show(file)));
  });
}

function anyFileIn(folder: string): string | undefined {
  const file = entriesOf(folder).find((entry) => entry.isFile() && entry.name !== ".DS_Store");
  return file ? join(folder, file.name) : foldersIn(folder).map(anyFileIn).find(Boolean);
}

/** BMAD's list has no statuses. A story gets one in `stories/ID-NAME.md`, once it is taken up. */
function unbuiltStory(list: string, show: Show): Diagnostic[] {
  if (!attempt(() => statOf(list))?.isFile()) return [];
  const text = textIfPresent(list);
  if (dismissesFile(text)) return [];
  const folder = join(dirname(list), STORY_FOLDER);
  const names = entriesOf(folder).flatMap((entry) => (entry.isDirectory() ? [] : entry.name));
  const isBuilt = (id: string) => {
    const own = names.filter((name) => name.startsWith(`${id}-`) && name.endsWith(".md"));
    return (
      own.length > 0 && own.every((name) => isFinishedStory(textIfPresent(join(folder, name))))
    );
  };
  const ids = storyIdsIn(text);
  const open = ids?.find((id) => !isBuilt(id));
  if (ids && open === undefined) return [];
  const fault = ids
    ? `The story ${quote(open)} has no file in stories/ with the status done.`
    : "This list of stories cannot be read.";
  const message = `${fault} Loopfile takes no tasks from this file. If it is no open work, put # loopfile: ignore-file in it, on a line of its own.`;
  return [diagnostic("unread-file", "warning", message, startOf(show(list)))];
}
