import { listOf, plural } from "../../../checker/base/words.ts";
import { DEFAULT_CAPS } from "../../../checker/formats/team-journal/rules.ts";
import { checkClaims, claimPaths, releasePaths, transferPath } from "../../../team/claims.ts";
import { initTeam, readContext, register, setStatus, teamStatus } from "../../../team/workers.ts";
import type { Command } from "../../command.ts";
import type { Flag } from "../../syntax.ts";
import { command, confirming, indented, PAGING, paged, pagingOf } from "./shared.ts";

const CAPS = Object.keys(DEFAULT_CAPS) as (keyof typeof DEFAULT_CAPS)[];

function capFlag(cap: (typeof CAPS)[number]): Flag {
  const help = `The cap on ${cap} in delegation (${DEFAULT_CAPS[cap]})`;
  return { kind: "count", allowsZero: true, help };
}

const holding = ({ claims }: { claims: string[] }) => [`You hold ${listOf(claims) || "no path"}.`];

export const WORKERS: Record<string, Command> = {
  "team init": command(
    {
      summary: "Set the objective and its constraints",
      flags: {
        objective: { kind: "text", help: "What the team is to achieve" },
        constraint: { kind: "text", repeats: true, help: "What every worker must keep to" },
        source: { kind: "text", help: "Where they come from" },
        ...Object.fromEntries(CAPS.map((cap) => [`max-${cap}`, capFlag(cap)])),
      },
      example: 'init --objective "Ship the API" --constraint "No new packages"',
    },
    (args) => {
      const caps = Object.fromEntries(
        CAPS.flatMap((cap) => (args.has(`max-${cap}`) ? [[cap, args.number(`max-${cap}`)]] : [])),
      );
      const context = {
        objective: args.required("objective"),
        constraints: args.all("constraint"),
      };
      return initTeam({ ...context, source: args.text("source"), caps }, args.call);
    },
    confirming("The context is set"),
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
      operands: [{ name: "folder", optional: true }],
      flags: {
        branch: { kind: "text", placeholder: "NAME", help: "Its branch (the current one)" },
        base: { kind: "text", placeholder: "REF", help: "Its base (HEAD)" },
      },
      example: "register --worker anvil",
    },
    (args) => register({ path: args.operands[0], ...args.texts("branch", "base") }, args.call),
    ({ path, branch }) => [`Your workspace is ${path}${branch ? `, on ${branch}` : ""}.`],
  ),
  "team status": command(
    {
      summary: "Show the workers, or set your own status",
      operands: [{ name: "idle|working|blocked|stopped", optional: true }],
      flags: PAGING,
      example: "status working --worker anvil",
    },
    (args) => ({
      ...(args.operands.length > 0 ? setStatus(args.operand(0), args.call) : {}),
      ...teamStatus(pagingOf(args), args.call),
    }),
    ({ objective, openQuestions, ...workers }) => [
      `Objective: ${objective ?? "none"}`,
      ...paged<(typeof workers.items)[number]>(
        "No workers yet.",
        ({ name, status, branch, tasks, claims, unread }) => [
          `${name}: ${status}${branch ? ` on ${branch}` : ""}${unread > 0 ? `, ${unread} unread` : ""}`,
          ...indented("tasks: ", tasks.join(", ")),
          ...indented("paths: ", claims.join(", ")),
        ],
      )(workers),
      ...(openQuestions > 0
        ? [`${plural(openQuestions, "open question")}; see "loopfile team questions".`]
        : []),
    ],
  ),
  "team claim": command(
    {
      summary: "Claim files and folders, all or none",
      operands: [{ name: "PATH", repeats: true }],
      details: "Paths count from the repository's root.",
      example: "claim src/api docs/api.md --worker anvil",
    },
    (args) => claimPaths(args.operands, args.call),
    holding,
  ),
  "team release": command(
    {
      summary: "Give up some claims, or all",
      operands: [{ name: "PATH", optional: true, repeats: true }],
      example: "release src/api --worker anvil",
    },
    (args) => releasePaths(args.operands, args.call),
    holding,
  ),
  "team transfer": command(
    {
      summary: "Hand a claim to another worker",
      operands: [{ name: "PATH" }],
      flags: { to: { kind: "text", placeholder: "WORKER", help: "The recipient" } },
      example: "transfer src/api --to furnace --worker anvil",
    },
    (args) => transferPath(args.operand(0), args.required("to"), args.call),
    holding,
  ),
  "team check": command(
    {
      summary: "List changes outside your claims",
      details: "Exits 1 when there are any, so it can be a pre-commit hook.",
      flags: {
        staged: { kind: "switch", help: "Look only at what is staged" },
        base: { kind: "text", placeholder: "REF", help: "Look at the commits since this one too" },
      },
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
};
