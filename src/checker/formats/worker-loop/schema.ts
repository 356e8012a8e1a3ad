import * as z from "zod";
import { count, schemaKey, text, textOrNumber } from "../common/schema-parts.ts";

const workerLoop = z
  .looseObject({
    $schema: schemaKey,
    agent: z.string().regex(/\S/).describe("The worker's name, or one of its aliases."),
    max_idle_checks: count(
      "How many checks in a row may find no work before the worker stops. 10 by default.",
    ),
    idle_count: count("How many checks in a row have found no work."),
    poll_interval: z
      .number()
      .min(0)
      .nullish()
      .describe("Seconds between two checks for work. 5 by default."),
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
  .meta({
    title: "Worker loop state",
    description: "forge-worker-loop.json, which keeps one worker looping.",
  });

export const SCHEMAS = { "worker-loop": workerLoop };
