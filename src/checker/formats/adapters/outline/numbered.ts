import { addToList } from "../../../base/lists.ts";
import { slug } from "../../../base/words.ts";
import { isClosed, type State } from "../../../model/state.ts";
import {
  areCounterparts,
  hasContent,
  isNoWork,
  isWithin,
  numberOf,
  type Section,
} from "../../common/headings.ts";

// Which headings without a status are open tasks. Marking one task must never make another vanish,
// so the rules go by a heading's place, and by a status only where that speaks for the heading.

/** Bounds the search for a repeat, which is made for each heading. */
const MOST_RIVALS = 20;

interface Heading {
  source: { text: string };
  section: Section;
  title: string;
  state: State;
}

const isStep = (number: string | undefined) => number?.startsWith("step-") === true;
const numberIn = ({ section }: Heading) => numberOf(section.heading.text);

/** The title less its number, as words that can be compared. */
function subjectOf({ title }: Heading): string {
  return slug(title.replace(/^\W*\w+[\s#-]*[\w.]+/, ""), 20);
}

/** `stated` are those of `all` that have a status. */
export function numberedTaskFinder<Entry extends Heading>(
  all: readonly Entry[],
  stated: ReadonlySet<Entry>,
): (entry: Entry) => boolean {
  const closed = new Set<Section>();
  const parentsOfStatedSteps = new Set<Section | undefined>();
  for (const entry of stated) {
    if (isClosed(entry.state)) closed.add(entry.section);
    if (isStep(numberIn(entry))) parentsOfStatedSteps.add(entry.section.parent);
  }
  const hasOnlySteps = all.every((entry) =>
    numberIn(entry) ? isStep(numberIn(entry)) : !stated.has(entry),
  );
  const isRepeat = repeatFinder(all, stated);

  return (entry) => {
    const { heading, parent } = entry.section;
    const number = numberIn(entry);
    const isStruckThrough = /^\W*~~/.test(heading.text);
    if (!number || isStruckThrough || isNoWork(parent) || isRepeat(entry)) return false;
    if (isWithin(parent, (above) => closed.has(above))) return false;
    // Beside other tasks, steps tell how to do one of those, or how to use the result.
    return !isStep(number) || hasOnlySteps || parentsOfStatedSteps.has(parent);
  };
}

/**
 * An overview names a phase again, with the same words or fewer. Of such headings, the one with a
 * status is the task, or else the one with the most under it. A counterpart with content of its own is
 * no overview: two parts of a project may each begin with "Phase 1: Setup".
 */
function repeatFinder<Entry extends Heading>(
  all: readonly Entry[],
  stated: ReadonlySet<Entry>,
): (entry: Entry) => boolean {
  const phases = new Map<string, Entry[]>();
  for (const entry of all) {
    const number = numberIn(entry) ?? "";
    if (/^(?:phase|stage)-/.test(number)) addToList(phases, number, entry);
  }
  const weightOf = (entry: Entry) =>
    stated.has(entry) ? Infinity : entry.section.end - entry.section.heading.start;
  return (entry) => {
    const subject = subjectOf(entry);
    const rivals = phases.get(numberIn(entry) ?? "")?.slice(0, MOST_RIVALS) ?? [];
    return rivals.some(
      (rival) =>
        weightOf(rival) > weightOf(entry) &&
        subjectOf(rival).startsWith(subject) &&
        !isUnderNumber(entry) &&
        !(
          areCounterparts(entry.section, rival.section) &&
          hasContent(entry.source.text, entry.section)
        ),
    );
  };
}

function isUnderNumber({ section }: Heading): boolean {
  return isWithin(section.parent, ({ heading }) => numberOf(heading.text));
}
