import { reportStrays } from "../../common/task-file.ts";
import type { FormatDefinition } from "../../definition.ts";
import { readConfig } from "./config.ts";
import { backlogEditor } from "./edit.ts";
import { joinBacklog, readBacklogFile } from "./read.ts";

export const backlogFormat: FormatDefinition<"backlog-md"> = {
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
    taskFolders: ["tasks", "completed"],
    ignored: /^(?:\.|(?:readme\.md|drafts|archive|docs|decisions|milestones|assets)$)/i,
    join(plan, files, { strays, readBeside }) {
      const config = readConfig(plan, readBeside);
      joinBacklog(plan, files, config);
      reportStrays(plan, strays, ["tasks", "completed"]);
      return backlogEditor(plan, files, config);
    },
  },
};
