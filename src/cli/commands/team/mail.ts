import { basename } from "node:path";
import { addNote, putArtifact, reuseArtifact } from "../../../team/knowledge.ts";
import * as mail from "../../../team/mail.ts";
import type { Command } from "../../command.ts";
import { ID } from "../../shared-syntax.ts";
import type { Flags } from "../../syntax.ts";
import {
  command,
  confirming,
  indented,
  PAGING,
  paged,
  pagingOf,
  TASK,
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

export const MAIL: Record<string, Command> = {
  "team send": command(
    {
      summary: "Send a message",
      operands: [{ name: "BODY" }],
      details: "A BODY of - is read from standard input.",
      flags: {
        to: { kind: "text", placeholder: "DEST", help: "A worker, group:NAME, or task for all" },
        id: { kind: "text", placeholder: "ID", help: "Your id for it; a repeat is not sent twice" },
        ref: { kind: "text", repeats: true, help: "What it refers to" },
        actionable: { kind: "switch", help: "Keep an idle recipient from stopping" },
      },
      example: 'send "The schema changed" --to furnace --id schema-1',
    },
    (args) => {
      const body = args.operand(0) === "-" ? textFrom("-", args) : args.operand(0);
      const address = { id: args.required("id"), to: args.required("to") };
      return mail.sendMessage(
        { ...address, body, refs: args.all("ref"), actionable: args.has("actionable") },
        args.call,
      );
    },
    confirming("It is sent"),
  ),
  "team inbox": command(
    {
      summary: "Read the mail that you have not acknowledged",
      flags: { limit: { kind: "count", help: "Messages to show (50)" } },
      example: "inbox --worker furnace",
    },
    (args) => mail.readInbox(args.number("limit"), args.call),
    ({ items, more }) => [
      ...items.flatMap(({ id, from, body, refs, actionable }) => [
        `${id} from ${from ?? "a person"}${actionable ? ", actionable" : ""}`,
        ...indented("", body),
        ...indented("refs: ", refs.join(", ")),
      ]),
      ...(more > 0
        ? [`And ${more} more, once these are acknowledged.`]
        : items.length === 0
          ? ["No mail."]
          : []),
    ],
  ),
  "team ack": command(
    { summary: "Acknowledge a message", operands: [ID], example: "ack schema-1 --worker furnace" },
    (args) => mail.acknowledge(args.operand(0), args.call),
    confirming("It is acknowledged"),
  ),
  "team join": command(
    {
      summary: "Join a group",
      operands: [{ name: "GROUP" }],
      example: "join backend --worker furnace",
    },
    (args) => mail.joinGroup(args.operand(0), args.call),
    confirming("You are in the group"),
  ),
  "team ask": command(
    {
      summary: "Ask a question, which blocks your task until it is answered",
      operands: [{ name: "TEXT" }],
      flags: {
        evidence: { kind: "text", help: "What you found" },
        recommendation: { kind: "text", help: "What you would do" },
        "human-only": { kind: "switch", help: "Only a person may answer" },
        id: { kind: "text", placeholder: "ID", help: "Its id, instead of the next free one" },
        ...TASK,
      },
      example: 'ask "May I drop the v1 API?" --human-only --worker anvil',
    },
    (args) => {
      const details = args.texts("id", "evidence", "recommendation", "task");
      return mail.askQuestion(
        { text: args.operand(0), ...details, humanOnly: args.has("human-only") },
        args.call,
      );
    },
    ({ id }) => [id],
  ),
  "team questions": command(
    {
      summary: "List open questions, and the answers to yours",
      flags: { all: { kind: "switch", help: "List answered ones too" }, ...PAGING },
      example: "questions",
    },
    (args) => mail.listQuestions({ ...pagingOf(args), all: args.has("all") }, args.call),
    paged(
      "No open questions.",
      ({ id, from, task, text, humanOnly, evidence, recommendation, answer }) => [
        `${id} from ${from}${task ? ` on ${task}` : ""}${humanOnly ? ", for a person" : ""}`,
        ...indented("", text),
        ...indented("evidence: ", evidence),
        ...indented("recommends: ", recommendation),
        ...indented("answer: ", answer?.text ?? ""),
      ],
    ),
  ),
  "team answer": command(
    {
      summary: "Answer a question",
      operands: [ID, { name: "TEXT" }],
      details: "A caller without a worker name is a person.",
      example: 'answer Q-1 "Yes, drop it"',
    },
    (args) => mail.answerQuestion(args.operand(0), args.operand(1), args.call),
    confirming("It is answered"),
  ),
  "team note": command(
    {
      summary: "Record knowledge for the team",
      operands: [{ name: "TEXT" }],
      flags: {
        kind: { kind: "text", placeholder: "KIND", help: "Such as fact or decision (fact)" },
        provenance: { kind: "text", help: "Where it comes from" },
        ...VERIFIED,
      },
      example: 'note "The tests need Postgres 15" --worker anvil',
    },
    (args) =>
      addNote(
        {
          content: args.operand(0),
          ...args.texts("kind", "provenance"),
          verified: args.has("verified"),
        },
        args.call,
      ),
    confirming("It is noted"),
  ),
  "team put": command(
    {
      summary: "Store an artifact, and print its hash",
      operands: [{ name: "FILE" }],
      flags: {
        name: { kind: "text", placeholder: "NAME", help: "Its name (the file's)" },
        ...INPUTS,
        ...VERIFIED,
      },
      example: "put client.js --input openapi.json",
    },
    (args) => {
      const [file, inputs, verified] = [args.operand(0), args.all("input"), args.has("verified")];
      return putArtifact(
        { file, name: args.text("name") ?? basename(file), inputs, verified },
        args.call,
      );
    },
    ({ sha256 }) => [sha256],
  ),
  "team reuse": command(
    {
      summary: "Find an artifact by name and inputs, and print its path",
      operands: [{ name: "NAME" }],
      details: "Exits 1 when there is none.",
      flags: { ...INPUTS, out: { kind: "text", placeholder: "FILE", help: "Copy it here" } },
      example: "reuse client.js --input openapi.json --out client.js",
    },
    (args) =>
      reuseArtifact(
        { name: args.operand(0), inputs: args.all("input"), out: args.text("out") },
        args.call,
      ),
    ({ path }) => [path],
  ),
};
