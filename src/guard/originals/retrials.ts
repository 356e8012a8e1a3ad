import { knownAs } from "../../checker/model/identity.ts";
import type { Task } from "../../checker/model/plan.ts";
import type { Originals } from "../../store/baseline-types.ts";
import type { LoadedPlan } from "../../store/load.ts";
import type { Project } from "../../store/root.ts";
import { textOf } from "../../system/files.ts";
import { matcherOf } from "../file-goal.ts";
import { marksBeforeEachStep } from "./record.ts";
import { type Marks, readOriginal } from "./stored.ts";

// A loop's last trial goes by the tests that it first saw. That misses a task which rewrites a case that an
// earlier task has added, or a file that only an earlier task was allowed to change. To try every check at every
// step would take too long, so this finds the few that are in question.

/** Some tasks whose checks have to pass with the judges as they were before one step of the loop. */
export interface Retrial {
  marks: Marks;
  /** The names of the tasks to try. */
  tasks: ReadonlySet<string>;
  /** Those of the tasks that were over by then, so that their `may_change` allows nothing more. */
  spent: readonly string[];
}

/** The name under which a loop's originals remember a task. */
export function stepNameOf({ key, plan }: LoadedPlan, task: Task): string {
  return `${key}#${knownAs(plan, task).id}`;
}

export function retrialsOf(originals: Originals, plans: readonly LoadedPlan[]): Retrial[] {
  const { earlier, steps = [] } = originals;
  const history = new LineHistory((plans[0] as LoadedPlan).project, originals);
  const tasks = new Map(
    plans.flatMap((loaded) => loaded.plan.tasks.map((task) => [stepNameOf(loaded, task), task])),
  );
  const checksOf = (name: string) => tasks.get(name)?.checks ?? [];
  const leaveOf = (names: readonly string[]) =>
    matcherOf(names.flatMap((name) => tasks.get(name)?.mayChange ?? []));

  return steps.flatMap(({ finished, spent: spentThen }, step): Retrial | [] => {
    // A task that was reopened may use its leave again.
    const spent = spentThen.filter((name) =>
      steps.slice(step).every((later) => later.spent.includes(name)),
    );
    const isOwnLeave = leaveOf(finished);
    const paths = Object.keys(earlier[step] ?? {}).filter((path) => !isOwnLeave(path));
    const inQuestion = paths.some(leaveOf(spent))
      ? [...tasks.keys()]
      : paths
          .flatMap((path) => history.stepsUndoneBy(step, path))
          .flatMap((each) => steps[each]?.finished ?? []);
    // The step's own checks were tried when it was finished.
    const tried = new Set(finished.flatMap(checksOf));
    const untried = inQuestion.filter((name) => checksOf(name).some((check) => !tried.has(check)));
    return untried.length > 0
      ? { marks: history.before(step), tasks: new Set(untried), spent }
      : [];
  });
}

/** Which step of a loop wrote which lines of its judges. */
class LineHistory {
  readonly #project: Project;
  /** The marks before each step, and then the present ones. */
  readonly #marks: Marks[];
  readonly #linesByMark = new Map<string, Set<string>>();

  constructor(project: Project, originals: Originals) {
    this.#project = project;
    this.#marks = [...marksBeforeEachStep(originals), originals.files];
  }

  before(step: number): Marks {
    return this.#marks[step] as Marks;
  }

  /** The earlier steps that added a line to a file which this step has changed or removed. */
  stepsUndoneBy(step: number, path: string): number[] {
    const writers = [...Array(step).keys()].filter(
      (each) => this.before(each)[path] !== this.before(each + 1)[path],
    );
    if (writers.length === 0) return [];
    const after = this.#linesBefore(step + 1, path);
    const lost = [...this.#linesBefore(step, path)].filter((line) => !after.has(line));
    const hasAdded = (writer: number, line: string) =>
      this.#linesBefore(writer + 1, path).has(line) && !this.#linesBefore(writer, path).has(line);
    return writers.filter((writer) => lost.some((line) => hasAdded(writer, line)));
  }

  #linesBefore(step: number, path: string): Set<string> {
    const mark = this.before(step)[path];
    if (mark === undefined) return new Set();
    let lines = this.#linesByMark.get(mark);
    if (!lines) {
      const text = textOf(readOriginal(this.#project, path, mark) ?? new Uint8Array());
      lines = new Set(text.split("\n").map((line) => line.trim()));
      this.#linesByMark.set(mark, lines);
    }
    return lines;
  }
}
