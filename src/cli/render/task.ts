import type { RelatedTask, TaskDetails } from "../../actions/types.ts";
import { oneLine } from "../../checker/base/words.ts";
import type { Piece } from "../terminal.ts";

const PROOFS: Record<TaskDetails["proof"]["status"], string> = {
  fresh: "Its checks passed on the present files",
  stale: "Its checks passed, but files have changed since",
  outdated: "Its checks have been changed since they passed",
  none: "Its checks have not been seen to pass",
  "no-checks": "It has no checks, so it is done on the agent's word",
};

export function taskLines(details: TaskDetails): Piece[][] {
  const { task, lease, proof, failure } = details;
  const { receipt } = proof;
  const section = (title: string, ...texts: (string | null | undefined)[]): Piece[][] => {
    const lines = texts.flatMap((text) => (text ? text.split(/\r?\n/) : []));
    return lines.length > 0
      ? [[], [["bold", title]], ...lines.map((line) => [`  ${line}`.trimEnd()])]
      : [];
  };
  const named = ({ id, title, state }: RelatedTask) =>
    oneLine(`${id}${title === id ? "" : `: ${title}`} (${state.replace("_", " ")})`);
  const { priority } = task.data;
  const facts = [
    task.state.replace("_", " ") +
      (task.state === "cancelled" && task.reason ? ` (${task.reason})` : ""),
    task.optional && "optional",
    (typeof priority === "string" || typeof priority === "number") && `priority ${priority}`,
    task.assignee && `assigned to ${task.assignee}`,
    lease && `held by ${lease.worker} until ${lease.expires}`,
    `${task.path}:${task.line}`,
  ];
  const origin =
    receipt &&
    `They passed at ${receipt.at}, for ${receipt.worker}${receipt.commit ? `, on ${receipt.commit.slice(0, 10)}` : ""}.${receipt.failedBefore ? " They had failed before." : ""}`;
  return [
    [["bold", oneLine(task.id === task.title ? task.id : `${task.id}: ${task.title}`)]],
    [oneLine(facts.filter(Boolean).join(", "))],
    ...section("Held up", details.obstacle),
    ...section("Description", task.description),
    ...section("Why it was reopened", details.feedback),
    ...section("It is done when", ...task.criteria),
    ...section(
      "Checks",
      ...task.checks,
      ...details.planChecks.map((check) => `${check}  (for the whole plan)`),
    ),
    ...section("Paths", ...task.paths),
    ...section("Waits for", ...details.waitsFor.map(named)),
    ...section("Needed by", ...details.neededBy.map(named)),
    ...section("Proof", `${PROOFS[proof.status]}.`, origin),
    ...section("Last failure", failure && `${failure.at}: ${failure.summary}`, failure?.output),
  ];
}
