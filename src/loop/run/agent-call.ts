import type { TaskData } from "../../checker/report.ts";
import type { ProviderFault } from "../../hosts/faults.ts";
import type { TurnUsage } from "../../hosts/usage.ts";
import type { Exit } from "../../system/processes.ts";
import type { Allowance } from "./budget.ts";

// What an agent of any kind gets for a turn, and what comes back.

export interface AgentCall {
  task: TaskData | null;
  prompt: string;
  cwd: string;
  env: Record<string, string | undefined>;
  writable: readonly string[];
  usageFile: string;
  /** Makes the run's temporary folder, if it is not there yet. */
  scratch(): string;
  /** The agent adds to it what it uses, as soon as that is known. */
  usage: TurnUsage;
  allowance: Allowance;
  signal: AbortSignal;
  /** Takes whole lines for the history, with secrets masked. */
  write(text: string): void;
  onActivity(text: string): void;
  onStart(pid: number): void;
}

export type AgentExit = Exit & {
  fault?: ProviderFault | undefined;
  /** Whether a host has ended well although its model neither said nor did anything. */
  isEmpty?: boolean;
};
