import { sandbox } from "./index.js";

/** Runs the built `conformance` command against another command. */
export async function suite(flags, ...command) {
  const args = ["conformance", "--json", ...flags, "--", ...command];
  const { exit, stdout } = await sandbox().start(args, { DENO_NO_UPDATE_CHECK: "1" }).done;
  return { exit, ...JSON.parse(stdout) };
}
