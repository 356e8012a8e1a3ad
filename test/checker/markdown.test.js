import { Parser } from "commonmark";
import spec from "commonmark-spec";
import fc from "fast-check";
import { remark } from "remark";
import { expect, test } from "vitest";
import { scanMarkdown } from "../../src/checker/syntax/markdown.ts";
import { fenceContent } from "../../src/checker/syntax/markdown-blocks.ts";
import { Source } from "../../src/checker/syntax/source.ts";
import { seeded } from "../support/index.js";

const processor = remark();
const plain = (content) =>
  JSON.stringify(
    content
      .replaceAll("\r", "")
      .replace(/^[ \t]+$/gm, "")
      .trimEnd(),
  );

/** The blocks that readers rely on, each with its line and the line of the list item around it. */
function byRemark(text) {
  const found = [];
  const visit = (node, item) => {
    const { line, offset } = node.position.start;
    const isFence = node.type === "code" && /^(```|~~~)/.test(text.slice(offset));
    if (isFence) found.push(`fence ${line} ${plain(node.value)}`);
    else if (node.type === "code" || node.type === "html") found.push(`${node.type} ${line}`);
    else if (node.type === "heading") found.push(`heading ${node.depth} ${node.position.end.line}`);
    else if (node.type === "listItem") found.push(`item ${line} in ${item}`);
    if (["root", "blockquote", "list", "listItem"].includes(node.type))
      for (const child of node.children) visit(child, node.type === "listItem" ? line : item);
  };
  visit(processor.parse(text), 0);
  return found;
}

function byReference(text) {
  const found = [];
  const visit = (parent, item) => {
    for (let node = parent.firstChild; node; node = node.next) {
      const [[line], [endLine]] = node.sourcepos;
      if (node.type === "code_block")
        found.push(node.info === null ? `code ${line}` : `fence ${line} ${plain(node.literal)}`);
      if (node.type === "html_block") found.push(`html ${line}`);
      if (node.type === "heading") found.push(`heading ${node.level} ${endLine}`);
      if (node.type === "item") found.push(`item ${line} in ${item}`);
      if (["block_quote", "list", "item"].includes(node.type))
        visit(node, node.type === "item" ? line : item);
    }
  };
  visit(new Parser().parse(text), 0);
  return found;
}

function byScanner(text) {
  const source = new Source("", text);
  return scanMarkdown(text).blocks.flatMap((block) => {
    const { line, endLine } = source.place(block);
    if (block.kind === "fence") return `fence ${line} ${plain(fenceContent(text, block).text)}`;
    if (block.kind === "heading") return `heading ${block.level} ${endLine}`;
    if (block.kind === "item")
      return `item ${line} in ${block.parent ? source.place(block.parent).line : 0}`;
    return block.kind === "paragraph" ? [] : `${block.kind} ${line}`;
  });
}

test("the scanner finds remark's blocks in every CommonMark example", () => {
  expect(spec.tests.length).toBeGreaterThan(600);
  for (const { markdown } of spec.tests) {
    const text = markdown.replaceAll("→", "\t");
    expect(byScanner(text), JSON.stringify(text)).toEqual(byRemark(text));
  }
});

test("the scanner finds remark's blocks in generated documents", () => {
  const prefix = fc.constantFrom(
    "",
    "",
    "",
    " ",
    "  ",
    "   ",
    "    ",
    "\t",
    "> ",
    ">",
    "- ",
    "* ",
    "1. ",
    "10) ",
    "-\t",
    "-   ",
  );
  const rest = fc.constantFrom(
    "",
    "",
    "text",
    "[ ] box",
    "```task",
    "```",
    "````",
    "~~~",
    "``` a`b",
    "id: A",
    "# Title",
    "#x",
    "---",
    "===",
    "***",
    "<!--",
    "-->",
    "<!-- c -->",
    "<div>",
    "<b>",
    "<pre>",
    "</pre>",
    "[a]: b",
  );
  const line = fc
    .tuple(fc.array(prefix, { maxLength: 2 }), rest)
    .map(([prefixes, end]) => prefixes.join("") + end);
  const document = fc
    .tuple(fc.array(line, { maxLength: 9 }), fc.constantFrom("\n", "\r\n"))
    .map(([lines, end]) => lines.join(end) + end);
  const options = seeded(4000);
  let departures = 0;
  fc.assert(
    fc.property(document, (text) => {
      // remark departs from CommonMark on a lone tag in a lazy line, and on some items that follow a paragraph or
      // indented code. The spec says CommonMark, so there its reference parser decides.
      if (String(byScanner(text)) === String(byRemark(text))) return;
      departures++;
      expect(byScanner(text)).toEqual(byReference(text));
    }),
    options,
  );
  expect(departures / options.numRuns).toBeLessThan(0.05);
});

test("leaving out plain prose loses no other block, and no prose that is notable", () => {
  const line = fc.constantFrom(
    "",
    "",
    "a",
    "- a",
    "  - a",
    "1. a",
    "> a",
    "    a",
    "\ta",
    "---",
    "===",
    "-",
    "* * *",
    "# h",
    "## h",
    "  # h",
    "- # h",
    "```",
    "```x",
    "  ```",
    "- ```",
    "> ```",
    "~~~",
    "``` `",
    "<!--",
    "-->",
    "<div>",
    "- <div>",
    "NOTE",
    "- NOTE",
  );
  let skipped = 0;
  for (const [lines, end] of fc.sample(
    fc.tuple(fc.array(line, { maxLength: 10, size: "max" }), fc.constantFrom("\n", "\r\n")),
    seeded(20_000),
  )) {
    const text = lines.join(end) + end;
    const all = scanMarkdown(text).blocks;
    const some = scanMarkdown(text, 0, /NOTE/).blocks;
    const isKept = ({ kind, start, end }) =>
      !["paragraph", "item", "code"].includes(kind) || text.slice(start, end).includes("NOTE");
    expect(JSON.stringify(some.filter(isKept)), text).toBe(JSON.stringify(all.filter(isKept)));
    if (some.length < all.length) skipped++;
  }
  expect(skipped).toBeGreaterThan(200);
});
