import { rmSync } from "node:fs";
import { timestamp } from "../../checker/base/time.ts";
import { clip, oneLine, sentence, withoutColours } from "../../checker/base/words.ts";
import { isMapping } from "../../checker/syntax/data.ts";
import { type AgentProfile, AgentReport } from "../../hosts/agent.ts";
import { attempt, parseJsonBytes, readBytes } from "../../system/files.ts";
import { type Exit, type Launch, runProcess, tailOf } from "../../system/processes.ts";
import { maskSecrets } from "../../system/secrets.ts";
import type { AgentCall, AgentExit } from "./agent-call.ts";
import { callFunction } from "./function-agent.ts";
import type { ResolvedRunOptions } from "./options.ts";

/** The exit code by which a plain command says that it has met a limit: EX_TEMPFAIL. */
const TRY_LATER = 75;
/** A host may try a refused request again for hours. After this long the run does the waiting, where it can be seen. */
const STALL_MS = 5 * 60_000;

/** Runs the agent once: as a fresh process, unless it is a function. */
export function callAgent(options: ResolvedRunOptions, call: AgentCall): Promise<AgentExit> {
  const { timeout, idleTimeout, profile, agentFunction } = options;
  if (agentFunction) return callFunction(agentFunction, call, timeout);
  const { cwd, env, signal, onStart } = call;
  const launch = { cwd, env, signal, timeout, idleTimeout, onStart };
  return profile ? callHost(profile, options, call, launch) : callCommand(options, call, launch);
}

async function callCommand(
  { words, onOutput }: ResolvedRunOptions,
  { prompt, write, onActivity }: AgentCall,
  launch: Omit<Launch, "command">,
): Promise<AgentExit> {
  const takesArgument = words.slice(1).some((word) => word.includes("{prompt}"));
  const exit = await runProcess({
    ...launch,
    command: words.map((word, nth) =>
      nth > 0 ? word.replaceAll("{prompt}", () => prompt.replaceAll("\0", "")) : word,
    ),
    holdsPrompt: takesArgument,
    input: takesArgument ? undefined : prompt,
    onOutput(text) {
      write(text);
      if (onOutput) onOutput(text);
      else onActivity(text);
    },
  });
  return exit.code === TRY_LATER
    ? { ...exit, fault: { passes: true, message: lastLineOf(exit) || exit.how } }
    : exit;
}

async function callHost(
  profile: AgentProfile,
  options: ResolvedRunOptions,
  call: AgentCall,
  launch: Omit<Launch, "command">,
): Promise<AgentExit> {
  const { prompt, writable, usageFile, write } = call;
  let said = "";
  const report = new AgentReport((text, isAction) => {
    const lines = `${maskSecrets(withoutColours(text)).trimEnd()}\n`;
    // A host repeats the agent's last words in its result.
    if (said.endsWith(`\n${lines}`) || said === lines) return;
    said = (said + lines).slice(-8000);
    write(lines);
    if (isAction) call.onActivity(lines);
  });
  const cut = new AbortController();
  let stall: ReturnType<typeof setTimeout> | undefined;
  const watchFault = () => {
    if (report.fault) {
      // A host that has given up ends by itself, with its totals, well within a second.
      if (!report.fault.passes) clearTimeout(stall);
      if (!report.fault.passes || !stall)
        stall = setTimeout(() => cut.abort(), report.fault.passes ? STALL_MS : 1000);
    } else {
      clearTimeout(stall);
      stall = undefined;
    }
  };
  const exit = await runProcess({
    ...launch,
    command: [
      options.agent as string,
      ...profile.argumentsFor({ given: options.words, writable, usageFile }),
    ],
    env: { ...profile.env, ...launch.env },
    input: profile.escapePrompt?.(prompt) ?? prompt,
    signal: AbortSignal.any([call.signal, cut.signal]),
    onLine(line) {
      const event: unknown = attempt(() => JSON.parse(line));
      if (isMapping(event)) profile.read(event, report);
      else report.printed(line);
      watchFault();
    },
    onOutput(lines) {
      write(lines);
      profile.readErrors?.(lines, report);
      watchFault();
    },
  });
  clearTimeout(stall);
  profile.conclude?.(
    report,
    exit.code,
    attempt(() => parseJsonBytes(readBytes(usageFile))),
  );
  rmSync(usageFile, { force: true });
  const { tokens, cost, resetAt, lastError } = report;
  const fault = report.fault && {
    ...report.fault,
    message: maskSecrets(report.fault.message),
    resetAt: report.fault.resetAt ?? resetAt,
  };
  const output = tailOf(lastError ? said : said + exit.output);
  return {
    ...exit,
    ...(cut.signal.aborted && { ending: "failed", how: "was ended after an error" }),
    output,
    tokens,
    cost,
    fault,
  };
}

function lastLineOf({ output }: Exit): string {
  return clip(oneLine(output.split("\n").at(-1) ?? ""), 300);
}

/** Why the agent could not work. */
export function describeOutage({ agent, words }: ResolvedRunOptions, exit: AgentExit): string {
  const { ending, how, fault } = exit;
  const subject = `The agent (${agent ?? words[0]})`;
  if (fault) {
    const reset =
      fault.resetAt && fault.resetAt > Date.now()
        ? ` It ends at ${timestamp(fault.resetAt - (fault.resetAt % 1000))}.`
        : "";
    return `${subject} ${fault.passes ? "met a limit or an outage" : "was refused"}: ${sentence(clip(oneLine(fault.message), 300))}${reset}`;
  }
  const lastLine = lastLineOf(exit);
  return `${subject} ${how}${ending === "failed" ? " and changed nothing" : ""}${lastLine ? `: ${lastLine}` : "."}`;
}
