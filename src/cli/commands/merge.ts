import { writeFileSync } from "node:fs";
import { mergePlans } from "../../merge/plans.ts";
import { readBytes, withFileErrors } from "../../system/files.ts";
import { tryGit } from "../../system/git.ts";
import type { Arguments } from "../arguments.ts";
import type { Command } from "../command.ts";
import { stderr, stdout } from "../terminal.ts";

function bytesOf(file: string): Uint8Array {
  return withFileErrors("read", file, () => readBytes(file));
}

function mergeDriver(args: Arguments): number {
  const [base = "", ours = "", theirs = "", path = ""] = args.operands;
  const merged = mergePlans(path, [bytesOf(base), bytesOf(ours), bytesOf(theirs)]);
  if (!merged) {
    // What cannot be merged by task is merged by line, as git would without this driver.
    const labels = ["-L", "ours", "-L", "base", "-L", "theirs"];
    const { ok } = tryGit(".", ["merge-file", ...labels, "--", ours, base, theirs]);
    return answer(args, ok ? [] : ["The same lines were changed on both sides."]);
  }
  withFileErrors("write", ours, () => writeFileSync(ours, merged.bytes));
  return answer(args, merged.conflicts);
}

function answer(args: Arguments, conflicts: readonly string[]): number {
  if (args.has("json")) stdout.json({ version: 1, conflicts });
  for (const conflict of conflicts)
    stderr.line(["red", "loopfile: "], `${args.operands[3]}: ${conflict}`);
  return conflicts.length > 0 ? 1 : 0;
}

export const MERGE: Record<string, Command> = {
  "merge-driver": {
    summary: "Merge two changes of a plan by task, for git",
    operands: [{ name: "BASE" }, { name: "OURS" }, { name: "THEIRS" }, { name: "PATH" }],
    details:
      'Git runs this; "loopfile install git" sets that up. It writes the result to OURS, and exits 1 on a conflict.',
    example: "loopfile merge-driver base.md ours.md theirs.md plan.md",
    run: mergeDriver,
  },
};
