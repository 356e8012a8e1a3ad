import { reportStrays } from "../../common/task-file.ts";
import type { FormatDefinition, TreeLayout } from "../../definition.ts";
import type { BacklogConfig } from "./config.ts";
import { backlogDirectoryIn, ROOT_FILE, readConfig } from "./config.ts";
import { joinBacklog, readBacklogFile } from "./read.ts";

export interface BacklogLayout extends TreeLayout {
  config: BacklogConfig;
}

export const backlogFormat: FormatDefinition<"backlog-md", BacklogLayout> = {
  name: "backlog-md",
  syntax: "markdown",
  isImported: true,
  isFallback: true,
  places: ["backlog", ".backlog"],
  whereTasksGo: "A task is a Markdown file in tasks/ or completed/.",
  read: readBacklogFile,
  tree: {
    folderNames: ["backlog", ".backlog"],
    sign: /^(?:config\.ya?ml|(?:tasks|completed)\/[a-z]+-[\d.]+ - .*\.md)$/i,
    configuration: { file: ROOT_FILE, folderIn: backlogDirectoryIn },
    taskFolders: ["tasks", "completed"],
    ignored: /^(?:\.|(?:readme\.md|drafts|archive|docs|decisions|milestones|assets)$)/i,
    join(plan, files, surroundings) {
      const config = readConfig(plan, surroundings);
      joinBacklog(plan, files, config);
      reportStrays(plan, surroundings.strays, ["tasks", "completed"]);
      return { plan, files, config };
    },
  },
};
