import type { DryRun, TriedCheck } from "../../actions/types.ts";
import { clip, listOf, oneLine, plural } from "../../checker/base/words.ts";
import { maskSecrets } from "../../system/secrets.ts";
import { type Piece, type Style, stdout } from "../terminal.ts";
import { idAndTitle } from "./task.ts";

type Remarks = Partial<Record<TriedCheck["result"], readonly [Style, string]>>;

const OF_ANY_CHECK: Remarks = {
  "cannot-start": ["red", "cannot start"],
  "cannot-fail": ["yellow", "cannot fail"],
  "times-out": ["yellow", "times out"],
};
const OF_TASK_CHECK: Remarks = { ...OF_ANY_CHECK, passes: ["yellow", "passes already"] };
const OF_PLAN_CHECK: Remarks = {
  ...OF_ANY_CHECK,
  fails: ["yellow", "fails now, so the first task has to make it pass"],
};

function checkLines({ check, result, output }: TriedCheck, remarks: Remarks): Piece[][] {
  const command = maskSecrets(check).trim().replaceAll("\n", "\n      ");
  const lines: Piece[][] = [[["dim", "    $ "], command]];
  const remark = remarks[result];
  if (!remark) return lines;
  const [style, words] = remark;
  const cause =
    result === "cannot-start" ? clip(oneLine(output.split("\n").at(-1) ?? ""), 200) : "";
  return [...lines, [[style, `      ! ${words}`], cause && `: ${cause}`]];
}

function taskLines(task: DryRun["tasks"][number], namesPlan: boolean): Piece[][] {
  const { path, dependsOn, checks, isPlaceholder } = task;
  const line: Piece[] = [`  ${namesPlan ? `${path}#` : ""}${oneLine(idAndTitle(task))}`];
  if (dependsOn.length > 0) line.push(["dim", `  after ${oneLine(listOf(dependsOn))}`]);
  if (isPlaceholder) line.push(["red", '  ! still the placeholder that "init" wrote']);
  else if (checks.length === 0) line.push(["yellow", "  ! no checks"]);
  return [line, ...checks.flatMap((each) => checkLines(each, OF_TASK_CHECK))];
}

export function dryRunLines({ tasks, planChecks, unreached }: DryRun): Piece[][] {
  const paths = [...new Set(tasks.map(({ path }) => path))];
  const unproving = tasks.filter(({ checks }) => checks.every(({ result }) => result !== "fails"));
  const title: Piece[] = [["bold", `${listOf(paths, "and", 3)}: ${plural(tasks.length, "task")}`]];
  if (unproving.length > 0)
    title.push(["yellow", `, ${unproving.length} without a check that fails now`]);
  else title.push(", each with a check that fails now, as it should");
  const lines = tasks.length > 0 ? [title] : [["No task is ready."]];
  lines.push(...tasks.flatMap((task) => taskLines(task, paths.length > 1)));
  if (planChecks.length > 0)
    lines.push(
      ["  After every task:"],
      ...planChecks.flatMap((each) => checkLines(each, OF_PLAN_CHECK)),
    );
  if (unreached.length > 0)
    lines.push(
      ["A run would not get to these:"],
      ...unreached.map((line) => [`  ${stdout.wrap(line, "    ", 2)}`]),
    );
  return lines;
}
