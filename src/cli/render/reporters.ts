import { resolve } from "node:path";
import { CODES, type Code } from "../../checker/base/codes.ts";
import type { Diagnostic } from "../../checker/base/diagnostic.ts";
import { LoopfileError } from "../../checker/base/errors.ts";
import { clip } from "../../checker/base/words.ts";
import { type Validation, validationOf } from "../../checker/report.ts";
import type { LoadedPlan } from "../../store/load.ts";
import { packageVersion } from "../../store/package-data.ts";
import { projectOf } from "../../store/root.ts";
import { pathFrom, realPath } from "../../system/files.ts";
import { sha256 } from "../../system/hash.ts";
import { explainRefusal } from "../../system/permissions.ts";
import type { Arguments } from "../arguments.ts";
import type { Command } from "../command.ts";
import { printable, stdout, withoutInlineCommands } from "../terminal.ts";
import { conclusionLine, diagnosticLines } from "./diagnostics.ts";
import { markdownList, markdownText } from "./markdown.ts";

/** Prints the result of `validate`, `verify` or `guard` as `--reporter` asks, and gives the exit code. */
export function report(
  args: Arguments,
  result: Validation,
  summary: string,
  loaded: readonly LoadedPlan[] = [],
): number {
  const { diagnostics, valid } = result;
  switch (args.reporter) {
    case "json":
      stdout.json(result);
      break;
    case "text":
      stdout.lines([
        ...diagnosticLines(diagnostics, loaded, stdout),
        conclusionLine(valid, summary),
      ]);
      break;
    case "markdown":
      stdout.lines([...markdownList(diagnostics), "", markdownText(summary)].map((line) => [line]));
      break;
    case "github":
      stdout.raw(fromRepositoryTop(diagnostics, args).map(annotation).join(""));
      break;
    case "sarif":
      stdout.json(sarif(fromRepositoryTop(diagnostics, args)));
      break;
    case "gitlab":
      stdout.json(gitlab(fromRepositoryTop(diagnostics, args)));
  }
  return valid ? 0 : 1;
}

/** CI services want paths from the top of the repository. */
function fromRepositoryTop(diagnostics: readonly Diagnostic[], { call }: Arguments): Diagnostic[] {
  const cwd = realPath(call.cwd);
  const top = projectOf(call).git?.top ?? cwd;
  return diagnostics.map((found) => ({ ...found, path: pathFrom(top, resolve(cwd, found.path)) }));
}

function escapeAnnotationText(text: string): string {
  return withoutInlineCommands(printable(text.replace(/[%\r\n]/g, encodeURIComponent)));
}

/**
 * A workflow command of GitHub Actions. GitHub keeps ten errors and ten warnings of a step, and its
 * log shows only their text, so the text names the place too.
 */
function annotation(found: Diagnostic): string {
  const { severity, path, line, endLine, column, endColumn, code, message } = found;
  const file = escapeAnnotationText(path).replace(/[:,]/g, encodeURIComponent);
  const properties = [`file=${file}`, `line=${line}`, `endLine=${endLine}`];
  // GitHub takes columns only within one line.
  if (line === endLine) properties.push(`col=${column}`, `endColumn=${endColumn}`);
  properties.push(`title=${code}`);
  const place = path === "." ? "" : ` (${path}:${line}:${column})`;
  const text = escapeAnnotationText(clip(message, 4000) + place);
  return `::${severity} ${properties.join(",")}::${text}\n`;
}

/** The same for a problem whose line moves, and different for two that read alike. */
function fingerprints(diagnostics: readonly Diagnostic[]): string[] {
  const seen = new Map<string, number>();
  return diagnostics.map(({ path, code, message }) => {
    const withoutLineNumbers = message.replace(/(?<=line |:)\d+/g, "");
    const key = JSON.stringify([path, code, withoutLineNumbers]);
    const occurrence = (seen.get(key) ?? 0) + 1;
    seen.set(key, occurrence);
    return sha256(`${key}${occurrence}`).slice(0, 32);
  });
}

/** SARIF reads [text](target) in a message as a link, and {0} as a placeholder. */
function escapeSarifText(text: string): string {
  return text
    .replace(/\[(?<label>[^[\]]*)\](?=\()/g, "\\[$<label>\\]")
    .replaceAll("{", "{{")
    .replaceAll("}", "}}");
}

function sarif(diagnostics: readonly Diagnostic[]): object {
  const prints = fingerprints(diagnostics);
  const rules = [...new Set(diagnostics.map(({ code }) => code))].map((id) => {
    const text = CODES[id as Code];
    const help = { text: `${text} See spec/diagnostics.md in the loopfile package.` };
    return { id, shortDescription: { text }, fullDescription: { text }, help };
  });
  const results = diagnostics.map(
    ({ code, severity, message, path, line, column, endLine, endColumn }, index) => ({
      ruleId: code,
      level: severity,
      message: { text: escapeSarifText(message) },
      locations: [
        {
          physicalLocation: {
            artifactLocation: { uri: path.split("/").map(encodeURIComponent).join("/") },
            region: { startLine: line, startColumn: column, endLine, endColumn },
          },
        },
      ],
      // The uploader computes primaryLocationLineHash from the file.
      partialFingerprints: { "loopfile/v1": prints[index] },
    }),
  );
  const driver = { name: "loopfile", version: packageVersion(), rules };
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver }, columnKind: "utf16CodeUnits", results }],
  };
}

function gitlab(diagnostics: readonly Diagnostic[]): object {
  const prints = fingerprints(diagnostics);
  return diagnostics.map(({ code, severity, message, path, line }, index) => ({
    description: message,
    check_name: code,
    fingerprint: prints[index],
    severity: severity === "error" ? "major" : "minor",
    location: { path, lines: { begin: line } },
  }));
}

/** A CI service gets its report also when the command could not run. */
export function reporting(run: Command["run"]): Command["run"] {
  return async (args) => {
    try {
      return await run(args);
    } catch (thrown) {
      const error = explainRefusal(thrown);
      if (error instanceof LoopfileError && !["text", "json"].includes(args.reporter))
        report(args, validationOf([...error.diagnostics]), "");
      throw error;
    }
  };
}
