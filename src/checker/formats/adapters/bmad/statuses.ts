import { normalWord, type State, stateOfWord } from "../../../model/state.ts";

/**
 * BMAD's words for a story, in the order in which it takes them up. A review is the agent's work
 * there.
 */
export const STATE_BY_WORD = new Map<string, State>([
  ["in progress", "in_progress"],
  ["contexted", "in_progress"],
  ["review", "in_progress"],
  ["ready for dev", "todo"],
  ["drafted", "todo"],
  ["backlog", "todo"],
  ["awaiting operator", "blocked"],
  ["done", "done"],
]);

export function stateInSprint(word: string): State | undefined {
  return STATE_BY_WORD.get(normalWord(word)) ?? stateOfWord(word);
}
