import * as z from "zod";
import { tally, version, words } from "../checker/formats/common/schema-parts.ts";

const text = (hint: string) => z.string().describe(hint);
const strings = (hint: string) => z.array(z.string()).describe(hint);
const yesOrNo = (hint: string) => z.boolean().describe(hint);
const object = (hint: string) => z.record(z.string(), z.unknown()).describe(hint);
const named = z.object({ id: text("The task's id."), title: text("Its title.") });

const openTurn = z.object({
  number: tally("Its number in the history."),
  began: tally("When it began, in milliseconds since 1970."),
  tree: text("A hash of the work tree then."),
  plan: text("How its task stood in the plan then."),
  isAlone: yesOrNo("Whether no other worker was busy in the work tree then."),
});

const taskInHand = z.object({
  plan: text("The plan's path from the project root."),
  id: text("The task's id."),
  known: z.array(named).describe("The plan's tasks then, by which the task is found again."),
  index: tally("The task's place among those."),
  turn: z
    .object({
      number: tally("Its number in the history."),
      changed: yesOrNo("Whether it changed anything."),
      isAlone: yesOrNo("Whether no other worker was busy in the work tree."),
      files: strings("The files that it changed."),
    })
    .optional()
    .describe("The task's last turn, while the plan has to be mended before that is reviewed."),
});

export const stepLoop = z
  .looseObject({
    version,
    worker: text("The name that it holds its leases under."),
    given: strings("The paths that it was started with, from the project root."),
    paths: strings("The paths that it watches, from the project root."),
    plans: strings("The plans that those stood for at its last look."),
    options: object("The flags that it began with, named as in the settings."),
    focus: named.optional().describe("The task of --task."),
    branch: text("The branch that it began on, if it writes to git.").optional(),
    history: text("The id of its history."),
    began: tally("When it began, in milliseconds since 1970."),
    turns: tally("How many turns it has handed out."),
    cap: tally("How many it may."),
    machine: object("The state of the loop machine."),
    baseline: object("A copy of its baseline, which no cleaning of the work tree removes."),
    task: taskInHand.optional().describe("The task that it works on."),
    turn: openTurn.optional().describe("The turn that is open."),
    edited: strings("The plans and settings that had uncommitted edits of the user's."),
    unignored: strings("The paths that git had stopped ignoring before the loop began."),
    finished: z.array(named).describe("The tasks that it has finished."),
    reasons: strings("What its last message is to give as reasons."),
    warnings: strings("What its last message is to warn of."),
    hasFailed: yesOrNo("Whether a commit was refused."),
    end: words({
      stopped: "loop stop has closed its turn. The next loop goes on with its count of turns.",
      objected: "It has not ended as done, although the plan reads so.",
    })
      .optional()
      .describe("Absent while the loop goes on."),
  })
  .meta({
    title: "Step loop",
    description: "The state of a loop on `step`, between two calls.",
  });

export type StepLoop = z.infer<typeof stepLoop>;
export type OpenTurn = z.infer<typeof openTurn>;
export type TaskInHand = z.infer<typeof taskInHand>;
