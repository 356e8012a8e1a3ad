// Plans as lists of blocks, two sides' edits to them, and what a clean merge of those must hold.
// Every block has a word of its own, so the merged text is judged without the merge's own code.
import { parse } from "../../src/index.ts";

const heading = ({ word, isOptional }) => (isOptional ? "## Optional" : `## Part ${word}`);
const status = ({ isDone }) => (isDone ? "done" : "todo");

/** By format: the file's name, its first lines, and how it writes each kind of block. */
export const STYLES = {
  checklist: {
    name: "TODO.md",
    head: "# Plan\n",
    task: ({ id, isDone }) => `- [${isDone ? "x" : " "}] ${id} Do ${id}\n`,
    text: ({ word }) => `Mind ${word}.\n`,
    heading: (block) => `${heading(block)}\n`,
    space: (first, second) => (first?.kind === "task" && second.kind === "task" ? "" : "\n"),
  },
  workplan: {
    name: "plan.md",
    head: "---\nid: WP\ntitle: Plan\nstatus: active\n---\n",
    task: (block) =>
      `### ${block.id}\n\n\`\`\`task\nid: ${block.id}\nstatus: ${status(block)}\n\`\`\`\n`,
    text: ({ word }) => `Mind ${word}.\n`,
    heading: (block) => `${heading(block)}\n`,
    space: () => "\n",
  },
  outline: {
    name: "IMPLEMENTATION_PLAN.md",
    head: "# Plan\n",
    task: ({ id, isDone }) =>
      `### ${id}: Do ${id}\n\n**Status**: ${isDone ? "Complete" : "Not Started"}\n`,
    text: ({ word }) => `Mind ${word}.\n`,
    heading: (block) => `${heading(block)}\n`,
    space: () => "\n",
  },
  "yaml-stories": {
    name: "PRD.yaml",
    head: "tasks:\n",
    task: ({ id, isDone }) => `  - id: ${id}\n    title: Work\n    completed: ${isDone}\n`,
    text: ({ word }) => `  # Mind ${word}.\n`,
    space: () => "",
  },
  bmad: {
    name: "sprint-status.yaml",
    head: "development_status:\n",
    task: ({ id, isDone }) => `  1-${id.slice(1)}-work: ${isDone ? "done" : "backlog"}\n`,
    idOf: ({ id }) => `1-${id.slice(1)}-work`,
    text: ({ word }) => `  # Mind ${word}.\n`,
    space: () => "",
  },
};

export const KINDS = ["task", "task", "task", "text", "heading"];
export const ACTIONS = ["tick", "task", "text", "heading", "optional", "remove", "reword", "move"];

function newBlock(style, kind, number) {
  if (kind === "task") return { kind, id: `T${number}`, isDone: false };
  const isHeading = kind !== "text" && style.heading;
  return { kind: isHeading ? "heading" : "text", word: `w${number}x`, origin: number };
}

function edited(style, base, edits, firstNumber) {
  const blocks = [...base];
  for (const [nth, { action, at, to }] of edits.entries()) {
    const number = firstNumber + nth;
    const index = at % blocks.length;
    const block = blocks[index];
    if (action === "tick") {
      if (block.kind === "task") blocks[index] = { ...block, isDone: true };
    } else if (action === "reword") {
      if (block.word) blocks[index] = { ...block, word: `w${number}x` };
    } else if (action === "remove") {
      if (blocks.length > 1) blocks.splice(index, 1);
    } else if (action === "move") {
      blocks.splice(index, 1);
      blocks.splice(to % (blocks.length + 1), 0, block);
    } else {
      const added = newBlock(style, action, number);
      if (action === "optional" && style.heading && !blocks.some((each) => each.isOptional))
        Object.assign(added, { isOptional: true, word: undefined, origin: "optional" });
      blocks.splice(at % (blocks.length + 1), 0, added);
    }
  }
  return blocks;
}

/** The blocks of the base, ours and theirs. */
export function versionsOf(style, kinds, ourEdits, theirEdits) {
  const base = ["task", ...kinds].map((kind, nth) => newBlock(style, kind, nth + 1));
  return [base, edited(style, base, ourEdits, 100), edited(style, base, theirEdits, 200)];
}

export function render(style, blocks) {
  const texts = blocks.map(
    (block, nth) => style.space(blocks[nth - 1], block) + style[block.kind](block),
  );
  return style.head + texts.join("");
}

const changedOf = ([base, ours, theirs]) => (ours === base ? theirs : ours);

function headingAbove(blocks, id) {
  const index = blocks.findIndex((block) => block.id === id);
  if (index < 0) return undefined;
  return blocks.slice(0, index).findLast(({ kind }) => kind === "heading") ?? { origin: "top" };
}

/** The words that a merged text has lost or doubled, and the tasks that are wrong in it. */
export function faultsOf(style, versions, text) {
  const faults = { lost: [], doubled: [], wrong: [], misplaced: [] };
  for (const word of new Set(versions.flat().flatMap((block) => block.word ?? []))) {
    const isWanted = changedOf(versions.map((blocks) => blocks.some((b) => b.word === word)));
    const count = text.split(word).length - 1;
    if (isWanted && count === 0) faults.lost.push(word);
    if (count > Number(isWanted)) faults.doubled.push(word);
  }
  const idOf = style.idOf ?? (({ id }) => id);
  const wanted = [];
  for (const id of new Set(versions.flat().flatMap((block) => block.id ?? []))) {
    const found = versions.map((blocks) => blocks.find((block) => block.id === id));
    if (!changedOf(found.map(Boolean))) continue;
    const task = { id, isDone: found.some((block) => block?.isDone) };
    wanted.push(`${idOf(task)} ${status(task)}`);
    if (style.heading && isMisplaced(versions, id, text)) faults.misplaced.push(id);
  }
  const { tasks } = parse(text, { path: style.name });
  const actual = tasks.map(({ id, state }) => `${id} ${state}`);
  if (String(actual.sort()) !== String(wanted.sort())) faults.wrong = actual;
  return faults;
}

function isMisplaced(versions, id, text) {
  const [base] = versions;
  const above = text.slice(0, text.search(new RegExp(`\\b${id}\\b`)));
  const line = above.match(/^## .*/gm)?.at(-1);
  const origins = versions.map((blocks) => originOf(headingAbove(blocks, id), blocks, base));
  const origin = changedOf(origins);
  if (origin === "top") return line !== undefined;
  const isWanted = (block, blocks) =>
    block.kind === "heading" && heading(block) === line && originOf(block, blocks, base) === origin;
  return !versions.some((blocks) => blocks.some((block) => isWanted(block, blocks)));
}

/** A side that removes a heading and puts a new one above the same tasks has reworded it. */
function originOf(block, side, base) {
  if (!block?.kind || base.includes(block)) return block?.origin;
  const replaced = base
    .filter(({ id }) => id && headingAbove(side, id) === block)
    .map(({ id }) => headingAbove(base, id))
    .find((old) => old.kind && !side.includes(old));
  return (replaced ?? block).origin;
}
