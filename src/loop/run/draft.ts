import { mkdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import {
  draftFaults,
  draftingPrompt,
  linkDocument,
  proposalOf,
  type Request,
} from "../../actions/drafting.ts";
import { dryRun } from "../../actions/dry-run.ts";
import type { Call } from "../../store/call.ts";
import { projectOfPlanIn } from "../../store/targets.ts";
import { textIfPresent, withFileErrors } from "../../system/files.ts";
import type { RunOptions, RunSummary } from "../types.ts";
import { type FileRequest, runFileRequest } from "./file-request.ts";

/** Has the agent write a plan. The summary of one that is fit to be approved has its `proposal`. */
export async function draftPlan(
  request: Request,
  given: Call,
  asked: RunOptions,
  resume: string,
): Promise<RunSummary> {
  const { path, feedback } = request;
  const call = { ...given, format: undefined };
  const file = resolve(call.cwd, path);
  const project = projectOfPlanIn(dirname(file), call.cwd);
  const rejected = feedback ? textIfPresent(file) : undefined;
  const toWrite: FileRequest = {
    title: "Write the plan",
    path,
    prompt: (program) => draftingPrompt(request, program),
    faults: () =>
      textIfPresent(file) === rejected && rejected
        ? [`${path} is as it was when it was sent back.`]
        : draftFaults(path, call),
  };
  withFileErrors("write", path, () => mkdirSync(dirname(file), { recursive: true }));
  const summary = await runFileRequest(toWrite, project, call, asked, resume);
  if (summary.ending !== "done") return summary;
  linkDocument(request, call);
  return { ...summary, proposal: proposalOf(path, call) };
}

/** For `init --from`: has the agent write a plan, and tries that plan's checks. */
export async function draftAndTry(
  request: Request,
  call: Call,
  asked: RunOptions,
  resume: string,
): Promise<RunSummary> {
  const summary = await draftPlan(request, call, asked, resume);
  if (!summary.proposal) return summary;
  const checking = { timeout: asked.checkTimeout, signal: asked.signal };
  return {
    ...summary,
    dryRun: await dryRun([request.path], { ...call, format: undefined }, checking),
  };
}
