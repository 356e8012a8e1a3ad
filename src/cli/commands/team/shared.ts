import { resolve } from "node:path";
import { readBytes, readDescriptor, textOf, withFileErrors } from "../../../system/files.ts";
import type { Arguments } from "../../arguments.ts";
import type { Command } from "../../command.ts";
import { WORKER_FLAGS } from "../../shared-syntax.ts";
import type { Flags } from "../../syntax.ts";
import { respond } from "../../terminal.ts";

export const PAGING: Flags = {
  cursor: { kind: "text", placeholder: "CURSOR", help: "Go on from an earlier page" },
  limit: { kind: "count", help: "Items on a page (50)" },
};
export const TASK: Flags = {
  task: {
    kind: "text",
    placeholder: "ID",
    isTaskId: true,
    help: "The task this is for (the one you hold)",
  },
};

export function pagingOf(args: Arguments) {
  return { cursor: args.text("cursor"), limit: args.number("limit") };
}

/** Shows a change as one sentence, which ends in "already" if nothing changed. */
export function confirming(sentence: string) {
  return ({ changed }: { changed: boolean }) => [changed ? `${sentence}.` : `${sentence} already.`];
}

/** Nothing for an empty text. */
export function indented(label: string, text: string): string[] {
  return text ? text.split("\n").map((line) => `  ${label}${line}`) : [];
}

/** A page of items, and how to get the next one. */
export function pageLines<Item>(
  { items, nextCursor }: { items: Item[]; nextCursor: string | null },
  whenEmpty: string,
  showItem: (item: Item) => string[],
): string[] {
  const lines = items.length > 0 ? items.flatMap(showItem) : [whenEmpty];
  return nextCursor ? [...lines, `More: --cursor ${nextCursor}`] : lines;
}

/** The text of a file, or of standard input for `-`. */
export function textFrom(path: string, { call }: Arguments): string {
  return textOf(
    withFileErrors("read", path, () =>
      path === "-" ? readDescriptor(0) : readBytes(resolve(call.cwd, path)),
    ),
  );
}

interface TeamCommand<Result> extends Omit<Command, "run"> {
  /** Gives what --json prints. */
  act(args: Arguments): Result | Promise<Result>;
  /** The same in words. */
  show(result: Result): string[];
}

export function teamCommand<Result extends object>({
  act,
  show,
  ...about
}: TeamCommand<Result>): Command {
  return {
    ...about,
    flags: { ...about.flags, ...WORKER_FLAGS },
    async run(args) {
      const result = await act(args);
      respond(args, result, ...show(result));
      return "valid" in result && !result.valid ? 1 : 0;
    },
  };
}
