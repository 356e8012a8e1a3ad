import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { usage } from "../../checker/base/errors.ts";
import { type Format, formatNamed } from "../../checker/formats/registry.ts";
import { isInside, statOf } from "../../system/files.ts";
import { git } from "../../system/git.ts";
import { runProcess } from "../../system/processes.ts";
import { bytesOf, isReadOnly, type LoadedCase, loadCases } from "./cases.ts";
import { compare } from "./compare.ts";
import { LEVELS, type Level } from "./levels.ts";

/** Runs the implementation once. `exit` is its exit code or, when there is none, what happened instead. */
export type Execute = (
  args: readonly string[],
  cwd: string,
) => Promise<{ exit: number | string; stdout: string }>;

export interface SuiteOptions {
  folder: string;
  execute: Execute;
  /** How many cases run at once. */
  jobs?: number;
  /** None stands for all. */
  formats: readonly Format[];
  filter: string;
  readOnly: boolean;
  /** Without one, every case runs. With one, adapters and optional cases run only when they are asked for. */
  level?: Level | undefined;
  withAdapters?: boolean;
  withOptional?: boolean;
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

/** Runs an implementation against the cases, each in a folder of its own. */
export async function runSuite(options: SuiteOptions): Promise<SuiteResult> {
  const {
    folder,
    formats,
    filter,
    readOnly,
    signal,
    execute,
    jobs = availableParallelism(),
  } = options;
  const cases = loadCases(folder).filter(
    (each) =>
      (formats.length === 0 || formats.includes(each.format)) &&
      each.name.includes(filter) &&
      (!readOnly || isReadOnly(each)) &&
      isAtLevel(each, options),
  );
  if (cases.length === 0) throw usage("No case matches, so nothing was tested.");
  const results = new Map<LoadedCase, string[]>();
  const pending = cases.values();
  const work = async () => {
    for (const each of pending)
      if (!signal.aborted) results.set(each, await runCase(each, execute, options.level));
  };
  await Promise.all(Array.from({ length: jobs }, work));
  signal.throwIfAborted();

  const tallies: Record<string, { passed: number; total: number }> = {};
  for (const each of cases) {
    const { passed = 0, total = 0 } = tallies[each.format] ?? {};
    tallies[each.format] = {
      passed: passed + (results.get(each)?.length === 0 ? 1 : 0),
      total: total + 1,
    };
  }
  const failures = cases
    .map((each) => ({ name: each.name, problems: results.get(each) ?? [] }))
    .filter(({ problems }) => problems.length > 0);
  return {
    version: 1,
    passed: cases.length - failures.length,
    total: cases.length,
    formats: tallies,
    failures,
  };
}

function isAtLevel(
  each: LoadedCase,
  { level, formats, withAdapters, withOptional }: SuiteOptions,
): boolean {
  if (!level) return true;
  const isWanted = withAdapters || formats.length > 0 || !formatNamed(each.format)?.isImported;
  return (
    isWanted &&
    LEVELS.indexOf(each.level) <= LEVELS.indexOf(level) &&
    (withOptional === true || !each.optional)
  );
}

/** Runs one case in a folder of its own, and gives what is wrong with the answer. */
export async function runCase(
  each: LoadedCase,
  execute: Execute,
  level: Level | undefined,
): Promise<string[]> {
  const folder = mkdtempSync(join(tmpdir(), "loopfile-case-"));
  const write = (files: LoadedCase["files"]) => {
    for (const [path, content] of Object.entries(files ?? {})) {
      if (!isInside(folder, join(folder, path)))
        throw usage(`The case ${each.name} names a file outside its folder.`);
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), bytesOf(content));
    }
  };
  try {
    // This marks the project's root, so that nothing above the folder is found.
    mkdirSync(join(folder, ".loopfile"));
    if (each.base) {
      write(each.base);
      const identity = [
        "-c",
        "user.name=Loopfile",
        "-c",
        "user.email=loopfile@invalid",
        "-c",
        "core.autocrlf=false",
      ];
      const commit = "commit --quiet --no-verify --no-gpg-sign --allow-empty --message base";
      for (const step of ["init --quiet", "add --all --force", commit])
        git(folder, [...identity, ...step.split(" ")]);
      for (const branch of each.branches ?? []) git(folder, ["branch", "--", branch]);
      for (const path of Object.keys(each.base)) rmSync(join(folder, path));
    }
    write(each.files);
    for (const args of each.before ?? []) {
      const { exit } = await execute(args, folder);
      if (exit !== 0)
        return [
          `"${args.join(" ")}" ${typeof exit === "number" ? `exited ${exit}` : exit}, before the case itself.`,
        ];
    }
    const end = each.run.includes("--") ? each.run.indexOf("--") : each.run.length;
    const { exit, stdout } = await execute(each.run.toSpliced(end, 0, "--json"), folder);
    return typeof exit === "number" ? compare(each, exit, stdout, folder, level) : [`It ${exit}.`];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Runs an implementation that is a command. */
export function commandRunner(words: readonly string[], timeout: number): Execute {
  // Each case runs elsewhere, so what names a file here is made absolute.
  const command = words.map((word, nth) =>
    word.length < 1000 && (nth > 0 ? /[./]/ : /\//).test(word) && statOf(word)
      ? resolve(word)
      : word,
  );
  const env = Object.fromEntries(
    Object.keys(process.env).flatMap((name) =>
      name.startsWith("LOOPFILE_") ? [[name, undefined]] : [],
    ),
  );
  return async (args, cwd) => {
    const flood = new AbortController();
    let stdout = "";
    const onStdout = (text: string) => {
      stdout += text;
      if (stdout.length > LONGEST_OUTPUT) flood.abort();
    };
    const launch = {
      command: [...command, ...args],
      cwd,
      env,
      timeout,
      signal: flood.signal,
      onStdout,
    };
    const { ending, how, code } = await runProcess(launch);
    if (ending === "not-started") throw usage(`${command[0]} ${how}.`);
    return { exit: code ?? (ending === "aborted" ? "printed without end" : how), stdout };
  };
}
