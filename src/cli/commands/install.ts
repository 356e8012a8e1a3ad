import { listOf } from "../../checker/base/words.ts";
import { INSTALL_TARGETS, install } from "../../hosts/install/install.ts";
import type { Arguments } from "../arguments.ts";
import type { Command } from "../command.ts";
import { diffOf } from "../render/diff.ts";
import { respond, stdout } from "../terminal.ts";

function verbFor({ before, after }: { before: string | null; after: string | null }): string {
  if (after === null) return "removed";
  return before === null ? "created" : "changed";
}

function runInstall(args: Arguments): number {
  const dryRun = args.has("dry-run");
  const options = { uninstall: args.has("uninstall"), mcp: args.has("mcp"), dryRun };
  const result = install(args.operand(0), args.call, options);
  const { changes, todo } = result;
  if (dryRun && !args.has("json"))
    stdout.lines(changes.flatMap(({ path, before, after }) => diffOf(path, before, after)));

  const prefix = dryRun ? "Would have " : "";
  const lines = changes.map((change) => `${prefix}${verbFor(change)} ${change.path}`);
  if (lines.length === 0) lines.push("Nothing to change.");
  if (todo.length > 0) lines.push("", "Still to do:", ...todo.map((line) => `  - ${line}`));
  return respond(args, result, ...lines);
}

export const INSTALL: Record<string, Command> = {
  install: {
    summary: "Set up an agent host, VS Code or git's merge driver",
    operands: [{ name: "HOST", choices: INSTALL_TARGETS }],
    details: `HOST is ${listOf(INSTALL_TARGETS, "or")}. Only the project's own settings are changed.`,
    flags: {
      mcp: {
        kind: "switch",
        help: "Also register the MCP server; with --uninstall, remove only that",
      },
      worker: { kind: "text", placeholder: "NAME", help: "The worker that the MCP server acts as" },
      remote: {
        kind: "text",
        placeholder: "NAME",
        help: "The git remote that it shares state through",
      },
      uninstall: { kind: "switch", help: "Take it out again" },
      "dry-run": { kind: "switch", help: "Show the diff, and write nothing" },
    },
    example: "loopfile install claude --mcp",
    run: runInstall,
  },
};
