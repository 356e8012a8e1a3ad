import { markerOf } from "../../formats/common/prose-status.ts";
import { isClosed } from "../../model/state.ts";
import type { Block, Heading } from "../../syntax/markdown-blocks.ts";

const FINISHED_WORK =
  /^\W*(?:recently |already )?(?:completed?|done|finished|shipped|archived?|cancell?ed)(?: (?:tasks|items|work))?\W*$/i;

/**
 * Tells for an offset whether it stands under a heading such as "Completed" or "Phase 1 (done)",
 * where new work does not belong. A heading does not stand under itself.
 */
export function closedSectionFinder(blocks: readonly Block[]): (offset: number) => boolean {
  const sections: { start: number; end: number; level: number }[] = [];
  let current: (typeof sections)[number] | undefined;
  for (const block of blocks) {
    if (block.kind !== "heading" || block.item || (current && block.level > current.level))
      continue;
    if (current) current.end = block.start;
    current = saysClosed(block) ? { ...block, end: Infinity } : undefined;
    if (current) sections.push(current);
  }
  return (offset) => sections.some(({ start, end }) => start < offset && offset < end);
}

/** A marker on the file's title is about the whole plan, which has no other place for a task. */
function saysClosed({ level, text }: Heading): boolean {
  if (FINISHED_WORK.test(text)) return true;
  const marker = level > 1 ? markerOf(text, false) : undefined;
  return marker !== undefined && isClosed(marker.state);
}
