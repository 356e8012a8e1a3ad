import type { FormatDefinition, TreeLayout } from "../definition.ts";
import { canonicalNames } from "./aliases.ts";
import {
  ARCHIVES,
  joinTaskFiles,
  readTaskFile,
  reportOtherFiles,
  STATE_BY_FOLDER,
} from "./read.ts";

export const taskFoldersFormat: FormatDefinition<"task-folders", TreeLayout> = {
  name: "task-folders",
  syntax: "markdown",
  schema: "task-file",
  places: ["tasks", "_vibe-forge/tasks"],
  defaultPath: "tasks",
  whereTasksGo: "A task is a Markdown file in a status folder, such as pending/.",
  isIntendedAsPlan: ({ frontmatter }) => frontmatter !== undefined,
  read: readTaskFile,
  tree: {
    folderNames: ["tasks"],
    taskFolders: [...STATE_BY_FOLDER.keys()],
    archives: ARCHIVES,
    ignored: /^(?:\.|readme\.md$|templates?$|handoffs$|archived?$|cancell?ed$)/i,
    join(plan, files, { strays, others, aliases }) {
      joinTaskFiles(plan, files, strays);
      reportOtherFiles(plan, others);
      plan.canonicalName = canonicalNames(aliases);
      return { plan, files };
    },
  },
};
