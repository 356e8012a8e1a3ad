import type { Entry } from "../../formats/adapters/outline/entry.ts";
import type { OutlineLayout } from "../../formats/adapters/outline/read.ts";
import type { Input } from "../../formats/common/input.ts";
import type { ProseStatus } from "../../formats/common/prose-status.ts";
import { SIGNS_BY_STATE } from "../../formats/common/prose-status.ts";
import type { State } from "../../model/state.ts";
import type { Span } from "../../syntax/fault.ts";
import { type Edit, insertion, lineEnd } from "../../syntax/source.ts";
import { boxEdit } from "./checklist.ts";

const USUAL_WORDS = {
  todo: "Not Started",
  in_progress: "In Progress",
  blocked: "Blocked",
  done: "Complete",
  cancelled: "Cancelled",
};

/** These read as a state but say more than it, so they are not copied to another task. */
const NARROW_WORDS = /review|deferred|partial|backlog/i;

/** Writes the statuses of an outline in the words and with the signs that the file has for them. */
export class OutlineStatuses {
  readonly #input: Input;
  readonly #entries: readonly Entry[];

  constructor({ input, entries }: OutlineLayout) {
    this.#input = input;
    this.#entries = entries;
  }

  /** The words of an entry's status, as they are written. */
  wordsOf({ stated, marker }: Entry): string | undefined {
    return this.#textAt((stated ?? marker)?.words);
  }

  /** The words for a new task that stands beside an entry. */
  wordsForNewTask(neighbour: Entry | undefined): string {
    const model = neighbour && this.wordsOf(neighbour);
    return model ? inCaseOf(model, this.#wordsFor("todo")) : USUAL_WORDS.todo;
  }

  /**
   * Makes all that states an entry's status say a state. `words` overrides the file's usual ones.
   */
  set(entry: Entry, state: State, words?: string): Edit[] {
    if (entry.isKnown || entry.line) return this.#restate(entry, state, words);
    return state === "todo" ? [] : [this.#firstStatus(entry.section.heading, state)];
  }

  #restate({ box, marker, line, stated }: Entry, state: State, words?: string): Edit[] {
    const edits: Edit[] = [];
    if (box && box.state !== state && state !== "cancelled") {
      const boxes = this.#entries.flatMap((entry) => entry.box ?? []);
      edits.push(boxEdit(this.#input, box, state, boxes));
    }
    if (line && !stated) edits.push(this.#reword(line, this.#wordsFor(state)));
    for (const status of [marker, stated]) {
      if (!status || status.state === state) continue;
      if (status.sign) edits.push({ ...status.sign, text: this.#signFor(state) });
      if (status.words) edits.push(this.#reword(status.words, words ?? this.#wordsFor(state)));
    }
    return edits;
  }

  /** For a heading that has only a number. The line is a paragraph of its own. */
  #firstStatus(heading: Span, state: State): Edit {
    const { text } = this.#input.source;
    const end = lineEnd(text, heading.end);
    const isTextBelow = /^\r?\n[ \t]*\S/.test(text.slice(end, end + 100));
    return insertion(end, `\n\n**Status**: ${this.#wordsFor(state)}${isTextBelow ? "\n" : ""}`);
  }

  #reword(span: Span, words: string): Edit {
    return { ...span, text: inCaseOf(this.#textAt(span) ?? "", words) };
  }

  #wordsFor(state: State): string {
    const used = this.#statusesSaying(state).map(({ words }) => this.#textAt(words));
    return used.find((words) => words && !NARROW_WORDS.test(words)) ?? USUAL_WORDS[state];
  }

  #signFor(state: State): string {
    const used = this.#statusesSaying(state).map(({ sign }) => this.#textAt(sign));
    return used.find(Boolean) ?? SIGNS_BY_STATE[state][0] ?? "🚫";
  }

  #statusesSaying(state: State): ProseStatus[] {
    return this.#entries
      .flatMap(({ stated, marker }) => [stated, marker])
      .filter((status): status is ProseStatus => status?.state === state);
  }

  #textAt(span: Span | undefined): string | undefined {
    return span && this.#input.source.text.slice(span.start, span.end);
  }
}

function inCaseOf(model: string, words: string): string {
  if (model === model.toUpperCase()) return words.toUpperCase();
  if (model === model.toLowerCase()) return words.toLowerCase();
  return words;
}
