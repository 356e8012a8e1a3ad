import { homedir } from "node:os";
import { join } from "node:path";
import { env, IS_WINDOWS } from "../../system/environment.ts";
import { type Choice, choiceIn, type Layer, projectFolders, tomlLayer } from "./host-settings.ts";
import { OWN_BUBBLEWRAP, requireSandbox } from "./sandbox.ts";
import {
  eachWith,
  givenFlag,
  givenValues,
  permissionsInWords,
  type Starter,
  type StartRequest,
  unlessGiven,
} from "./starter.ts";

const HOST = "Codex";
const NO_SANDBOX = "danger-full-access";
const MODE_KEYS = ["default_permissions", "sandbox_mode"];
const NETWORK_KEY = "sandbox_workspace_write.network_access";

/** A `-c KEY=VALUE`, whose value is kept as it was typed. */
function overrideLayer(text: string): Layer {
  const [key = "", ...rest] = text.split("=");
  let settings = {};
  let value: unknown = rest.join("=");
  for (const part of key.split(".").reverse()) {
    settings = { [part.trim()]: value };
    value = settings;
  }
  return { name: "your -c", settings };
}

function layersOf({ given, cwd }: StartRequest): Layer[] {
  const home = env("CODEX_HOME") ?? join(homedir(), ".codex");
  const readsOwn = !givenFlag(given, ["--ignore-user-config"]);
  const profiles = givenValues(given, ["-p", "--profile"]);
  const files = [
    "/etc/codex/config.toml",
    ...(readsOwn ? [join(home, "config.toml")] : []),
    ...profiles.map((name) => join(home, `${name}.config.toml`)),
    ...projectFolders(cwd).map((folder) => join(folder, ".codex", "config.toml")),
    "/etc/codex/managed_config.toml",
  ];
  return [...files.map(tomlLayer), ...givenValues(given, ["-c", "--config"]).map(overrideLayer)];
}

function modeByFlag(given: readonly string[]): Choice | undefined {
  const lifting = givenFlag(given, ["--dangerously-bypass-approvals-and-sandbox", "--yolo"]);
  if (lifting) return { value: NO_SANDBOX, place: `your ${lifting}` };
  const flag = givenFlag(given, ["--sandbox", "-s", "--approve-for-me"]);
  const value = givenValues(given, ["--sandbox", "-s"]).at(-1);
  return flag ? { value, place: `your ${flag}` } : undefined;
}

function liftsSandbox(mode: Choice | undefined): boolean {
  return String(mode?.value).includes(NO_SANDBOX);
}

/** The mode that the user has chosen, and any arguments that it takes to hold Codex to it. */
interface OwnMode extends Choice {
  args?: string[];
}

/** A flag may lift the sandbox. Settings may only narrow it: they were not written for a night without a person. */
function ownModeIn({ given }: StartRequest, layers: readonly Layer[]): OwnMode | undefined {
  const byFlag = modeByFlag(given);
  if (byFlag) return byFlag;
  const modes = layers.flatMap((layer) => MODE_KEYS.flatMap((key) => choiceIn([layer], key) ?? []));
  if (modes.at(-1)?.place.endsWith("your -c")) return modes.at(-1);
  const restriction = modes.findLast((mode) => !liftsSandbox(mode));
  if (!restriction || !modes.some(liftsSandbox)) return restriction;
  // Which file wins depends on whether the project is trusted, so the restriction is passed on.
  const { value, place } = restriction;
  const args = place.startsWith("sandbox_mode")
    ? ["--sandbox", String(value)]
    : ["-c", `default_permissions=${JSON.stringify(value)}`];
  return { ...restriction, args };
}

export function codexStarter(request: StartRequest): Starter {
  const { given, isUnconfined } = request;
  const layers = layersOf(request);
  const ownMode = ownModeIn(request, layers);
  const isSandboxed = ownMode ? !liftsSandbox(ownMode) : !isUnconfined;
  // Codex has a sandbox of its own for Windows.
  if (!isUnconfined && isSandboxed && !IS_WINDOWS) requireSandbox(HOST, [OWN_BUBBLEWRAP]);
  const ownLimits = choiceIn(layers, "sandbox_workspace_write");
  const ours = [...(ownMode?.args ?? [])];
  if (!ownMode) ours.push("--sandbox", isUnconfined ? NO_SANDBOX : "workspace-write");
  // Installing a dependency needs the network.
  if (!ownMode && !ownLimits && !isUnconfined) ours.push("-c", `${NETWORK_KEY}=true`);
  const ownChoice = ownMode ?? (isUnconfined ? undefined : ownLimits);
  return {
    permissions: permissionsInWords(HOST, ownChoice?.place, isSandboxed),
    isSandboxed,
    start: ({ writable }) => ({
      args: [
        ...["exec", "--json"],
        ...unlessGiven(given, ["--skip-git-repo-check"], ["--skip-git-repo-check"]),
        ...ours,
        ...eachWith("--add-dir", writable),
        ...given,
      ],
    }),
  };
}
