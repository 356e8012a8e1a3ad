import { resolve } from "node:path";
import { checkArguments, withoutNulls } from "../checker/arguments.ts";
import type { Mapping } from "../checker/syntax/data.ts";
import { agentContext } from "../loop/agent-context.ts";
import { withCaller } from "../loop/caller.ts";
import { type Call, callOf, type Options } from "../store/call.ts";
import { explainRefusal } from "../system/permissions.ts";
import { LIBRARY_ARGUMENTS } from "./argument-kinds.ts";

/** The arguments of a function in `loopfile/node`, by the names that messages use for them. */
interface Given<Own> {
  required?: Mapping;
  optional?: Mapping;
  options: Own | undefined;
}

/** What every function in `loopfile/node` does around its action. */
export async function perform<Own extends Options, Result>(
  { required = {}, optional = {}, options }: Given<Own>,
  action: (call: Call, options: Own) => Result | Promise<Result>,
): Promise<Result> {
  checkArguments(required, { ...optional, options }, LIBRARY_ARGUMENTS);
  const present = withoutNulls(options ?? ({} as Own));
  const agent = agentContext.getStore();
  const asCaller = {
    ...present,
    cwd: resolve(agent?.cwd ?? ".", present.cwd ?? "."),
    worker: present.worker ?? agent?.worker,
    remote: present.remote ?? agent?.remote,
  };
  try {
    return await action(withCaller(callOf(asCaller)), present);
  } catch (error) {
    throw explainRefusal(error);
  }
}
