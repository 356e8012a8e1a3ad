import { AsyncLocalStorage } from "node:async_hooks";
import type { Options } from "../store/call.ts";

/**
 * An agent that is a function shares the run's process, so no environment can say who it is. Its calls
 * to the library take their defaults from here instead.
 */
export const agentContext = new AsyncLocalStorage<Pick<Options, "cwd" | "worker" | "remote">>();
