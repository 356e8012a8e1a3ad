import * as z from "zod";
import { refused } from "../../checker/base/errors.ts";
import { checkClaims, claimPaths, releasePaths, transferPath } from "../../team/claims.ts";
import { delegate, listChildren } from "../../team/delegation.ts";
import { integrate } from "../../team/integration.ts";
import { addNote, putArtifact, reuseArtifact } from "../../team/knowledge.ts";
import * as mail from "../../team/mail.ts";
import { propose } from "../../team/propose.ts";
import { readContext, register, setStatus, teamStatus } from "../../team/workers.ts";
import {
  CHANGED,
  changingTool,
  flag,
  limit,
  PAGE,
  PAGING,
  readingTool,
  type Tool,
  text,
  texts,
} from "./tool.ts";

const CLAIMS = { ...CHANGED, claims: z.array(z.string()) };
const task = text("The task this is for; by default the one you hold.").optional();
const inputs = texts("Files that it is made from, or other fingerprints.");
const paths = z.array(z.string()).describe("Files and folders from the repository's root.");
const step = z.strictObject({
  id: text("The step's id."),
  title: text("The step in one line."),
  description: text("What to do.").optional(),
  dependsOn: texts("Steps or tasks that come first."),
  paths: texts("Files and folders that it edits."),
});

export const TEAM_TOOLS: Record<string, Tool> = {
  team_context: readingTool({
    description: "Read the objective, its constraints, your assignment and the team's knowledge.",
    input: PAGING,
    output: PAGE,
    run: (input, { call }) => readContext(input, call),
  }),
  team_register: changingTool({
    description: "Register this worktree as your workspace, which claims need.",
    input: {},
    output: CHANGED,
    run: (_input, { call }) => register({}, call),
  }),
  team_status: readingTool({
    description: "List the workers with their tasks and claims.",
    input: PAGING,
    output: PAGE,
    run: (input, { call }) => teamStatus(input, call),
  }),
  team_set_status: changingTool({
    description: "Set your own status.",
    input: {
      status: z.enum(["idle", "working", "blocked", "stopped"]).describe("The new status."),
    },
    output: CHANGED,
    run: ({ status }, { call }) => setStatus(status, call),
  }),
  team_claim: changingTool({
    description: "Claim paths before you edit them: all or none.",
    input: { paths: paths.min(1) },
    output: CLAIMS,
    run: (input, { call }) => claimPaths(input.paths, call),
  }),
  team_release: changingTool({
    description: "Give up claims; without paths, all of them.",
    input: { paths: paths.optional() },
    output: CLAIMS,
    run: (input, { call }) => releasePaths(input.paths ?? [], call),
  }),
  team_transfer: changingTool({
    description: "Hand a claim to another worker.",
    input: { path: text("A path that you own."), to: text("The recipient.") },
    output: CLAIMS,
    run: ({ path, to }, { call }) => transferPath(path, to, call),
  }),
  team_check: readingTool({
    description: "List your changes that lie outside your claims.",
    input: {},
    output: { valid: z.boolean(), outside: PAGE.items },
    run: (_input, { call }) => checkClaims({}, call),
  }),
  team_send: changingTool({
    description: "Send a message. The same id and payload again is not sent twice.",
    input: {
      id: text("Your id for it."),
      to: text("A worker, group:NAME, or task for all."),
      body: text("The message."),
      refs: texts("What it refers to."),
      actionable: flag("Whether it asks for action."),
    },
    output: CHANGED,
    run: (input, { call }) => mail.sendMessage(input, call),
  }),
  team_inbox: readingTool({
    description: "Read your oldest mail that is not acknowledged.",
    input: { limit },
    output: { items: PAGE.items, more: z.int() },
    run: (input, { call }) => mail.readInbox(input.limit, call),
  }),
  team_ack: changingTool({
    description: "Acknowledge a message.",
    input: { id: text("The message's id.") },
    output: CHANGED,
    run: ({ id }, { call }) => mail.acknowledge(id, call),
  }),
  team_join: changingTool({
    description: "Join a group.",
    input: { group: text("The group's name.") },
    output: CHANGED,
    run: ({ group }, { call }) => mail.joinGroup(group, call),
  }),
  team_ask: changingTool({
    description: "Ask a question. It blocks your task until it is answered.",
    input: {
      text: text("The question."),
      evidence: text("What you found.").optional(),
      recommendation: text("What you would do.").optional(),
      humanOnly: flag("Only a person may answer."),
      task,
    },
    output: { ...CHANGED, id: z.string() },
    run: (input, { call }) => mail.askQuestion(input, call),
  }),
  team_questions: readingTool({
    description: "List open questions, and the answers to yours.",
    input: { ...PAGING, all: flag("List answered ones too.") },
    output: PAGE,
    run: (input, { call }) => mail.listQuestions(input, call),
  }),
  team_answer: changingTool({
    description: "Answer another worker's question, unless it is for a person.",
    input: { id: text("The question's id."), text: text("The answer.") },
    output: CHANGED,
    run: (input, { call }) => mail.answerQuestion(input.id, input.text, call),
  }),
  team_note: changingTool({
    description: "Record knowledge for the team.",
    input: {
      content: text("The knowledge."),
      kind: text("Such as fact or decision.").optional(),
      provenance: text("Where it comes from.").optional(),
    },
    output: CHANGED,
    run: (input, { call }) => addNote(input, call),
  }),
  team_put: changingTool({
    description: "Store a file of the project as an artifact.",
    input: { file: text("The file."), name: text("The artifact's name."), inputs },
    output: { ...CHANGED, sha256: z.string() },
    run: (input, { call }) => putArtifact(input, call),
  }),
  // It writes no file: a plan made that way could carry any command as a check.
  team_reuse: readingTool({
    description: "Find an artifact by name and inputs, and give its path.",
    input: { name: text("The artifact's name."), inputs },
    output: { sha256: z.string(), path: z.string() },
    run: (input, { call }) => reuseArtifact(input, call),
  }),
  team_delegate: changingTool({
    description: "Make a child worker for an assignment. The same id again gives the same child.",
    input: {
      id: text("Your id for the request, and the child's name."),
      assignment: text("What the child is to do."),
      environment: flag("Whether it needs an app environment."),
      task,
    },
    output: { ...CHANGED, child: z.string() },
    run: (input, { call }) => delegate(input, call),
  }),
  team_children: readingTool({
    description: "List your children, and whether their work is accepted.",
    input: PAGING,
    output: PAGE,
    run: (input, { call }) => listChildren(input, call),
  }),
  team_integrate: changingTool({
    description: "Merge a child's work, if it passes the operator's validation.",
    input: { child: text("The child's name.") },
    output: CHANGED,
    run: ({ child }, setup) => {
      if (setup.validation.length === 0)
        throw refused(
          "not-allowed",
          'No validation is configured. The operator gives one with "loopfile mcp -- COMMAND".',
        );
      return integrate(child, setup.validation, setup.call, setup);
    },
  }),
  team_propose: changingTool({
    description: "Add steps between your task and those that depend on it.",
    input: { steps: z.array(step).describe("The steps."), task },
    output: CHANGED,
    run: (input, { call }) => propose(input.steps, input.task, call),
  }),
};
