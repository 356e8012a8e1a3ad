import * as z from "zod";
import { size, tally, time, version, words } from "../../checker/formats/common/schema-parts.ts";
import type { RunEvent } from "../types.ts";

const at = { version, at: time("When it happened.") };
const text = (hint: string) => z.string().describe(hint);
const turn = tally("The turn's number, from 1. Its files are NNN.prompt.md and NNN.output.log.");
const task = text("The task's id. A turn on mending the plan or on mail has none.").optional();
const usage = {
  tokens: z
    .looseObject({
      input: tally("Tokens in, with those of a cache."),
      output: tally("Tokens out."),
    })
    .optional()
    .describe("The tokens used, where the host says."),
  cost: z.number().optional().describe("The cost in US dollars, where the host says."),
};
const event = <Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  hint: string,
  shape: Shape,
) =>
  z
    .object({ ...at, type: z.literal(type).describe(hint), ...shape })
    .catchall(z.unknown())
    .describe(hint);

const runEvent = z
  .union([
    event("start", "A run began, or a loop of the hook was armed.", {
      id: text("The name of its folder."),
      kind: words({
        run: "It starts an agent for each turn.",
        hook: "It keeps one conversation going.",
        step: "Its caller gives each turn.",
      }).describe("Which kind of loop it is."),
      paths: z.array(z.string()).describe("Its plans, from the project root."),
      agent: text("The agent's host or program.").optional(),
      owner: text("Its process, named as the owner of a lock is.").optional(),
      cwd: text("The folder that it was started in, from the project root."),
      resume: text("The shell command that resumes it, from that folder."),
    }),
    event("turn", "The agent was given a prompt.", {
      turn,
      task,
      title: text("What the turn is for."),
      cap: tally("How many turns the loop may take.").optional(),
    }),
    event("turn-end", "The agent stopped.", {
      turn,
      how: text('How, in words, such as "exited 0".'),
      milliseconds: tally("How long it worked."),
      files: z
        .array(z.string())
        .describe("The first 200 files that changed meanwhile, less plans and logs."),
      ...usage,
    }),
    event("outcome", "What became of a task.", {
      turn: turn.optional(),
      task,
      outcome: words({
        done: "It is finished.",
        open: "It is not, and gets another turn.",
        blocked: "It needs a person.",
        cancelled: "It was cancelled.",
        reopened: "It was done, but its checks fail.",
      }).describe("Where the task stands now."),
      checks: words({ passed: "They passed.", failed: "One failed.", none: "The task has none." })
        .optional()
        .describe("Its checks, if they were seen."),
      message: text("The same in words."),
    }),
    event("work", "What a finished task has left. A later one for the task adds to it.", {
      task: text("The task's id."),
      commit: text("The last commit that holds its work.").optional(),
      size: size.optional(),
      note: text("What its agent said with finish --note.").optional(),
    }),
    event("wait", "The run waits for a limit or an outage to pass.", {
      turn,
      until: time("When it tries again."),
      message: text("Why."),
    }),
    event("note", "Anything else that a person should see.", { message: text("What.") }),
    event("end", "It ended.", {
      ending: text("Why, as in the summary of run; also killed, stopped, replaced or error."),
      reasons: z.array(z.string()).describe("What stopped it, and what is stuck."),
      warnings: z.array(z.string()).describe("What a person should know even if the plan is done."),
    }),
  ])
  .meta({
    title: "Run event",
    description: "One line of .loopfile/runs/ID/events.jsonl.",
  }) satisfies z.ZodType<RunEvent>;

export const SCHEMAS = { "run-event": runEvent };
