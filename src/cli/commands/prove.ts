import { auditPlans } from "../../actions/audit.ts";
import { verifyPlans } from "../../actions/verify.ts";
import { listOf, plural } from "../../checker/base/words.ts";
import { type Guarding, guardPlans, historySince } from "../../guard/compare.ts";
import { loopCall } from "../../loop/hook/armed.ts";
import type { Arguments } from "../arguments.ts";
import type { Command } from "../command.ts";
import { auditLines, auditMarkdown } from "../render/audit.ts";
import { report, reporting } from "../render/reporters.ts";
import { PATHS, PLAN_FLAGS, REPORTER_FLAG, TIMEOUT_FLAG } from "../shared-syntax.ts";
import type { Flags } from "../syntax.ts";
import { stdout } from "../terminal.ts";

const BASE_FLAGS: Flags = {
  base: { kind: "text", placeholder: "REF", help: "The commit to compare with" },
  accept: {
    kind: "text",
    placeholder: "NAME",
    repeats: true,
    help: "Accept a change, such as T-02:checks, or all changes to T-02",
  },
};

async function verify(args: Arguments): Promise<number> {
  const options = { ...args.checking, reopen: args.has("reopen") };
  if (args.reporter === "json") options.onProgress = undefined;
  const base = args.text("base");
  const call = args.has("loop") ? loopCall(args.operands, args.call) : { ...args.call };
  if (base !== undefined) call.isHistory = historySince(base, args.operands, args.call);
  const result = await verifyPlans(args.operands, call, options);

  const { passed, failed, unchecked, exempt } = result;
  let summary = `Of the done tasks, ${passed.length} passed, ${failed.length} failed and ${unchecked.length} had no checks.`;
  if (exempt.length > 0) summary += ` ${exempt.length} with "recheck: false" did not run again.`;
  return report(args, result, summary);
}

function guardSummary({ valid, diagnostics }: Guarding, base: string): string {
  const errors = diagnostics.filter(({ severity }) => severity === "error").length;
  if (errors > 0) return `The goal is weaker than at ${base}, in ${plural(errors, "way")}.`;
  const warnings = diagnostics.length;
  if (!valid)
    return `--strict allows no warning, and there ${warnings > 1 ? "are" : "is"} ${warnings} since ${base}.`;
  if (warnings > 0)
    return `The goal stands as it did at ${base}, with ${plural(warnings, "warning")}.`;
  return `The goal stands as it did at ${base}.`;
}

function guard(args: Arguments): number {
  const base = args.required("base");
  const options = { base, accept: args.all("accept"), strict: args.has("strict") };
  const result = guardPlans(args.operands, args.call, options);
  if (result.compared.length === 0)
    return report(args, result, `Nothing was compared: ${base} has no such plan.`);
  const accepted = result.accepted.length > 0 ? ` Accepted: ${listOf(result.accepted)}.` : "";
  return report(args, result, guardSummary(result, base) + accepted);
}

async function audit(args: Arguments): Promise<number> {
  const base = args.required("base");
  const { reporter } = args;
  const result = await auditPlans(args.operands, args.call, {
    ...args.checking,
    onProgress: undefined,
    base,
    accept: args.all("accept"),
    verify: args.has("verify"),
  });
  if (reporter === "markdown") stdout.lines(auditMarkdown(result, base).map((line) => [line]));
  else if (reporter === "text") stdout.lines(auditLines(result, base));
  else report(args, result, "");
  return result.valid ? 0 : 1;
}

export const PROVE: Record<string, Command> = {
  verify: {
    summary: "Run the checks of done tasks again",
    operands: [PATHS],
    details: "It renews their receipts, and exits 1 when one fails.",
    flags: {
      reopen: { kind: "switch", help: "Reopen the tasks that fail" },
      base: {
        kind: "text",
        placeholder: "REF",
        help: "Leave out the plans that were done at this commit",
      },
      loop: {
        kind: "switch",
        help: "Leave out the tasks that were done before the loop and have no receipt",
      },
      ...TIMEOUT_FLAG,
      ...REPORTER_FLAG,
      ...PLAN_FLAGS,
    },
    example: "loopfile verify plan.md --reopen",
    run: reporting(verify),
  },
  guard: {
    summary: "Fail when a plan asks for less than it did in git",
    operands: [PATHS],
    details:
      "Exits 1 when a task, a check, a criterion, a dependency or a protected file was dropped or changed. It warns of reworded tasks, cancellations and tasks that await a person.",
    flags: {
      ...BASE_FLAGS,
      strict: { kind: "switch", help: "Fail on warnings too" },
      ...REPORTER_FLAG,
      ...PLAN_FLAGS,
    },
    example: "loopfile guard --base origin/main",
    run: reporting(guard),
  },
  audit: {
    summary: "Show what became of each task since a commit",
    operands: [PATHS],
    details:
      "A done task is proven, checked or only claimed. Exits 1 when one is weakened or, with --verify, has regressed.",
    flags: {
      ...BASE_FLAGS,
      verify: { kind: "switch", help: "Run the checks, also with the tests of the base" },
      ...TIMEOUT_FLAG,
      ...REPORTER_FLAG,
      ...PLAN_FLAGS,
    },
    example: "loopfile audit --base origin/main --reporter markdown",
    run: reporting(audit),
  },
};
