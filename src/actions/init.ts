import { lstatSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { refused, usage } from "../checker/base/errors.ts";
import { listOf, oneLine } from "../checker/base/words.ts";
import { STARTER_NAMES, starterOf } from "../checker/editors/registry.ts";
import type { FormatDefinition } from "../checker/formats/definition.ts";
import { read } from "../checker/formats/read.ts";
import { usualFormatFor } from "../checker/formats/recognise.ts";
import { FORMATS, type Format } from "../checker/formats/registry.ts";
import { decide } from "../checker/model/decide.ts";
import { type Call, requireAllowed } from "../store/call.ts";
import { newJsonBytes } from "../store/new-json.ts";
import { schemaBytes } from "../store/package-data.ts";
import { projectOfPlanIn } from "../store/targets.ts";
import { transact } from "../store/transaction.ts";
import { entriesOf, pathFrom, realPath, statOf, withFileErrors } from "../system/files.ts";
import type { Creation } from "./types.ts";

function formatFor(path: string): FormatDefinition<Format> {
  const name = basename(path)
    .toLowerCase()
    .replace(/\.jsonc$/, ".json");
  const isOwnName = ({ defaultPath, names }: FormatDefinition) =>
    defaultPath && (names?.includes(name) || basename(defaultPath) === name);
  return FORMATS.find(isOwnName) ?? usualFormatFor(name);
}

export function isFolder(path: string, { cwd }: Call): boolean {
  return (
    path.endsWith("/") ||
    withFileErrors("read", path, () => statOf(resolve(cwd, path)))?.isDirectory() === true
  );
}

export function requireAbsent(file: string, shown: string): void {
  if (withFileErrors("read", shown, () => lstatSync(file, { throwIfNoEntry: false })))
    throw refused("exists", `${shown} exists already, and is left as it is.`);
}

/** Writes a starter plan, and never over a file that is there. */
export function initPlan(given: string | undefined, call: Call, title?: string): Creation {
  const format = call.format ?? formatFor(given ?? "");
  const { tree, name } = format;
  const starter = starterOf(format);
  if (!starter)
    throw usage(
      `There is no starter for the format ${name}. Choose ${listOf(STARTER_NAMES, "or")}.`,
    );
  const path =
    given !== undefined && !tree && isFolder(given, call)
      ? join(given, starter.path)
      : (given ?? starter.path);
  const target = resolve(call.cwd, path);
  const file = join(target, starter.fileInTree ?? "");
  requireAllowed(call, file);
  const project = projectOfPlanIn(dirname(target), call.cwd);

  // The installed package's schema stays current; without one, a copy is kept in the project.
  const installed = join(project.root, "node_modules/loopfile/schemas", `${name}.schema.json`);
  const schema = statOf(installed)
    ? installed
    : join(project.own, "schemas", `${name}.schema.json`);
  const reference = pathFrom(realPath(dirname(file)), schema).replace(/^(?!\.\.?\/)/, "./");
  const content = starter.render(
    oneLine(title ?? "") || basename(project.root) || "Plan",
    reference,
  );
  const bytes = typeof content === "string" ? Buffer.from(content) : newJsonBytes(content, project);
  if (!tree && decide([read(path, bytes).plan], { now: 0 }).verdict !== "ready")
    throw usage(
      `A ${name} named ${path} would be read as something else. Choose a name like ${starter.path}.`,
    );

  return transact(project, call, ({ writes }) => {
    requireAbsent(entriesOf(target).length > 0 ? target : file, path);
    if (typeof content !== "string" && schema !== installed)
      writes.write(schema, schemaBytes(name));
    writes.replace(file, undefined, bytes);
    return { version: 1, path, format: name };
  });
}
