import { join } from "node:path";
import { FORMATS } from "../../checker/formats/registry.ts";
import { schemaBytes } from "../../store/package-data.ts";
import { statOf } from "../../system/files.ts";
import type { PendingFiles } from "./pending-files.ts";
import type { SettingsEdit } from "./settings-edit.ts";

const SETTINGS = ".vscode/settings.json";
const INSTALLED = "node_modules/loopfile/schemas";
const COPIES = ".vscode/loopfile";
const KEY = ["json.schemas"];
/** In one workspace, unlike in a public catalogue, the generic names can be claimed too. */
const FILES = [
  ...FORMATS.filter(({ syntax }) => syntax === "json").map(
    ({ name, schema = name, names, places = [] }) => ({
      schema,
      paths: names ?? places,
    }),
  ),
  { schema: "settings", paths: [".loopfile/settings.json"] },
];

/** Points VS Code at local schemas: the installed package's, or else copies in the workspace. */
export function wireSchemas(files: PendingFiles, uninstall: boolean): string[] {
  if (uninstall) {
    files.editJson(SETTINGS, (settings) => removeSchemas(files, settings));
    return [];
  }
  files.editJson(SETTINGS, (settings) => addSchemas(files, settings));
  return [
    "JSON plans now get hints. For plans in Markdown, install the extension: see docs/editors.md in the package.",
  ];
}

function addSchemas(files: PendingFiles, settings: SettingsEdit): void {
  const folder = statOf(join(files.root, INSTALLED)) ? INSTALLED : COPIES;
  for (const { schema, paths } of FILES) {
    const file = pathOf(folder, schema);
    if (indexOfEntry(settings, schema) < 0)
      settings.push(KEY, { fileMatch: paths.map((path) => `**/${path}`), url: `./${file}` });
    if (folder === COPIES) files.set(file, schemaBytes(schema));
  }
}

function removeSchemas(files: PendingFiles, settings: SettingsEdit): void {
  for (const { schema } of FILES) {
    const index = indexOfEntry(settings, schema);
    if (index >= 0) settings.remove([...KEY, index]);
    files.set(pathOf(COPIES, schema), undefined);
  }
}

function pathOf(folder: string, schema: string): string {
  return `${folder}/${schema}.schema.json`;
}

/** Where the settings name a schema, in either folder, or -1. */
function indexOfEntry(settings: SettingsEdit, schema: string): number {
  const entries = settings.at(KEY);
  const urls = [INSTALLED, COPIES].map((folder) => `./${pathOf(folder, schema)}`);
  return Array.isArray(entries) ? entries.findIndex((entry) => urls.includes(entry?.url)) : -1;
}
