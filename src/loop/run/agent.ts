import { timestamp } from "../../checker/base/time.ts";
import { clip, oneLine, sentence } from "../../checker/base/words.ts";
import type { ProviderFault } from "../../hosts/faults.ts";
import { type Exit, type Launch, runProcess } from "../../system/processes.ts";
import type { AgentCall, AgentExit } from "./agent-call.ts";
import { callFunction } from "./function-agent.ts";
import { callHost } from "./host-agent.ts";
import type { ResolvedRunOptions } from "./options.ts";

/** The exit code by which a plain command says that it has met a limit: EX_TEMPFAIL. */
const TRY_LATER = 75;

/** Runs the agent once: as a fresh process, unless it is a function. */
export function callAgent(options: ResolvedRunOptions, call: AgentCall): Promise<AgentExit> {
  const { timeout, idleTimeout, agent = "", profile, starter, agentFunction } = options;
  if (agentFunction) return callFunction(agentFunction, call, timeout);
  const { cwd, env, signal, onStart } = call;
  const launch = { cwd, env, signal, timeout, idleTimeout, onStart };
  if (profile && starter) return callHost({ program: agent, profile, starter }, call, launch);
  return callCommand(options, call, launch);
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

/** A runtime prints its stack and its version after the error that it died of. */
function lastLineOf({ output }: Exit): string {
  const lines = output.split("\n");
  const line = lines.findLast((each) => /^\w*Error\b/.test(each)) ?? lines.at(-1);
  return clip(oneLine(line ?? ""), 300);
}

function troubleIn({ passes, isUnknown }: ProviderFault): string {
  if (isUnknown) return "failed";
  return passes ? "met a limit or an outage" : "was refused";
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
    return `${subject} ${troubleIn(fault)}: ${sentence(clip(oneLine(fault.message), 300))}${reset}`;
  }
  const lastLine = lastLineOf(exit);
  return `${subject} ${how}${ending === "failed" ? " and changed nothing" : ""}${lastLine ? `: ${lastLine}` : "."}`;
}
