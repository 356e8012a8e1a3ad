import type { Group } from "./command.ts";
import { ASK } from "./commands/ask.ts";

/** Only the group that is used is loaded. */
export const GROUPS: readonly Group[] = [
  { title: "Ask", names: ["check-done", "next"], load: async () => ASK },
  {
    title: "Ask",
    names: ["status", "show", "validate", "schema"],
    load: async () => (await import("./commands/inspect.ts")).INSPECT,
  },
  { title: "Plan", names: ["init"], load: async () => (await import("./commands/init.ts")).INIT },
  {
    title: "Plan",
    names: ["add", "edit", "convert"],
    load: async () => (await import("./commands/replan.ts")).REPLAN,
  },
  {
    title: "Change",
    names: ["start", "finish", "block", "cancel", "reopen", "release"],
    load: async () => (await import("./commands/change.ts")).CHANGE,
  },
  {
    title: "Prove",
    names: ["verify", "guard", "audit"],
    load: async () => (await import("./commands/prove.ts")).PROVE,
  },
  {
    title: "Prove",
    names: ["accept"],
    load: async () => (await import("./commands/accept.ts")).ACCEPT,
  },
  {
    title: "Loop",
    names: ["step", "run"],
    load: async () => (await import("./commands/run.ts")).RUN,
  },
  { title: "Loop", names: ["log"], load: async () => (await import("./commands/log.ts")).LOG },
  { title: "Loop", names: ["loop"], load: async () => (await import("./commands/loop.ts")).LOOP },
  { title: "Loop", names: ["hook"], load: async () => (await import("./commands/hook.ts")).HOOK },
  {
    title: "Set up",
    names: ["install"],
    load: async () => (await import("./commands/install.ts")).INSTALL,
  },
  {
    title: "Set up",
    names: ["completion"],
    load: async () => (await import("./commands/completion.ts")).completionFor(GROUPS),
  },
  {
    title: "For other tools",
    names: ["merge-driver"],
    load: async () => (await import("./commands/merge.ts")).MERGE,
  },
  {
    title: "For other tools",
    names: ["lsp", "conformance"],
    load: async () => (await import("./commands/serve.ts")).SERVE,
  },
  {
    title: "Teams and queues",
    names: ["queue"],
    load: async () => (await import("./commands/queue.ts")).QUEUE,
  },
  {
    title: "Teams and queues",
    names: ["team"],
    load: async () => (await import("./commands/team/index.ts")).TEAM,
  },
  {
    title: "Teams and queues",
    names: ["mcp"],
    load: async () => (await import("./commands/serve.ts")).SERVE,
  },
];
