import { listOf, plural } from "../../../checker/base/words.ts";
import { DEFAULT_CAPS } from "../../../checker/formats/team-journal/rules.ts";
import { checkClaims, claimPaths, releasePaths, transferPath } from "../../../team/claims.ts";
import { initTeam, readContext, register, setStatus, teamStatus } from "../../../team/workers.ts";
import type { Command } from "../../command.ts";
import type { Flag } from "../../syntax.ts";
import { confirming, indented, PAGING, pageLines, pagingOf, teamCommand } from "./shared.ts";

const CAPS = Object.keys(DEFAULT_CAPS) as (keyof typeof DEFAULT_CAPS)[];

function capFlag(cap: (typeof CAPS)[number]): Flag {
  const help = `The cap on ${cap} in delegation (${DEFAULT_CAPS[cap]})`;
  return { kind: "count", allowsZero: true, help };
}

const holding = ({ claims }: { claims: string[] }) => [`You hold ${listOf(claims) || "no path"}.`];

type TeamStatus = ReturnType<typeof teamStatus>;

function workerLines({ name, status, branch, tasks, claims, unread }: TeamStatus["items"][number]) {
  let headline = `${name}: ${status}`;
  if (branch) headline += ` on ${branch}`;
  if (unread > 0) headline += `, ${unread} unread`;
  return [
    headline,
    ...indented("tasks: ", tasks.join(", ")),
    ...indented("paths: ", claims.join(", ")),
  ];
}

function statusLines(status: TeamStatus): string[] {
  const { objective, openQuestions } = status;
  const lines = [
    `Objective: ${objective ?? "none"}`,
    ...pageLines(status, "No workers yet.", workerLines),
  ];
  if (openQuestions > 0)
    lines.push(`${plural(openQuestions, "open question")}; see "loopfile team questions".`);
  return lines;
}

export const WORKERS: Record<string, Command> = {
  "team init": teamCommand({
    summary: "Set the objective and its constraints",
    flags: {
      objective: { kind: "text", help: "What the team is to achieve" },
      constraint: { kind: "text", repeats: true, help: "What every worker must keep to" },
      source: { kind: "text", help: "Where they come from" },
      ...Object.fromEntries(CAPS.map((cap) => [`max-${cap}`, capFlag(cap)])),
    },
    example: 'loopfile team init --objective "Ship the API" --constraint "No new packages"',
    act: (args) => {
      const givenCaps = CAPS.filter((cap) => args.has(`max-${cap}`));
      const caps = Object.fromEntries(givenCaps.map((cap) => [cap, args.number(`max-${cap}`)]));
      const context = {
        objective: args.required("objective"),
        constraints: args.all("constraint"),
      };
      return initTeam({ ...context, source: args.text("source"), caps }, args.call);
    },
    show: confirming("The context is set"),
  }),
  "team context": teamCommand({
    summary: "Read the objective, constraints and knowledge",
    flags: PAGING,
    example: "loopfile team context",
    act: (args) => readContext(pagingOf(args), args.call),
    show: (page) =>
      pageLines(
        page,
        'There is no context yet. "loopfile team init" sets it.',
        ({ kind, text, source }) => [`${kind}: ${text} (from ${source})`],
      ),
  }),
  "team register": teamCommand({
    summary: "Name your workspace",
    operands: [{ name: "folder", optional: true }],
    flags: {
      branch: { kind: "text", placeholder: "NAME", help: "Its branch (the current one)" },
      base: { kind: "text", placeholder: "REF", help: "Its base (HEAD)" },
    },
    example: "loopfile team register --worker anvil",
    act: (args) => register({ path: args.operands[0], ...args.texts("branch", "base") }, args.call),
    show: ({ path, branch }) => [`Your workspace is ${path}${branch ? `, on ${branch}` : ""}.`],
  }),
  "team status": teamCommand({
    summary: "Show the workers, or set your own status",
    operands: [{ name: "idle|working|blocked|stopped", optional: true }],
    flags: PAGING,
    example: "loopfile team status working --worker anvil",
    act: (args) => ({
      ...(args.operands.length > 0 ? setStatus(args.operand(0), args.call) : {}),
      ...teamStatus(pagingOf(args), args.call),
    }),
    show: statusLines,
  }),
  "team claim": teamCommand({
    summary: "Claim files and folders, all or none",
    operands: [{ name: "PATH", repeats: true }],
    details: "Paths count from the repository's root.",
    example: "loopfile team claim src/api docs/api.md --worker anvil",
    act: (args) => claimPaths(args.operands, args.call),
    show: holding,
  }),
  "team release": teamCommand({
    summary: "Give up some claims, or all",
    operands: [{ name: "PATH", optional: true, repeats: true }],
    example: "loopfile team release src/api --worker anvil",
    act: (args) => releasePaths(args.operands, args.call),
    show: holding,
  }),
  "team transfer": teamCommand({
    summary: "Hand a claim to another worker",
    operands: [{ name: "PATH" }],
    flags: { to: { kind: "text", placeholder: "WORKER", help: "The recipient" } },
    example: "loopfile team transfer src/api --to furnace --worker anvil",
    act: (args) => transferPath(args.operand(0), args.required("to"), args.call),
    show: holding,
  }),
  "team check": teamCommand({
    summary: "List changes outside your claims",
    details: "Exits 1 when there are any, so it can be a pre-commit hook.",
    flags: {
      staged: { kind: "switch", help: "Look only at what is staged" },
      base: { kind: "text", placeholder: "REF", help: "Look at the commits since this one too" },
    },
    example: "loopfile team check --worker anvil",
    act: (args) => checkClaims({ base: args.text("base"), staged: args.has("staged") }, args.call),
    show: ({ outside }) =>
      outside.length === 0
        ? ["Every change is inside your claims."]
        : [
            "Changed without a claim:",
            ...outside.map(({ path, owner }) => `  ${path}${owner ? ` (${owner} holds it)` : ""}`),
          ],
  }),
};
