// Inputs that are hard on a parser: a file of the conformance cases, with a short text repeated many times in one place.
import { readdirSync, readFileSync } from "node:fs";

const CASES = new URL("../../conformance/json/", import.meta.url);
/** A file of these formats is known by its folder, which a text alone does not have. */
const FOLDER_FORMATS = ["task-folders", "backlog-md"];
const LONGEST_SAMPLE = 2000;

/** `§` stands for the number of the repetition, so that keys and ids differ. */
const SIGNS = [
  ...[" ", " ", " ", "\t", "\n", "\n", "\r\n", "\u00a0", "\u2028", "é", "😀", "⬜"],
  ..."a A 1 § . , : ; - _ * # > < = + ~ ` ' \" \\ / | ! ? & % @ ( ) [ ] { }".split(" "),
  ...["a: ", "k§: 1\n", "- ", "? ", ", ", "&a ", "*a", "!!str ", "---\n", "|\n", "''", '\\"'],
  ...["# ", "> ", "1. ", "- [ ] ", "[x]", "**", "~~", "```", "```task\n", "<!--", "-->", "<a "],
  ...["[a]: ", "](", "Status: ", "Task 1", "T§", '"k§":', "/*", "*/", "//", "<<<<<<<"],
];

/** The distinct files of the cases, in one list for each format or topic. */
function loadSamples() {
  const groups = readdirSync(CASES)
    .sort()
    .map((name) => {
      const { cases } = JSON.parse(readFileSync(new URL(name, CASES), "utf8"));
      const format = FOLDER_FORMATS.find((each) => name === `${each}.json`);
      const samples = cases
        .flatMap(({ files = {} }) => Object.entries(files))
        .filter(([, text]) => typeof text === "string" && text.length <= LONGEST_SAMPLE)
        .map(([path, text]) => [text, { path, format, text }]);
      return [...new Map(samples).values()];
    });
  return groups.filter((samples) => samples.length > 0);
}

/** Gives whole numbers below a bound, and the same ones for the same seed. */
function randomOf(seed) {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

/** Recipes without end. Each has `parts`, of which every second is to be repeated, and the `options` to read it with. */
export function* recipes(seed) {
  const groups = loadSamples();
  const below = randomOf(seed);
  const pick = (items) => items[below(items.length)];
  const signs = (count) => Array.from({ length: count }, () => pick(SIGNS)).join("");
  for (;;) {
    const { path, format, text } = pick(pick(groups));
    const anywhere = below(text.length + 1);
    const lineStart = text.slice(0, anywhere).lastIndexOf("\n") + 1;
    const wordEnd = anywhere + text.slice(anywhere).search(/\W|$/);
    const lines = text.slice(lineStart).split(/(?<=\n)/, 1 + below(6));
    const [at, unit] = pick([
      [wordEnd, signs(1)],
      [wordEnd, signs(1)],
      [anywhere, signs(2 + below(2))],
      [lineStart, signs(1 + below(3))],
      [anywhere, text.slice(anywhere, anywhere + 1 + below(12))],
      [lineStart, lines.join("").replace(/\d+|\b[A-Z]\b/g, "$&§")],
    ]);
    if (unit === "") continue;
    // A pattern is slowest where it fails at the very end of a run.
    const tail = pick(["", "x", signs(1)]) + (below(10) === 0 ? "" : text.slice(at));
    const head = text.slice(0, at) + pick(["", "", signs(1)]);
    yield { parts: [head, unit, tail], options: { path, format } };
  }
}

function runOf(unit, length) {
  if (!unit.includes("§")) return unit.repeat(Math.ceil(length / unit.length));
  let run = "";
  for (let nth = 0; run.length < length; nth++) run += unit.replaceAll("§", nth);
  return run;
}

/** A recipe's text, with runs of about `length` characters in all. */
export function textOf({ parts }, length) {
  const runs = Math.floor(parts.length / 2);
  return parts.map((part, nth) => (nth % 2 === 1 ? runOf(part, length / runs) : part)).join("");
}
