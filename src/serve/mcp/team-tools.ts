import * as z from "zod";
import { refused } from "../../checker/base/errors.ts";
import { checkClaims, claimPaths, releasePaths, transferPath } from "../../team/claims.ts";
import { delegate, listChildren } from "../../team/delegation.ts";
import { integrate } from "../../team/integration.ts";
import { addNote, putArtifact, reuseArtifact } from "../../team/knowledge.ts";
import * as mail from "../../team/mail.ts";
import { propose } from "../../team/propose.ts";
import { readContext, register, setStatus, teamStatus } from "../../team/workers.ts";
import { CHANGED, flag, limit, PAGE, PAGING, query, type Tool, text, texts, tool } from "./tool.ts";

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
  team_context: query(
    "Read the objective, its constraints, your assignment and the team's knowledge.",
    PAGING,
    PAGE,
    (input, { call }) => readContext(input, call),
  ),
  team_register: tool(
    "Register this worktree as your workspace, which claims need.",
    {},
    CHANGED,
    (_input, { call }) => register({}, call),
  ),
  team_status: query(
    "List the workers with their tasks and claims.",
    PAGING,
    PAGE,
    (input, { call }) => teamStatus(input, call),
  ),
  team_set_status: tool(
    "Set your own status.",
    { status: z.enum(["idle", "working", "blocked", "stopped"]).describe("The new status.") },
    CHANGED,
    ({ status }, { call }) => setStatus(status, call),
  ),
  team_claim: tool(
    "Claim paths before you edit them: all or none.",
    { paths: paths.min(1) },
    CLAIMS,
    (input, { call }) => claimPaths(input.paths, call),
  ),
  team_release: tool(
    "Give up claims; without paths, all of them.",
    { paths: paths.optional() },
    CLAIMS,
    (input, { call }) => releasePaths(input.paths ?? [], call),
  ),
  team_transfer: tool(
    "Hand a claim to another worker.",
    { path: text("A path that you own."), to: text("The recipient.") },
    CLAIMS,
    ({ path, to }, { call }) => transferPath(path, to, call),
  ),
  team_check: query(
    "List your changes that lie outside your claims.",
    {},
    { valid: z.boolean(), outside: PAGE.items },
    (_input, { call }) => checkClaims({}, call),
  ),
  team_send: tool(
    "Send a message. The same id and payload again is not sent twice.",
    {
      id: text("Your id for it."),
      to: text("A worker, group:NAME, or task for all."),
      body: text("The message."),
      refs: texts("What it refers to."),
      actionable: flag("Whether it asks for action."),
    },
    CHANGED,
    (input, { call }) => mail.sendMessage(input, call),
  ),
  team_inbox: query(
    "Read your oldest mail that is not acknowledged.",
    { limit },
    { items: PAGE.items, more: z.int() },
    (input, { call }) => mail.readInbox(input.limit, call),
  ),
  team_ack: tool(
    "Acknowledge a message.",
    { id: text("The message's id.") },
    CHANGED,
    ({ id }, { call }) => mail.acknowledge(id, call),
  ),
  team_join: tool(
    "Join a group.",
    { group: text("The group's name.") },
    CHANGED,
    ({ group }, { call }) => mail.joinGroup(group, call),
  ),
  team_ask: tool(
    "Ask a question. It blocks your task until it is answered.",
    {
      text: text("The question."),
      evidence: text("What you found.").optional(),
      recommendation: text("What you would do.").optional(),
      humanOnly: flag("Only a person may answer."),
      task,
    },
    { ...CHANGED, id: z.string() },
    (input, { call }) => mail.askQuestion(input, call),
  ),
  team_questions: query(
    "List open questions, and the answers to yours.",
    { ...PAGING, all: flag("List answered ones too.") },
    PAGE,
    (input, { call }) => mail.listQuestions(input, call),
  ),
  team_answer: tool(
    "Answer another worker's question, unless it is for a person.",
    { id: text("The question's id."), text: text("The answer.") },
    CHANGED,
    (input, { call }) => mail.answerQuestion(input.id, input.text, call),
  ),
  team_note: tool(
    "Record knowledge for the team.",
    {
      content: text("The knowledge."),
      kind: text("Such as fact or decision.").optional(),
      provenance: text("Where it comes from.").optional(),
    },
    CHANGED,
    (input, { call }) => addNote(input, call),
  ),
  team_put: tool(
    "Store a file of the project as an artifact.",
    { file: text("The file."), name: text("The artifact's name."), inputs },
    { ...CHANGED, sha256: z.string() },
    (input, { call }) => putArtifact(input, call),
  ),
  // It writes no file: a plan made that way could carry any command as a check.
  team_reuse: query(
    "Find an artifact by name and inputs, and give its path.",
    { name: text("The artifact's name."), inputs },
    { sha256: z.string(), path: z.string() },
    (input, { call }) => reuseArtifact(input, call),
  ),
  team_delegate: tool(
    "Make a child worker for an assignment. The same id again gives the same child.",
    {
      id: text("Your id for the request, and the child's name."),
      assignment: text("What the child is to do."),
      environment: flag("Whether it needs an app environment."),
      task,
    },
    { ...CHANGED, child: z.string() },
    (input, { call }) => delegate(input, call),
  ),
  team_children: query(
    "List your children, and whether their work is accepted.",
    PAGING,
    PAGE,
    (input, { call }) => listChildren(input, call),
  ),
  team_integrate: tool(
    "Merge a child's work, if it passes the operator's validation.",
    { child: text("The child's name.") },
    CHANGED,
    ({ child }, setup) => {
      if (setup.validation.length === 0)
        throw refused(
          "not-allowed",
          'No validation is configured. The operator gives one with "loopfile mcp -- COMMAND".',
        );
      return integrate(child, setup.validation, setup.call, setup);
    },
  ),
  team_propose: tool(
    "Add steps between your task and those that depend on it.",
    { steps: z.array(step).describe("The steps."), task },
    CHANGED,
    (input, { call }) => propose(input.steps, input.task, call),
  ),
};
