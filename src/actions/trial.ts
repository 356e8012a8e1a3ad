import { join } from "node:path";
import { LoopfileError } from "../checker/base/errors.ts";
import { listOf } from "../checker/base/words.ts";
import type { Restoration } from "../guard/originals/overlay.ts";
import { inScratchCopy, type ScratchCopy } from "../snapshot/scratch-copy.ts";
import { topOfWorkTree } from "../store/bookkeeping.ts";
import type { Project } from "../store/root.ts";
import { attempt, pathFrom, readBytes, textOf } from "../system/files.ts";
import { MODE } from "../system/git.ts";
import { isOnePipeline, requiredParts, stagesOf, wordsOf } from "../system/shell-text.ts";
import { type CheckFailure, runCheck, runChecks, shownCheck } from "./checks.ts";
import type { CheckOptions } from "./types.ts";

// Runs checks on the present code with the tests as they were, in a scratch copy.

export interface TrialRequest {
  project: Project;
  checks: readonly string[];
  restorations: readonly Restoration[];
  /** The tests that are new, from the project's root. */
  newTests: readonly string[];
  options: CheckOptions;
}

export interface TrialFailure extends CheckFailure {
  /** `no-copy` if it could not be found out whether the original tests pass. */
  cause: "tests" | "no-copy";
}

