import { basename, dirname, join } from "node:path";
import { invalid, LoopfileError } from "../checker/base/errors.ts";
import { addToList } from "../checker/base/lists.ts";
import { didYouMean, nearest } from "../checker/base/suggest.ts";
import type { PlanEdit } from "../checker/editors/definition.ts";
import type { PlanFile } from "../checker/formats/definition.ts";
import { graphOf } from "../checker/model/graph.ts";
import { disambiguateIds, hasTitle, matchesRecord } from "../checker/model/identity.ts";
import { emptyPlan, type Task } from "../checker/model/plan.ts";
import { isFinished } from "../checker/model/progress.ts";
import { keepingJsonLayout } from "../checker/syntax/json-layout.ts";
import type { Edit } from "../checker/syntax/source.ts";
import { Source } from "../checker/syntax/source.ts";
import {
  entriesOf,
  isInside,
  pathFrom,
  readBytes,
  readDescriptor,
  realPath,
  statOf,
  withFileErrors,
} from "../system/files.ts";
import { type Call, requireAllowed } from "./call.ts";
import { configurationOf } from "./configured-trees.ts";
import { doubtPassedOver, excuseDrafts, plansAmong } from "./left-out.ts";
import type { LoadedPlan } from "./loaded-plan.ts";
import { linkLoaded } from "./neighbours.ts";
import { applySettings, readSettings, readTaskStates } from "./records.ts";
import { isSamePlan } from "./same-plan.ts";
import { Shelves } from "./shelf.ts";
import { readPlanFile, type Target, textBeside } from "./targets.ts";
import { readMember, readTree, type TreeContents } from "./tree.ts";

export type { LoadedPlan };

const NOTHING_BESIDE = { strays: [], others: [] };

/** Reads plans as they stand now, with what they wait for in other plans. */
export function loadAll(targets: readonly Target[], call: Call): LoadedPlan[] {
  const shelves = new Shelves();
  const all = targets.map((target) => load(target, call, shelves));
  const kept = plansAmong(all);
  if (kept.length === 0)
    throw invalid(
      "no-plan",
      "Every file here is archived with open work, or is no plan. Name one to read it all the same.",
      all[0]?.path,
    );
  excuseDrafts(kept);
  const passedOver = targets[0]?.passedOver;
  if (passedOver && kept.every(({ plan }) => isFinished(plan)))
    doubtPassedOver(
      kept,
      passedOver().map((target) => load(target, call, shelves)),
    );
  link(kept, call, all);
  return kept;
}

/** `known` are loaded already, and stand for their files. */
export function link(plans: readonly LoadedPlan[], call: Call, known = plans): void {
  const plain = { ...call, format: undefined, tag: undefined };
  linkLoaded(plans, call, (target) => load(target, plain), known);
}

/** What cannot be read is a plan with a diagnostic, so that one run reports on every file. */
export function load(target: Target, call: Call, shelves = new Shelves()): LoadedPlan {
  const { file, path, project, kind, firstRead, unread, passedOver } = target;
  // A plan is changed in memory once it is loaded, so the first read serves only once.
  target.firstRead = undefined;
  const real = file === "-" ? file : realPath(file);
  const inProject = isInside(project.root, real)
    ? real
    : join(realPath(dirname(file)), basename(file));
  const key = file === "-" ? file : pathFrom(project.root, inProject);
  let loaded: LoadedPlan = {
    file,
    path,
    project,
    kind,
    unread,
    passedOver,
    key,
    real,
    format: null,
    plan: emptyPlan(path, null),
    files: [],
    layout: undefined,
    formerKey: undefined,
  };
  try {
    requireAllowed(call, file);
    if (kind?.tree) {
      const contents = readTree(target, kind, kind.tree, (each) => requireAllowed(call, each));
      loaded = withFiles(loaded, contents.files, contents);
      loaded.plan.doubts.push(...contents.unread);
    } else {
      loaded = withFiles(loaded, [readOwnFile(target, call, firstRead)]);
    }
    loaded.plan.doubts.push(...(unread ?? []));
    if (loaded.plan.tag && loaded.plan.tag !== "master") loaded.key += `:${loaded.plan.tag}`;
    const shelf = shelves.of(project);
    if (!loaded.plan.summaryAt && shelf.hasSettings) applySettings(loaded.plan, project);
    loaded.formerKey = shelf.formerKeyOf(loaded);
    if (shelf.hasStates) applyTaskStates(loaded);
  } catch (error) {
    if (!(error instanceof LoopfileError)) throw error;
    loaded.plan.diagnostics.push(...error.diagnostics);
  }
  return loaded;
}

