import { clip, oneLine } from "../../checker/base/words.ts";
import type { Decision, PlanDecision } from "../../checker/model/decide.ts";
import type { Plan, Task } from "../../checker/model/plan.ts";
import type { State } from "../../checker/model/state.ts";

const FILLS: Record<State, string> = {
  todo: "#ffffff",
  in_progress: "#cfe8ff",
  blocked: "#ffd6d6",
  done: "#d4f4d4",
  cancelled: "#e6e6e6",
};
/** All of ASCII's punctuation but ( ) , - . / : ? and _ */
const UNSAFE_SIGNS = /[!-'*+;<=>@[-^`{-~]/g;

function label(text: string): string {
  return clip(oneLine(text), 80).replace(UNSAFE_SIGNS, (sign) => `#${sign.charCodeAt(0)};`);
}

/** A dependency is an arrow, and a subtask has a dotted one to its parent. */
function nodesAndArrows({ plan, progress }: PlanDecision, planNode: string): string[] {
  const node = (index: number) => `${planNode}t${index}`;
  const lines: string[] = [];
  for (const [index, { id, title, parent }] of plan.tasks.entries()) {
    const name = title === id ? id : `${id}: ${title}`;
    lines.push(`${node(index)}["${label(name)}"]:::${progress.states[index]}`);
    for (const needed of progress.graph.needs[index] ?? [])
      lines.push(`${node(needed)} --> ${node(index)}`);
    if (parent >= 0) lines.push(`${node(index)} -.-> ${node(parent)}`);
  }
  return lines;
}

/** The dependencies as a Mermaid flowchart. Nodes get generated ids, and punctuation in labels is escaped. */
export function mermaid({ planDecisions }: Decision): string {
  const plans = planDecisions.flatMap((decided, index) => {
    const planNode = `p${index}`;
    const lines = nodesAndArrows(decided, planNode);
    if (planDecisions.length === 1) return lines;
    const indented = lines.map((line) => `  ${line}`);
    return [`subgraph ${planNode}["${label(decided.plan.path)}"]`, ...indented, "end"];
  });
  const nodeOf = (plan: Plan, task: Task | undefined) => {
    const index = planDecisions.findIndex((decided) => decided.plan === plan);
    if (index < 0 || planDecisions.length === 1) return undefined;
    return task ? `p${index}t${plan.tasks.indexOf(task)}` : `p${index}`;
  };
  const links = planDecisions.flatMap(({ plan }) =>
    (plan.links ?? []).flatMap((link) => {
      const needed = nodeOf(link.plan, link.task);
      return needed ? `${needed} --> ${nodeOf(plan, link.from)}` : [];
    }),
  );
  const classes = Object.entries(FILLS).map(
    ([state, fill]) => `classDef ${state} fill:${fill},color:#000000`,
  );
  return ["flowchart TD", ...plans, ...links, ...classes].join("\n  ");
}
