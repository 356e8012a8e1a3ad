import { plural, shortHash } from "./words.ts";

/** As much of a test file as tells whether it was weakened. */
export type TestFile = {
  id: string;
  /** A hash of each line that asserts something. */
  assertions: string[];
  skips: number;
};

const CODE = "(?:[cm]?[jt]sx?|py|go|rs|sh|bats)";
const NAMED_AS_TEST = new RegExp(`(?:[._-](?:test|spec)|(?:^|/)tests?(?:[_-][^/]*)?)\\.${CODE}$`);
/** Rust keeps tests beside the code. */
const MAY_HOLD_TESTS = new RegExp(`(?:^|/)(?:tests?|__tests__|spec|e2e)/.*\\.${CODE}$|\\.rs$`);

const LANGUAGES = [
  {
    files: /\.[cm]?[jt]sx?$/,
    asserts:
      /\b(?:assert\w*|expect\w*|t\.(?:is|not|true|false|ok|like|\w*[eE]qual|throws\w*))\s*[.(]|\.should\b|\b(?:strict|deep|deepStrict)Equal\(|\bthrow\b/,
    skips:
      /\b(?:it|test|describe|suite|context|t|this|ctx)(?:\.\w+)*\.(?:skip|skipIf|todo|only|fixme|fails|failing)\b|\b(?:x(?:it|test|describe)|fit|fdescribe)\(\s*["'`]|[{,]\s*(?:skip|todo|only):\s*(?:true|["'`])/,
  },
  {
    files: /\.py$/,
    asserts: /^assert\b|\.assert\w+\(|\bpytest\.(?:raises|fail|warns)\(/,
    skips:
      /\bmark\.(?:skip|skipif|xfail)\b|^@(?:unittest\.)?(?:skip\w*|expectedFailure)\b|\bpytest\.(?:skip|xfail)\(|\b[sS]kipTest\b/,
  },
  {
    files: /\.go$/,
    asserts: /\b\w+\.(?:Error|Fatal|Fail|FailNow)f?\([^)]|\b\w+\.Fail(?:Now)?\(\)|\b(?:assert|require)\.\w+\(/,
    skips: /\.Skip(?:f|Now)?\(|^\/\/go:build ignore/,
  },
  { files: /\.rs$/, asserts: /\bassert\w*!|#\[should_panic/, skips: /#\[(?:cfg_attr\(.*)?ignore\b/ },
  { files: /./, asserts: /(?:^|[;&|!]\s*|\bif\s+)(?:test|\[\[?|grep|diff|cmp|assert\w*)\s/, skips: /^skip\b/ },
];
const CANNOT_FAIL =
  /\bassert(?:\.ok|True|!)?[ (](?:[tT]rue|1)\)?;?$|\b(?:expect|[eE]qual|assert_eq!)\((\w+)(?:\)\.to\w+\(|, *)\1\)/;
const NO_CODE = /^(?:\/\/(?!go:)|#(?!\[)|import\b|from \S+ import\b|use\b)|\brequire\(["']/;

export function mayHoldTests(path: string): boolean {
  return (NAMED_AS_TEST.test(path) || MAY_HOLD_TESTS.test(path)) && !/(?:^|\/)(?:node_modules|vendor)\//.test(path);
}

export function testFileOf(path: string, id: string, text: string): TestFile {
  const { asserts, skips } = LANGUAGES.find(({ files }) => files.test(path)) as (typeof LANGUAGES)[number];
  // In a Rust file, what stands before the first test is the program.
  const from = path.endsWith(".rs") ? text.search(/#\[(?:cfg\(test|(?:\w+::)?test|ignore|should_panic)|$/) : 0;
  const code = text.slice(from).replace(/^[ \t]*\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))/gm, "");
  const lines = code
    .split("\n")
    .map((line) => line.trim().slice(0, 1000))
    .filter((line) => !NO_CODE.test(line));
  const assertions = lines.filter((line) => asserts.test(line) && !CANNOT_FAIL.test(line));
  const hashes = assertions.map((line) => shortHash(line.replace(/[\s"';]/g, "")));
  return { id, assertions: hashes, skips: lines.filter((line) => skips.test(line)).length };
}

/**
 * What was done to the tests, by path. `before` and `after` hold only the files that differ. An assertion that moved
 * to another file is not lost, and neither is one that was rewritten in its own file or in that file's successor.
 */
export function weakenedTests(
  before: ReadonlyMap<string, TestFile>,
  after: ReadonlyMap<string, TestFile>,
): [path: string, what: string][] {
  const hashesIn = (files: typeof before) => new Set([...files.values()].flatMap(({ assertions }) => assertions));
  const [old, kept] = [hashesIn(before), hashesIn(after)];
  const stemOf = (path: string) => path.replace(/^.*\//, "").replace(/\..*/, "");
  const added = [...after].filter(([path]) => !before.has(path));
  const allowedSkips = new Map([...before].map(([path, { skips }]) => [path, skips]));
  const found: [string, string][] = [];

  for (const [path, { id, assertions, skips }] of before) {
    const own = new Set(assertions);
    const heirs = added.filter(
      ([name, file]) =>
        file.id === id || stemOf(name) === stemOf(path) || file.assertions.some((each) => own.has(each)),
    );
    for (const [name] of heirs) allowedSkips.set(name, skips - (after.get(path)?.skips ?? 0));
    const now = [after.get(path) ?? [], heirs.map(([, file]) => file)].flat();
    const rewritten = now.flatMap((file) => file.assertions).filter((each) => !old.has(each)).length;
    const lost = assertions.filter((each) => !kept.has(each)).length - rewritten;
    const isGone = now.length === 0 && (assertions.length > 0 ? lost > 0 : NAMED_AS_TEST.test(path));
    if (isGone) found.push([path, "was deleted"]);
    else if (lost > 0) found.push([path, `lost ${lost} of its ${plural(assertions.length, "assertion")}`]);
  }
  for (const [path, { skips }] of after)
    if (skips > (allowedSkips.get(path) ?? 0)) found.push([path, "has a new skip marker"]);
  return found;
}

/** Patterns that cover the tests among some paths: their folders, or else the way they are named. */
export function patternsForTests(paths: Iterable<string>): string[] {
  const patterns = [...paths].filter(mayHoldTests).flatMap((path) => {
    const folder = /(?:^|\/)(tests?|__tests__|spec|e2e)\//.exec(path);
    if (folder) return `${folder.index > 0 ? "**/" : ""}${folder[1]}/**`;
    const name = path.replace(/^.*\//, "");
    const [ending] = /[._-](?:test|spec)\.\w+$/.exec(name) ?? [];
    return NAMED_AS_TEST.test(path)
      ? `**/${ending ? `*${ending}` : name.replace(/(?<=^tests?[_-]).*(?=\.)/, "*")}`
      : [];
  });
  return [...new Set(patterns)].sort();
}
