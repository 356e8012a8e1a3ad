import { rmSync } from "node:fs";
import { clip, oneLine } from "../../checker/base/words.ts";
import { isMapping } from "../../checker/syntax/data.ts";
import { type AgentProfile, AgentReport } from "../../hosts/agent.ts";
import type { ProviderFault } from "../../hosts/faults.ts";
import { cachesIn } from "../../hosts/starting/sandbox.ts";
import type { Starter } from "../../hosts/starting/starter.ts";
import { attempt, parseJsonBytes, readBytes } from "../../system/files.ts";
import { MaskedOutput } from "../../system/output-lines.ts";
import { type Exit, type Launch, runProcess, tailOf } from "../../system/processes.ts";
import { maskSecrets } from "../../system/secrets.ts";
import type { AgentCall, AgentExit } from "./agent-call.ts";
import { SHARE_USED_UP } from "./budget.ts";

/** A host may try a refused request again for hours. After this long the run does the waiting, where it can be seen. */
const STALL_MS = 5 * 60_000;
/** A host that has given up ends by itself, with its totals, well within this time. */
const GIVING_UP_MS = 1000;
const KEPT_TRANSCRIPT = 8000;

export interface HostAgent {
  program: string;
  profile: AgentProfile;
  starter: Starter;
}

/** Gives a host one turn, and reads its events. */
export async function callHost(
  { program, profile, starter }: HostAgent,
  call: AgentCall,
  launch: Omit<Launch, "command">,
): Promise<AgentExit> {
  const { prompt, cwd, writable, usageFile, allowance } = call;
  const scratch = call.scratch();
  const { isSet: hasBudget, costLeft } = allowance;
  const path = call.env.PATH ?? "";
  const start = starter.start({ cwd, writable, scratch, path, usageFile, hasBudget, costLeft });
  const turn = new HostTurn(profile, call);
  try {
    const exit = await runProcess({
      ...launch,
      command: [program, ...start.args],
      env: { ...(starter.isSandboxed && cachesIn(scratch)), ...launch.env, ...start.env },
      input: profile.escapePrompt?.(prompt) ?? prompt,
      signal: AbortSignal.any([call.signal, turn.cut.signal]),
      onLine: (line) => turn.takeLine(line),
      onOutput: (lines) => turn.takeErrors(lines),
    });
    return turn.conclude(exit);
  } finally {
    rmSync(usageFile, { force: true });
    start.tidyUp?.();
  }
}

/** Follows one turn of a host, and cuts it off when it stalls or the budget is used up. */
class HostTurn {
  readonly cut = new AbortController();
  readonly #profile: AgentProfile;
  readonly #call: AgentCall;
  readonly #report: AgentReport;
  readonly #output: MaskedOutput;
  /** The end of the transcript. */
  #said = "";
  #lastText = "";
  #isAction = false;
  #stall: ReturnType<typeof setTimeout> | undefined;
  #isOverBudget = false;

  constructor(profile: AgentProfile, call: AgentCall) {
    this.#profile = profile;
    this.#call = call;
    this.#output = new MaskedOutput((lines) => {
      this.#said = (this.#said + lines).slice(-KEPT_TRANSCRIPT);
      call.write(lines);
      if (this.#isAction) call.onActivity(lines);
    });
    this.#report = new AgentReport((text, isAction) => this.#write(text, isAction), call.usage);
  }

  takeLine(line: string): void {
    const { usage, allowance } = this.#call;
    const wasUsedUp = allowance.isUsedUp();
    const stepsBefore = usage.steps;
    const event: unknown = attempt(() => JSON.parse(line));
    if (isMapping(event)) this.#profile.read(event, this.#report);
    else this.#report.printed(line);
    // A step that is paid for may still be carried out, and a host that is through may give its totals.
    if (wasUsedUp && usage.steps > stepsBefore) {
      this.#isOverBudget = true;
      this.cut.abort();
    }
    this.#watchFault();
  }

  takeErrors(lines: string): void {
    this.#call.write(lines);
    this.#profile.readErrors?.(lines, this.#report);
    this.#watchFault();
  }

  conclude(exit: Exit): AgentExit {
    const report = this.#report;
    clearTimeout(this.#stall);
    report.flush();
    const written = attempt(() => parseJsonBytes(readBytes(this.#call.usageFile)));
    this.#profile.conclude?.(report, exit.code, written);
    const output = tailOf(report.lastError ? this.#said : this.#said + exit.output);
    const isEmpty = exit.ending === "passed" && report.usage.steps === 0;
    return {
      ...exit,
      ...this.#ending(),
      output,
      isEmpty,
      fault: this.#fault() ?? this.#crashIn(exit),
    };
  }

  #write(text: string, isAction: boolean): void {
    const lines = `${text.trimEnd()}\n`;
    // A host repeats the agent's last words in its result.
    if (lines === this.#lastText) return;
    this.#lastText = lines;
    this.#isAction = isAction;
    this.#output.add(lines);
  }

  #watchFault(): void {
    const { fault } = this.#report;
    const cutAfter = (ms: number) => setTimeout(() => this.cut.abort(), ms);
    if (!fault || fault.isUnknown) {
      clearTimeout(this.#stall);
      this.#stall = undefined;
    } else if (fault.passes) {
      this.#stall ??= cutAfter(STALL_MS);
    } else {
      clearTimeout(this.#stall);
      this.#stall = cutAfter(GIVING_UP_MS);
    }
  }

  /** Whether the run's budget has ended the turn, through us or through the host's own flag. */
  get #hasMetBudget(): boolean {
    const { usage, allowance } = this.#call;
    const hasSpentShare = (usage.cost ?? 0) >= (allowance.costLeft ?? Infinity);
    return this.#isOverBudget || (this.#report.turnLimit !== undefined && hasSpentShare);
  }

  /** How it ended, where the exit code does not tell. */
  #ending(): Partial<Exit> {
    const { turnLimit } = this.#report;
    if (this.#call.signal.aborted) return {};
    if (this.#hasMetBudget) return { ending: "failed", how: "was ended at the budget" };
    if (this.cut.signal.aborted) return { ending: "failed", how: "was ended after an error" };
    if (turnLimit === undefined) return {};
    const words = clip(oneLine(maskSecrets(turnLimit)), 300).replace(/\.$/, "");
    return { ending: "timed-out", how: `was stopped by its host: ${words}` };
  }

  /** A host that fails without an event of its own has crashed, or was given a wrong argument. */
  #crashIn({ ending, how, output }: Exit): ProviderFault | undefined {
    if (ending !== "failed" || this.#report.turnLimit !== undefined) return undefined;
    const lines = output.split("\n");
    const cause = lines.findLast((line) => /error|fatal/i.test(line)) ?? lines.at(-1);
    return { passes: true, isUnknown: true, message: cause ? `It ${how}: ${cause}` : `It ${how}` };
  }

  #fault(): ProviderFault | undefined {
    if (this.#hasMetBudget) return { passes: true, message: SHARE_USED_UP };
    const { fault, resetAt } = this.#report;
    if (!fault) return undefined;
    return { ...fault, message: maskSecrets(fault.message), resetAt: fault.resetAt ?? resetAt };
  }
}
