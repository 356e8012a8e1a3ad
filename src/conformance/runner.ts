import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { usage } from "../model/errors.ts";
import type { Format } from "../model/plan.ts";
import { causeOf, isInside, statOf } from "../store/files.ts";
import { git } from "../store/git.ts";
import { bytesOf, isReadOnly, type LoadedCase, loadCases } from "./cases.ts";
import { compare } from "./compare.ts";

export interface SuiteOptions {
  folder: string;
  command: readonly string[];
  /** None stands for all. */
  formats: readonly Format[];
  filter: string;
  readOnly: boolean;
  timeout: number;
  signal: AbortSignal;
}

const LONGEST_OUTPUT = 2 ** 24;

/** Runs an implementation against the cases, each in a folder of its own. */
export async function runSuite(options: SuiteOptions) {
  const { folder, formats, filter, readOnly, signal } = options;
  const cases = loadCases(folder).filter(
    (each) =>
      (formats.length === 0 || formats.includes(each.format)) &&
      each.name.includes(filter) &&
      (!readOnly || isReadOnly(each)),
  );
  if (cases.length === 0) throw usage("No case matches, so nothing was tested.");
  // Each case runs elsewhere, so what names a file here is made absolute.
  const command = options.command.map((word, nth) =>
    word.length < 1000 && (nth > 0 ? /[./]/ : /\//).test(word) && statOf(word) ? resolve(word) : word,
  );
  const results = new Map<LoadedCase, string[]>();
  const pending = cases.values();
  const work = async () => {
    for (const each of pending) if (!signal.aborted) results.set(each, await runCase(each, { ...options, command }));
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  signal.throwIfAborted();

  const tallies: Record<string, { passed: number; total: number }> = {};
  for (const each of cases) {
    const { passed = 0, total = 0 } = tallies[each.format] ?? {};
    tallies[each.format] = { passed: passed + (results.get(each)?.length === 0 ? 1 : 0), total: total + 1 };
  }
  const failures = cases
    .map((each) => ({ name: each.name, problems: results.get(each) ?? [] }))
    .filter(({ problems }) => problems.length > 0);
  return { version: 1, passed: cases.length - failures.length, total: cases.length, formats: tallies, failures };
}

async function runCase(each: LoadedCase, options: SuiteOptions): Promise<string[]> {
  const folder = mkdtempSync(join(tmpdir(), "loopfile-case-"));
  const write = (files: LoadedCase["files"]) => {
    for (const [path, content] of Object.entries(files ?? {})) {
      if (!isInside(folder, join(folder, path))) throw usage(`The case ${each.name} names a file outside its folder.`);
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), bytesOf(content));
    }
  };
  try {
    // This marks the project's root, so that nothing above the folder is found.
    mkdirSync(join(folder, ".loopfile"));
    if (each.base) {
      write(each.base);
      const identity = ["-c", "user.name=Loopfile", "-c", "user.email=loopfile@invalid", "-c", "core.autocrlf=false"];
      for (const step of [
        "init --quiet",
        "add --all --force",
        "commit --quiet --no-verify --no-gpg-sign --allow-empty --message base",
      ])
        git(folder, [...identity, ...step.split(" ")]);
      for (const path of Object.keys(each.base)) rmSync(join(folder, path));
    }
    write(each.files);
    for (const args of each.before ?? []) {
      const { exit } = await execute(args, folder, options);
      if (exit !== 0)
        return [`"${args.join(" ")}" ${typeof exit === "number" ? `exited ${exit}` : exit}, before the case itself.`];
    }
    const end = each.run.includes("--") ? each.run.indexOf("--") : each.run.length;
    const { exit, stdout } = await execute(each.run.toSpliced(end, 0, "--json"), folder, options);
    return typeof exit === "number" ? compare(each, exit, stdout, folder) : [`It ${exit}.`];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** `exit` is the code or, when there is none, what happened instead. */
function execute(
  args: readonly string[],
  cwd: string,
  { command, timeout }: SuiteOptions,
): Promise<{ exit: number | string; stdout: string }> {
  const [program = "", ...own] = command;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("LOOPFILE_")));
  return new Promise((done, fail) => {
    const child = spawn(program, [...own, ...args], {
      cwd,
      env,
      stdio: ["ignore", "pipe", "ignore"],
      detached: process.platform !== "win32",
    });
    let stdout = "";
    const cut = (exit: string) => {
      try {
        process.kill(-(child.pid as number), "SIGKILL");
      } catch {
        child.kill("SIGKILL");
      }
      child.stdout.destroy();
      done({ exit, stdout });
    };
    const timer = setTimeout(() => cut("timed out"), timeout);
    child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
      stdout += chunk;
      if (stdout.length > LONGEST_OUTPUT) cut("printed without end");
    });
    child.on("error", (error) => fail(usage(`Cannot run ${program}: ${causeOf(error)}.`)));
    child.on("close", (code, signal) => {
      clearTimeout(timer);
      done({ exit: code ?? `was killed by ${signal}`, stdout });
    });
  });
}
