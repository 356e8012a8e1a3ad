import { draftingPrompt, requestFrom } from "../../actions/drafting.ts";
import { initPlan } from "../../actions/init.ts";
import { usage } from "../../checker/base/errors.ts";
import { listOf, quote, shellWord } from "../../checker/base/words.ts";
import { STARTER_NAMES } from "../../checker/editors/registry.ts";
import { AGENT_NAMES } from "../../hosts/registry.ts";
import { draftAndTry } from "../../loop/run/draft.ts";
import { projectOf } from "../../store/root.ts";
import { realPath } from "../../system/files.ts";
import { programForPrompts } from "../../system/package-files.ts";
import { requireEveryPermission } from "../../system/permissions.ts";
import { maskedCommand } from "../../system/secrets.ts";
import type { Arguments } from "../arguments.ts";
import type { Command } from "../command.ts";
import { dryRunLines } from "../render/dry-run.ts";
import { conclude, resumeOf, watching } from "../render/summary.ts";
import { PATH } from "../shared-syntax.ts";
import { respond, stdout } from "../terminal.ts";

/** An invalid plan is sent back twice at most. */
const DRAFTING_TURNS = 3;

function writeStarter(args: Arguments): number {
  const result = initPlan(args.operands[0], args.call, args.text("title"));
  const path = shellWord(result.path);
  const { root } = projectOf(args.call);
  const lines = [
    `Wrote ${path}. Your first task replaces its placeholder:`,
    `  loopfile add "What to do" ${path} --check "npm test"`,
  ];
  if (root !== realPath(args.call.cwd))
    lines.push(
      `Checks run in ${root}, the project's root. "mkdir .loopfile" makes this folder a project of its own.`,
    );
  return respond(args, result, ...lines);
}

async function planFrom(args: Arguments): Promise<number> {
  const { call, command } = args;
  const request = requestFrom(args.required("from"), args.operands[0], call);
  const agent = args.text("agent");
  if (agent === undefined && command.length === 0) {
    const prompt = draftingPrompt(request, programForPrompts());
    if (args.has("json")) stdout.json({ version: 1, path: request.path, prompt });
    else stdout.line(prompt.trimEnd());
    return 0;
  }
  requireEveryPermission();
  const summary = await draftAndTry(
    request,
    call,
    { agent, command, ...watching(false, DRAFTING_TURNS) },
    resumeOf("init", args),
  );
  if (!summary.dryRun || args.has("json")) return conclude(args, summary);
  const path = shellWord(request.path);
  const start = maskedCommand([
    request.path,
    ...(agent ? ["--agent", agent] : []),
    ...(command.length > 0 ? ["--", ...command] : []),
  ]);
  stdout.lines([[], ...dryRunLines(summary.dryRun), []]);
  return respond(
    args,
    summary,
    "Its checks have been tried, and no task has been started. To change the plan:",
    `  loopfile edit ID ${path} --check COMMAND`,
    "To approve it, run it:",
    `  loopfile run ${start}`,
  );
}

export const INIT: Record<string, Command> = {
  init: {
    summary: "Write a starter plan, or have an agent write one from a document",
    operands: [PATH],
    trailingCommand: "optional",
    details:
      'The path or --format chooses the format; by default it is a workplan, plan.md. --from alone prints a prompt and writes nothing. With --agent or a command, it runs that, sends an invalid plan back twice at most, and shows the result as "run --dry-run" does.',
    flags: {
      title: { kind: "text", help: "The plan's title" },
      format: {
        kind: "text",
        placeholder: "NAME",
        choices: STARTER_NAMES,
        help: listOf(STARTER_NAMES, "or"),
      },
      from: {
        kind: "text",
        placeholder: "FILE",
        help: "A document to cut into tasks, such as a PRD",
      },
      agent: {
        kind: "text",
        placeholder: "NAME",
        choices: AGENT_NAMES,
        help: `With --from: ${listOf(AGENT_NAMES, "or")}`,
      },
    },
    example: "loopfile init --from PRD.md --agent claude",
    run(args) {
      if (args.has("from") && args.has("title"))
        throw usage("--title does not go with --from, where the agent chooses one.");
      if (args.has("from")) return planFrom(args);
      if (args.has("agent")) throw usage("--agent goes with --from.");
      // Without --from, "--" only ends the flags.
      args.operands.push(...args.command);
      if (args.operands.length > 1)
        throw usage(
          `${quote(args.operands[1])} is one argument too many. A command goes with --from.`,
        );
      return writeStarter(args);
    },
  },
};
