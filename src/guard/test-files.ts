import { plural, shortHash } from "../checker/base/words.ts";
import type { TestFile } from "../store/baseline-types.ts";

const CODE = "(?:[cm]?[jt]sx?|py|go|rs|sh|bats)";
const NAMED_AS_TEST = new RegExp(`(?:[._-]test|[._]spec|(?:^|/)tests?(?:[_-][^/]*)?)\\.${CODE}$`);
/** Rust keeps tests beside the code. */
const MAY_HOLD_TESTS = new RegExp(
  `(?:^|/)(?:tests?|__tests__|spec|e2e)/.*\\.${CODE}$|-spec\\.${CODE}$|\\.rs$`,
);
const HELPER = /helper|util|fixture|support|setup|mock|conftest/i;

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join("|"));
const LANGUAGES = [
  {
    files: /\.[cm]?[jt]sx?$/,
    asserts: anyOf(
      /\b(?:assert\w*|expect\w*)\s*[.(]|\.should\b|\bthrow\b/,
      /\bt\.(?:is|not|true|false|ok|notOk|like|same|strictSame|match|has|\w*[eE]qual|throws\w*|rejects)\(/,
      /(?<![\w.])(?:ok|match|throws|rejects|equal|(?:strict|deep|deepStrict|not)Equal)\(/,
    ),
    skips: anyOf(
      /\b(?:it|test|describe|suite|context|t|this|ctx)(?:\.\w+)*\.(?:skip|skipIf|todo|only|fixme|fails|failing)\b(?!\s*=)/,
      /\b(?:x(?:it|test|describe)|fit|fdescribe)\(\s*["'`]/,
      /\b(?:it|test|describe|suite)\((?:(?!=>|function).)*[{,]\s*(?:skip|todo|only):(?!\s*false)/,
      /^\{?\s*skip:\s*(?:true|["'`!]|process\.)/,
    ),
  },
  {
    files: /\.py$/,
    asserts: /(?:^|[:;] )assert\b|\bassert\w+\(|\bpytest\.(?:raises|fail|warns)\(/,
    skips: anyOf(
      /\bmark\.(?:skip|skipif|xfail)\b|\bpytest\.(?:skip|xfail|importorskip)\(/,
      /^@(?:unittest\.)?(?:skip\w*|expectedFailure)\b|\b[sS]kipTest\b/,
      /^(?:async )?def (?:_|x|no_?|skip\w*?|disabled?_)test/,
    ),
  },
  {
    files: /\.go$/,
    asserts: anyOf(
      /\b\w+\.(?:Error|Fatal|Fail|FailNow)f?\((?!\))|\b\w+\.Fail(?:Now)?\(\)/,
      /\b(?:assert|require)\.\w+\(|^\w+(?:\.Require\(\))?\.(?:Equal|NoError|True|False|Nil|NotNil|Contains|Len)\(/,
    ),
    skips: /\.Skip(?:f|Now)?\(|^\/\/go:build ignore/,
  },
  {
    files: /\.rs$/,
    asserts: /\bassert\w*!|#\[should_panic/,
    skips: /#\[(?:cfg_attr\(.*)?ignore\b/,
  },
  {
    files: /./,
    asserts: /(?:^|[;&|!]\s*|\bif\s+)(?:test|\[\[?|grep|diff|cmp|assert\w*)\s/,
    skips: /^skip\b/,
  },
];
const CANNOT_FAIL = anyOf(
  /\bassert(?:\.ok|True|!)?[ (](?:[tT]rue|1)(?:, *["'].*["'])?\)?;?$/,
  /\b(?:expect|[eE]qual|assert_eq!)\((\w+)(?:\)\.to\w+\(|, *)\1\)/,
);
const NO_CODE =
  /^(?:\/\/(?!go:)|#(?!\[)|import\b|from \S+ import\b|use\b|(?:const|let|var) [^=]*= *require\([^)]*\)[\w.]*;?$)/;
const BLOCK_COMMENT = /^[ \t]*\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))/gm;
const DOCSTRING = /("{3}|'{3})[\s\S]*?\1/g;
/** It matches the end of a file that has no test. */
const FIRST_RUST_TEST = /#\[(?:cfg\(test|(?:\w+::)?test|ignore|should_panic)|$/;
const LONGEST_LINE = 1000;
const CONDITION = /skip_?(?:if|unless)|importorskip|cfg_attr|\b(?:skip|todo): *[!p]|^if\b/i;
const TABLE = /\bparametrize\b|\.each\b|\bsubTest\b|^for\b|\.forEach\(/;

export function mayHoldTests(path: string): boolean {
  return (
    (NAMED_AS_TEST.test(path) || MAY_HOLD_TESTS.test(path)) &&
    !/(?:^|\/)(?:node_modules|vendor)\//.test(path)
  );
}

export function testFileOf(path: string, id: string, text: string): TestFile {
  const { asserts, skips } = LANGUAGES.find(({ files }) =>
    files.test(path),
  ) as (typeof LANGUAGES)[number];
  const lines = codeLinesOf(path, text);
  const assertions = lines.filter((line) => asserts.test(line) && !CANNOT_FAIL.test(line));
  const isConditional = (line: string, nth: number) =>
    CONDITION.test(line) || /^if\b/.test(lines[nth - 1] ?? "");
  return {
    assertions: assertions.map((line) => shortHash(line.replace(/[\s"';]/g, ""))),
    id,
    shape: shortHash(lines.join("").replace(/[\p{L}_$\s-]/gu, "")),
    skips: lines.filter((line) => skips.test(line)).length,
    conditionalSkips: lines.filter((line, nth) => skips.test(line) && isConditional(line, nth))
      .length,
    tables: lines.filter((line) => TABLE.test(line)).length,
  };
}

/** The lines of a test file, trimmed, without comments and imports. */
function codeLinesOf(path: string, text: string): string[] {
  // In a Rust file, what stands before the first test is the program.
  const start = path.endsWith(".rs") ? text.search(FIRST_RUST_TEST) : 0;
  const isPython = path.endsWith(".py");
  const lineComment = isPython ? /\s+# .*/ : /\s+\/\/ .*/;
  return text
    .slice(start)
    .replace(isPython ? DOCSTRING : BLOCK_COMMENT, "")
    .split("\n")
    .map((line) => line.trim().slice(0, LONGEST_LINE).replace(lineComment, ""))
    .filter((line) => !NO_CODE.test(line));
}

/** What is left of a list when each item of another takes one equal item away. */
function less(items: readonly string[] = [], taken: readonly string[] = []): string[] {
  const counts = new Map<string, number>();
  for (const item of taken) counts.set(item, (counts.get(item) ?? 0) + 1);
  const left: string[] = [];
  for (const item of items) {
    const count = counts.get(item) ?? 0;
    if (count > 0) counts.set(item, count - 1);
    else left.push(item);
  }
  return left;
}

const stemOf = (path: string) => path.replace(/^.*\//, "").replace(/\..*/, "");
/** Python and Go find tests by the name of the file, so a move to another name disables them. */
const stopsRunning = (from: string, to: string) =>
  /\.(?:py|go)$/.test(to) && NAMED_AS_TEST.test(from) && !NAMED_AS_TEST.test(to);

/** A test file that is new or has changed. */
interface ChangedFile {
  path: string;
  file: TestFile;
  isNew: boolean;
  /** Its new assertions, except those that are known to have moved here from another file. */
  gained: string[];
  allowedSkips: number;
}

/** What became of the assertions of a test file that has changed or is gone. */
interface Trace {
  path: string;
  old: TestFile;
  /** The assertions that are in no file any more. */
  missing: string[];
  /** The file itself, if it still exists, and the new files that continue it. */
  successors: ChangedFile[];
}

/**
 * What was done to the tests, by path. `before` and `after` hold only the files that differ.
 * An assertion is not lost if it moved to another file, or if it was rewritten in its own file or
 * in one that continues that.
 */
export function weakenedTests(
  before: ReadonlyMap<string, TestFile>,
  after: ReadonlyMap<string, TestFile>,
): [path: string, what: string][] {
  const changed = [...after].map(([path, file]): ChangedFile => {
    const old = before.get(path);
    const gained = less(file.assertions, old?.assertions);
    // A new test may be skipped on a condition, such as its platform.
    return { path, file, isNew: !old, gained, allowedSkips: old?.skips ?? file.conditionalSkips };
  });
  // Every move has to be known before the assertions that remain can count as rewritten.
  const traces = [...before].map(([path, old]) => traceMoves(path, old, changed));

  const found: [string, string][] = [];
  for (const trace of traces) {
    const loss = describeLoss(trace);
    if (loss) found.push([trace.path, loss]);
  }
  for (const { path, file, allowedSkips } of changed)
    if (file.skips > allowedSkips) found.push([path, "has a new skip marker"]);
  return found;
}

/** Finds where a file's assertions went, and updates `gained` and `allowedSkips` of those files. */
function traceMoves(path: string, old: TestFile, changed: readonly ChangedFile[]): Trace {
  const own = changed.find((each) => each.path === path);
  const successors = own ? [own] : [];
  const movedSkips = Math.max(0, old.skips - (own?.file.skips ?? 0));
  const isRenamedTo = (other: ChangedFile) =>
    !own && other.isNew && (other.file.shape === old.shape || stemOf(other.path) === stemOf(path));
  let missing = less(old.assertions, own?.file.assertions);
  for (const other of changed) {
    if (own && missing.length === 0) break;
    if (other === own || stopsRunning(path, other.path)) continue;
    const stillMissing = less(missing, other.gained);
    if (stillMissing.length === missing.length && !isRenamedTo(other)) continue;
    other.gained = less(other.gained, missing);
    other.allowedSkips += movedSkips;
    missing = stillMissing;
    if (other.isNew) successors.push(other);
  }
  return { path, old, missing, successors };
}

function describeLoss({ path, old, missing, successors }: Trace): string | undefined {
  if (successors.length === 0) {
    const wasNamedAsTest = NAMED_AS_TEST.test(path);
    if (old.assertions.length === 0) return wasNamedAsTest ? "was deleted" : undefined;
    const wasHelper = !wasNamedAsTest && HELPER.test(path);
    return missing.length > 0 && !wasHelper ? "was deleted" : undefined;
  }
  const rewritten = successors.flatMap(({ gained }) => gained).length;
  // One assertion over a table of cases can replace any number of single ones.
  const isTabled = rewritten > 0 && successors.some(({ file }) => file.tables > old.tables);
  const lost = missing.length - rewritten;
  if (isTabled || lost <= 0) return undefined;
  return `lost ${lost} of its ${plural(old.assertions.length, "assertion")}`;
}

/**
 * Patterns that cover the tests among some paths: their folders, or else the way they are named.
 */
export function patternsForTests(paths: Iterable<string>): string[] {
  const patterns = [...paths].filter(mayHoldTests).flatMap((path) => patternFor(path) ?? []);
  return [...new Set(patterns)].sort();
}

function patternFor(path: string): string | undefined {
  const inFolder = /(?:^|\/)(?<folder>tests?|__tests__|spec|e2e)\//.exec(path);
  if (inFolder) return `${inFolder.index > 0 ? "**/" : ""}${inFolder.groups?.folder}/**`;
  if (!NAMED_AS_TEST.test(path)) return undefined;
  const name = path.replace(/^.*\//, "");
  const ending = /[._-](?:test|spec)\.\w+$/.exec(name)?.[0];
  if (ending) return `**/*${ending}`;
  // test_sum.py becomes test_*.py.
  return `**/${name.replace(/(?<=^tests?[_-]).*(?=\.)/, "*")}`;
}
