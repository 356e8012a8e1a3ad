import { join } from "node:path";
import { FORMATS } from "../../checker/formats/registry.ts";
import { schemaBytes } from "../../store/package-data.ts";
import { statOf } from "../../system/files.ts";
import type { PendingFiles } from "./pending-files.ts";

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
  const installed = "node_modules/loopfile/schemas";
  const copies = ".vscode/loopfile";
  const folder = statOf(join(files.root, installed)) ? installed : copies;
  files.editJson(".vscode/settings.json", (settings) => {
    for (const { schema, paths } of FILES) {
      const file = `${schema}.schema.json`;
      const fileMatch = paths.map((path) => `**/${path}`);
      const entries = settings.at(KEY);
      const urls = [installed, copies].map((each) => `./${each}/${file}`);
      const nth = Array.isArray(entries)
        ? entries.findIndex((entry) => urls.includes(entry?.url))
        : -1;
      if (uninstall && nth >= 0) settings.remove([...KEY, nth]);
      if (!uninstall && nth < 0) settings.push(KEY, { fileMatch, url: `./${folder}/${file}` });
      if (uninstall || folder === copies)
        files.set(`${copies}/${file}`, uninstall ? undefined : schemaBytes(schema));
    }
  });
  return uninstall
    ? []
    : [
        "JSON plans now get hints. For plans in Markdown, install the extension: see docs/editors.md in the package.",
      ];
}
