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
  {
    title: "Loop",
    names: ["install"],
    load: async () => (await import("./commands/install.ts")).INSTALL,
  },
  { title: "Loop", names: ["hook"], load: async () => (await import("./commands/hook.ts")).HOOK },
  {
    title: "State",
    names: ["merge-driver"],
    load: async () => (await import("./commands/merge.ts")).MERGE,
  },
  {
    title: "State",
    names: ["queue"],
    load: async () => (await import("./commands/queue.ts")).QUEUE,
  },
  {
    title: "State",
    names: ["team"],
    load: async () => (await import("./commands/team/index.ts")).TEAM,
  },
  {
    title: "Serve",
    names: ["mcp", "lsp", "conformance"],
    load: async () => (await import("./commands/serve.ts")).SERVE,
  },
  {
    title: "Serve",
    names: ["completion"],
    load: async () => (await import("./commands/completion.ts")).completionFor(GROUPS),
  },
];
