import { basename, dirname, join } from "node:path";
import type { Diagnostic } from "../checker/base/diagnostic.ts";
import type { FormatDefinition, PlanFile } from "../checker/formats/definition.ts";
import { isTemplate, kindOf } from "../checker/formats/recognise.ts";
import { unreadWorkIn } from "../checker/formats/unread.ts";
import { attempt, isInside, pathFrom, statOf, withFileErrors } from "../system/files.ts";
import { COPY_OR_PROGRAM, PLAN_EXTENSION } from "./folder-files.ts";

// Telling a plan from other files by its content.

export interface FoundPlan {
  file: string;
  /** The format that its place or its content suggests. */
  kind: FormatDefinition;
  /** Present when the content decided. It spares `load` a second parse. */
  firstRead?: PlanFile | undefined;
  /** About the files beside it that were not read, when its folder was named. */
  unread?: readonly Diagnostic[];
}

/** Reads a file for discovery, under the path by which it will be shown. */
export type Peek = (file: string) => PlanFile;

/** Reads the files of one folder, and remembers them, so that none is passed over unseen. */
export class FolderReader {
  readonly #folder: string;
  readonly #peek: Peek;
  readonly #readings = new Map<string, PlanFile>();

  constructor(folder: string, peek: Peek) {
    this.#folder = folder;
    this.#peek = peek;
  }

  /** A file that has been looked at, or that lies in one of the `known` plans, is left out. */
  plansAmong(files: readonly string[], known: readonly FoundPlan[] = []): FoundPlan[] {
    const keep = (file: string) => {
      const reading = this.#peek(file);
      this.#readings.set(file, reading);
      return reading;
    };
    const isKnown = partFinder(known);
    return files
      .filter((file) => !this.#readings.has(file) && !isKnown(file))
      .flatMap((file) => byContent(file, keep))
      .filter(({ file }) => !isTemplate(pathFrom(this.#folder, file)));
  }

  /** Gives the first plan the doubts about the files that were looked at and not taken. */
  withUnreadWork(found: readonly FoundPlan[], counts = (_file: string) => true): FoundPlan[] {
    const isTaken = partFinder(found);
    const unread = [...this.#readings]
      .filter(([file]) => !isTaken(file) && counts(file))
      .flatMap(([file, reading]) => (isCompanion(file) ? [] : (unreadWorkIn(reading) ?? [])));
    if (unread.length === 0) return [...found];
    return found.map((plan, nth) =>
      nth === 0 ? { ...plan, unread: [...(plan.unread ?? []), ...unread] } : plan,
    );
  }
}

/** Tells the files that are one of some plans, or a part of one that is a folder. */
function partFinder(plans: readonly FoundPlan[]): (file: string) => boolean {
  const files = new Set(plans.map(({ file }) => file));
  const trees = plans.filter(({ kind }) => kind.tree);
  return (file) => files.has(file) || trees.some((tree) => isInside(tree.file, file));
}

/** What spec-kit, Kiro and OpenSpec keep beside a tasks.md. It explains the work, and that file tracks it. */
export function isCompanion(file: string): boolean {
  const name = /^(?:plan|spec|design|research|proposal|requirements|quickstart|data-model)\.md$/i;
  return name.test(basename(file)) && statOf(join(dirname(file), "tasks.md")) !== undefined;
}

/** spec-kit's plan.md describes the phases of its own planning, and is there before the tasks are. */
function isProseOfSpecKit(file: string, { format }: PlanFile): boolean {
  if (!format?.readsProse) return false;
  const isBesideSpec = basename(file) === "plan.md" && statOf(join(dirname(file), "spec.md"));
  return Boolean(isBesideSpec) || isCompanion(file);
}

export function byContent(file: string, peek: Peek): FoundPlan[] {
  const hasPlanExtension = PLAN_EXTENSION.test(file);
  if (!hasPlanExtension && COPY_OR_PROGRAM.test(file)) return [];
  const stats = hasPlanExtension
    ? withFileErrors("read", file, () => statOf(file))
    : attempt(() => statOf(file));
  if (!stats?.isFile()) return [];
  const firstRead = peek(file);
  const kind = kindOf(firstRead, hasPlanExtension);
  // Much YAML has boxes in its texts, as an issue form does.
  if (/\.ya?ml$/i.test(file) && kind?.syntax !== "yaml") return [];
  return kind && !isProseOfSpecKit(file, firstRead) ? [{ file, kind, firstRead }] : [];
}
