import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Mapping } from "../../checker/syntax/data.ts";
import { env } from "../../system/environment.ts";
import { choiceIn, jsonLayer, type Layer, merged, projectFolders } from "./host-settings.ts";
import {
  givenFlag,
  type Starter,
  type StartRequest,
  type TurnSetup,
  unlessGiven,
} from "./starter.ts";

const INLINE_VARIABLE = "OPENCODE_CONFIG_CONTENT";

function fileLayersOf(cwd: string): Layer[] {
  const home = join(env("XDG_CONFIG_HOME") ?? join(homedir(), ".config"), "opencode");
  const folders = [
    home,
    ...projectFolders(cwd).flatMap((folder) => [folder, join(folder, ".opencode")]),
    ...[env("OPENCODE_CONFIG_DIR") ?? []].flat(),
  ];
  const files = [
    join(home, "config.json"),
    ...folders.flatMap((folder) => [join(folder, "opencode.json"), join(folder, "opencode.jsonc")]),
    ...[env("OPENCODE_CONFIG") ?? []].flat(),
  ];
  return files.map((file) => jsonLayer(resolve(cwd, file)));
}

function ourSettings({ writable, hasBudget }: TurnSetup, hasOwnChoice: boolean): Mapping {
  const opened = [...writable, tmpdir()].map((folder) => [join(folder, "*"), "allow"]);
  return {
    // Otherwise one refused path ends the turn.
    experimental: { continue_loop_on_deny: true },
    ...(!hasOwnChoice && { permission: { external_directory: Object.fromEntries(opened) } }),
    // It does not say what a subagent uses.
    ...(hasBudget && { tools: { task: false } }),
  };
}

/** OpenCode has no sandbox. It keeps its own limits on paths, which a command can get round. */
export function opencodeStarter({ given, cwd }: StartRequest): Starter {
  const inline = jsonLayer(INLINE_VARIABLE, env(INLINE_VARIABLE) ?? "");
  const ownChoice = env("OPENCODE_PERMISSION")
    ? "OPENCODE_PERMISSION"
    : choiceIn([...fileLayersOf(cwd), inline], "permission")?.place;
  const chosen = givenFlag(given, ["--auto"]) ? "your --auto" : ownChoice;
  const limits = chosen
    ? `It may do what ${chosen} allows.`
    : "It may run any command, and only refuses paths that it sees to lie outside the project and a temporary folder.";
  return {
    permissions: `OpenCode has no sandbox. ${limits}`,
    isSandboxed: false,
    start: (turn) => ({
      args: [
        ...["run", "--format", "json"],
        // While it waits to try a request again, only its log says so.
        ...unlessGiven(
          given,
          ["--print-logs", "--log-level"],
          ["--print-logs", "--log-level", "ERROR"],
        ),
        ...given,
      ],
      env: {
        [INLINE_VARIABLE]: JSON.stringify(
          merged(ourSettings(turn, ownChoice !== undefined), inline.settings),
        ),
      },
    }),
  };
}
