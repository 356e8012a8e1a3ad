import * as z from "zod";
import { tally, time, version, words } from "../common/schema-parts.ts";

const name = (hint: string) => z.string().regex(/\S/).describe(hint);
const text = (hint: string) => z.string().describe(hint);
const paths = z
  .array(z.string())
  .describe("Files or folders from the repository's root; . is everything.");
const verified = z.boolean().describe("Whether a person vouches for it. A worker cannot set this.");
const ownTask = z
  .looseObject({
    plan: text("The plan's path from the project root."),
    task: text("The task's id."),
  })
  .nullable()
  .describe("The task that the worker was on.");

function entry<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  description: string,
  shape: Shape,
) {
  return z
    .object({
      version,
      at: time("When the entry was written."),
      worker: z.string().nullable().describe("Who wrote it; null for a person."),
      type: z.literal(type).describe(description),
      ...shape,
    })
    .meta({ id: type, description, additionalProperties: true });
}

const journalEntry = z
  .union([
    entry("init", "Sets or changes the context.", {
      objective: name("What the team is to achieve."),
      constraints: z.array(z.string()).describe("What every worker must keep to."),
      source: text("Where the objective and the constraints come from."),
      caps: z
        .object({
          workers: tally("Workers that may be active at once, the first parent included."),
          children: tally("Children in all."),
          levels: tally("Levels of children."),
          environments: tally("Active children with an app environment."),
        })
        .describe("Limits on delegation."),
    }),
    entry("register", "Names the worker's workspace.", {
      path: text("The workspace's folder."),
      branch: z.string().nullable().describe("Its git branch."),
      base: z.string().nullable().describe("The commit that its work starts from."),
    }),
    entry("status", "Sets the worker's status.", {
      status: words({
        idle: "Free for work.",
        working: "Busy.",
        blocked: "Stuck.",
        stopped: "Gone.",
      }).describe("The new status."),
    }),
    entry("claim", "Takes paths, all or none.", { paths }),
    entry("release", "Gives paths up.", { paths }),
    entry("transfer", "Hands a path to another worker.", {
      path: text("A path that the sender owns."),
      to: name("The recipient."),
    }),
    entry("join", "Joins a group.", { group: name("The group's name.") }),
    entry("send", "Sends a message.", {
      id: name("The message's id, chosen by the sender."),
      to: name("A worker, group:NAME, or task for all."),
      body: text("The message, of at most 256 KiB."),
      refs: z.array(z.string()).describe("Whatever the message refers to."),
      actionable: z.boolean().describe("Whether it gives an idle recipient something to do."),
    }),
    entry("ack", "Acknowledges a message for this worker.", { id: name("The message's id.") }),
    entry("ask", "Asks a question, which blocks the asker's task.", {
      id: name("The question's id."),
      text: name("The question."),
      evidence: text("What the asker has found."),
      recommendation: text("What the asker would do."),
      human_only: z.boolean().describe("Whether only a person may answer."),
      on: ownTask,
    }),
    entry("answer", "Answers a question.", {
      id: name("The question's id."),
      text: name("The answer."),
    }),
    entry("note", "Records knowledge.", {
      kind: name("What sort of knowledge it is, such as fact or decision."),
      content: name("The knowledge."),
      provenance: text("Where it comes from."),
      verified,
    }),
    entry("put", "Records a stored artifact.", {
      name: name("The artifact's name."),
      sha256: z
        .string()
        .regex(/^[0-9a-f]{64}$/)
        .describe("The hash of its bytes, under which it is stored."),
      inputs: z.array(z.string()).describe("Fingerprints of what it was made from, sorted."),
      verified,
    }),
    entry("delegate", "Makes a child worker for an assignment.", {
      id: name("The request's id."),
      child: name("The child's worker name."),
      assignment: name("What the child is to do."),
      base: text("The commit that the child's work starts from."),
      environment: z.boolean().describe("Whether the child needs an app environment."),
      on: ownTask,
    }),
    entry("accept", "Accepts a child's work after it merged and passed validation.", {
      child: name("The child."),
      commit: text("The child's last commit."),
      merged: text("The combined commit that passed."),
      command: z.array(z.string()).describe("The validation command."),
    }),
    entry("dismiss", "Gives up on a child: its work is not awaited, and its claims end.", {
      child: name("The child."),
    }),
    entry("propose", "Records steps that a planner added to a plan.", {
      on: ownTask,
      steps: z.array(z.string()).describe("Their ids."),
    }),
  ])
  .meta({ title: "Team journal entry", description: "One line of .loopfile/journal.jsonl." });

export type JournalEntry = z.infer<typeof journalEntry>;
export type EntryOf<Type extends JournalEntry["type"]> = Extract<JournalEntry, { type: Type }>;

export const SCHEMAS = { "journal-entry": journalEntry };
