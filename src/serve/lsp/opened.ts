import { dirname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Location, Position, Range } from "vscode-languageserver";
import type { Answer } from "../../actions/ask.ts";
import { askVerdict } from "../../actions/verdict.ts";
import type { Diagnostic, Place } from "../../checker/base/diagnostic.ts";
import type { Input } from "../../checker/formats/common/input.ts";
import type { FormatDefinition } from "../../checker/formats/definition.ts";
import { read } from "../../checker/formats/read.ts";
import { emptyPlan, type Plan, type Task } from "../../checker/model/plan.ts";
import type { Source } from "../../checker/syntax/source.ts";
import { faultsOfSettings } from "../../loop/run/settings-faults.ts";
import { type Call, callOf } from "../../store/call.ts";
import { treeAbove } from "../../store/discover.ts";
import { settingsFile } from "../../store/root.ts";
import { projectOfPlanIn } from "../../store/targets.ts";
import { attempt, pathFrom, realPath, statOf } from "../../system/files.ts";
import { type FileSettings, isPlanFile } from "./plan-files.ts";
import { schemaNamed } from "./schemas.ts";

/** A plan, or the settings, as it stands in the editor. */
export interface OpenDocument {
  uri: string;
  file: string;
  /** Paths in places count from its working folder, which is the project's root. */
  call: Call;
  /** What `check-done` says about the file. The settings have no answer. */
  answer: Answer | undefined;
  format: FormatDefinition | null;
  /** The name of the published schema of its keys. */
  schema: string | undefined;
  source: Source;
  input: Input;
  /** For a task's file, that is the whole tree. */
  plan: Plan;
  /** They may be about other files, such as another task of the tree. */
  diagnostics: Diagnostic[];
}

/** Nothing for a file that is not ours. Unsaved text has to be laid over the files meanwhile. */
export function open(
  uri: string,
  file: string,
  text: string,
  settings: FileSettings,
): OpenDocument | undefined {
  const project = projectOfPlanIn(dirname(file), dirname(file));
  // A remote would be asked through git, and the server runs nothing.
  const call = { ...callOf({ cwd: project.root }), remote: undefined };
  const path = pathFrom(project.root, file);
  const alone = read(path, text);
  const { source, input } = alone;
  const common = {
    uri,
    file,
    call,
    source,
    input,
    plan: emptyPlan(path, null),
  };
  if (file === settingsFile(project)) {
    const keys = Object.keys(schemaNamed("settings")?.properties ?? {});
    const diagnostics = faultsOfSettings(source, keys);
    return { ...common, answer: undefined, format: null, schema: "settings", diagnostics };
  }
  if (!isPlanFile({ file, project, alone }, settings, call)) return undefined;
  // A task's file that is not on disk has been moved by a loop, or is new. Its tree is still its plan.
  const treeWithout = statOf(file) ? undefined : treeAbove(file);
  const answer = askVerdict([treeWithout ? pathFrom(project.root, treeWithout.file) : path], call);
  const [loaded] = answer.loaded;
  const format = loaded?.format ?? alone.format;
  const own = treeWithout && read(path, text, { format: treeWithout.kind }).plan.diagnostics;
  const diagnostics = [...answer.decision.diagnostics, ...(own ?? [])];
  // That a state file has no verdict is no fault of the file.
  const faults = diagnostics.filter(({ code }) => code !== "not-a-plan");
  return {
    ...common,
    answer,
    format,
    schema: format?.schema ?? format?.name,
    plan: loaded?.plan ?? alone.plan,
    diagnostics: faults,
  };
}

export function fileOfPlace({ call }: OpenDocument, { path }: Place): string {
  return resolve(call.cwd, path);
}

export function isHere(opened: OpenDocument, place: Place): boolean {
  return fileOfPlace(opened, place) === opened.file;
}

/** The tasks that are written in this file. */
export function tasksIn(opened: OpenDocument): readonly Task[] {
  const { tasks } = opened.plan;
  return opened.format?.tree ? tasks.filter((task) => isHere(opened, task.source.place())) : tasks;
}

export function locationOf(opened: OpenDocument, place: Place): Location {
  const file = fileOfPlace(opened, place);
  return {
    uri: file === opened.file ? opened.uri : uriBeside(opened, file),
    range: rangeOf(place),
  };
}

/** An editor that reached the project through a symbolic link would take the real path for another file. */
function uriBeside(opened: OpenDocument, file: string): string {
  const asOpened = attempt(() => fileURLToPath(opened.uri)) ?? opened.file;
  const throughLink = resolve(dirname(asOpened), pathFrom(dirname(opened.file), file));
  return pathToFileURL(realPath(throughLink) === file ? throughLink : file).href;
}

// Both sides count columns in UTF-16 units; the protocol counts from 0.
export function rangeOf({ line, column, endLine, endColumn }: Place): Range {
  return {
    start: { line: line - 1, character: column - 1 },
    end: { line: endLine - 1, character: endColumn - 1 },
  };
}

export function contains(place: Place, { line, character }: Position): boolean {
  const { start, end } = rangeOf(place);
  return (
    (line > start.line || (line === start.line && character >= start.character)) &&
    (line < end.line || (line === end.line && character <= end.character))
  );
}
