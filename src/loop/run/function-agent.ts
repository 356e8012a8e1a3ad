import { usage } from "../../checker/base/errors.ts";
import { withoutColours } from "../../checker/base/words.ts";
import { isMapping } from "../../checker/syntax/data.ts";
import { mappingOf } from "../../hosts/agent.ts";
import type { ProviderFault } from "../../hosts/faults.ts";
import type { TurnUsage } from "../../hosts/usage.ts";
import { sleepUntil } from "../../system/environment.ts";
import { tailOf } from "../../system/processes.ts";
import { maskSecrets } from "../../system/secrets.ts";
import { agentContext } from "../agent-context.ts";
import type { AgentFunction, AgentResult } from "../types.ts";
import type { AgentCall, AgentExit } from "./agent-call.ts";

/** A function cannot be killed. The run waits this long for one that has been told to end. */
const GRACE_MS = 5000;

/** Gives an agent that is a function one turn. An error that it throws is a turn that has failed. */
export async function callFunction(
  agent: AgentFunction,
  call: AgentCall,
  timeout: number | undefined,
): Promise<AgentExit> {
  const over = new AbortController();
  const late = new AbortController();
  const signal = AbortSignal.any([call.signal, late.signal]);
  if (timeout)
    sleepUntil(Date.now() + timeout, over.signal).then(
      () => late.abort(),
      () => {},
    );
  const { result, error } = await Promise.race([
    settle(agent, call, signal),
    giveUpAfter(signal, over.signal),
  ]);
  over.abort();

  const said = [result?.output, error].filter(Boolean).join("\n");
  if (said) call.write(`${maskSecrets(withoutColours(said)).trimEnd()}\n`);
  addUsage(call.usage, result);
  const facts = { fault: faultIn(result), output: tailOf(said) };
  if (call.signal.aborted) return { ...facts, ending: "aborted", how: "was interrupted" };
  if (late.signal.aborted) return { ...facts, ending: "timed-out", how: "timed out" };
  if (error !== undefined) return { ...facts, ending: "failed", how: "threw an error" };
  return { ...facts, ending: "passed", how: "returned" };
}

interface Settled {
  result?: AgentResult | undefined;
  error?: string;
}

async function settle(
  agent: AgentFunction,
  call: AgentCall,
  signal: AbortSignal,
): Promise<Settled> {
  const { task, prompt, cwd } = call;
  const env: Record<string, string> = {};
  for (const [name, value] of Object.entries(call.env)) if (value !== undefined) env[name] = value;
  const context = { cwd, worker: env.LOOPFILE_WORKER, remote: env.LOOPFILE_REMOTE };
  try {
    const result = await agentContext.run(context, () => agent({ task, prompt, cwd, env, signal }));
    return { result: isMapping(result) ? result : undefined };
  } catch (error) {
    return { error: error instanceof Error ? error.message : String(error) };
  }
}

/** It never ends unless `signal` does. */
function giveUpAfter(signal: AbortSignal, over: AbortSignal): Promise<Settled> {
  return new Promise((resolve) => {
    const wait = () =>
      sleepUntil(Date.now() + GRACE_MS, over).then(
        () => resolve({}),
        () => {},
      );
    if (signal.aborted) wait();
    else signal.addEventListener("abort", wait, { signal: over });
  });
}

/** A figure that cannot be added up would switch a budget off, so it ends the run. */
function amountOf(name: string, value: unknown): number {
  if (typeof value === "number" && Number.isFinite(value) && value >= 0) return value;
  const given = typeof value === "string" ? JSON.stringify(value) : String(value);
  throw usage(`The agent returned ${given} as "${name}", but a number from 0 is expected.`);
}

/** The whole turn is one step. A limit without figures means that nothing was used. */
function addUsage(used: TurnUsage, { cost, tokens, limit }: AgentResult = {}): void {
  if (!limit) used.addStep();
  if (cost !== undefined && cost !== null) used.addCost(amountOf("cost", cost));
  if (tokens === undefined || tokens === null) return;
  const { input, output } = isMapping(tokens) ? tokens : { input: tokens, output: 0 };
  used.addTokens([Math.round(amountOf("tokens", input))], [Math.round(amountOf("tokens", output))]);
}

function faultIn({ limit }: AgentResult = {}): ProviderFault | undefined {
  if (!limit) return undefined;
  const { resetAt, message = "It has reported a limit" } = mappingOf(limit);
  const time = resetAt === undefined ? undefined : amountOf("limit.resetAt", Number(resetAt));
  return { passes: true, message: maskSecrets(String(message)), resetAt: time };
}
