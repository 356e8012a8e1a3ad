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
  task: { kind: "text", placeholder: "ID", help: "The task this is for (the one you hold)" },
};

export const pagingOf = (args: Arguments) => ({
  cursor: args.text("cursor"),
  limit: args.number("limit"),
});
export const confirming = (what: string) => (result: { changed: boolean }) => [
  `${what}${result.changed ? "" : " already"}.`,
];
export const indented = (label: string, text: string) =>
  text ? text.split("\n").map((line) => `  ${label}${line}`) : [];

export function paged<Item>(none: string, show: (item: Item) => string[]) {
  return ({ items, nextCursor }: { items: Item[]; nextCursor: string | null }) => [
    ...(items.length > 0 ? items.flatMap(show) : [none]),
    ...(nextCursor ? [`More: --cursor ${nextCursor}`] : []),
  ];
}

export function textFrom(path: string, { call }: Arguments): string {
  return textOf(
    withFileErrors("read", path, () =>
      path === "-" ? readDescriptor(0) : readBytes(resolve(call.cwd, path)),
    ),
  );
}

export function command<Result extends object>(
  about: Omit<Command, "run">,
  act: (args: Arguments) => Result | Promise<Result>,
  show: (result: Result) => string[],
): Command {
  return {
    ...about,
    flags: { ...about.flags, ...WORKER_FLAGS },
    example: `loopfile team ${about.example}`,
    async run(args) {
      const result = await act(args);
      respond(args, result, ...show(result));
      return "valid" in result && !result.valid ? 1 : 0;
    },
  };
}
