import type { TaskData } from "../../checker/report.ts";
import type { ProviderFault } from "../../hosts/agent.ts";
import type { Exit } from "../../system/processes.ts";
import type { Usage } from "../types.ts";

// What an agent of any kind gets for a turn, and what comes back.

export interface AgentCall {
  task: TaskData | null;
  prompt: string;
  cwd: string;
  env: Record<string, string | undefined>;
  writable: readonly string[];
  usageFile: string;
  signal: AbortSignal;
  /** Takes whole lines for the history, with secrets masked. */
  write(text: string): void;
  onActivity(text: string): void;
  onStart(pid: number): void;
}

export type AgentExit = Exit & Usage & { fault?: ProviderFault | undefined };
