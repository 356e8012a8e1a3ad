import { resolve } from "node:path";
import { usage } from "../../checker/base/errors.ts";
import { choose } from "../../checker/base/suggest.ts";
import { PROFILES } from "../../checker/formats/profiles.ts";
import { FORMAT_NAMES, formatNamed } from "../../checker/formats/registry.ts";
import { LEVELS } from "../../serve/conformance/levels.ts";
import { commandRunner, runSuite, type SuiteResult } from "../../serve/conformance/runner.ts";
import { packageVersion } from "../../store/package-data.ts";
import { hasPackageFile, packageFile } from "../../system/package-files.ts";
import { requireEveryPermission } from "../../system/permissions.ts";
import type { Arguments } from "../arguments.ts";
import type { Command } from "../command.ts";
import { PATH, PLAN_FLAGS, TIMEOUT_FLAG } from "../shared-syntax.ts";
import { watchSignals } from "../signals.ts";
import { stdout } from "../terminal.ts";

const CASE_TIMEOUT_MS = 20_000;

function casesFolder(args: Arguments): string {
  const named = args.text("cases");
  if (named !== undefined) return resolve(named);
  if (hasPackageFile("conformance")) return packageFile("conformance");
  throw usage(
    "This copy of Loopfile has no conformance cases, which only the npm package and a clone have. Name their folder with --cases.",
  );
}

function showSuiteResult({ formats, failures, passed, total }: SuiteResult): void {
  for (const { name, problems } of failures) {
    stdout.line(["red", "✗ "], name);
    for (const problem of problems) stdout.line(`    ${problem}`);
  }
  for (const [format, tally] of Object.entries(formats))
    stdout.line(`${format.padEnd(14)}${tally.passed}/${tally.total}`);
  stdout.line([failures.length > 0 ? "red" : "green", `${passed} of ${total} cases pass.`]);
}

async function conformance(args: Arguments): Promise<number> {
  requireEveryPermission();
  const result = await runSuite({
    folder: casesFolder(args),
    execute: commandRunner(args.command, args.number("timeout") ?? CASE_TIMEOUT_MS),
    formats: args.all("format").flatMap((name) => formatNamed(name)?.name ?? []),
    filter: args.text("filter") ?? "",
    readOnly: args.has("read-only"),
    level: args.has("level") ? choose("level", args.required("level"), LEVELS) : undefined,
    profiles: args.all("profile").map((name) => choose("profile", name, PROFILES)),
    withAdapters: args.has("adapters"),
    withOptional: args.has("optional"),
    signal: watchSignals(),
  });
  if (args.has("json")) stdout.json(result);
  else showSuiteResult(result);
  return result.failures.length > 0 ? 1 : 0;
}

export const SERVE: Record<string, Command> = {
  mcp: {
    summary: "Serve the plan and team calls over MCP on stdio",
    operands: [PATH],
    trailingCommand: "optional",
    details:
      "It is bound to one worker and to this project. The path is the default plan; COMMAND validates integrations.",
    flags: { ...TIMEOUT_FLAG, ...PLAN_FLAGS },
    example: "loopfile mcp --worker anvil -- npm test",
    async run(args) {
      requireEveryPermission();
      const { serveMcp } = await import("../../serve/mcp/server.ts");
      const given = {
        plan: args.operands[0],
        validation: args.command,
        timeout: args.number("timeout"),
      };
      await serveMcp(args.call, { ...given, version: packageVersion(), signal: watchSignals() });
      return 0;
    },
  },
  lsp: {
    summary: "Serve diagnostics and hints to an editor on stdio",
    flags: {
      stdio: { kind: "switch", help: "Accepted, since editors pass it" },
      clientProcessId: { kind: "text", placeholder: "PID", help: "End when this process does" },
    },
    example: "loopfile lsp",
    async run() {
      (await import("../../serve/lsp/server.ts")).serveLsp(packageVersion());
      return 0;
    },
  },
  conformance: {
    summary: "Run the conformance suite against any implementation",
    trailingCommand: "required",
    details:
      "Exits 1 when a case fails. A crash or a time-out is a failure, and never a rejection.",
    flags: {
      level: {
        kind: "text",
        placeholder: "NAME",
        choices: LEVELS,
        help: "Score core, diagnostics or runtime",
      },
      profile: {
        kind: "text",
        placeholder: "NAME",
        repeats: true,
        choices: PROFILES,
        help: "Score a profile, such as doubts or discovery; with --level, add it",
      },
      adapters: { kind: "switch", help: "With --level: add the profile of each adapter" },
      optional: { kind: "switch", help: "With --level: the cases on size limits too" },
      format: {
        kind: "text",
        placeholder: "NAME",
        repeats: true,
        choices: FORMAT_NAMES,
        help: "Only the cases of this format",
      },
      filter: { kind: "text", help: "Only the cases whose name holds this" },
      "read-only": { kind: "switch", help: "Only the cases that change nothing" },
      cases: {
        kind: "text",
        placeholder: "FOLDER",
        help: "Use these cases instead of the package's",
      },
      timeout: { kind: "duration", help: "Fail a command after this long (20s)" },
    },
    example: "loopfile conformance --level core -- ./my-checker",
    run: conformance,
  },
};
