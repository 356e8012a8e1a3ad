import { usage } from "../../checker/base/errors.ts";
import { choose, didYouMean, nearest } from "../../checker/base/suggest.ts";
import { parseDuration } from "../../checker/base/time.ts";
import { listOf, quote } from "../../checker/base/words.ts";
import { AGENT_NAMES, HOSTS } from "../../hosts/registry.ts";
import { DEFAULT_LEASE_MS } from "../../store/plan-change.ts";
import { readSettings } from "../../store/records.ts";
import { type Project, settingsFile } from "../../store/root.ts";
import { DEFAULT_MAX_ITERATIONS } from "../policy.ts";
import type { RunOptions, RunSettings } from "../types.ts";

const HOUR_MS = 3_600_000;
export const DEFAULT_MAX_WAIT_MS = 2 * DEFAULT_LEASE_MS;
const DURATIONS = [
  "timeout",
  "idleTimeout",
  "checkTimeout",
  "lease",
  "maxWait",
  "backoff",
  "retryFor",
  "maxTime",
] as const;
const KEYS = [
  ...DURATIONS,
  "agent",
  "command",
  "maxIterations",
  "nonStop",
  "commit",
  "setAside",
  "quiet",
  "jobs",
  "setup",
  "unordered",
  "subject",
  "maxCost",
  "maxTokens",
  "onEnd",
];

export type ResolvedRunOptions = ReturnType<typeof resolveRunOptions>;

/** The defaults in the project's settings. A key that is not known is refused, since it may be meant as a budget. */
function defaultsOf(project: Project): RunSettings & { quiet?: boolean | undefined } {
  const { run = {} } = readSettings(project);
  const wrong = (what: string) => usage(`In ${settingsFile(project)}, under "run": ${what}`);
  const unknown = Object.keys(run).find((key) => !KEYS.includes(key));
  if (unknown)
    throw wrong(`the key ${quote(unknown)} is unknown.${didYouMean(nearest(unknown, KEYS))}`);
  const durations = DURATIONS.map((key) => {
    const ms = run[key] === undefined ? undefined : parseDuration(String(run[key]));
    if (ms === undefined && run[key] !== undefined)
      throw wrong(
        `${quote(key)} is ${quote(run[key])}, but a duration such as "90s", "10m" or "2h" is expected.`,
      );
    return [key, ms];
  });
  return { ...run, ...Object.fromEntries(durations) };
}

/** The options that were given, over the project's defaults. */
export function withDefaults(
  given: RunOptions,
  project: Project,
): RunOptions & { quiet?: boolean | undefined } {
  const defaults = given.noDefaults ? {} : defaultsOf(project);
  const own = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  // Words without --agent are a whole command, whatever the settings say.
  const hasWords = Boolean(given.command?.length);
  const agent = given.agent ?? (hasWords ? undefined : defaults.agent);
  const command = hasWords
    ? given.command
    : agent === defaults.agent
      ? defaults.command
      : undefined;
  return { ...defaults, ...own, agent, command };
}

/** The options of a run with every default filled in. It refuses those that cannot work. */
export function resolveRunOptions(given: RunOptions, project: Project) {
  const options = withDefaults(given, project);
  const { agent, command: words = [] } = options;
  const profile =
    agent === undefined
      ? undefined
      : HOSTS.find(({ name }) => name === choose("agent", agent, AGENT_NAMES))?.agent;
  if (!profile && words.length === 0)
    throw usage(
      `The command to run is missing. Put it after "--", or name a host with --agent: ${listOf(AGENT_NAMES, "or")}.`,
    );
  const unreported =
    options.maxCost !== undefined && !profile?.reportsCost
      ? "--max-cost"
      : options.maxTokens !== undefined && !profile && "--max-tokens";
  if (unreported)
    throw usage(
      `${unreported} cannot be kept, as ${agent ?? "a plain command"} does not report that. Use ${profile ? "--max-tokens" : "--agent"} or --max-time.${(given.maxCost ?? given.maxTokens) === undefined ? " It comes from the settings, which --no-defaults leaves out." : ""}`,
    );
  const stray = options.jobs
    ? undefined
    : (["setup", "unordered", "push"] as const).find((key) => given[key]);
  if (stray) throw usage(`--${stray} goes with --jobs.`);
  const needsGit = options.jobs
    ? "--jobs"
    : options.commit
      ? "--commit"
      : options.setAside && "--set-aside";
  if (needsGit && !project.git)
    throw usage(`${needsGit} needs a git repository, and this project is none.`);
  const {
    maxIterations = DEFAULT_MAX_ITERATIONS,
    nonStop = false,
    accept = [],
    lease = DEFAULT_LEASE_MS,
  } = options;
  const {
    maxWait = DEFAULT_MAX_WAIT_MS,
    backoff = 2000,
    retryFor,
    timeout = profile && HOUR_MS,
  } = options;
  const waits = { waitsForLimit: retryFor ?? (profile && 12 * HOUR_MS), waitsForOutage: retryFor };
  const onOutput = profile || options.jobs ? undefined : options.onOutput;
  return {
    ...options,
    agent,
    profile,
    words,
    maxIterations,
    nonStop,
    accept,
    lease,
    maxWait,
    backoff,
    timeout,
    ...waits,
    onOutput,
  };
}
