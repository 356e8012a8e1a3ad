import { compareText, type Diagnostic } from "../../checker/base/diagnostic.ts";
import type { Source } from "../../checker/syntax/source.ts";
import type { LoadedPlan } from "../../store/load.ts";
import { type Channel, type Piece, stderr, stdout } from "../terminal.ts";

const MOST_SHOWN = 10;
const WIDE_LETTERS = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60]/g;

/** Each diagnostic as `path:line:column`, its message, and its line with the range marked. */
export function diagnosticLines(
  diagnostics: readonly Diagnostic[],
  loaded: readonly LoadedPlan[],
  channel: Channel,
): Piece[][] {
  if (diagnostics.length === 0) return [];
  const sources = new Map(
    loaded.flatMap(({ files }) => files.map(({ source }) => [source.path, source])),
  );
  return diagnostics.flatMap((found) => {
    const { path, line, column, severity, code, message } = found;
    const style = severity === "error" ? "red" : "yellow";
    const where = path && path !== "." ? `${path}:${line}:${column}: ` : "";
    const head: Piece[] = [
      ["bold", where],
      [style, severity],
      ["dim", ` [${code}]`],
    ];
    const source = sources.get(path);
    const text = channel.isTerminal ? `\n  ${channel.wrap(message, "  ")}` : ` ${message}`;
    return [
      [...head, text.replace(/\n(?! )/g, "\n  │ ")],
      ...(source ? excerpt(source, found, style, Math.min(channel.width, 160)) : []),
    ];
  });
}

/** The last line of a report. */
export function conclusionLine(isValid: boolean, summary: string): Piece[] {
  const mark: Piece = isValid ? ["green", "✓ "] : ["red", "✗ "];
  return [mark, stdout.wrap(summary, "  ")];
}

/** Beside another result, only the first few are shown, errors before warnings. */
export function showSome(diagnostics: readonly Diagnostic[], loaded: readonly LoadedPlan[]): void {
  const shown = diagnostics
    .toSorted((a, b) => compareText(a.severity, b.severity))
    .slice(0, MOST_SHOWN);
  const more = diagnostics.length - shown.length;
  stderr.lines([
    ...diagnosticLines(shown, loaded, stderr),
    ...(more > 0 ? [[`And ${more} more, which "loopfile validate" lists.`]] : []),
  ]);
}

function excerpt(
  source: Source,
  { line, column, endLine, endColumn }: Diagnostic,
  style: "red" | "yellow",
  width: number,
): Piece[][] {
  const gutter = `${String(line).padStart(5)} │ `;
  const room = width - gutter.length - 2;
  // Only a window is cut out, since one line may be the whole file.
  const skipped = column > room - 20 ? column - Math.floor(room / 2) : 0;
  const start = source.offset(line, skipped + 1);
  const [restOfLine = ""] = source.text.slice(start, start + room).split(/\r?\n/, 1);
  const text = restOfLine.replaceAll("\t", " ");
  const marksNothing = endLine === line && endColumn === 1;
  if (marksNothing || text.trim() === "") return [];
  const from = column - 1 - skipped;
  const marked = text.slice(from, endLine === line ? endColumn - 1 - skipped : undefined);
  return [
    [["dim", gutter], skipped > 0 ? "…" : "", text],
    [
      ["dim", `${" ".repeat(gutter.length - 2)}│ `],
      " ".repeat(columnsOf(text.slice(0, from)) + (skipped > 0 ? 1 : 0)),
      [style, "^".repeat(columnsOf(marked) || 1)],
    ],
  ];
}

/** East Asian letters take two columns. So do emoji, which are two units long. */
function columnsOf(text: string): number {
  return text.length + (text.match(WIDE_LETTERS)?.length ?? 0);
}