const MOST_NAMED = 4;
/** Commands that only read files, and those that only prepare the shell for the next. */
const READS_FILES = /^(?:! +)?(?:[ef]?grep|rg|test|\[)\s(?!.*(?:\$\(|`))/s;
const PREPARES = /^(?:(?:cd|export|source|set|unset|\.)\s|\w+=\S*$)/;
/** One test for pytest or unittest, as `tests/a.py::test_new` or `tests.a.Case.test_new`. */
const TEST_ID = /\s["']?(?<id>[\w/.-]+::[\w:]+|(?:\w+\.)+[Tt]est\w*)(?:\[[^\]]*\])?["']?(?=\s|$)/g;

/** Gives the failure of each check that does not pass so. */
export async function tryWithOriginals(request: TrialRequest): Promise<Map<string, TrialFailure>> {
  const { project, checks, restorations } = request;
  const lost = restorations.filter(({ bytes }) => bytes === undefined).map(({ path }) => path);
  const failAll = (why: string) =>
    new Map(checks.map((check) => [check, unknown(request, why, "")]));
  if (lost.length > 0) return failAll(`No copy is left of ${listOf(lost, "and", MOST_NAMED)}.`);
  try {
    const failures = await inScratchCopy(topOfWorkTree(project), (copy) =>
      new Trial(copy, request).run(),
    );
    if (failures.size > 0)
      await inScratchCopy(topOfWorkTree(project), (copy) => control(copy, request, failures));
    return failures;
  } catch (error) {
    if (!(error instanceof LoopfileError)) throw error;
    return failAll(error.message);
  }
}

function changedIn({ restorations }: TrialRequest): string {
  return listOf(
    restorations.map(({ path }) => path),
    "and",
    MOST_NAMED,
  );
}

function unknown(request: TrialRequest, why: string, output: string): TrialFailure {
  const summary = `It is not known whether the checks pass without the changes to ${changedIn(request)}. ${why}`;
  return { cause: "no-copy", summary, output };
}

function rootIn({ folder }: ScratchCopy, project: Project): string {
  return join(folder, pathFrom(topOfWorkTree(project), project.root));
}

/** A check that fails in a copy even as things are says nothing about the original tests. */
async function control(
  copy: ScratchCopy,
  request: TrialRequest,
  failures: Map<string, TrialFailure>,
): Promise<void> {
  const silently = { ...request.options, onProgress: undefined };
  for (const check of failures.keys()) {
    const failure = await runChecks([check], rootIn(copy, request.project), silently);
    const why = `The checks cannot run in a copy of the project. ${failure?.summary}`;
    if (failure) failures.set(check, unknown(request, why, failure.output));
  }
}

class Trial {
  readonly #copy: ScratchCopy;
  readonly #request: TrialRequest;
  readonly #root: string;

  constructor(copy: ScratchCopy, request: TrialRequest) {
    this.#copy = copy;
    this.#request = request;
    this.#root = rootIn(copy, request.project);
  }

  /**
   * The new tests stay at first, since a check may name them. But one of them may need a helper as it is
   * now, so what fails is tried again without them.
   */
  async run(): Promise<Map<string, TrialFailure>> {
    const { checks, restorations, newTests } = this.#request;
    for (const { path, bytes, mode } of restorations) this.#put(path, bytes ?? null, mode);
    const failures = new Map<string, TrialFailure>();
    for (const check of checks) {
      const failure = await this.#try(check, true);
      if (failure) failures.set(check, failure);
    }
    if (newTests.length === 0 || failures.size === 0) return failures;
    // A runner may give up at a file that is missing, so one that a check names is only emptied.
    const commands = checks.flatMap(requiredParts).filter((part) => !this.#onlyReadsTests(part));
    const isNamed = (path: string) => commands.some((command) => command.includes(path));
    for (const path of newTests)
      this.#put(path, isNamed(path) ? new Uint8Array() : null, MODE.program);
    for (const check of [...failures.keys()])
      if (!(await this.#try(check, false))) failures.delete(check);
    return failures;
  }

  #put(path: string, bytes: Uint8Array | null, mode: string): void {
    this.#copy.put(pathFrom(this.#copy.folder, join(this.#root, path)), bytes, mode);
  }

  /** Each part runs by itself, so that one which is excused cannot keep the next from running. */
  async #try(check: string, hasNewTests: boolean): Promise<TrialFailure | undefined> {
    const silently = { ...this.#request.options, onProgress: undefined };
    const preparation: string[] = [];
    for (const part of requiredParts(check)) {
      if (PREPARES.test(part)) preparation.push(part);
      if (PREPARES.test(part) || this.#onlyReadsTests(part)) continue;
      const ofOldTests = this.#withoutNewIds(this.#withoutSearchForNewText(part));
      if (ofOldTests === undefined) continue;
      const command = [...preparation, ofOldTests].join(" && ");
      const exit = await runCheck(command, this.#root, silently);
      if (exit.ending === "passed" || (exit.ranNoTest && this.#mayFindNoTest(part, hasNewTests)))
        continue;
      const summary = `The check \`${shownCheck(check)}\` passes, but fails without the changes to ${changedIn(this.#request)}.`;
      return { cause: "tests", summary, output: exit.output };
    }
    return undefined;
  }

  /** A name filter finds only the new test, and so does a command that names a new file. */
  #mayFindNoTest(command: string, hasNewTests: boolean): boolean {
    const { restorations, newTests } = this.#request;
    const isNamed = (path: string) => command.includes(path);
    return (
      hasNewTests || (newTests.some(isNamed) && !restorations.some(({ path }) => isNamed(path)))
    );
  }

  /** Such as `grep -q refund test/a.test.js`. */
  #onlyReadsTests(command: string): boolean {
    if (!READS_FILES.test(command) || !isOnePipeline(command)) return false;
    const { restorations, newTests } = this.#request;
    const paths = [...restorations.map(({ path }) => path), ...newTests];
    const operands = wordsOf(stagesOf(command)[0] ?? "").map((word) =>
      word.replace(/^\.\/|\/?(?:\*.*)?$/g, ""),
    );
    return operands.some((word) => paths.some((path) => word && `/${path}/`.includes(`/${word}/`)));
  }

  /** `npm test | grep -q refund` becomes `npm test`, if only the changed tests have that word. */
  #withoutSearchForNewText(command: string): string {
    const stages = stagesOf(command);
    const [program, ...words] = wordsOf(stages.at(-1) ?? "");
    const text = words.find((word) => !word.startsWith("-"));
    if (stages.length < 2 || !/^(?:[ef]?grep|rg)$/.test(program ?? "") || !text) return command;
    return this.#isNewText(text) ? stages.slice(0, -1).join("|") : command;
  }

  /**
   * A runner gives up at a test that it cannot find, and the old ones beside it still have to run. Nothing if
   * the command names only new tests.
   */
  #withoutNewIds(command: string): string | undefined {
    if (!/pytest|unittest|manage\.py/.test(command) || !isOnePipeline(command)) return command;
    const isNew = (id = "") =>
      id
        .split(/::|\./)
        .slice(-2)
        .some((name) => /^test/i.test(name) && this.#isNewText(name));
    const ids = [...command.matchAll(TEST_ID)];
    const added = ids.filter(({ groups }) => isNew(groups?.id));
    if (added.length === 0) return command;
    const rest = added.reduce((text, [written]) => text.replace(written, ""), command);
    const namesMore =
      added.length < ids.length || /\.py(?=["'\s]|$)/.test(rest.replace("manage.py", ""));
    return namesMore ? rest : undefined;
  }

  /** Whether the changed tests have a text, and their originals do not. */
  #isNewText(text: string): boolean {
    const { project, restorations } = this.#request;
    const has = (bytes: Uint8Array | null | undefined) =>
      Boolean(bytes && textOf(bytes).includes(text));
    return (
      restorations.some(({ path }) => has(attempt(() => readBytes(join(project.root, path))))) &&
      !restorations.some(({ bytes }) => has(bytes))
    );
  }
}
