import { basename, resolve } from "node:path";
import { DEFAULT_CAPS } from "../../formats/journal/rules.ts";
import { usage } from "../../model/errors.ts";
import { listOf, plural } from "../../model/words.ts";
import { readBytes, readDescriptor, textOf, touching } from "../../store/files.ts";
import { checkClaims, claimPaths, releasePaths, transferPath } from "../../team/claims.ts";
import { delegate, dismiss, integrate, listChildren } from "../../team/delegation.ts";
import { addNote, putArtifact, reuseArtifact } from "../../team/knowledge.ts";
import {
  acknowledge,
  answerQuestion,
  askQuestion,
  joinGroup,
  listQuestions,
  readInbox,
  sendMessage,
} from "../../team/mail.ts";
import { propose } from "../../team/propose.ts";
import { initTeam, readContext, register, setStatus, teamStatus } from "../../team/workers.ts";
import { type Arguments, type Command, TIMEOUT_FLAG, WORKER_FLAGS } from "../command.ts";
import { respond, showOutput, watchSignals } from "../terminal.ts";

const PAGING = { "cursor CURSOR": "Go on from an earlier page", "limit N": "Items on a page (50)" };
const TASK = { "task ID": "The task this is for (the one you hold)" };
const INPUTS = { "input INPUT…": "A file that it is made from, or any other fingerprint" };
const VERIFIED = { verified: "Vouch for it; only a person can" };
const CAPS = Object.keys(DEFAULT_CAPS) as (keyof typeof DEFAULT_CAPS)[];

const pagingOf = (args: Arguments) => ({ cursor: args.text("cursor"), limit: args.count("limit") });
const holding = ({ claims }: { claims: string[] }) => [`You hold ${listOf(claims) || "no path"}.`];
const said = (what: string) => (result: { changed: boolean }) => [`${what}${result.changed ? "" : " already"}.`];
const indented = (label: string, text: string) => (text ? text.split("\n").map((line) => `  ${label}${line}`) : []);

function paged<Item>(none: string, show: (item: Item) => string[]) {
  return ({ items, nextCursor }: { items: Item[]; nextCursor: string | null }) => [
    ...(items.length > 0 ? items.flatMap(show) : [none]),
    ...(nextCursor ? [`More: --cursor ${nextCursor}`] : []),
  ];
}

function textFrom(path: string, { call }: Arguments): string {
  return textOf(touching("read", path, () => (path === "-" ? readDescriptor(0) : readBytes(resolve(call.cwd, path)))));
}

function parseProposal(args: Arguments): unknown {
  const text = textFrom(args.operand(0), args);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw usage(`${args.operand(0)} is not JSON: ${(error as Error).message}`);
  }
}

function command<Result extends object>(
  about: Omit<Command, "run">,
  act: (args: Arguments) => Result | Promise<Result>,
  show: (result: Result) => string[],
): Command {
  return {
    ...about,
    flags: { ...about.flags, ...WORKER_FLAGS },
    example: `loopfile team ${about.example}`,
    async run(args) {
      const result = await act(args);
      respond(args, result, ...show(result));
      return "valid" in result && !result.valid ? 1 : 0;
    },
  };
}

