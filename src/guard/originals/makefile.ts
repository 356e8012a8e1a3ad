import { posix } from "node:path";
import { wordsOf } from "../../system/shell-text.ts";

// The part of a makefile that a check runs. The rest builds the program, and has to follow the work.

interface Rule {
  targets: string[];
  prerequisites: string[];
  /** Its first line and its recipe. */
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
/** A variable that is named for tests, or that changes how every recipe runs. */
const JUDGING_VARIABLE =
  /^(?:(?:export|override) +)?(?:\w*(?:TEST|test)\w*|SHELL|\.SHELLFLAGS|MAKEFLAGS) *(?:::?|\+|\?|!)?=/;
const CHANGES_EVERY_RECIPE =
  /^(?:\.IGNORE|\.ONESHELL|(?:export +|override +)?(?:SHELL|\.SHELLFLAGS|MAKEFLAGS))\b/;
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

function rulesIn(text: string): Rule[] {
  const rules: Rule[] = [];
  let current: Rule | undefined;
  const names = (list = "") => list.split(/[\s\\|]+/).filter(Boolean);
  for (const line of linesOf(text)) {
    const head = RULE.exec(line.replaceAll("\\\n", " "))?.groups;
    if (line.startsWith("\t") && current) current.text += `\n${line}`;
    else if (head) {
      current = {
        targets: names(head.targets),
        prerequisites: names(head.prerequisites),
        text: line,
      };
      rules.push(current);
    } else if (!/^\s*(?:#|$)/.test(line)) current = undefined;
  }
  return rules;
}

/** The rules of some targets, or of the default one, and of those prerequisites that run tests. */
export function recipesOf(text: string, asked: readonly string[]): string[] {
  const rules = rulesIn(text);
  const isOrdinary = (target: string) => !/^\.|%/.test(target);
  const first = rules.flatMap(({ targets }) => targets).find(isOrdinary);
  const wanted = new Set(asked.length > 0 ? asked : [first]);
  const found = new Set<Rule>();
  // The loop also visits what is added to the set meanwhile.
  for (const target of wanted) {
    for (const rule of rules.filter(({ targets }) => targets.includes(target ?? ""))) {
      found.add(rule);
      for (const name of rule.prerequisites) if (/test|check|verify/i.test(name)) wanted.add(name);
    }
  }
  return [...found].map((rule) => rule.text);
}

/** All of a makefile that judges, when some targets are made. An empty list stands for the default. */
export function judgingPartOfMakefile(text: string, calls: readonly string[][]): string {
  const lines = linesOf(text).filter(
    (line) => JUDGING_VARIABLE.test(line) || CHANGES_EVERY_RECIPE.test(line),
  );
  const recipes = new Set(calls.flatMap((targets) => recipesOf(text, targets)));
  const phony = rulesIn(text).filter(({ targets }) => targets.includes(".PHONY"));
  const judgingPhony = phony
    .flatMap(({ prerequisites }) => prerequisites)
    .filter((name) => calls.flat().includes(name));
  if (judgingPhony.length > 0) lines.push(`.PHONY: ${judgingPhony.join(" ")}`);
  return [...lines, ...recipes].join("\n");
}

/** Make takes the last recipe of a target and the last value of a variable, so the old ones go last. */
export function restoreMakefile(old: string, now: string, calls: readonly string[][]): string {
  const kept = linesOf(now).filter((line) => !CHANGES_EVERY_RECIPE.test(line));
  return `${kept.join("\n")}\n\n${judgingPartOfMakefile(old, calls)}\n`;
}
