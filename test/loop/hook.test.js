import { describe, expect, test } from "vitest";
import { plan, sandbox, task } from "../support/index.js";

const PLAN = plan(task("A", "todo", "checks: touch ran"), task("B"));
const WORKER_FILE = "../home/.claude/forge-worker-loop.json";

/** Each host's documented input, and where its output says to keep working. */
const HOSTS = {
  claude: {
    inputFor: (cwd, id) => ({
      hook_event_name: "Stop",
      session_id: id,
      cwd,
      stop_hook_active: false,
      last_assistant_message: "<promise>HEUREKA</promise>",
    }),
    key: "reason",
  },
  codex: {
    inputFor: (cwd, id) => ({
      hook_event_name: "Stop",
      session_id: id,
      cwd,
      turn_id: `${Math.random()}`,
      last_assistant_message: null,
      transcript_path: null,
    }),
    key: "reason",
  },
  gemini: {
    inputFor: (cwd, id) => ({
      hook_event_name: "AfterAgent",
      session_id: id,
      cwd,
      prompt_response: "Done.",
    }),
    key: "reason",
  },
  cursor: {
    inputFor: (cwd, id) => ({
      hook_event_name: "stop",
      conversation_id: id,
      workspace_roots: [cwd],
      status: "completed",
      loop_count: 0,
      cursor_version: "2",
    }),
    key: "followup_message",
  },
};

function hook(box, input, env) {
  const { exit, stdout } = box.run("hook", {
    input: typeof input === "string" ? input : JSON.stringify(input),
    cwd: "../home",
    env,
  });
  expect(exit).toBe(0);
  return JSON.parse(stdout);
}
const stop = (box, id = "one", env = {}) => hook(box, HOSTS.claude.inputFor(box.dir, id), env);
const armed = (flags = "", text = PLAN) => {
  const box = sandbox({ "plan.md": text });
  expect(box.run(`loop start ${flags}`.trim()).exit).toBe(0);
  return box;
};

test.each(Object.keys(HOSTS))("%s is sent back until the files say done", (host) => {
  const { inputFor, key } = HOSTS[host];
  const box = sandbox({ "plan.md": PLAN });
  const reply = (id = "one") => hook(box, inputFor(box.dir, id));
  expect(reply()).toEqual({});
  box.run("loop start");
  expect(reply()).toEqual({
    ...(host === "cursor" ? {} : { decision: "block" }),
    [key]: expect.stringContaining("loopfile finish A plan.md"),
  });
  expect(reply("another")).toEqual({});
  box.sh("touch work; loopfile finish A; loopfile finish B");
  expect(reply()).toEqual(
    host === "cursor"
      ? {}
      : { systemMessage: expect.stringContaining("<promise>HEUREKA</promise>") },
  );
  expect(reply()).toEqual({});
  expect(box.json("loop status").armed).toBe(false);
  expect(box.json("loop start").error.code).toBe("already-done");
});

test("--session names the owner, --promise the announcement, and loop stop disarms", () => {
  const box = armed("--session mine --promise FIN");
  expect(stop(box)).toEqual({});
  expect(stop(box, "mine").decision).toBe("block");
  expect(stop(box, "mine", { LOOPFILE_RUN: "1" })).toEqual({});
  box.sh("touch work; loopfile finish A; loopfile finish B");
  expect(stop(box, "mine").systemMessage).toContain("<promise>FIN</promise>");
  const other = armed();
  expect(other.json("loop stop").changed).toBe(true);
  expect(stop(other)).toEqual({});
});

test("a status that was only flipped sends the agent back to finish, and the hook runs no check", () => {
  const box = armed();
  box.write({ "plan.md": PLAN.replace(/todo|active/g, "done") });
  expect(stop(box).reason).toMatch(/marked done[\s\S]*loopfile finish A/);
  expect(box.has("ran")).toBe(false);
});

test.each([
  ["broken", PLAN.replace("todo", "dnoe"), /plan\.md:11: The status "dnoe"/],
  ["weakened", plan(task("B", "done")).replace("active", "done"), /"A" was removed/],
])("a %s plan sends the agent back, and never ends as done", (_name, text, message) => {
  const box = armed().write({ "plan.md": text });
  const replies = [1, 2, 3, 4].map(() => stop(box));
  expect(replies[0].reason).toMatch(message);
  expect(replies[3]).toEqual({
    systemMessage: expect.stringContaining("stays invalid or weakened"),
  });
  expect(box.run("loop start").exit).toBe(2);
});

test.each([
  [
    "a blocked plan",
    "touch work; loopfile finish A; loopfile block B --reason 'no key'",
    /blocked[\s\S]*no key/,
  ],
  [
    "tasks that the agent cancelled",
    "CLAUDECODE=1 loopfile cancel A --reason moot; touch work; loopfile finish B",
    /blocked[\s\S]*moot/,
  ],
  [
    "another worker's lease",
    "touch work; loopfile finish A; loopfile start B --worker other",
    /other workers/,
  ],
])("%s allows the stop, and says so", (_name, script, message) => {
  const box = armed();
  box.sh(script);
  expect(stop(box)).toEqual({ systemMessage: expect.stringMatching(message) });
});

