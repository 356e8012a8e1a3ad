import { shortHash } from "../checker/base/words.ts";
import type { Call } from "../store/call.ts";
import { appendEntry, ownTask, type Paging, page, readTeam, workerOf } from "./journal.ts";

export function sendMessage(
  given: { id: string; to: string; body: string; refs?: string[]; actionable?: boolean },
  call: Call,
) {
  const { id, to, body, refs = [], actionable = false } = given;
  return {
    ...appendEntry(call, () => ({ type: "send", id, to, body, refs, actionable })).written,
    id,
  };
}

/** Always from the oldest message that is not acknowledged, so that reading can skip none. */
export function readInbox(limit: number | undefined, call: Call) {
  const unread = readTeam(call).team.inbox(workerOf(call));
  const items = unread
    .slice(0, limit ?? 50)
    .map(({ entry: { id, worker, to, at, body, refs, actionable } }) => {
      return { id, from: worker, to, at, body, refs, actionable };
    });
  return { version: 1, items, more: unread.length - items.length };
}

export function acknowledge(id: string, call: Call) {
  workerOf(call);
  return appendEntry(call, () => ({ type: "ack", id })).written;
}

export function joinGroup(group: string, call: Call) {
  workerOf(call);
  return appendEntry(call, () => ({ type: "join", group: group.replace(/^group:/, "") })).written;
}

export interface NewQuestion {
  text: string;
  id?: string;
  evidence?: string;
  recommendation?: string;
  humanOnly?: boolean;
  task?: string;
}

export function askQuestion(
  { text, id, evidence = "", recommendation = "", humanOnly = false, task }: NewQuestion,
  call: Call,
) {
  const name = workerOf(call);
  let asked = { id: "", task: null as string | null };
  const { written } = appendEntry(call, (team, { shared }) => {
    const on = ownTask(task, shared, call);
    const existing = team
      .openQuestions()
      .find(
        ({ entry }) => entry.worker === name && entry.text === text && entry.on?.task === on?.task,
      );
    let nth = team.questions.size + 1;
    while (team.questions.has(`Q-${nth}`)) nth++;
    asked = { id: id ?? existing?.entry.id ?? `Q-${nth}`, task: on?.task ?? null };
    return { type: "ask", id: asked.id, text, evidence, recommendation, human_only: humanOnly, on };
  });
  return { ...written, ...asked };
}

/** Open questions, and the caller's own with their answers; with `all`, every one. */
export function listQuestions(given: Paging & { all?: boolean }, call: Call) {
  const { team } = readTeam(call);
  const shown = [...team.questions.values()].filter(
    ({ entry, answer }) => given.all || !answer || entry.worker === call.worker,
  );
  const questions = shown.map(
    ({ entry: { id, worker, text, evidence, recommendation, human_only, on }, answer }) => ({
      id,
      from: worker,
      text,
      evidence,
      recommendation,
      humanOnly: human_only,
      task: on?.task ?? null,
      /** The workers it passes on its way to a person. */
      route: team.ancestors(worker),
      answer: answer && { text: answer.text, by: answer.worker },
    }),
  );
  return { version: 1, ...page(questions, given, shortHash(String(team.revision))) };
}

export function answerQuestion(id: string, text: string, call: Call) {
  return appendEntry(call, () => ({ type: "answer", id, text })).written;
}
