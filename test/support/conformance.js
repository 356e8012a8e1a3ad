import { vi } from "vitest";
import { runCommand } from "../../src/cli/dispatch.ts";
import { stderr, stdout } from "../../src/cli/terminal.ts";
import { PATIENCE_MS, ROOT, sandbox } from "./index.js";

/** Runs the command's source in this process, which is many times faster than starting it. */
export async function execute(args, cwd) {
  let printed = "";
  vi.spyOn(stdout, "raw").mockImplementation((text) => {
    printed += text;
  });
  vi.spyOn(stderr, "raw").mockImplementation(() => {});
  process.chdir(cwd);
  try {
    return { exit: await runCommand(args), stdout: printed };
  } finally {
    process.chdir(ROOT);
  }
}

/** Runs the built `conformance` command against another command. */
export async function suite(flags, ...command) {
  const limit = flags.includes("--timeout") ? [] : ["--timeout", `${PATIENCE_MS}ms`];
  const args = ["conformance", "--json", ...limit, ...flags, "--", ...command];
  const { exit, stdout: printed } = await sandbox().start(args, { DENO_NO_UPDATE_CHECK: "1" }).done;
  return { exit, ...JSON.parse(printed) };
}
