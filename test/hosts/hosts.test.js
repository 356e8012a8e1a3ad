// What the real hosts cannot be made to say with a made-up key. The rest is in test/real-hosts/.
import { expect, test } from "vitest";
import { AgentReport } from "../../src/hosts/agent.ts";
import { HOSTS } from "../../src/hosts/registry.ts";

const profileOf = (name) => HOSTS.find((host) => host.name === name).agent;
function reportOf(name, ...events) {
  const report = new AgentReport(() => {});
  for (const event of events) profileOf(name).read(event, report);
  return report;
}
const codexError = (message) => ({ type: "turn.failed", error: { message } });

test.each([
  ["codex", codexError("Quota exceeded. Check your plan and billing details."), false],
  ["codex", codexError("exceeded retry limit, last status: 429 Too Many Requests"), true],
  ["codex", codexError("unexpected status 503: down, url: http://127.0.0.1:401/v1"), true],
  ["codex", codexError("Rate limit reached: Limit 500, Used 300, Requested 403."), true],
  ["codex", codexError("unexpected status 403 Forbidden: no access"), false],
  ["codex", codexError("The context window is full."), undefined],
  ["gemini", { type: "error", message: "Loop detected, stopping execution" }, undefined],
  ["claude", { type: "result", is_error: true, subtype: "error_max_turns" }, undefined],
  [
    "codex",
    {
      type: "item.completed",
      item: { type: "agent_message", text: "You've hit your usage limit. 429" },
    },
    undefined,
  ],
  [
    "claude",
    { type: "result", is_error: true, api_error_status: 400, result: "Prompt is too long" },
    undefined,
  ],
  [
    "claude",
    { type: "result", is_error: false, result: "Rate limit: 429. Credit balance is too low." },
    undefined,
  ],
  ["claude", { type: "system", subtype: "api_retry", attempt: 1, error_status: 401 }, undefined],
  [
    "opencode",
    { type: "error", error: { name: "ProviderAuthError", data: { message: "No key" } } },
    false,
  ],
])("%s: whether waiting helps, case %#", (name, event, passes) =>
  expect(reportOf(name, event).fault?.passes).toBe(passes),
);

test("Claude Code's time of reset counts only when the limit has refused a request", () => {
  const event = (status) => ({
    type: "rate_limit_event",
    rate_limit_info: { status, resetsAt: 1_900_000_000 },
  });
  expect(reportOf("claude", event("rejected")).resetAt).toBe(1_900_000_000_000);
  expect(reportOf("claude", event("allowed_warning")).resetAt).toBeUndefined();
});

test("Codex's time of reset may have a date", () => {
  const { fault } = reportOf(
    "codex",
    codexError("You’ve hit your usage limit. Try again at Jan 3rd, 2031 5:08 PM."),
  );
  expect(fault.resetAt).toBe(new Date(2031, 0, 3, 17, 9).getTime());
});

test("an error is forgotten once the agent gets on", () => {
  const error = { type: "error", message: "Reconnecting... 1/5" };
  const progress = { type: "item.started", item: { command: "ls" } };
  expect(reportOf("codex", error).fault?.passes).toBe(true);
  expect(reportOf("codex", error, progress).fault).toBeUndefined();
  const overloaded = { type: "error", error: { data: { message: "Overloaded" } } };
  expect(reportOf("opencode", overloaded, { type: "step_start" }).fault).toBeUndefined();
});

test("a turn of Claude Code's that is cut off counts each message once", () => {
  const part = (id) => ({
    type: "assistant",
    message: { id, usage: { input_tokens: 5, cache_read_input_tokens: 2, output_tokens: 1 } },
  });
  expect(reportOf("claude", part("a"), part("a"), part("b"), part("a")).usage.tokens).toEqual({
    input: 14,
    output: 2,
  });
});
