import { expect, test } from "vitest";
import { isReadOnly, loadCases } from "../../src/serve/conformance/cases.ts";
import { runCase } from "../../src/serve/conformance/runner.ts";
import { execute } from "../support/conformance.js";
import { PATTERNS } from "../support/examples.js";
import { ROOT } from "../support/index.js";

// A suite has to be able to fail. Each pattern of the spec is switched off in the checker, so that it
// matches nothing, and some case of its own level or profile then has to give a wrong verdict or task.

const CASES = loadCases(`${ROOT}/conformance`).filter(
  (each) => each.level === "core" && isReadOnly(each),
);
const { exec } = RegExp.prototype;

/** The source names its groups, which changes nothing that they match. */
const withoutNames = (source) => source.split("(?<").map(withoutName).join("");
function withoutName(part, nth) {
  if (nth === 0) return part;
  return "=!".includes(part[0]) ? `(?<${part}` : `(${part.slice(part.indexOf(">") + 1)}`;
}

/** Every use of a regular expression goes through `exec`, once that has been replaced. */
async function withMatches(filter, action) {
  RegExp.prototype.exec = function filtered(text) {
    const match = exec.call(this, text);
    return match && filter(this.source) ? match : null;
  };
  try {
    return await action();
  } finally {
    RegExp.prototype.exec = exec;
  }
}

/** By the source of each pattern, the cases in which it matches something. */
const users = new Map();
for (const each of CASES) {
  const sources = new Set();
  await withMatches(
    (source) => sources.add(source),
    () => runCase(each, execute, "core"),
  );
  for (const source of sources) users.set(source, [...(users.get(source) ?? []), each]);
}

test.each(PATTERNS)("some case fails without $name", async ({ source, profiles }) => {
  const inChecker = [...users.keys()].find((each) => withoutNames(each) === source);
  const own = (users.get(inChecker) ?? []).filter(
    (each) => each.profiles.toSorted().join() === profiles.join(),
  );
  let problems = [];
  for (const each of own) {
    problems = await withMatches(
      (other) => other !== inChecker,
      () => runCase(each, execute, "core"),
    );
    if (problems.length > 0) break;
  }
  expect(problems).not.toEqual([]);
});
