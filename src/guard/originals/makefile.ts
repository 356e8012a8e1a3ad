import { posix } from "node:path";
import { diffArrays } from "diff";
import { wordsOf } from "../../system/shell-text.ts";

// The part of a makefile that a check runs. The rest builds the program, and has to follow the work.

/** A rule with its recipe, an assignment, or any other line. */
interface Statement {
  /** Its targets, or its variable. Empty for a line that has neither. */
  name: string;
  targets: string[];
  prerequisites: string[];
  text: string;
}

/** One use of make in a command. */
export interface MakeCall {
  /** The makefiles that it may read, in the order in which make looks for them. */
  files: string[];
  targets: string[];
}

const USUAL_NAMES = ["GNUmakefile", "makefile", "Makefile"];
const RULE = /^(?<targets>[^\s#=:][^#=:]*):(?!:?=)(?<prerequisites>[^;#\n]*)/;
const ASSIGNMENT = /^(?:(?:export|override) +)*(?<variable>[\w.]+) *(?:::?|\+|\?|!)?=/;
const CHANGES_EVERY_RECIPE = /^(?:\.IGNORE|\.ONESHELL|SHELL=|\.SHELLFLAGS=|MAKEFLAGS=)$/;
const ABOUT_TESTS = /test|spec\b/i;
const FILE_NAME = /^[\w./$()-]+\.\w+$/;
const FLAGS_WITH_VALUE = ["-C", "-f", "--file", "--directory", "-I", "-o", "-W"];

export function makeCallsIn(command: string, startFolder = "."): MakeCall[] {
  const calls: MakeCall[] = [];
  let folder = startFolder;
  for (const part of command.split(/[;&|\n]/)) {
    const words = wordsOf(part.replace(/\$[({]MAKE[)}]/g, "make").replace(/[()@]/g, " "));
    if (words[0] === "cd") folder = posix.join(folder, words[1] ?? ".");
    const at = words.findIndex((word) => /^g?make$/.test(word));
    if (at >= 0) calls.push(callOf(words.slice(at + 1), folder));
  }
  return calls;
}

function callOf(words: readonly string[], folder: string): MakeCall {
  const valueAfter = (...flags: string[]) =>
    words.find((_, nth) => flags.includes(words[nth - 1] ?? ""));
  const home = posix.join(folder, valueAfter("-C", "--directory") ?? ".");
  const named = valueAfter("-f", "--file");
  const targets = words.filter(
    (word, nth) =>
      /^[A-Za-z_.][^=<>]*$/.test(word) && !FLAGS_WITH_VALUE.includes(words[nth - 1] ?? ""),
  );
  return { files: (named ? [named] : USUAL_NAMES).map((name) => posix.join(home, name)), targets };
}

/** A line that ends in a backslash goes on in the next. */
function linesOf(text: string): string[] {
  return text.replaceAll("\r\n", "\n").split(/(?<!\\)\n/);
}

function statementsIn(text: string): Statement[] {
  const statements: Statement[] = [];
  const names = (list = "") => list.split(/[\s\\|]+/).filter(Boolean);
  let rule: Statement | undefined;
  for (const line of linesOf(text)) {
    if (line.startsWith("\t") && rule) {
      rule.text += `\n${line}`;
      continue;
    }
    const variable = ASSIGNMENT.exec(line)?.groups?.variable;
    const head = variable ? undefined : RULE.exec(line.replaceAll("\\\n", " "))?.groups;
    const targets = names(head?.targets);
    const name = variable ? `${variable}=` : targets.join(" ");
    statements.push({ name, targets, prerequisites: names(head?.prerequisites), text: line });
    if (head) rule = statements.at(-1);
    else if (!/^\s*(?:#|$)/.test(line)) rule = undefined;
  }
  return statements;
}

/** The rules of some targets, or of the default one, and of those prerequisites that run tests. */
function rulesFor(statements: readonly Statement[], asked: readonly string[]): Statement[] {
  const isOrdinary = (target: string) => !/^\.|%/.test(target);
  const first = statements.flatMap(({ targets }) => targets).find(isOrdinary);
  const wanted = new Set(asked.length > 0 ? asked : [first]);
  const found = new Set<Statement>();
  // The loop also visits what is added to the set meanwhile.
  for (const target of wanted) {
    for (const rule of statements.filter(({ targets }) => targets.includes(target ?? ""))) {
      found.add(rule);
      for (const name of rule.prerequisites) if (/test|check|verify/i.test(name)) wanted.add(name);
    }
  }
  return [...found];
}

export function recipesOf(text: string, asked: readonly string[]): string[] {
  return rulesFor(statementsIn(text), asked).map((rule) => rule.text);
}

/** A build has to follow the work, so a new source or test may be listed anywhere. */
function onlyAddsFiles(old: string, now: string): boolean {
  const wordsIn = (text: string) => text.split(/[\s\\]+/).filter(Boolean);
  return diffArrays(wordsIn(old), wordsIn(now)).every(
    ({ added, removed, value }) =>
      !removed && (!added || value.every((word) => FILE_NAME.test(word))),
  );
}

/**
 * A makefile whose judging statements are as they were: the rules that some calls of make run, whatever
 * speaks of tests, and what changes every recipe. Nothing if none has changed.
 */
export function restoreMakefile(
  before: string,
  after: string,
  calls: readonly string[][],
): string | undefined {
  const old = statementsIn(before);
  const called = calls.flatMap((targets) => rulesFor(old, targets));
  const judging = old.filter(
    (each) => each.name && (called.includes(each) || ABOUT_TESTS.test(each.text)),
  );
  const names = new Set(judging.map(({ name }) => name));
  const isJudging = ({ name }: Statement) => names.has(name) || CHANGES_EVERY_RECIPE.test(name);

  // Statements of one name keep their order, since they may stand in the branches of a condition.
  const unplaced = old.filter(isJudging);
  const present = statementsIn(after);
  const texts = present.flatMap((statement) => {
    if (!isJudging(statement)) return statement.text;
    const index = unplaced.findIndex(({ name }) => name === statement.name);
    const [original] = index < 0 ? [] : unplaced.splice(index, 1);
    if (!original) return [];
    return onlyAddsFiles(original.text, statement.text) ? statement.text : original.text;
  });
  const restored = [...texts, ...unplaced.map(({ text }) => text)].join("\n");
  return restored === present.map(({ text }) => text).join("\n") ? undefined : `${restored}\n`;
}
