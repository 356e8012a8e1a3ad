import { runningFolderOf } from "../guard/amendment-records.ts";
import { HOSTS } from "../hosts/registry.ts";
import type { Call } from "../store/call.ts";
import { stepsOf } from "../store/steps.ts";
import { env } from "../system/environment.ts";
import { entriesOf } from "../system/files.ts";
import { wasStartedBy } from "../system/process-tree.ts";
import { armedLoops } from "./hook/loops.ts";

/** A call whose changes to a plan a loop takes in, unless they come from its own agent. */
export function withCaller(call: Call): Call {
  const isPerson: Call["isPerson"] = ({ key, project }) => {
    if (call.worker || env("LOOPFILE_RUN") || env("LOOPFILE_AGENT")) return false;
    // The agent of `step` has no environment of Loopfile's, so nothing tells a person from it.
    if (stepsOf(project).some(({ loop }) => loop.turn && loop.plans.includes(key))) return false;
    if (entriesOf(runningFolderOf(project)).some(({ name }) => wasStartedBy(name))) return false;
    const isInHost = HOSTS.some(({ sessionVariable, shellVariable }) =>
      [sessionVariable, shellVariable].some((name) => name && env(name)),
    );
    return !isInHost || !armedLoops(project).some(({ loop }) => loop.plans.includes(key));
  };
  return { ...call, isPerson };
}
