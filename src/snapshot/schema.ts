import * as z from "zod";
import { version } from "../checker/formats/common/schema-parts.ts";

const paths = (hint: string) => z.array(z.string()).describe(hint);
const objectId = (hint: string) =>
  z
    .string()
    .regex(/^[0-9a-f]+(?:\^\{tree\})?$/)
    .describe(hint);

const mark = z.object({
  path: z.string().describe("Its path from the top of the work tree."),
  inode: z.number().describe("Its number in the file system."),
  born: z.number().describe("When it was made, in milliseconds since 1970."),
  written: z.number().describe("When it was last written."),
  size: z.number().describe("Its size in bytes."),
  digest: z.string().optional().describe("A keyed hash of its content, if it is small."),
  isSecret: z.boolean().describe("Whether it looks like a secret."),
});

const task = z.looseObject({
  plan: z.string().describe("The plan's path from the project root."),
  id: z.string().describe("The task's id."),
  owner: z.string().describe("The process of the run, named as the owner of a lock is."),
  edited: paths("The plans and other bookkeeping that had uncommitted edits of the user's."),
  unreviewed: z
    .string()
    .optional()
    .describe(
      "Its agent's mark in the reflog, while that agent's commits may not have been looked at.",
    ),
  left: z
    .looseObject({
      tree: objectId("The snapshot's tree with the task's changes."),
      made: paths("What the task made that the tree lacks, such as ignored files."),
    })
    .optional()
    .describe("What the task had done when it was left. Absent while it runs, and after a kill."),
});

const snapshot = z
  .looseObject({
    version,
    head: objectId("A commit.")
      .nullable()
      .describe("The commit that was checked out, or null on a branch without one."),
    staged: objectId("The tree of the index."),
    ignored: paths("What git ignored. A folder stands for all in it."),
    outside: paths("Those, and all else that was there and that the tree lacks."),
    marks: z
      .array(mark)
      .optional()
      .describe("What tells the ignored files again, without their content."),
    stashes: z.array(objectId("A stash's commit.")).describe("The stashes, the newest first."),
    takenAt: z.number().describe("When it was taken, in milliseconds since 1970."),
    task: task.optional().describe("For the start of a task: which."),
  })
  .meta({
    title: "Snapshot",
    description: "The last line of the message of a commit under refs/loopfile/saved/ or tasks/.",
  });

export type SnapshotRecord = z.infer<typeof snapshot>;
export type FileMark = z.infer<typeof mark>;
export type TaskOfSnapshot = z.infer<typeof task>;

export const SCHEMAS = { snapshot };
