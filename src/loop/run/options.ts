import { usage } from "../../checker/base/errors.ts";
import { choose } from "../../checker/base/suggest.ts";
import { parseDuration } from "../../checker/base/time.ts";
import { listOf } from "../../checker/base/words.ts";
import { AGENT_NAMES, HOSTS } from "../../hosts/registry.ts";
import type { Starter } from "../../hosts/starting/starter.ts";
import { DEFAULT_LEASE_MS } from "../../store/plan-change.ts";
import { readSettings } from "../../store/records.ts";
import { type Project, settingsFile } from "../../store/root.ts";
import { DEFAULT_MAX_ITERATIONS, DEFAULT_TRIES } from "../machine/policy.ts";
import type { RunOptions } from "../types.ts";
import { type RunChoices, SETTABLE } from "./option-table.ts";
import { faultsOfDefaults } from "./settings-faults.ts";

const HOUR_MS = 3_600_000;
export const DEFAULT_MAX_WAIT_MS = 2 * DEFAULT_LEASE_MS;
const DEFAULT_BACKOFF_MS = 2000;
/** A plain command has no such limits unless they are given. A function has only the second. */
const HOST_TIMEOUT_MS = HOUR_MS;
const HOST_RETRY_FOR_MS = 12 * HOUR_MS;

export type ResolvedRunOptions = ReturnType<typeof completeOptions> & {
  /** With a host. */
  starter?: Starter | undefined;
};
type Profile = ReturnType<typeof profileOf>;

/** The defaults in the project's settings, with durations in milliseconds. */
function defaultsOf(project: Project): RunChoices {
  const { run = {} } = readSettings(project);
  const [fault] = faultsOfDefaults(run);
  if (fault) throw usage(`In ${settingsFile(project)}, under "run": ${fault.message}`);
  const defaults = { ...run };
  for (const { key, kind } of SETTABLE)
    if (kind === "duration" && run[key] !== undefined)
      defaults[key] = parseDuration(String(run[key]));
  return defaults;
}

/** `agent` and `command` only make sense together, so the settings' are never mixed with others. */
function agentAndCommand(
  given: RunOptions,
  defaults: RunChoices,
): Pick<RunOptions, "agent" | "command"> {
  // Words without --agent are a whole command, whatever agent the settings name.
  if (given.command?.length) return { agent: given.agent, command: given.command };
  const agent = given.agent ?? defaults.agent;
  return { agent, command: agent === defaults.agent ? defaults.command : undefined };
}

/** The options that were given, over the project's defaults. */
export function withDefaults(given: RunOptions, project: Project): RunOptions & RunChoices {
  const defaults = given.noDefaults ? {} : defaultsOf(project);
  const own = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  return { ...defaults, ...own, ...agentAndCommand(given, defaults) };
}

/** How to start the named host. Nothing for a plain command or a function. */
function profileOf({ agent }: RunOptions) {
  if (typeof agent !== "string") return undefined;
  const chosen = choose("agent", agent, AGENT_NAMES);
  return HOSTS.find(({ name }) => name === chosen)?.agent;
}

function requireOneAgent({ agent, command = [] }: RunOptions): void {
  if (typeof agent === "function" && command.length > 0)
    throw usage('An agent that is a function takes no "command".');
  if (agent !== undefined || command.length > 0) return;
  throw usage(
    `The command to run is missing. Put it after "--", or name a host with --agent: ${listOf(AGENT_NAMES, "or")}.`,
  );
}

/** The flag of a budget whose use the agent does not report. */
function unreportedBudget({ agent, maxCost, maxTokens }: RunOptions, profile: Profile) {
  if (typeof agent === "function") return undefined;
  if (maxCost !== undefined && !profile?.reportsCost) return "--max-cost";
  if (maxTokens !== undefined && !profile) return "--max-tokens";
  return undefined;
}

function requireMeasurableBudgets(given: RunOptions, options: RunOptions): void {
  const profile = profileOf(options);
  const flag = unreportedBudget(options, profile);
  if (!flag) return;
  const sentences = [
    `${flag} cannot be kept, as ${options.agent ?? "a plain command"} does not report that.`,
    `Use ${profile ? "--max-tokens" : "--agent"} or --max-time.`,
  ];
  if (given.maxCost === undefined && given.maxTokens === undefined)
    sentences.push("It comes from the settings, which --no-defaults leaves out.");
  throw usage(sentences.join(" "));
}

/** Only what was given counts: the settings may hold these for the runs that have jobs. */
function refuseOptionsOfJobs(given: RunOptions): void {
  for (const key of ["setup", "unordered", "push"] as const)
    if (given[key]) throw usage(`--${key} goes with --jobs.`);
}

function refuseOptionsOfGit({ jobs, commit, setAside }: RunOptions): void {
  const flags = { "--jobs": jobs, "--commit": commit, "--set-aside": setAside };
  for (const [flag, value] of Object.entries(flags))
    if (value) throw usage(`${flag} needs a git repository, and this project is none.`);
}

/** The options of a run with every default filled in. It refuses those that cannot work. */
export function resolveRunOptions(
  given: RunOptions,
  project: Project,
  cwd: string,
): ResolvedRunOptions {
  const options = withDefaults(given, project);
  requireOneAgent(options);
  requireMeasurableBudgets(given, options);
  if (!options.jobs) refuseOptionsOfJobs(given);
  const complete = completeOptions(options, project);
  const request = { given: complete.words, cwd, isUnconfined: given.unconfined === true };
  return { ...complete, starter: complete.profile?.starterFor(request) };
}

function refuseUnworkable(options: RunOptions, project: Project): void {
  if (!project.git) refuseOptionsOfGit(options);
  if (options.judge?.trim() === "") throw usage("--judge is empty. Is a shell variable unset?");
}

/** The name by which messages call the agent, unless it is a plain command. */
function agentIn({ agent }: RunOptions) {
  if (typeof agent === "function") return { agent: "function", agentFunction: agent };
  return { agent, agentFunction: undefined };
}

/** Fills in the defaults that are Loopfile's own. The cap follows the plan, once that is read. */
export function completeOptions(options: RunOptions, project: Project) {
  refuseUnworkable(options, project);
  const { agent } = options;
  const profile = profileOf(options);
  return {
    ...options,
    ...agentIn(options),
    profile,
    words: options.command ?? [],
    maxIterations: options.maxIterations ?? DEFAULT_MAX_ITERATIONS,
    hasOwnCap: options.maxIterations !== undefined,
    tries: options.tries ?? DEFAULT_TRIES,
    hasJudge: options.judge !== undefined,
    nonStop: options.nonStop ?? false,
    accept: options.accept ?? [],
    lease: options.lease ?? DEFAULT_LEASE_MS,
    maxWait: options.maxWait ?? DEFAULT_MAX_WAIT_MS,
    backoff: options.backoff ?? DEFAULT_BACKOFF_MS,
    timeout: options.timeout ?? (profile ? HOST_TIMEOUT_MS : undefined),
    waitsForLimit: options.retryFor ?? (agent ? HOST_RETRY_FOR_MS : undefined),
    waitsForOutage: options.retryFor,
    onOutput: profile || options.jobs ? undefined : options.onOutput,
  };
}