export const TEAM: Record<string, Command> = {
  "team init": command(
    {
      summary: "Set the objective and its constraints",
      flags: {
        "objective TEXT": "What the team is to achieve",
        "constraint TEXT…": "What every worker must keep to",
        "source TEXT": "Where they come from",
        ...Object.fromEntries(
          CAPS.map((cap) => [`max-${cap} N`, `The cap on ${cap} in delegation (${DEFAULT_CAPS[cap]})`]),
        ),
      },
      example: 'init --objective "Ship the API" --constraint "No new packages"',
    },
    (args) => {
      const caps = Object.fromEntries(
        CAPS.flatMap((cap) => (args.has(`max-${cap}`) ? [[cap, args.count(`max-${cap}`, 0)]] : [])),
      );
      return initTeam(
        {
          objective: args.required("objective"),
          constraints: args.all("constraint"),
          source: args.text("source"),
          caps,
        },
        args.call,
      );
    },
    said("The context is set"),
  ),
  "team context": command(
    { summary: "Read the objective, constraints and knowledge", flags: PAGING, example: "context" },
    (args) => readContext(pagingOf(args), args.call),
    paged('There is no context yet. "loopfile team init" sets it.', ({ kind, text, source }) => [
      `${kind}: ${text} (from ${source})`,
    ]),
  ),
  "team register": command(
    {
      summary: "Name your workspace",
      operands: "[folder]",
      flags: { "branch NAME": "Its branch (the current one)", "base REF": "Its base (HEAD)" },
      example: "register --worker anvil",
    },
    (args) => register({ path: args.operands[0], branch: args.text("branch"), base: args.text("base") }, args.call),
    ({ path, branch }) => [`Your workspace is ${path}${branch ? `, on ${branch}` : ""}.`],
  ),
  "team status": command(
    {
      summary: "Show the workers, or set your own status",
      operands: "[idle|working|blocked|stopped]",
      flags: PAGING,
      example: "status working --worker anvil",
    },
    (args) => ({
      ...(args.operands.length > 0 ? setStatus(args.operand(0), args.call) : {}),
      ...teamStatus(pagingOf(args), args.call),
    }),
    ({ objective, openQuestions, ...workers }) => [
      `Objective: ${objective ?? "none"}`,
      ...paged<(typeof workers.items)[number]>("No workers yet.", ({ name, status, branch, tasks, claims, unread }) => [
        `${name}: ${status}${branch ? ` on ${branch}` : ""}${unread > 0 ? `, ${unread} unread` : ""}`,
        ...indented("tasks: ", tasks.join(", ")),
        ...indented("paths: ", claims.join(", ")),
      ])(workers),
      ...(openQuestions > 0 ? [`${plural(openQuestions, "open question")}; see "loopfile team questions".`] : []),
    ],
  ),
  "team claim": command(
    {
      summary: "Claim files and folders, all or none",
      operands: "PATH…",
      details: "Paths count from the repository's root.",
      example: "claim src/api docs/api.md --worker anvil",
    },
    (args) => claimPaths(args.operands, args.call),
    holding,
  ),
  "team release": command(
    { summary: "Give up some claims, or all", operands: "[PATH…]", example: "release src/api --worker anvil" },
    (args) => releasePaths(args.operands, args.call),
    holding,
  ),
  "team transfer": command(
    {
      summary: "Hand a claim to another worker",
      operands: "PATH",
      flags: { "to WORKER": "The recipient" },
      example: "transfer src/api --to furnace --worker anvil",
    },
    (args) => transferPath(args.operand(0), args.required("to"), args.call),
    holding,
  ),
  "team check": command(
    {
      summary: "List changes outside your claims",
      details: "Exits 1 when there are any, so it can be a pre-commit hook.",
      flags: { staged: "Look only at what is staged", "base REF": "Look at the commits since this one too" },
      example: "check --worker anvil",
    },
    (args) => checkClaims({ base: args.text("base"), staged: args.has("staged") }, args.call),
    ({ outside }) =>
      outside.length === 0
        ? ["Every change is inside your claims."]
        : [
            "Changed without a claim:",
            ...outside.map(({ path, owner }) => `  ${path}${owner ? ` (${owner} holds it)` : ""}`),
          ],
  ),
  "team send": command(
    {
      summary: "Send a message",
      operands: "BODY",
      details: "A BODY of - is read from standard input.",
      flags: {
        "to DEST": "A worker, group:NAME, or task for all",
        "id ID": "Your id for it; a repeat is not sent twice",
        "ref TEXT…": "What it refers to",
        actionable: "Keep an idle recipient from stopping",
      },
      example: 'send "The schema changed" --to furnace --id schema-1',
    },
    (args) => {
      const body = args.operand(0) === "-" ? textFrom("-", args) : args.operand(0);
      return sendMessage(
        {
          id: args.required("id"),
          to: args.required("to"),
          body,
          refs: args.all("ref"),
          actionable: args.has("actionable"),
        },
        args.call,
      );
    },
    said("It is sent"),
  ),
  "team inbox": command(
    {
      summary: "Read the mail that you have not acknowledged",
      flags: { "limit N": "Messages to show (50)" },
      example: "inbox --worker furnace",
    },
    (args) => readInbox(args.count("limit"), args.call),
    ({ items, more }) => [
      ...items.flatMap(({ id, from, body, refs, actionable }) => [
        `${id} from ${from ?? "a person"}${actionable ? ", actionable" : ""}`,
        ...indented("", body),
        ...indented("refs: ", refs.join(", ")),
      ]),
      ...(more > 0 ? [`And ${more} more, once these are acknowledged.`] : items.length === 0 ? ["No mail."] : []),
    ],
  ),
  "team ack": command(
    { summary: "Acknowledge a message", operands: "ID", example: "ack schema-1 --worker furnace" },
    (args) => acknowledge(args.operand(0), args.call),
    said("It is acknowledged"),
  ),
  "team join": command(
    { summary: "Join a group", operands: "GROUP", example: "join backend --worker furnace" },
    (args) => joinGroup(args.operand(0), args.call),
    said("You are in the group"),
  ),
  "team ask": command(
    {
      summary: "Ask a question, which blocks your task until it is answered",
      operands: "TEXT",
      flags: {
        "evidence TEXT": "What you found",
        "recommendation TEXT": "What you would do",
        "human-only": "Only a person may answer",
        "id ID": "Its id, instead of the next free one",
        ...TASK,
      },
      example: 'ask "May I drop the v1 API?" --human-only --worker anvil',
    },
    (args) => {
      const [id, evidence, recommendation, task] = ["id", "evidence", "recommendation", "task"].map((name) =>
        args.text(name),
      );
      return askQuestion(
        { text: args.operand(0), id, evidence, recommendation, task, humanOnly: args.has("human-only") },
        args.call,
      );
    },
    ({ id }) => [id],
  ),
  "team questions": command(
    {
      summary: "List open questions, and the answers to yours",
      flags: { all: "List answered ones too", ...PAGING },
      example: "questions",
    },
    (args) => listQuestions({ ...pagingOf(args), all: args.has("all") }, args.call),
    paged("No open questions.", ({ id, from, task, text, humanOnly, evidence, recommendation, answer }) => [
      `${id} from ${from}${task ? ` on ${task}` : ""}${humanOnly ? ", for a person" : ""}`,
      ...indented("", text),
      ...indented("evidence: ", evidence),
      ...indented("recommends: ", recommendation),
      ...indented("answer: ", answer?.text ?? ""),
    ]),
  ),
  "team answer": command(
    {
      summary: "Answer a question",
      operands: "ID TEXT",
      details: "A caller without a worker name is a person.",
      example: 'answer Q-1 "Yes, drop it"',
    },
    (args) => answerQuestion(args.operand(0), args.operand(1), args.call),
    said("It is answered"),
  ),
  "team note": command(
    {
      summary: "Record knowledge for the team",
      operands: "TEXT",
      flags: { "kind KIND": "Such as fact or decision (fact)", "provenance TEXT": "Where it comes from", ...VERIFIED },
      example: 'note "The tests need Postgres 15" --worker anvil',
    },
    (args) =>
      addNote(
        {
          content: args.operand(0),
          kind: args.text("kind"),
          provenance: args.text("provenance"),
          verified: args.has("verified"),
        },
        args.call,
      ),
    said("It is noted"),
  ),
  "team put": command(
    {
      summary: "Store an artifact, and print its hash",
      operands: "FILE",
      flags: { "name NAME": "Its name (the file's)", ...INPUTS, ...VERIFIED },
      example: "put client.js --input openapi.json",
    },
    (args) =>
      putArtifact(
        {
          file: args.operand(0),
          name: args.text("name") ?? basename(args.operand(0)),
          inputs: args.all("input"),
          verified: args.has("verified"),
        },
        args.call,
      ),
    ({ sha256 }) => [sha256],
  ),
  "team reuse": command(
    {
      summary: "Find an artifact by name and inputs, and print its path",
      operands: "NAME",
      details: "Exits 1 when there is none.",
      flags: { ...INPUTS, "out FILE": "Copy it here" },
      example: "reuse client.js --input openapi.json --out client.js",
    },
    (args) => reuseArtifact({ name: args.operand(0), inputs: args.all("input"), out: args.text("out") }, args.call),
    ({ path }) => [path],
  ),
  "team delegate": command(
    {
      summary: "Make a child worker for an assignment, and print its name",
      operands: "ASSIGNMENT",
      flags: {
        "id ID": "Your id for the request; a repeat gives the same child",
        "child NAME": "The child's name (the id)",
        environment: "It needs an app environment",
        ...TASK,
      },
      example: 'delegate "Write the migration" --id migration --worker anvil',
    },
    (args) =>
      delegate(
        {
          id: args.required("id"),
          assignment: args.operand(0),
          child: args.text("child"),
          environment: args.has("environment"),
          task: args.text("task"),
        },
        args.call,
      ),
    ({ child }) => [child],
  ),
  "team children": command(
    {
      summary: "List your children, and whether their work is accepted",
      flags: PAGING,
      example: "children --worker anvil",
    },
    (args) => listChildren(pagingOf(args), args.call),
    paged("No children.", ({ name, status, acceptance, assignment }) => [
      `${name}: ${status}, acceptance ${acceptance}`,
      ...indented("", assignment),
    ]),
  ),
  "team integrate": command(
    {
      summary: "Merge a child's work, if it passes a validation",
      operands: "CHILD -- COMMAND…",
      flags: TIMEOUT_FLAG,
      example: "integrate migration --worker anvil -- npm test",
    },
    (args) =>
      integrate(args.operand(0), args.command, args.call, {
        timeout: args.duration("timeout"),
        signal: watchSignals(),
        onProgress: showOutput,
      }),
    ({ child, merged }) => [`The work of ${child} is accepted. Your branch is at ${merged.slice(0, 12)}.`],
  ),
  "team dismiss": command(
    {
      summary: "Give up on a child, and end its claims",
      operands: "CHILD",
      details: "Only a person can.",
      example: "dismiss migration",
    },
    (args) => dismiss(args.operand(0), args.call),
    said("It is dismissed"),
  ),
  "team propose": command(
    {
      summary: "Add steps between your task and those that depend on it",
      operands: "FILE",
      details:
        "FILE, or - for standard input, holds a JSON list of steps: id, title, and perhaps description, depends_on, checks, paths and assignee.",
      flags: TASK,
      example: "propose steps.json --worker planner",
    },
    (args) => propose(parseProposal(args), args.text("task"), args.call),
    ({ steps, before }) => [`Added ${listOf(steps)}${before.length > 0 ? `, before ${listOf(before)}` : ""}.`],
  ),
};
