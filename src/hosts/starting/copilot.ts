import { delimiter, dirname, isAbsolute } from "node:path";
import { ownCommand } from "../../system/package-files.ts";
import { BUBBLEWRAP, type Need, requireSandbox } from "./sandbox.ts";
import {
  eachWith,
  givenFlag,
  permissionsInWords,
  type Starter,
  type StartRequest,
  unlessGiven,
} from "./starter.ts";

const HOST = "Copilot CLI";
/** Flags that only deny are no such choice, since they outrank ours. */
const APPROVAL_FLAGS = [
  "--allow-tool",
  "--allow-all-tools",
  "--allow-all",
  "--yolo",
  "--assisted-approval",
];
const NEEDS: readonly Need[] = [
  BUBBLEWRAP,
  { program: "slirp4netns", package: "slirp4netns" },
  { program: "iptables", package: "iptables" },
  { program: "nsenter", package: "util-linux" },
];

/** Outside the project its sandbox shows little but the folders on the PATH, and `finish` needs these. */
function ownFolders(): string[] {
  return ownCommand()
    .filter((word) => isAbsolute(word))
    .map((file) => dirname(file));
}

export function copilotStarter({ given, isUnconfined }: StartRequest): Starter {
  const flag = givenFlag(given, APPROVAL_FLAGS);
  const isConfined = !isUnconfined && !givenFlag(given, ["--no-sandbox"]);
  if (isConfined) requireSandbox(HOST, NEEDS);
  const isSandboxed = isConfined || givenFlag(given, ["--sandbox"]) !== undefined;
  return {
    permissions: permissionsInWords(HOST, flag && `your ${flag}`, isSandboxed),
    isSandboxed,
    start: ({ writable, usageFile, path }) => ({
      args: [
        ...(flag ? [] : ["--allow-all-tools"]),
        ...(isConfined ? unlessGiven(given, ["--sandbox"], ["--sandbox"]) : []),
        ...["--no-ask-user", "--output-format", "json", "--usage-output-file", usageFile],
        ...eachWith("--add-dir", writable),
        ...given,
      ],
      env: { PATH: [path, ...ownFolders()].join(delimiter) },
    }),
  };
}
