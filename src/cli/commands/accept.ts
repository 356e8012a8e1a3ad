import { listOf, oneLine, plural, shellWord } from "../../checker/base/words.ts";
import { type Awaited, acceptChanges } from "../../loop/accept.ts";
import { withCaller } from "../../loop/caller.ts";
import type { Arguments } from "../arguments.ts";
import type { Command } from "../command.ts";
import { PATH, PLAN_FLAGS, TIMEOUT_FLAG } from "../shared-syntax.ts";
import { type Piece, respond, type Style, stdout } from "../terminal.ts";

const STYLE_OF_MARK: Record<string, Style> = { "+": "green", "-": "red", "@": "dim" };

function linesOf({ change, path, message, reason, diff }: Awaited): Piece[][] {
  const said = reason ? [[stdout.wrap(`Its agent says: ${oneLine(reason)}`)]] : [];
  const changes = (diff ? ["", ...diff.trimEnd().split(/\r?\n/)] : []).map((line): Piece[] => {
    const style = STYLE_OF_MARK[line.charAt(0)];
    return [style ? [style, line] : line];
  });
  return [
    [
      ["bold", change],
      ["dim", `  ${path}`],
    ],
    [stdout.wrap(message)],
    ...said,
    ...changes,
    [],
  ];
}

async function accept(args: Arguments): Promise<number> {
  const all = args.has("all");
  // With --all there is nothing to name, so a single operand is the plan.
  const [name, path] = all ? [undefined, args.operands.at(-1)] : args.operands;
  const base = args.text("base");
  const options = { ...args.checking, onProgress: undefined, all, base };
  const result = await acceptChanges(name, path, withCaller(args.call), options);
  const { accepted, awaiting } = result;
  if (accepted.length > 0) {
    const names = listOf([...new Set(accepted.map(({ change }) => change))]);
    const left =
      awaiting.length > 0
        ? [`Still to accept: ${listOf(awaiting.map(({ change }) => change))}.`]
        : [];
    return respond(
      args,
      result,
      `Accepted ${names}. Commit .loopfile/receipts/, so that CI knows.`,
      ...left,
    );
  }
  if (awaiting.length === 0) return respond(args, result, "Nothing awaits a person.");
  if (!args.has("json")) stdout.lines(awaiting.flatMap(linesOf));
  const flags = base === undefined ? "" : ` --base ${shellWord(base)}`;
  return respond(
    args,
    result,
    `${plural(awaiting.length, "change")} to review. To accept one, or all:`,
    `  loopfile accept ${shellWord((awaiting[0] as Awaited).change)}${flags}`,
    `  loopfile accept --all${flags}`,
    'To send a task back instead, use "loopfile reopen" with a --reason.',
  );
}

export const ACCEPT: Record<string, Command> = {
  accept: {
    summary: "Show what awaits a person, or accept it",
    operands: [{ name: "NAME", optional: true }, PATH],
    details:
      "A task awaits a person when its checks do not pass with the tests as they were. NAME is its id, or the name of a change to the plan, such as T-02:checks. A loop's agent cannot accept.",
    flags: {
      all: { kind: "switch", help: "Accept all of it" },
      base: {
        kind: "text",
        placeholder: "REF",
        help: "Also what guard and audit --verify report since this commit",
      },
      ...TIMEOUT_FLAG,
      ...PLAN_FLAGS,
    },
    example: "loopfile accept T-02",
    run: accept,
  },
};
