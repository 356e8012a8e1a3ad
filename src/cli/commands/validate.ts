import { fixPlans } from "../../actions/fix.ts";
import { faultsAt } from "../../actions/validate.ts";
import type { Diagnostic } from "../../checker/base/diagnostic.ts";
import { usage } from "../../checker/base/errors.ts";
import { plural } from "../../checker/base/words.ts";
import { fileOf, validationOf } from "../../checker/report.ts";
import type { Arguments } from "../arguments.ts";
import { report } from "../render/reporters.ts";
import { stdout } from "../terminal.ts";

type Fixes = ReturnType<typeof fixPlans>;

async function showFixes(fixes: Fixes): Promise<void> {
  const { diffHeader, hunkLines } = await import("../render/diff.ts");
  let lastPath: string | undefined;
  for (const { path, line, before, after } of fixes) {
    if (path !== lastPath) stdout.lines(diffHeader(path));
    lastPath = path;
    const range = { oldStart: line, oldLines: 1, newStart: line, newLines: 1 };
    stdout.lines(hunkLines({ ...range, lines: [`-${before}`, `+${after}`] }));
  }
}

/** What was validated. With neither operands nor plans, that is the team's journal alone. */
function subjectOf(paths: readonly string[], hasOperands: boolean): string {
  const distinct = [...new Set(paths)];
  if (distinct.length === 0 && !hasOperands) return "The journal";
  return distinct.length === 1 ? distinct.join() : `${distinct.length} files`;
}

function problemsOf(diagnostics: readonly Diagnostic[]): string {
  if (diagnostics.length === 0) return "no problems";
  const errors = diagnostics.filter(({ severity }) => severity === "error").length;
  return `${plural(errors, "error")}, ${plural(diagnostics.length - errors, "warning")}`;
}

/** What --fix has done, or what it would do. */
function remarkOnFixes(diagnostics: readonly Diagnostic[], written: Fixes | undefined): string {
  if (written) return `; ${plural(written.length, "line")} fixed`;
  const fixable = diagnostics.filter(({ fix }) => fix !== undefined).length;
  return fixable > 0 ? `; --fix mends ${fixable}` : "";
}

export async function validate(args: Arguments): Promise<number> {
  const { operands, call, reporter } = args;
  const dryRun = args.has("dry-run");
  if (dryRun && !args.has("fix")) throw usage("--dry-run goes with --fix.");
  const fixed = args.has("fix") ? fixPlans(operands, call, dryRun) : undefined;
  if (fixed && dryRun && reporter === "text") await showFixes(fixed);

  const { loaded, diagnostics } = faultsAt(operands, call, args.has("skip-notes"));
  const paths = [...loaded, ...diagnostics].map(({ path }) => path);
  const subject = subjectOf(paths, operands.length > 0);
  const remark = remarkOnFixes(diagnostics, dryRun ? undefined : fixed);
  const files = loaded.map(({ plan }) => fileOf(plan));
  const result = { ...validationOf(diagnostics, args.has("strict")), files, fixed };
  const exit = report(args, result, `${subject}: ${problemsOf(diagnostics)}${remark}`, loaded);
  // A file that could not be read was not found invalid: it was not validated.
  return diagnostics.some(({ code }) => code === "file-unreadable") ? 2 : exit;
}
