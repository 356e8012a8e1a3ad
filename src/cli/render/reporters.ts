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
import { printable, stdout } from "../terminal.ts";
import { diagnosticLines } from "./diagnostics.ts";
import { markdownList, markdownText } from "./markdown.ts";

/** Prints the result of `validate`, `verify` or `guard` as `--reporter` asks, and gives the exit code. */
export function report(
  args: Arguments,
  result: Validation,
  summary: string,
  loaded: readonly LoadedPlan[] = [],
): number {
  const { reporter } = args;
  if (reporter === "json") {
    stdout.json(result);
  } else if (reporter === "text") {
    stdout.lines([
      ...diagnosticLines(result.diagnostics, loaded, stdout),
      [[result.valid ? "green" : "red", result.valid ? "✓ " : "✗ "], stdout.wrap(summary, "  ")],
    ]);
  } else if (reporter === "markdown") {
    const lines = [...markdownList(result.diagnostics), "", markdownText(summary)];
    stdout.lines(lines.map((line) => [line]));
  } else {
    // CI services want paths from the top of the repository.
    const { cwd } = args.call;
    const top = projectOf({ cwd }).git?.top ?? realPath(cwd);
    const placed = result.diagnostics.map((found) => ({
      ...found,
      path: pathFrom(top, resolve(realPath(cwd), found.path)),
    }));
    if (reporter === "github") stdout.raw(placed.map(annotation).join(""));
    else stdout.json(reporter === "sarif" ? sarif(placed) : gitlab(placed));
  }
  return result.valid ? 0 : 1;
}

function annotation({
  severity,
  path,
  line,
  endLine,
  column,
  endColumn,
  code,
  message,
}: Diagnostic): string {
  const encoded = (text: string) => text.replace(/[%\r\n]/g, encodeURIComponent);
  const data = (text: string) => printable(encoded(text)).replaceAll("##[", "#\u266f[");
  const property = (text: string) => data(text).replaceAll(":", "%3A").replaceAll(",", "%2C");
  const columns = line === endLine ? `,col=${column},endColumn=${endColumn}` : "";
  return `::${severity} file=${property(path)},line=${line},endLine=${endLine}${columns},title=${code}::${data(clip(message, 4000))}\n`;
}

/** The same for a problem whose line moves, and different for two that read alike. */
function fingerprints(diagnostics: readonly Diagnostic[]): string[] {
  const seen = new Map<string, number>();
  return diagnostics.map(({ path, code, message }) => {
    const key = JSON.stringify([path, code, message.replace(/(?<=line |:)\d+/g, "")]);
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return sha256(`${key}${seen.get(key)}`).slice(0, 32);
  });
}

function sarif(diagnostics: readonly Diagnostic[]): object {
  const prints = fingerprints(diagnostics);
  const rules = [...new Set(diagnostics.map(({ code }) => code))].map((id) => {
    const text = CODES[id as Code];
    const help = { text: `${text} See spec/diagnostics.md in the loopfile package.` };
    return { id, shortDescription: { text }, fullDescription: { text }, help };
  });
  const results = diagnostics.map(
    ({ code, severity, message, path, line, column, endLine, endColumn }, nth) => ({
      ruleId: code,
      level: severity,
      // SARIF reads [text](target) in a message as a link, and {0} as a placeholder.
      message: {
        text: message.replace(/\[([^[\]]*)\](?=\()/g, "\\[$1\\]").replace(/[{}]/g, "$&$&"),
      },
      locations: [
        {
          physicalLocation: {
            artifactLocation: { uri: path.split("/").map(encodeURIComponent).join("/") },
            region: { startLine: line, startColumn: column, endLine, endColumn },
          },
        },
      ],
      // The uploader computes primaryLocationLineHash from the file.
      partialFingerprints: { "loopfile/v1": prints[nth] },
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
  return diagnostics.map(({ code, severity, message, path, line }, nth) => ({
    description: message,
    check_name: code,
    fingerprint: prints[nth],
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
