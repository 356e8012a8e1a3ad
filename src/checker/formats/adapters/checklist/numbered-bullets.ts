import { addToList, lastIndexWhere } from "../../../base/lists.ts";
import type { Span } from "../../../syntax/fault.ts";
import { nextLine, restOfLine } from "../../../syntax/source.ts";
import { isNoWork, sectionsOf, seriesOf } from "../../common/headings.ts";
import type { Input } from "../../common/input.ts";
import { isClosedTitle } from "../../common/open-text.ts";
import { boxAt } from "./box.ts";

// The scanner leaves plain lists out of its blocks, so these are found line by line.

const LINE = /^(?<indent>[ \t]*)(?:(?<marker>[-+*]|\d{1,9}[.)])[ \t]+)?(?<words>.*)/;
/** Saves the work in most files. */
const MAY_BE_NUMBERED = /^[ \t]*(?:\d{1,9}[.)][ \t]|[-+*][ \t]+[^[\n\d]{0,35}\d)/m;

interface Bullet {
  line: Span;
  indent: number;
  /** Its text, less any box. */
  words: string;
  /** Equal for the bullets of one list that are numbered in the same way. */
  series: string | undefined;
  holdsTask: boolean;
  /** Whether it stands under a box, whose task speaks for it. */
  isUnderBox: boolean;
  hasBox: boolean;
}

/** Reports a numbered bullet without a task, if another of its series has one. */
export function reportNumberedBullets(input: Input): void {
  const { source, findings, markdown } = input;
  if (!MAY_BE_NUMBERED.test(source.text)) return;
  const bySeries = new Map<string, Bullet[]>();
  for (const bullet of bulletsIn(input))
    if (bullet.series) addToList(bySeries, bullet.series, bullet);

  const sections = sectionsOf(source.text, markdown.blocks);
  const isOptional = ({ line }: Bullet) =>
    isNoWork(sections[lastIndexWhere(sections, ({ heading }) => heading.start < line.start)]);
  const message =
    'This item has no task and no sign of being done, though others of its series have tasks. Give it a box, or end it with "(done)".';
  for (const series of bySeries.values()) {
    if (!series.some(({ holdsTask }) => holdsTask)) continue;
    for (const bullet of series) {
      const isSettled = bullet.holdsTask || bullet.isUnderBox || isClosedTitle(bullet.words);
      // A box in the wrong place has a doubt of its own.
      const isPlain = bullet.words !== "" && !bullet.words.includes("[ ]");
      if (!isSettled && isPlain && !isOptional(bullet))
        findings.doubt("unread-section", message, bullet.line);
    }
  }
}

function bulletsIn(input: Input): Bullet[] {
  const { text } = input.source;
  const bullets: Bullet[] = [];
  /** The bullets that the present line stands in, the outermost first. */
  let around: Bullet[] = [];
  /** Where the present list at the margin has begun. */
  let listStart = 0;
  for (const line of proseLinesOf(input)) {
    const parts = LINE.exec(text.slice(line.start, line.end))?.groups ?? {};
    if (!parts.marker && !parts.words) continue;
    around = around.filter(({ indent }) => indent < (parts.indent ?? "").length);
    if (parts.marker) {
      const bullet = bulletAt(line, parts, around, listStart);
      around.push(bullet);
      bullets.push(bullet);
    } else if (around.length === 0) {
      listStart = line.start;
    }
  }
  return bullets;
}

/** It also tells the bullets around it if it is a task. */
function bulletAt(
  line: Span,
  { indent = "", marker = "", words = "" }: Record<string, string>,
  around: readonly Bullet[],
  listStart: number,
): Bullet {
  const box = boxAt(words, 0);
  const own = words.slice(box?.end ?? 0).trim();
  const numbering = /\d/.test(marker) ? "ordered" : seriesOf(own);
  const list = around.at(-1)?.line.start ?? listStart;
  if (box) for (const each of around) each.holdsTask = true;
  return {
    line,
    indent: indent.length,
    words: own,
    series: numbering && `${list} ${numbering}`,
    holdsTask: box !== undefined,
    isUnderBox: around.some(({ hasBox }) => hasBox),
    hasBox: box !== undefined,
  };
}

/** The lines outside frontmatter, fences and HTML. */
function proseLinesOf({ source: { text }, markdown, frontmatter }: Input): Span[] {
  const lines: Span[] = [];
  let at = frontmatter?.closed ? frontmatter.body : 0;
  const takeUpTo = (end: number) => {
    for (; at < end; at = nextLine(text, at)) lines.push(restOfLine(text, at));
  };
  for (const { kind, start, end } of markdown.blocks) {
    if (kind !== "fence" && kind !== "html") continue;
    takeUpTo(text.lastIndexOf("\n", start) + 1);
    at = Math.max(at, nextLine(text, Math.max(start, end - 1)));
  }
  takeUpTo(text.length);
  return lines;
}
