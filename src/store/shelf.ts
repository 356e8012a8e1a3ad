import { join } from "node:path";
import { fileNameOf } from "../checker/base/words.ts";
import { hasTitle } from "../checker/model/identity.ts";
import type { Plan } from "../checker/model/plan.ts";
import { attempt, entriesOf, parseJsonBytes, readBytes, statOf } from "../system/files.ts";
import { proofHash } from "./receipts.ts";
import { type PlanKey, type Project, settingsFile } from "./root.ts";

/** The folders in .loopfile/ whose records are committed, and so have to follow a plan that is moved. */
export const COMMITTED_KINDS = ["receipts", "states"] as const;

/** What the records of all committed kinds have. */
export interface StoredRecord {
  plan: string;
  task: string;
  title?: string;
  hash?: string;
}

/** The committed records in one plan's folder of a kind, by their file names. */
export function recordsIn(
  project: Project,
  kind: string,
  folderName: string,
): Map<string, StoredRecord> {
  const folder = join(project.own, kind, folderName);
  const records = new Map<string, StoredRecord>();
  for (const { name } of entriesOf(folder)) {
    const record = Object(attempt(() => parseJsonBytes(readBytes(join(folder, name)))));
    if (typeof record.plan === "string" && typeof record.task === "string")
      records.set(name, record);
  }
  return records;
}

/** One shelf for each project, for one reading of many plans. */
export class Shelves {
  readonly #byFolder = new Map<string, Shelf>();

  of(project: Project): Shelf {
    const shelf = this.#byFolder.get(project.own) ?? new Shelf(project);
    this.#byFolder.set(project.own, shelf);
    return shelf;
  }
}

/** What a project has stored, listed once. */
class Shelf {
  readonly hasSettings: boolean;
  readonly hasStates: boolean;
  readonly #project: Project;
  readonly #folderNames: Set<string>;
  #orphans: StoredRecord[][] | undefined;

  constructor(project: Project) {
    const [receipts = [], states = []] = COMMITTED_KINDS.map((kind) =>
      entriesOf(join(project.own, kind)).filter((entry) => entry.isDirectory()),
    );
    this.#project = project;
    this.hasSettings = statOf(settingsFile(project)) !== undefined;
    this.hasStates = states.length > 0;
    this.#folderNames = new Set([...receipts, ...states].map(({ name }) => name));
  }

  /**
   * A plan that has no records of its own takes those of a plan that is gone, if each is about one of its
   * tasks. It has then been moved.
   */
  formerKeyOf({ key, plan }: PlanKey & { plan: Plan }): string | undefined {
    if (this.#folderNames.size === 0 || this.#folderNames.has(fileNameOf(key))) return undefined;
    if (!this.hasStates && plan.tasks.every(({ state }) => state !== "done")) return undefined;
    this.#orphans ??= [...this.#folderNames].flatMap((name) => this.#recordsIfOrphaned(name));
    const [only, other] = this.#orphans.filter((records) => areAbout(records, plan));
    return other ? undefined : only?.[0]?.plan;
  }

  #recordsIfOrphaned(folderName: string): StoredRecord[][] {
    const project = this.#project;
    // One record is enough to tell, and most folders have their plan.
    const [sample] = COMMITTED_KINDS.flatMap((kind) => {
      const folder = join(project.own, kind, folderName);
      return entriesOf(folder)
        .slice(0, 1)
        .map(({ name }) => join(folder, name));
    });
    const { plan: key } = Object(sample && attempt(() => parseJsonBytes(readBytes(sample))));
    if (typeof key !== "string") return [];
    const files = [key, key.replace(/:[^:/]*$/, "")].map((path) => join(project.root, path));
    if (files.some((file) => attempt(() => statOf(file)))) return [];
    return [COMMITTED_KINDS.flatMap((kind) => [...recordsIn(project, kind, folderName).values()])];
  }
}

/** Records of tasks that have been removed or changed since are passed over, as long as most fit. */
function areAbout(records: readonly StoredRecord[], { tasks }: Plan): boolean {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const fitting = records.filter(({ task: id, title, hash }) => {
    const task = byId.get(id);
    return (
      task &&
      (title === undefined || hasTitle(task, title)) &&
      (hash === undefined || hash === proofHash(task))
    );
  });
  return 2 * fitting.length > records.length;
}
