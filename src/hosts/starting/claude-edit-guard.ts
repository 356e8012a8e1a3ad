import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Mapping } from "../../checker/syntax/data.ts";
import { randomName } from "../../system/environment.ts";
import { realPath } from "../../system/files.ts";
import { IS_DENO } from "../../system/permissions.ts";
import type { TurnSetup } from "./starter.ts";

// Claude Code's sandbox holds only its shell. Its tools for editing go by permission rules, and a saved
// rule such as "Write" allows every path. So a hook keeps those tools to the same folders.

const SCRIPT = `import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import process from "node:process";

const real = (path) => (existsSync(path) ? realpathSync(path) : join(real(dirname(path)), basename(path)));
const { cwd, tool_input: input } = JSON.parse(readFileSync(0, "utf8"));
const file = real(resolve(cwd, input.file_path ?? input.notebook_path));
if (!process.argv.slice(2).some((folder) => file.startsWith(folder + sep))) {
  console.error(file + " lies outside the project and the temporary folder, so this run may not write to it.");
  process.exit(2);
}
`;

/** The entry for the event PreToolUse. */
export function editGuardFor({ cwd, writable, scratch }: TurnSetup): Mapping {
  const script = join(scratch, `edit-guard-${randomName()}.mjs`);
  writeFileSync(script, SCRIPT);
  const folders = [cwd, ...writable, tmpdir()].map(realPath);
  const args = [...(IS_DENO ? ["run", "--allow-read", "--no-config"] : []), script, ...folders];
  return {
    matcher: "Edit|Write|MultiEdit|NotebookEdit",
    hooks: [{ type: "command", command: process.execPath, args }],
  };
}
