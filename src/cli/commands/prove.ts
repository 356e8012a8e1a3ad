import { guardPlans } from "../../actions/guard.ts";
import { verifyPlans } from "../../actions/verify.ts";
import { listOf, plural } from "../../model/words.ts";
import { type Command, PLAN_FLAGS, REPORTER_FLAG, TIMEOUT_FLAG } from "../command.ts";
import { report, reporting } from "../render/reporters.ts";

export const PROVE: Record<string, Command> = {
  verify: {
    summary: "Run the checks of done tasks again",
    operands: "[path…]",
    details: "Exits 1 when one fails.",
    flags: { reopen: "Reopen the tasks that fail", ...TIMEOUT_FLAG, ...REPORTER_FLAG, ...PLAN_FLAGS },
    example: "loopfile verify plan.md --reopen",
    run: reporting(async (args) => {
      const quiet = args.reporter === "json" ? { onProgress: undefined } : {};
      const options = { ...args.checking, ...quiet, reopen: args.has("reopen") };
      const result = await verifyPlans(args.operands, args.call, options);
      const { passed, failed, unchecked } = result;
      const tally = `${passed.length} passed, ${failed.length} failed and ${unchecked.length} had no checks`;
      return report(args, result, `Of the done tasks, ${tally}.`);
    }),
  },
  guard: {
    summary: "Fail when a plan asks for less than it did in git",
    operands: "[path…]",
    details: "Exits 1 when a task, a check, a criterion or a dependency was dropped or changed.",
    flags: {
      "base REF": "The commit to compare with",
      "accept NAME…": "Accept a change, such as T-02:checks, or all changes to T-02",
      ...REPORTER_FLAG,
      ...PLAN_FLAGS,
    },
    example: "loopfile guard --base origin/main",
    run: reporting((args) => {
      const base = args.required("base");
      const result = guardPlans(args.operands, args.call, base, args.all("accept"));
      const weakened = result.diagnostics.filter(({ severity }) => severity === "error").length;
      const accepted = result.accepted.length > 0 ? ` Accepted: ${listOf(result.accepted)}.` : "";
      const summary =
        weakened > 0
          ? `The goal is weaker than at ${base}, in ${plural(weakened, "way")}.`
          : `The goal stands as it did at ${base}.`;
      if (result.compared.length === 0) return report(args, result, `Nothing was compared: ${base} has no such plan.`);
      return report(args, result, summary + accepted);
    }),
  },
};
