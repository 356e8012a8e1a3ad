import { addToList } from "../checker/base/lists.ts";
import { type Part, textOf } from "./parts.ts";
import { SectionNames, tasksByName } from "./sections.ts";
import { mapSides, mergedValue, type Sides } from "./sides.ts";

/** One task in each version that has it. */
export type TaskVersions = Sides<Part | undefined>;

export interface Pairing {
  /** The versions of one task share one list. */
  versionsOf: Map<Part, TaskVersions>;
  /** The name of tasks that cannot be paired safely, if there are such. */
  ambiguousName: string | undefined;
}

/** Finds which tasks directly inside the three versions of a part are the same task. */
export function pairTasks(sides: Sides<Part>): Pairing {
  const pairing: Pairing = { versionsOf: new Map(), ambiguousName: undefined };
  const sections = new SectionNames(sides);
  const byName = mapSides(sides, tasksByName);
  for (const name of new Set(byName.flatMap((tasks) => [...tasks.keys()]))) {
    const namesakes = mapSides(byName, (tasks) => tasks.get(name) ?? []);
    const groups = hasRepeats(namesakes) ? groupBySection(namesakes, sections) : [namesakes];
    for (const group of groups) {
      if (isAmbiguous(group)) pairing.ambiguousName = name;
      pairByPosition(group, pairing.versionsOf);
    }
  }
  return pairing;
}

function hasRepeats(namesakes: Sides<Part[]>): boolean {
  return namesakes.some((tasks) => tasks.length > 1);
}

function groupBySection(namesakes: Sides<Part[]>, sections: SectionNames): Sides<Part[]>[] {
  const bySection = mapSides(namesakes, (tasks) => {
    const lists = new Map<string, Part[]>();
    for (const task of tasks) addToList(lists, sections.of(task), task);
    return lists;
  });
  const names = new Set(bySection.flatMap((lists) => [...lists.keys()]));
  return [...names].map((name) => mapSides(bySection, (lists) => lists.get(name) ?? []));
}

/** Position says nothing once a side has changed their number, which matters if both changed them. */
function isAmbiguous(group: Sides<Part[]>): boolean {
  const [base] = group;
  if (!hasRepeats(group) || group.every(({ length }) => length === base.length)) return false;
  const texts = mapSides(group, textOf);
  return mergedValue(texts) === undefined;
}

function pairByPosition(group: Sides<Part[]>, versionsOf: Map<Part, TaskVersions>): void {
  const count = Math.max(...group.map(({ length }) => length));
  for (let nth = 0; nth < count; nth++) {
    const versions = mapSides(group, (tasks) => tasks[nth]);
    for (const task of versions) if (task) versionsOf.set(task, versions);
  }
}
