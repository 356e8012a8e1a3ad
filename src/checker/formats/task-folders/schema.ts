import * as z from "zod";
import {
  aliasOf,
  label,
  schemaKey,
  smallerFirst,
  taskKeys,
  text,
  title,
} from "../common/schema-parts.ts";

const taskFile = z
  .looseObject({
    $schema: schemaKey,
    id: label.nullish().describe("The task's id. Without it, the file's name less .md."),
    title: title
      .nullish()
      .describe("The task in one line. Without it, the first heading is the title."),
    status: text("Not read: the folder that the file lies in is its status."),
    priority: smallerFirst,
    ...taskKeys,
    assigned_to: taskKeys.assignee,
    assignee: aliasOf("assigned_to", text("")),
    agent: aliasOf("assigned_to", text("")),
  })
  .meta({
    title: "Task file frontmatter",
    description: "The YAML at the top of a file in a tasks/ tree.",
  });

export const SCHEMAS = { "task-file": taskFile };