test("the cap ends it, and so do 3 turns without a change, which any edit starts over", () => {
  const capped = armed("--max-iterations 2");
  expect(stop(capped).systemMessage).toBeUndefined();
  expect(stop(capped).systemMessage).toBeUndefined();
  expect(stop(capped).systemMessage).toContain("cap of 2");
  const box = armed().commit();
  for (const [turn, work] of ["a", "a", "a", "b", "b", "b"].entries()) {
    expect(stop(box.write({ work })).decision, `stop ${turn + 1}`).toBe("block");
  }
  expect(stop(box.write({ work: "b" })).decision).toBeUndefined();
  expect(box.run("loop status").stdout).toContain("3 turns changed nothing");
});

test("an event that is delivered twice counts once", () => {
  const box = armed("--max-iterations 1");
  const event = HOSTS.codex.inputFor(box.dir, "one");
  expect(hook(box, event).decision).toBe("block");
  expect(hook(box, event).decision).toBe("block");
  expect(box.json("loop status").loop.iteration).toBe(1);
});

test("whatever is on standard input or on disk, it prints one object", async () => {
  const box = armed();
  const event = HOSTS.claude.inputFor(box.dir, "one");
  for (const input of [
    "",
    "nonsense",
    "[]",
    "null",
    '{"cwd": 5}',
    '{"cwd": "\\u0000"}',
    { ...event, hook_event_name: "SubagentStop" },
    { ...event, status: "aborted" },
  ]) {
    expect(hook(box, input).decision).toBeUndefined();
  }
  expect(hook(box, `\ufeff${JSON.stringify(event)}`).decision).toBe("block");
  const { child, done } = box.start("hook --unknown");
  child.stdin.write("{");
  expect(await done).toMatchObject({ exit: 0, stdout: "{}\n" });
  box.write({ ".loopfile/loop.json": "{" });
  expect(stop(box)).toEqual({ systemMessage: expect.stringContaining("may not be done") });
  expect(box.run("loop stop").exit).toBe(0);
  expect(stop(box)).toEqual({});
});

test("a long task still fits the host's limit, with its instructions", () => {
  const checks = Array(30)
    .fill(`"${"x".repeat(900)}"`)
    .join(",");
  const { reason } = stop(armed("", plan(task("A", "todo", `checks: [${checks}]`))));
  expect(reason.length).toBeLessThan(10_000);
  expect(reason).toContain("loopfile finish A");
});

describe("worker mode", () => {
  const tree = () =>
    sandbox({
      "tasks/pending/a.md": "---\nassigned_to: frontend\n---\nBuild it.\n",
      "tasks/pending/b.md": "---\nagent: qa\n---\n",
      "agents/anvil/personality.md": "You are Anvil.",
    });
  const idleCount = (box) => JSON.parse(box.read(WORKER_FILE)).idle_count;

  test("works, counts idle checks, starts over with work, and stops at the maximum", () => {
    const box = tree();
    box.run("loop start --worker ui --max-idle 2 --poll-interval 0");
    expect(stop(box).reason).toMatch(/^You are Anvil\.[\s\S]*Build it/);
    box.run("finish a --worker ui");
    expect(stop(box).decision).toBe("block");
    expect(idleCount(box)).toBe(1);
    expect(stop(box, "another")).toEqual({});
    box.run("team send Look --to task --id m --actionable");
    expect(stop(box).reason).toContain("team inbox");
    expect(idleCount(box)).toBe(0);
    box.run("team ack m --worker ui");
    expect(stop(box).decision).toBe("block");
    expect(stop(box).systemMessage).toContain("no work in 2");
    expect(box.has(WORKER_FILE)).toBe(false);
  });

  test("takes a file that another tool wrote, and keeps its keys", () => {
    const box = tree().write({
      [WORKER_FILE]: '{"agent": "scribe", "idle_count": 3, "poll_interval": 0, "theirs": 1}',
    });
    expect(stop(box).decision).toBe("block");
    expect(JSON.parse(box.read(WORKER_FILE))).toEqual(
      expect.objectContaining({ idle_count: 4, theirs: 1 }),
    );
  });

  test("leaves a conversation in another project alone", () => {
    const box = tree().write({ "../other/tasks/pending/x.md": "---\n---\n" });
    box.run("loop start --worker anvil");
    expect(hook(box, HOSTS.claude.inputFor(box.path("../other"), "one"))).toEqual({});
  });

  test("the project setting keeps a named worker looping without the file", () => {
    const box = tree();
    const named = { LOOPFILE_WORKER: "anvil" };
    expect(box.run("loop always on").stdout).toBe("on\n");
    expect(stop(box)).toEqual({});
    expect(stop(box, "one", named).decision).toBe("block");
    expect(box.run("loop always off").stdout).toBe("off\n");
    expect(stop(box, "one", named)).toEqual({});
  });
});

test("turns that share an id count when the work tree changes between them", () => {
  const box = armed("--max-iterations 2");
  const event = HOSTS.codex.inputFor(box.dir, "one");
  expect(hook(box.write({ work: "a" }), event).decision).toBe("block");
  expect(hook(box.write({ work: "b" }), event).decision).toBe("block");
  expect(hook(box.write({ work: "c" }), event).decision).toBeUndefined();
});

test("a worker is sent back to prove its task, up to the cap, and only its own name stops its loop", () => {
  const box = sandbox({ "tasks/pending/a.md": "---\nchecks: exit 1\n---\n" });
  box.sh(
    "loopfile loop start --worker anvil --max-iterations 2; loopfile loop stop --worker furnace; mv tasks/pending tasks/completed",
  );
  expect(stop(box.write({ work: "a" })).reason).toContain("marked done");
  expect(stop(box.write({ work: "b" })).decision).toBe("block");
  expect(stop(box.write({ work: "c" })).systemMessage).toContain("cap of 2");
});
