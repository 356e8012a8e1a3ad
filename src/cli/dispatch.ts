import { answerTo } from "../actions/ask.ts";
import { LoopfileError, usage } from "../checker/base/errors.ts";
import { didYouMean, nearest } from "../checker/base/suggest.ts";
import { decodeWord, quote } from "../checker/base/words.ts";
import { reportOf } from "../checker/report.ts";
import { IS_WINDOWS } from "../system/environment.ts";
import { Arguments } from "./arguments.ts";
import { GROUPS } from "./groups.ts";
import { diagnosticLines } from "./render/diagnostics.ts";
import { interruption, stderr, stdout } from "./terminal.ts";

const EXIT = { refused: 1, invalid: 2, busy: 4 };
const INTERNAL_FAULT = 70;

/** Runs a command line and sets the exit code, which is never 0 or 1 by accident. */
export async function main(argv: readonly string[]): Promise<void> {
  process.exitCode = INTERNAL_FAULT;
  process.on("uncaughtException", (error) => process.exit(crash(error)));
  try {
    process.exitCode = await runCommand(IS_WINDOWS ? argv.map(decodeWord) : argv);
  } catch (error) {
    process.exitCode = crash(error);
  }
}

export function runCommand(argv: readonly string[]): Promise<number> {
  return dispatch(argv).catch((error) => fail(error, argv));
}

async function dispatch(argv: readonly string[]): Promise<number> {
  const [first = "", second = ""] = argv;
  const commands = await GROUPS.find(({ names }) => names.includes(first))?.load();
  const name = [first, `${first} ${second}`].find((each) => commands?.[each]);
  const command = name && commands?.[name];
  if (name && command) {
    const rest = argv.slice(name.split(" ").length);
    // Whatever a host passes, the hook has to answer.
    const words =
      name === "hook" ? rest.filter((word) => word === "--help" || word === "-h") : rest;
    const args = new Arguments(name, command, words);
    return args.has("help")
      ? (await import("./help.ts")).showCommand(name, command)
      : command.run(args);
  }
  const help = await import("./help.ts");
  if (first === "--version" || first === "-v") return help.showVersion();
  if (first === "help" && second) return dispatch([...argv.slice(1), "--help"]);
  const isAsked = ["help", "--help", "-h"].includes(commands ? second : first);
  if (isAsked || argv.length === (commands ? 1 : 0))
    return help.showOverview(GROUPS, commands && first, isAsked);
  const known = commands ? Object.keys(commands) : GROUPS.flatMap(({ names }) => names);
  const typed = commands ? `${first} ${second}` : first;
  const hint =
    didYouMean(nearest(typed, known)) ||
    (/(?:^| )-/.test(typed) ? " Flags go after the command." : "");
  throw usage(
    `${quote(typed)} is no command.${hint} See "loopfile ${commands ? `${first} ` : ""}--help".`,
  );
}

function fail(error: unknown, argv: readonly string[]): number {
  if (interruption.code) return interruption.code;
  if (!(error instanceof LoopfileError)) throw error;
  const { kind, code, message, diagnostics } = error;
  const own = argv.slice(0, argv.includes("--") ? argv.indexOf("--") : undefined);
  if (!own.includes("--json") && !/--reporter[= ]json\b/.test(own.join(" "))) {
    const placed = diagnostics.filter((found) => found.message !== message);
    stderr.lines(diagnosticLines(placed, [], stderr));
    const isRepeat = placed.some((found) => message.endsWith(found.message));
    const [headline = "", ...more] = message.split("\n");
    if (!isRepeat)
      stderr.line(
        ["red", "loopfile: "],
        stderr.wrap(headline, "  ", 10),
        ...more.map((line) => `\n  │ ${line}`),
      );
  } else if (argv[0] === "check-done" || argv[0] === "next") {
    const report = reportOf(
      answerTo(new LoopfileError("invalid", code, message, diagnostics)).decision,
    );
    stdout.json(kind === "busy" ? { ...report, verdict: "waiting", reasons: [message] } : report);
  } else {
    const validity = ["validate", "verify", "guard", "audit"].includes(argv[0] ?? "")
      ? { valid: false }
      : {};
    stdout.json({ version: 1, ...validity, error: { kind, code, message }, diagnostics });
  }
  // For these two commands, exit code 1 is an answer, so it cannot mean a refusal.
  if (kind === "refused" && (argv[0] === "next" || argv[0] === "run"))
    return code === "task-cancelled" ? 3 : 2;
  return EXIT[kind];
}

function crash(error: unknown): number {
  stderr.line(
    ["red", "loopfile: "],
    `internal fault: ${error instanceof Error ? error.message : error}`,
  );
  return INTERNAL_FAULT;
}
