import { goalFileOf } from "../guard/amendment-records.ts";
import type { Call } from "../store/call.ts";
import { stepsFolderOf } from "../store/steps.ts";
import { entriesOf, statOf } from "../system/files.ts";
import { type Answer, answerTo, ask } from "./ask.ts";
import { answerBesideLoop } from "./loop-objections.ts";

/**
 * The answer for anyone but a loop itself. A plan that reads as done is not, while the files of a loop
 * say otherwise.
 */
export function askVerdict(paths: readonly string[], call: Call): Answer {
  const answer = ask(paths, call);
  if (answer.decision.verdict !== "done") return answer;
  try {
    const hasLoop = answer.loaded.some(
      ({ project, key }) =>
        statOf(goalFileOf(project, key)) || entriesOf(stepsFolderOf(project)).length > 0,
    );
    return hasLoop ? answerBesideLoop(answer, call) : answer;
  } catch (error) {
    return answerTo(error, call);
  }
}
