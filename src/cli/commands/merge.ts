import { writeFileSync } from "node:fs";
import { mergePlans } from "../../merge/plans.ts";
import { readBytes, withFileErrors } from "../../system/files.ts";
import { tryGit } from "../../system/git.ts";
import type { Command } from "../command.ts";
import { stderr } from "../terminal.ts";

export const MERGE: Record<string, Command> = {
  "merge-driver": {
    summary: "Merge two changes of a plan by task, for git",
    operands: [{ name: "BASE" }, { name: "OURS" }, { name: "THEIRS" }, { name: "PATH" }],
    details:
      'Git runs this; "loopfile install git" sets that up. It writes the result to OURS, and exits 1 on a conflict.',
    example: "loopfile merge-driver base.md ours.md theirs.md plan.md",
    run(args) {
      const [base, ours, theirs, path] = [0, 1, 2, 3].map((nth) => args.operand(nth)) as [
        string,
        string,
        string,
        string,
      ];
      const bytesOf = (file: string) => withFileErrors("read", file, () => readBytes(file));
      const merged = mergePlans(path, [bytesOf(base), bytesOf(ours), bytesOf(theirs)]);
      if (!merged)
        return tryGit(".", [
          "merge-file",
          "-L",
          "ours",
          "-L",
          "base",
          "-L",
          "theirs",
          "--",
          ours,
          base,
          theirs,
        ]).ok
          ? 0
          : 1;
      withFileErrors("write", ours, () => writeFileSync(ours, merged.bytes));
      stderr.lines(merged.conflicts.map((why) => [["red", "loopfile: "], `${path}: ${why}`]));
      return merged.conflicts.length > 0 ? 1 : 0;
    },
  },
};
