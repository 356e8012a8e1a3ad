const BLOCK_TAGS =
  "address|article|aside|base|basefont|blockquote|body|caption|center|col|colgroup|dd|details|dialog|dir|div|dl|dt|" +
  "fieldset|figcaption|figure|footer|form|frame|frameset|h[1-6]|head|header|hr|html|iframe|legend|li|link|main|menu|" +
  "menuitem|nav|noframes|ol|optgroup|option|p|param|search|section|summary|table|tbody|td|tfoot|th|thead|title|tr|track|ul";
const ATTRIBUTE = `[ \\t]+[a-z_:][\\w.:-]*(?:[ \\t]*=[ \\t]*(?:[^ \\t"'=<>\`]+|'[^']*'|"[^"]*"))?`;

export interface HtmlKind {
  opens: RegExp;
  /** Absent when a blank line ends the block. */
  closes?: RegExp;
}

export const COMMENT: HtmlKind = { opens: /^<!--/, closes: /-->/ };
const LONE_TAG: HtmlKind = {
  opens: new RegExp(
    `^(?:<[a-z][a-z0-9-]*(?:${ATTRIBUTE})*[ \\t]*/?>|</[a-z][a-z0-9-]*[ \\t]*>)[ \\t]*$`,
    "i",
  ),
};
const KINDS: readonly HtmlKind[] = [
  {
    opens: /^<(?:pre|script|style|textarea)(?:[ \t>]|$)/i,
    closes: /<\/(?:pre|script|style|textarea)>/i,
  },
  COMMENT,
  { opens: /^<\?/, closes: /\?>/ },
  { opens: /^<![a-z]/i, closes: />/ },
  { opens: /^<!\[CDATA\[/, closes: /\]\]>/ },
  { opens: new RegExp(`^</?(?:${BLOCK_TAGS})(?:[ \\t>]|/>|$)`, "i") },
];
/** A regex's stack grows with each attribute. */
const LONGEST_TAG = 100_000;

/** Which of CommonMark's seven kinds of HTML block a line opens. */
export function htmlKind(line: string, inParagraph: boolean): HtmlKind | undefined {
  const kind = KINDS.find(({ opens }) => opens.test(line));
  return (
    kind ??
    (!inParagraph && line.length < LONGEST_TAG && LONE_TAG.opens.test(line) ? LONE_TAG : undefined)
  );
}
