import { answerTo } from "../actions/ask.ts";
import { LoopfileError } from "../checker/base/errors.ts";
import { reportOf } from "../checker/report.ts";
import { diagnosticLines } from "./render/diagnostics.ts";
import { stderr, stdout } from "./terminal.ts";

const EXITS = { refused: 1, invalid: 2, busy: 4 };
const EXIT_BLOCKED = 3;
const PREFIX = "loopfile: ";

/** With --json, these print a report whatever happens. */
const GIVES_VERDICT = ["check-done", "next", "step"];
/** With --json, these say `valid` whatever happens. */
const GIVES_VALIDITY = ["validate", "verify", "guard", "audit"];
/** For these, exit code 1 is an answer, so it cannot mean a refusal. */
const ANSWERS_WITH_1 = ["next", "step", "run"];

/** Goes by the words alone, since it may be their parsing that failed. */
function wantsJson(argv: readonly string[]): boolean {
  const own = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  return own.includes("--json") || /--reporter[= ]json\b/.test(own.join(" "));
}

function printText({ message, diagnostics }: LoopfileError): void {
  const placed = diagnostics.filter((found) => found.message !== message);
  stderr.lines(diagnosticLines(placed, [], stderr));
  const isSaidAlready = placed.some((found) => message.endsWith(found.message));
  if (isSaidAlready) return;
  const [headline = "", ...details] = message.split("\n");
  stderr.line(
    ["red", PREFIX],
    stderr.wrap(headline, "  ", PREFIX.length),
    ...details.map((line) => `\n  │ ${line}`),
  );
}

function jsonOf({ kind, code, message, diagnostics }: LoopfileError, command: string): object {
  if (GIVES_VERDICT.includes(command)) {
    const { decision } = answerTo(new LoopfileError("invalid", code, message, diagnostics));
    const report = reportOf(decision);
    if (kind === "busy") return { ...report, verdict: "waiting", reasons: [message] };
    return code === "task-cancelled"
      ? { ...report, verdict: "blocked", reasons: [message] }
      : report;
  }
  const valid = GIVES_VALIDITY.includes(command) ? false : undefined;
  return { version: 1, valid, error: { kind, code, message }, diagnostics };
}

function exitCodeOf({ kind, code }: LoopfileError, command: string): number {
  if (kind !== "refused" || !ANSWERS_WITH_1.includes(command)) return EXITS[kind];
  return code === "task-cancelled" ? EXIT_BLOCKED : EXITS.invalid;
}

/** Prints why a command line could not be carried out, and gives its exit code. */
export function reportFailure(error: LoopfileError, argv: readonly string[]): number {
  const [command = ""] = argv;
  if (wantsJson(argv)) stdout.json(jsonOf(error, command));
  else printText(error);
  return exitCodeOf(error, command);
}
