import { basename } from "node:path";
import { addNote, putArtifact, reuseArtifact } from "../../../team/knowledge.ts";
import * as mail from "../../../team/mail.ts";
import type { Command } from "../../command.ts";
import { ID } from "../../shared-syntax.ts";
import type { Flags } from "../../syntax.ts";
import {
  confirming,
  indented,
  PAGING,
  pageLines,
  pagingOf,
  TASK,
  teamCommand,
  textFrom,
} from "./shared.ts";

const INPUTS: Flags = {
  input: {
    kind: "text",
    placeholder: "INPUT",
    repeats: true,
    help: "A file that it is made from, or any other fingerprint",
  },
};
const VERIFIED: Flags = { verified: { kind: "switch", help: "Vouch for it; only a person can" } };

function inboxLines({ items, more }: ReturnType<typeof mail.readInbox>): string[] {
  const lines = items.flatMap(({ id, from, body, refs, actionable }) => [
    `${id} from ${from ?? "a person"}${actionable ? ", actionable" : ""}`,
    ...indented("", body),
    ...indented("refs: ", refs.join(", ")),
  ]);
  if (more > 0) lines.push(`And ${more} more, once these are acknowledged.`);
  return lines.length > 0 ? lines : ["No mail."];
}

export const MAIL: Record<string, Command> = {
  "team send": teamCommand({
    summary: "Send a message",
    operands: [{ name: "BODY" }],
    details: "A BODY of - is read from standard input.",
    flags: {
      to: { kind: "text", placeholder: "DEST", help: "A worker, group:NAME, or task for all" },
      id: { kind: "text", placeholder: "ID", help: "Your id for it; a repeat is not sent twice" },
      ref: { kind: "text", repeats: true, help: "What it refers to" },
      actionable: { kind: "switch", help: "Keep an idle recipient from stopping" },
    },
    example: 'loopfile team send "The schema changed" --to furnace --id schema-1',
    act: (args) => {
      const body = args.operand(0) === "-" ? textFrom("-", args) : args.operand(0);
      const address = { id: args.required("id"), to: args.required("to") };
      return mail.sendMessage(
        { ...address, body, refs: args.all("ref"), actionable: args.has("actionable") },
        args.call,
      );
    },
    show: confirming("It is sent"),
  }),
  "team inbox": teamCommand({
    summary: "Read the mail that you have not acknowledged",
    flags: { limit: { kind: "count", help: "Messages to show (50)" } },
    example: "loopfile team inbox --worker furnace",
    act: (args) => mail.readInbox(args.number("limit"), args.call),
    show: inboxLines,
  }),
  "team ack": teamCommand({
    summary: "Acknowledge a message",
    operands: [ID],
    example: "loopfile team ack schema-1 --worker furnace",
    act: (args) => mail.acknowledge(args.operand(0), args.call),
    show: confirming("It is acknowledged"),
  }),
  "team join": teamCommand({
    summary: "Join a group",
    operands: [{ name: "GROUP" }],
    example: "loopfile team join backend --worker furnace",
    act: (args) => mail.joinGroup(args.operand(0), args.call),
    show: confirming("You are in the group"),
  }),
  "team ask": teamCommand({
    summary: "Ask a question, which blocks your task until it is answered",
    operands: [{ name: "TEXT" }],
    flags: {
      evidence: { kind: "text", help: "What you found" },
      recommendation: { kind: "text", help: "What you would do" },
      "human-only": { kind: "switch", help: "Only a person may answer" },
      id: { kind: "text", placeholder: "ID", help: "Its id, instead of the next free one" },
      ...TASK,
    },
    example: 'loopfile team ask "May I drop the v1 API?" --human-only --worker anvil',
    act: (args) => {
      const details = args.texts("id", "evidence", "recommendation", "task");
      return mail.askQuestion(
        { text: args.operand(0), ...details, humanOnly: args.has("human-only") },
        args.call,
      );
    },
    show: ({ id }) => [id],
  }),
  "team questions": teamCommand({
    summary: "List open questions, and the answers to yours",
    flags: { all: { kind: "switch", help: "List answered ones too" }, ...PAGING },
    example: "loopfile team questions",
    act: (args) => mail.listQuestions({ ...pagingOf(args), all: args.has("all") }, args.call),
    show: (page) =>
      pageLines(
        page,
        "No open questions.",
        ({ id, from, task, text, humanOnly, evidence, recommendation, answer }) => [
          `${id} from ${from}${task ? ` on ${task}` : ""}${humanOnly ? ", for a person" : ""}`,
          ...indented("", text),
          ...indented("evidence: ", evidence),
          ...indented("recommends: ", recommendation),
          ...indented("answer: ", answer?.text ?? ""),
        ],
      ),
  }),
  "team answer": teamCommand({
    summary: "Answer a question",
    operands: [ID, { name: "TEXT" }],
    details: "A caller without a worker name is a person.",
    example: 'loopfile team answer Q-1 "Yes, drop it"',
    act: (args) => mail.answerQuestion(args.operand(0), args.operand(1), args.call),
    show: confirming("It is answered"),
  }),
  "team note": teamCommand({
    summary: "Record knowledge for the team",
    operands: [{ name: "TEXT" }],
    flags: {
      kind: { kind: "text", placeholder: "KIND", help: "Such as fact or decision (fact)" },
      provenance: { kind: "text", help: "Where it comes from" },
      ...VERIFIED,
    },
    example: 'loopfile team note "The tests need Postgres 15" --worker anvil',
    act: (args) =>
      addNote(
        {
          content: args.operand(0),
          ...args.texts("kind", "provenance"),
          verified: args.has("verified"),
        },
        args.call,
      ),
    show: confirming("It is noted"),
  }),
  "team put": teamCommand({
    summary: "Store an artifact, and print its hash",
    operands: [{ name: "FILE" }],
    flags: {
      name: { kind: "text", placeholder: "NAME", help: "Its name (the file's)" },
      ...INPUTS,
      ...VERIFIED,
    },
    example: "loopfile team put client.js --input openapi.json",
    act: (args) => {
      const file = args.operand(0);
      const name = args.text("name") ?? basename(file);
      const artifact = { file, name, inputs: args.all("input"), verified: args.has("verified") };
      return putArtifact(artifact, args.call);
    },
    show: ({ sha256 }) => [sha256],
  }),
  "team reuse": teamCommand({
    summary: "Find an artifact by name and inputs, and print its path",
    operands: [{ name: "NAME" }],
    details: "Exits 1 when there is none.",
    flags: { ...INPUTS, out: { kind: "text", placeholder: "FILE", help: "Copy it here" } },
    example: "loopfile team reuse client.js --input openapi.json --out client.js",
    act: (args) =>
      reuseArtifact(
        { name: args.operand(0), inputs: args.all("input"), out: args.text("out") },
        args.call,
      ),
    show: ({ path }) => [path],
  }),
};
