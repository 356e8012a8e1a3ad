import { join } from "node:path";
import { statOf } from "../../store/files.ts";
import { schemaBytes } from "../../store/package-files.ts";
import { isMapping } from "../../syntax/data.ts";
import type { Draft } from "./draft.ts";

const KEY = ["json.schemas"];
/** In one workspace, unlike in a public catalogue, the generic names can be claimed too. */
const FILES = {
  "task-loop": ["**/task-loop.json"],
  stories: ["**/prd.json", "**/feature_list.json"],
  taskmaster: ["**/.taskmaster/tasks/tasks.json"],
  "worker-loop": ["**/forge-worker-loop.json"],
  settings: ["**/.loopfile/settings.json"],
};

/** Points VS Code at local schemas: the installed package's, or else copies in the workspace. */
export function wireSchemas(draft: Draft, uninstall: boolean): string[] {
  const installed = "node_modules/loopfile/schemas";
  const copies = ".vscode/loopfile";
  const folder = statOf(join(draft.root, installed)) ? installed : copies;
  draft.editJson(".vscode/settings.json", (settings) => {
    for (const [name, fileMatch] of Object.entries(FILES)) {
      const file = `${name}.schema.json`;
      const entries = settings.at(KEY);
      const nth = Array.isArray(entries)
        ? entries.findIndex(
            (entry) => isMapping(entry) && [installed, copies].some((each) => entry.url === `./${each}/${file}`),
          )
        : -1;
      if (uninstall && nth >= 0) settings.remove([...KEY, nth]);
      if (!uninstall && nth < 0) settings.push(KEY, { fileMatch, url: `./${folder}/${file}` });
      if (uninstall || folder === copies) draft.set(`${copies}/${file}`, uninstall ? undefined : schemaBytes(name));
    }
  });
  return uninstall
    ? []
    : ['JSON plans now get hints. For plans in Markdown, point a language-server client at "loopfile lsp".'];
}
