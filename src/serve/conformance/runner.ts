import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { usage } from "../../checker/base/errors.ts";
import { isInside, statOf } from "../../system/files.ts";
import { git } from "../../system/git.ts";
import { runProcess } from "../../system/processes.ts";
import { bytesOf, type LoadedCase, loadCases } from "./cases.ts";
import { compare } from "./compare.ts";
import type { Level } from "./levels.ts";
import { isSelected, levelOf, type Selection } from "./selection.ts";

/** Runs the implementation once. `exit` is its exit code or, when there is none, what happened instead. */
export type Execute = (
  args: readonly string[],
  cwd: string,
) => Promise<{ exit: number | string; stdout: string }>;

export interface SuiteOptions extends Selection {
  folder: string;
  execute: Execute;
  /** How many cases run at once. */
  jobs?: number;
  signal: AbortSignal;
}

export interface SuiteResult {
  version: 1;
  passed: number;
  total: number;
  formats: Record<string, { passed: number; total: number }>;
  failures: { name: string; problems: string[] }[];
}

const LONGEST_OUTPUT = 2 ** 24;
const LONGEST_PATH = 1000;
/** Some cases commit. These keep the machine's own settings from changing what that does. */
const GIT_SETTINGS = {
  "user.name": "Loopfile",
  "user.email": "loopfile@invalid",
  "commit.gpgSign": "false",
  "core.autocrlf": "false",
};

/** Runs an implementation against the cases, each in a folder of its own. */
export async function runSuite(options: SuiteOptions): Promise<SuiteResult> {
  const level = levelOf(options);
  const { folder, execute, signal, jobs = availableParallelism() } = options;
  const cases = loadCases(folder).filter((each) => isSelected(each, options));
  if (cases.length === 0) throw usage("No case matches, so nothing was tested.");

  const problems = new Map<LoadedCase, string[]>();
  // The workers share one iterator, so each case is taken once.
  const pending = cases.values();
  const work = async () => {
    for (const each of pending)
      if (!signal.aborted) problems.set(each, await runCase(each, execute, level));
  };
  await Promise.all(Array.from({ length: jobs }, work));
  signal.throwIfAborted();
  return resultOf(cases, problems);
}

function resultOf(
  cases: readonly LoadedCase[],
  problemsOf: ReadonlyMap<LoadedCase, string[]>,
): SuiteResult {
  const formats: SuiteResult["formats"] = {};
  const failures: SuiteResult["failures"] = [];
  for (const each of cases) {
    const problems = problemsOf.get(each) ?? [];
    const tally = formats[each.format] ?? { passed: 0, total: 0 };
    formats[each.format] = tally;
    tally.total++;
    if (problems.length === 0) tally.passed++;
    else failures.push({ name: each.name, problems });
  }
  const total = cases.length;
  return { version: 1, passed: total - failures.length, total, formats, failures };
}

function writeFiles(folder: string, caseName: string, files: LoadedCase["files"] = {}): void {
  for (const [path, content] of Object.entries(files)) {
    const file = join(folder, path);
    if (!isInside(folder, file))
      throw usage(`The case ${caseName} names a file outside its folder.`);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, bytesOf(content));
  }
}

/** Makes the case's `base` the one commit of a repository, and leaves the work tree empty. */
function commitBase(folder: string, { name, base = {}, branches = [] }: LoadedCase): void {
  const run = (...args: string[]) => git(folder, args);
  writeFiles(folder, name, base);
  run("init", "--quiet");
  for (const [key, value] of Object.entries(GIT_SETTINGS)) run("config", key, value);
  run("add", "--all", "--force");
  run("commit", "--quiet", "--no-verify", "--allow-empty", "--message", "base");
  for (const branch of branches) run("branch", "--", branch);
  for (const path of Object.keys(base)) rmSync(join(folder, path));
}

/** The flag has to stand before `--`. */
function withJsonFlag(args: readonly string[]): string[] {
  const endOfFlags = args.includes("--") ? args.indexOf("--") : args.length;
  return args.toSpliced(endOfFlags, 0, "--json");
}

/** Runs one case in a folder of its own, and gives what is wrong with the answer. */
export async function runCase(
  each: LoadedCase,
  execute: Execute,
  level: Level | undefined,
): Promise<string[]> {
  const folder = mkdtempSync(join(tmpdir(), "loopfile-case-"));
  try {
    // This marks the project's root, so that nothing above the folder is found.
    mkdirSync(join(folder, ".loopfile"));
    if (each.base) commitBase(folder, each);
    writeFiles(folder, each.name, each.files);
    for (const args of each.before ?? []) {
      const { exit } = await execute(args, folder);
      const how = typeof exit === "number" ? `exited ${exit}` : exit;
      if (exit !== 0) return [`"${args.join(" ")}" ${how}, before the case itself.`];
    }
    const { exit, stdout } = await execute(withJsonFlag(each.run), folder);
    return typeof exit === "number" ? compare(each, exit, stdout, folder, level) : [`It ${exit}.`];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** A program without a slash is looked up on the PATH. An argument may be a whole script, too long to be a name. */
function namesFile(word: string, isProgram: boolean): boolean {
  const looksLikePath = word.includes("/") || (!isProgram && word.includes("."));
  return looksLikePath && word.length < LONGEST_PATH && statOf(word) !== undefined;
}

/** Runs an implementation that is a command. */
export function commandRunner(words: readonly string[], timeout: number): Execute {
  // Each case runs elsewhere, so what names a file here is made absolute.
  const command = words.map((word, index) => (namesFile(word, index === 0) ? resolve(word) : word));
  const ownVariables = Object.keys(process.env).filter((name) => name.startsWith("LOOPFILE_"));
  const withoutOwnVariables = Object.fromEntries(ownVariables.map((name) => [name, undefined]));

  return async (args, cwd) => {
    const tooMuchOutput = new AbortController();
    let stdout = "";
    const { ending, how, code } = await runProcess({
      command: [...command, ...args],
      cwd,
      env: withoutOwnVariables,
      timeout,
      signal: tooMuchOutput.signal,
      onStdout(text) {
        stdout += text;
        if (stdout.length > LONGEST_OUTPUT) tooMuchOutput.abort();
      },
    });
    if (ending === "not-started") throw usage(`${command[0]} ${how}.`);
    return { exit: code ?? (ending === "aborted" ? "printed without end" : how), stdout };
  };
}
