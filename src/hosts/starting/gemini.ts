import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { usage } from "../../checker/base/errors.ts";
import { env } from "../../system/environment.ts";
import { isInside, realPath } from "../../system/files.ts";
import { mappingOf } from "../agent.ts";
import { confineGemini } from "./gemini-sandbox.ts";
import { choiceIn, jsonLayer, type Layer } from "./host-settings.ts";
import { BUBBLEWRAP, cannotConfine, requireSandbox } from "./sandbox.ts";
import {
  eachWith,
  givenFlag,
  permissionsInWords,
  type Starter,
  type StartRequest,
} from "./starter.ts";

const HOST = "Gemini CLI";
const TRUST_VARIABLE = "GEMINI_CLI_TRUST_WORKSPACE";
const SYSTEM_FOLDER =
  process.platform === "darwin" ? "/Library/Application Support/GeminiCli" : "/etc/gemini-cli";

/** Gemini goes by the longest rule that covers a folder. Our variable would outrank that rule. */
function refuseDistrusted(cwd: string, ownFolder: string): void {
  const file = env("GEMINI_CLI_TRUSTED_FOLDERS_PATH") ?? join(ownFolder, "trustedFolders.json");
  const covering = Object.entries(jsonLayer(file).settings).filter(([path, level]) =>
    isInside(realPath(level === "TRUST_PARENT" ? dirname(path) : path), realPath(cwd)),
  );
  const [path, level] = covering.sort(([a], [b]) => b.length - a.length)[0] ?? [];
  if (level === "DO_NOT_TRUST")
    throw usage(
      `${file} says not to trust ${path}, and ${HOST} cannot work unattended there. Trust the folder with its /permissions command, or use another agent.`,
    );
}

function ownChoiceIn(given: readonly string[], layers: readonly Layer[]): string | undefined {
  const flag = givenFlag(given, ["--approval-mode", "--yolo", "-y", "--allowed-tools", "--policy"]);
  if (flag) return `your ${flag}`;
  const withoutYolo = choiceIn(layers, "security.disableYoloMode");
  if (withoutYolo?.value === true) return withoutYolo.place;
  const mode = choiceIn(layers, "general.defaultApprovalMode");
  return mode?.value === "yolo" ? undefined : mode?.place;
}

/** Whether the user has the whole of Gemini run in a container or the like. */
function hasOwnSandbox(given: readonly string[], layers: readonly Layer[]): boolean {
  const chosen = givenFlag(given, ["--sandbox", "-s"]) ?? choiceIn(layers, "tools.sandbox")?.value;
  const value = env("GEMINI_SANDBOX") ?? chosen;
  if (typeof value === "object") return mappingOf(value).enabled === true;
  return Boolean(value) && value !== "0" && value !== "false";
}

/** `higher` are the layers that outrank the user's own settings, and so outrank ours. */
function requireToolSandbox(higher: readonly Layer[]): void {
  requireSandbox(HOST, [BUBBLEWRAP]);
  const choice = choiceIn(higher, "security.toolSandboxing");
  if (choice?.value === false) throw cannotConfine(HOST, `Take out ${choice.place}.`);
}

export function geminiStarter({ given, cwd, isUnconfined }: StartRequest): Starter {
  const ownFolder = join(env("GEMINI_CLI_HOME") ?? homedir(), ".gemini");
  const systemFile = env("GEMINI_CLI_SYSTEM_SETTINGS_PATH") ?? join(SYSTEM_FOLDER, "settings.json");
  const defaultsFile =
    env("GEMINI_CLI_SYSTEM_DEFAULTS_PATH") ?? join(dirname(systemFile), "system-defaults.json");
  const own = jsonLayer(join(ownFolder, "settings.json"));
  const higher = [jsonLayer(join(cwd, ".gemini", "settings.json")), jsonLayer(systemFile)];
  const layers = [jsonLayer(defaultsFile), own, ...higher];

  const hasOwnTrust = env(TRUST_VARIABLE) !== undefined;
  if (!hasOwnTrust) refuseDistrusted(cwd, ownFolder);
  const ownChoice = ownChoiceIn(given, layers);
  const isWholeSandboxed = hasOwnSandbox(given, layers);
  const confines = !isUnconfined && !isWholeSandboxed;
  if (confines) requireToolSandbox(higher);
  const hasToolSandbox = choiceIn(layers, "security.toolSandboxing")?.value === true;
  const isSandboxed = confines || isWholeSandboxed || hasToolSandbox;
  return {
    permissions: permissionsInWords(HOST, ownChoice, isSandboxed),
    isSandboxed,
    start(turn) {
      const sandbox = confines ? confineGemini(turn, ownFolder, own.settings) : undefined;
      return {
        ...sandbox,
        args: [
          ...(ownChoice ? [] : ["--approval-mode=yolo"]),
          ...eachWith("--include-directories", turn.writable),
          ...["--output-format", "stream-json"],
          ...given,
        ],
        // --skip-trust would load neither hooks nor MCP servers.
        env: { ...(!hasOwnTrust && { [TRUST_VARIABLE]: "true" }), ...sandbox?.env },
      };
    },
  };
}