function readOwnFile(
  { file, path }: Target,
  call: Call,
  firstRead: PlanFile | undefined,
): PlanFile {
  const bytes = withFileErrors("read", path, () => {
    try {
      return file === "-" ? readDescriptor(0) : readBytes(file);
    } catch (error) {
      throw file === "-" || statOf(file) ? error : missingFile(file, path);
    }
  });
  const isCurrent =
    firstRead &&
    (call.format ?? firstRead.format) === firstRead.format &&
    Buffer.compare(bytes, firstRead.bytes) === 0;
  return isCurrent ? firstRead : readPlanFile(file, path, bytes, call);
}

function missingFile(file: string, path: string): Error {
  const neighbours = entriesOf(dirname(file)).map(({ name }) => name);
  const meant = nearest(basename(file), neighbours);
  const message = `${path} does not exist.${didYouMean(meant && join(dirname(path), meant))}`;
  return invalid("file-unreadable", message, path);
}

function withFiles(
  loaded: LoadedPlan,
  files: readonly PlanFile[],
  beside: Pick<TreeContents, "strays" | "others"> = NOTHING_BESIDE,
): LoadedPlan {
  const { kind, file, path, project } = loaded;
  if (!kind?.tree) {
    const { format, plan, layout } = files[0] as PlanFile;
    return { ...loaded, files, format, plan, layout };
  }
  const plan = emptyPlan(path, kind);
  const configuration = kind.tree.configuration && configurationOf(file);
  const layout = kind.tree.join(plan, files, {
    ...beside,
    aliases: readSettings(project).aliases,
    configuredBy: configuration && pathFrom(file, configuration.file),
    readBeside: (name) => textBeside(file, name),
  });
  disambiguateIds(plan.tasks);
  return { ...loaded, files, format: kind, plan, layout };
}

export function fileIn({ files }: LoadedPlan, name = ""): PlanFile | undefined {
  return files.find((file) => file.name === name);
}

/** The bytes that edits of text give, by the name of each file that they change. */
export function editedBytes(
  loaded: LoadedPlan,
  edits: readonly PlanEdit[],
): Map<string, Uint8Array> {
  const byFile = new Map<string, Edit[]>();
  for (const edit of edits) if ("text" in edit) addToList(byFile, edit.file ?? "", edit);
  const bytes = new Map<string, Uint8Array>();
  for (const [name, ownEdits] of byFile) {
    const source = fileIn(loaded, name)?.source ?? new Source(name, "");
    bytes.set(name, source.editedBytes(keepingJsonLayout(source, ownEdits)));
  }
  return bytes;
}

/** The plan as its files would read after some edits of text, without its recorded states. */
export function afterEdits(loaded: LoadedPlan, edits: readonly PlanEdit[]): LoadedPlan {
  const { path, format, plan } = loaded;
  const changed = editedBytes(loaded, edits);
  const fresh = [...changed].map(([name, bytes]) =>
    readMember(path, name, bytes, { format, tag: plan.tag }),
  );
  const isRemoved = (name: string) =>
    edits.some((edit) => "isRemoved" in edit && edit.file === name);
  return withFiles(loaded, [
    ...loaded.files.filter(({ name }) => !changed.has(name) && !isRemoved(name)),
    ...fresh,
  ]);
}

/**
 * A record applies to the task that it was written for, and only while the plan's own file says the
 * same as then.
 */
export function applyTaskStates(loaded: LoadedPlan): void {
  for (const record of readTaskStates(loaded)) {
    const task = taskIn(loaded, record.task);
    if (task && record.feedback && hasTitle(task, record.title)) task.feedback = record.feedback;
    if (task?.state !== record.written || record.state === "done") continue;
    // A cancellation that passed to another task could make a false "done", so it needs the
    // stricter match.
    const applies =
      record.state === "cancelled"
        ? matchesRecord(loaded.plan, task, record) && isSamePlan(loaded.plan, task, record.beside)
        : hasTitle(task, record.title);
    if (!applies) continue;
    task.state = record.state;
    task.reason = record.reason ?? task.reason;
  }
}

export function taskIn({ plan }: LoadedPlan, id: string): Task | undefined {
  return plan.tasks[graphOf(plan.tasks).indexOf.get(plan.canonicalId?.(id) ?? id) ?? -1];
}
