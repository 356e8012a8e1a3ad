import { isRalphLoop } from "../../../../generated/ralph-loop.js";
import { clip, oneLine } from "../../../base/words.ts";
import { viewOnly } from "../../../model/plan.ts";
import { KnownKeys } from "../../common/fields.ts";
import { FILE_START } from "../../common/findings.ts";
import type { Input } from "../../common/input.ts";
import type { FormatDefinition } from "../../definition.ts";

const KEYS = new KnownKeys([
  "active",
  "iteration",
  "max_iterations",
  "completion_promise",
  "started_at",
  "session_id",
]);

function readRalphLoop(input: Input): undefined {
  const { findings, plan, source } = input;
  const head = input.readFrontmatter("active, iteration and max_iterations");
  if (!head) return;
  head.check(isRalphLoop, KEYS, head.document.value);
  const limit = Number(head.text("max_iterations"));
  const promise = head.text("completion_promise")?.replace(/^null$/, "");
  if (!(limit > 0) && !promise) {
    const message =
      "This loop has neither an iteration limit nor a completion promise, so nothing ends it. Set max_iterations.";
    const span = "max_iterations" in head.values ? head.span("max_iterations") : FILE_START;
    findings.warn("unbounded-loop", message, span);
  }
  const view = [
    `${head.values.active === false ? "Inactive" : "Active"}, iteration ${head.text("iteration") ?? "unknown"} ${limit > 0 ? `of ${limit}` : "with no limit"}`,
    `Promise: ${promise || "none"}`,
    `Started: ${head.text("started_at") ?? "unknown"}`,
    `Prompt: ${clip(oneLine(source.text.slice(input.frontmatter?.body)), 200)}`,
  ];
  plan.summaryAt = () => viewOnly(view);
}

export const ralphLoopFormat: FormatDefinition<"ralph-loop"> = {
  name: "ralph-loop",
  syntax: "markdown",
  isImported: true,
  names: ["ralph-loop.local.md"],
  detect: (input) =>
    input.hasHeadKey("iteration") &&
    (input.hasHeadKey("max_iterations") || input.hasHeadKey("completion_promise")),
  confirmsHint: () => true,
  read: readRalphLoop,
};
