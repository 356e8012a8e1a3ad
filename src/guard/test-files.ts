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
  // In a Rust file, what stands before the first test is the program.
  const from = path.endsWith(".rs")
    ? text.search(/#\[(?:cfg\(test|(?:\w+::)?test|ignore|should_panic)|$/)
    : 0;
  const isPython = path.endsWith(".py");
  const lines = text
    .slice(from)
    .replace(isPython ? /("{3}|'{3})[\s\S]*?\1/g : BLOCK_COMMENT, "")
    .split("\n")
    .map((line) =>
      line
        .trim()
        .slice(0, 1000)
        .replace(isPython ? /\s+# .*/ : /\s+\/\/ .*/, ""),
    )
    .filter((line) => !NO_CODE.test(line));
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

/** What is left of a list when each item of another takes one equal item away. */
function less(items: readonly string[] = [], taken: readonly string[] = []): string[] {
  const counts = new Map<string, number>();
  for (const item of taken) counts.set(item, (counts.get(item) ?? 0) + 1);
  return items.filter(
    (item) => (counts.set(item, (counts.get(item) ?? 0) - 1).get(item) as number) < 0,
  );
}

const stemOf = (path: string) => path.replace(/^.*\//, "").replace(/\..*/, "");
/** Python and Go run a file only for its name. */
const stopsRunning = (from: string, to: string) =>
  /\.(?:py|go)$/.test(to) && NAMED_AS_TEST.test(from) && !NAMED_AS_TEST.test(to);

/**
 * What was done to the tests, by path. `before` and `after` hold only the files that differ. An assertion that moved
 * to another file is not lost, and neither is one that was rewritten in its own file or in that file's successor.
 */
export function weakenedTests(
  before: ReadonlyMap<string, TestFile>,
  after: ReadonlyMap<string, TestFile>,
): [path: string, what: string][] {
  const gained = new Map(
    [...after].map(([path, file]) => [path, less(file.assertions, before.get(path)?.assertions)]),
  );
  // A new test may be skipped on a condition, such as its platform.
  const allowedSkips = new Map(
    [...after].map(([path, file]) => [path, before.get(path)?.skips ?? file.conditionalSkips]),
  );

  const moves = [...before].map(([path, old]) => {
    const own = after.get(path);
    let missing = less(old.assertions, own?.assertions);
    const heirs = own ? [path] : [];
    for (const [name, file] of after) {
      if (name === path || (own && missing.length === 0) || stopsRunning(path, name)) continue;
      const rest = less(missing, gained.get(name));
      const isSuccessor =
        !own && !before.has(name) && (file.shape === old.shape || stemOf(name) === stemOf(path));
      if (!isSuccessor && rest.length === missing.length) continue;
      gained.set(name, less(gained.get(name), missing));
      allowedSkips.set(
        name,
        (allowedSkips.get(name) as number) + Math.max(0, old.skips - (own?.skips ?? 0)),
      );
      missing = rest;
      if (!before.has(name)) heirs.push(name);
    }
    return { path, old, missing, heirs };
  });

  const losses = moves.flatMap(({ path, old, missing, heirs }): [string, string][] => {
    const rewritten = heirs.flatMap((name) => gained.get(name) ?? []).length;
    const isTabled =
      rewritten > 0 && heirs.some((name) => (after.get(name) as TestFile).tables > old.tables);
    const lost = isTabled ? 0 : missing.length - rewritten;
    if (heirs.length > 0)
      return lost > 0
        ? [[path, `lost ${lost} of its ${plural(old.assertions.length, "assertion")}`]]
        : [];
    const isNamed = NAMED_AS_TEST.test(path);
    const isLost =
      old.assertions.length > 0 ? lost > 0 && (isNamed || !HELPER.test(path)) : isNamed;
    return isLost ? [[path, "was deleted"]] : [];
  });
  const skipped = [...after].filter(
    ([path, { skips }]) => skips > (allowedSkips.get(path) as number),
  );
  return [...losses, ...skipped.map(([path]): [string, string] => [path, "has a new skip marker"])];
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
