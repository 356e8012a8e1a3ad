import * as z from "zod";
import { count, flag, schemaKey, text, texts, words } from "./common.ts";

const textOrNumber = (hint: string) => z.union([z.string(), z.number(), z.null()]).optional().describe(hint);
const entry = {
  id: textOrNumber("The task's id, which is also the name of its folder. Without one, it is derived."),
  description: text("What was asked for."),
};

export const queue = z
  .looseObject({
    $schema: schemaKey,
    status: z
      .union([words({ idle: "No task is active.", running: "A task is active." }), z.string(), z.null()])
      .optional()
      .describe("Whether a task is active. It is written for readers; active_task decides."),
    active_task: z
      .union([
        z.looseObject({
          id: textOrNumber("The task's id, or null when idle."),
          description: entry.description,
          phase: z
            .union([
              words({
                PLANNING: "A plan is to be written.",
                APPROVAL: "The plan waits for a person.",
                EXECUTING: "The plan is carried out.",
                RETRYING: "The work failed and is tried again, up to 3 times.",
                COMPLETE: "The task is to be archived.",
              }),
              z.null(),
            ])
            .optional()
            .describe("Where the task stands."),
          retries: z
            .union([z.int().min(0), z.string().regex(/^\d+$/), z.null()])
            .optional()
            .describe("How often the work has failed."),
          revisions: count("How often a reviewer has sent the plan back."),
          outcome: text("How the task ended, when that was not by success."),
          feedback: texts("What a person or a reviewer wants changed in the plan."),
          manifest_path: text("The stored copy of the task's plan."),
          manifest_format: text("The plan's format, when it is one that Loopfile reads."),
          log_path: text("The task's own log."),
        }),
        z.literal(0),
        z.null(),
      ])
      .optional()
      .describe("The task that is being worked on."),
    queue: z.array(z.looseObject(entry)).nullish().describe("Tasks that wait their turn, the next one first."),
    completed: z
      .array(
        z.looseObject({ ...entry, status: text("How the task ended."), completed_at: textOrNumber("When it ended.") }),
      )
      .nullish()
      .describe("The newest 10 tasks that ended, the oldest first."),
    locked_by: textOrNumber("When the running iteration began, or null."),
    lock_expiry: textOrNumber("When its lock may be taken over."),
    lock_token: text("The token that the running iteration shows to change this file."),
    iteration: count("How many iterations have begun."),
  })
  .meta({ title: "Queue state", description: "The frontmatter of workhorse-state.md." });

export const workerLoop = z
  .looseObject({
    $schema: schemaKey,
    agent: z.string().regex(/\S/).describe("The worker's name, or one of its aliases."),
    max_idle_checks: count("How many checks in a row may find no work before the worker stops. 10 by default."),
    idle_count: count("How many checks in a row have found no work."),
    poll_interval: z.number().min(0).nullish().describe("Seconds between two checks for work. 5 by default."),
    started_at: textOrNumber("When the loop was started."),
    tasks: text("The tasks folder. The loop leaves conversations in other projects alone."),
    session_id: text("The conversation that owns the loop."),
    task: text("The task that the worker was last sent to."),
    task_turns: count("How often in a row it was sent to that task."),
    max_iterations: count("How often it may be. 20 by default."),
    stalled_turns: count("Turns in a row that had work and changed nothing."),
    fingerprint: text("A hash of the tasks and the work tree after the last turn."),
    last_turn: text("Tells an event that is delivered twice."),
  })
  .meta({ title: "Worker loop state", description: "forge-worker-loop.json, which keeps one worker looping." });

export const ralphLoop = z
  .looseObject({
    $schema: schemaKey,
    active: flag("Whether the loop is running."),
    iteration: z.int().min(0).describe("The current iteration."),
    max_iterations: count("The iteration to stop at; 0 is unlimited."),
    completion_promise: text("The text that ends the loop when the agent says it."),
    started_at: textOrNumber("When the loop was started."),
    session_id: z.union([z.string(), z.number(), z.null()]).optional().describe("The conversation that owns the loop."),
  })
  .meta({ title: "Ralph loop state", description: "The frontmatter of .claude/ralph-loop.local.md." });
