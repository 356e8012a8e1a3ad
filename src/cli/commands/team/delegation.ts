import { usage } from "../../../checker/base/errors.ts";
import { listOf } from "../../../checker/base/words.ts";
import { delegate, dismiss, listChildren } from "../../../team/delegation.ts";
import { integrate } from "../../../team/integration.ts";
import { propose } from "../../../team/propose.ts";
import type { Arguments } from "../../arguments.ts";
import type { Command } from "../../command.ts";
import { TIMEOUT_FLAG } from "../../shared-syntax.ts";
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

function parseProposal(args: Arguments): unknown {
  const text = textFrom(args.operand(0), args);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw usage(`${args.operand(0)} is not JSON: ${(error as Error).message}`);
  }
}

export const DELEGATION: Record<string, Command> = {
  "team delegate": teamCommand({
    summary: "Make a child worker for an assignment, and print its name",
    operands: [{ name: "ASSIGNMENT" }],
    flags: {
      id: {
        kind: "text",
        placeholder: "ID",
        help: "Your id for the request; a repeat gives the same child",
      },
      child: { kind: "text", placeholder: "NAME", help: "The child's name (the id)" },
      environment: { kind: "switch", help: "It needs an app environment" },
      ...TASK,
    },
    example: 'loopfile team delegate "Write the migration" --id migration --worker anvil',
    act: (args) => {
      const request = {
        id: args.required("id"),
        assignment: args.operand(0),
        environment: args.has("environment"),
      };
      return delegate({ ...request, ...args.texts("child", "task") }, args.call);
    },
    show: ({ child }) => [child],
  }),
  "team children": teamCommand({
    summary: "List your children, and whether their work is accepted",
    flags: PAGING,
    example: "loopfile team children --worker anvil",
    act: (args) => listChildren(pagingOf(args), args.call),
    show: (page) =>
      pageLines(page, "No children.", ({ name, status, acceptance, assignment }) => [
        `${name}: ${status}, acceptance ${acceptance}`,
        ...indented("", assignment),
      ]),
  }),
  "team integrate": teamCommand({
    summary: "Merge a child's work, if it passes a validation",
    operands: [{ name: "CHILD" }],
    trailingCommand: "required",
    flags: TIMEOUT_FLAG,
    example: "loopfile team integrate migration --worker anvil -- npm test",
    act: (args) => integrate(args.operand(0), args.command, args.call, args.checking),
    show: ({ child, merged }) => [
      `The work of ${child} is accepted. Your branch is at ${merged.slice(0, 12)}.`,
    ],
  }),
  "team dismiss": teamCommand({
    summary: "Give up on a child, and end its claims",
    operands: [{ name: "CHILD" }],
    details: "Only a person can.",
    example: "loopfile team dismiss migration",
    act: (args) => dismiss(args.operand(0), args.call),
    show: confirming("It is dismissed"),
  }),
  "team propose": teamCommand({
    summary: "Add steps between your task and those that depend on it",
    operands: [{ name: "FILE" }],
    details:
      "FILE, or - for standard input, holds a JSON list of steps: id, title, and perhaps description, depends_on, checks, paths and assignee.",
    flags: TASK,
    example: "loopfile team propose steps.json --worker planner",
    act: (args) => propose(parseProposal(args), args.text("task"), args.call),
    show: ({ steps, before }) => [
      `Added ${listOf(steps)}${before.length > 0 ? `, before ${listOf(before)}` : ""}.`,
    ],
  }),
};
