import type { RelatedTask, TaskDetails, WorkFacts } from "../../actions/types.ts";
import { oneLine, plural } from "../../checker/base/words.ts";
import type { Piece } from "../terminal.ts";

const PROOFS: Record<TaskDetails["proof"]["status"], string> = {
  fresh: "Its checks passed on the present files",
  stale: "Its checks passed, but files have changed since",
  outdated: "Its checks have been changed since they passed",
  none: "Its checks have not been seen to pass",
  "no-checks": "It has no checks, so it is done on the agent's word",
};

/** A task without a title has its id for one, which is not said twice. */
export function idAndTitle({ id, title }: { id: string; title: string }): string {
  return title === id ? id : `${id}: ${title}`;
}

/** Nothing if all texts are empty. */
function section(title: string, ...texts: (string | null | undefined)[]): Piece[][] {
  const lines = texts.flatMap((text) => (text ? text.split(/\r?\n/) : []));
  if (lines.length === 0) return [];
  return [[], [["bold", title]], ...lines.map((line) => [`  ${line}`.trimEnd()])];
}

function withState(task: RelatedTask): string {
  return oneLine(`${idAndTitle(task)} (${task.state.replace("_", " ")})`);
}

function factsOf({ task, lease }: TaskDetails): string {
  const state = task.state.replace("_", " ");
  const facts = [task.state === "cancelled" && task.reason ? `${state} (${task.reason})` : state];
  const { priority } = task.data;
  if (task.optional) facts.push("optional");
  if (typeof priority === "string" || typeof priority === "number")
    facts.push(`priority ${priority}`);
  if (task.assignee) facts.push(`assigned to ${task.assignee}`);
  if (lease) facts.push(`held by ${lease.worker} until ${lease.expires}`);
  facts.push(`${task.path}:${task.line}`);
  return facts.join(", ");
}

function receiptInWords({ receipt }: TaskDetails["proof"]): string | undefined {
  if (!receipt) return undefined;
  const onCommit = receipt.commit ? `, on ${receipt.commit.slice(0, 10)}` : "";
  const passed = `They passed at ${receipt.at}, for ${receipt.worker}${onCommit}.`;
  return receipt.failedBefore ? `${passed} They had failed before.` : passed;
}

export function taskLines(details: TaskDetails): Piece[][] {
  const { task, proof, failure } = details;
  return [
    [["bold", oneLine(idAndTitle(task))]],
    [oneLine(factsOf(details))],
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
    ...section("May change", ...(task.mayChange ?? [])),
    ...section("Waits for", ...details.waitsFor.map(withState)),
    ...section("Needed by", ...details.neededBy.map(withState)),
    ...section("Proof", `${PROOFS[proof.status]}.`, receiptInWords(proof)),
    ...section("Last failure", failure && `${failure.at}: ${failure.summary}`, failure?.output),
  ];
}

const SHORT_COMMIT = 9;

/** Such as `3f2a9c1d0, 2 files, +40 -3`. */
export function commitAndSize({ commit, size }: WorkFacts): string {
  const parts = commit ? [commit.slice(0, SHORT_COMMIT)] : [];
  if (size) parts.push(plural(size.files, "file"), `+${size.added} -${size.removed}`);
  return parts.join(", ");
}
