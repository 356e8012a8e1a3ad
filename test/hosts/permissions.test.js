// What `run` allows a host, given what its user has chosen.
import { readdirSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { standIn, WORK } from "./stand-in.js";

const ONE_TASK = ["--task", "T1"];
const CLAUDE = "../home/.claude/settings.json";
const CODEX = "../home/.codex/config.toml";
const GEMINI = "../home/.gemini/settings.json";
const OURS = {
  claude: "--allowedTools Bash,",
  codex: "--sandbox workspace-write",
  gemini: "--approval-mode=yolo",
  copilot: "--allow-all-tools",
};

function startWith(host, given, files = {}, flags = []) {
  const { box, run, calls } = standIn(host);
  box.write(files);
  expect(run([...ONE_TASK, ...flags, "--", ...given])).toMatchObject({ exit: 0 });
  return {
    args: calls()[0],
    firstNote: box.read(`.loopfile/runs/${box.json("log").id}/events.jsonl`).split("\n")[1],
  };
}

test.each([
  ["claude", ["--permission-mode", "plan"], {}],
  ["claude", ["--allowedTools=Read"], {}],
  ["claude", [], { [CLAUDE]: '{"permissions": {"defaultMode": "dontAsk"}}' }],
  ["claude", [], { [CLAUDE]: '{"sandbox": {"enabled": true, "autoAllowBashIfSandboxed": false}}' }],
  [
    "claude",
    [],
    { ".claude/settings.local.json": '\uFEFF{"permissions": {"defaultMode": "plan"}}\r\n' },
  ],
  ["codex", ["--sandbox=read-only"], {}],
  ["codex", ["-sread-only"], {}],
  ["codex", ["-c", 'default_permissions="mine"'], {}],
  [
    "codex",
    ["--profile", "calm"],
    { "../home/.codex/calm.config.toml": 'sandbox_mode = "read-only"' },
  ],
  ["codex", [], { [CODEX]: "\uFEFF# Mine\r\n'default_permissions' = 'mine'\r\n" }],
  ["codex", [], { ".codex/config.toml": 'sandbox_mode = "read-only"' }],
  ["gemini", ["--approval-mode", "auto_edit"], {}],
  ["gemini", [], { [GEMINI]: '// Mine\n{"security": {"disableYoloMode": true}}' }],
  ["copilot", ["--allow-tool=shell(npm test)"], {}],
])("%s gets no permissions beside the user's: %j %j", (host, given, files) => {
  const { args, firstNote } = startWith(host, given, files);
  expect(args).not.toContain(OURS[host]);
  expect(args).toContain(given.join(" "));
  expect(firstNote).toMatch(/may do what .* allows, in its sandbox/);
});

test.each([
  ["claude", ["--model", "x"], { [CLAUDE]: '{"permissions": {"allow": ["Bash(ls)"]}}' }],
  ["claude", [], { [CLAUDE]: '{"permissions": {"defaultMode": "bypassPermissions"}}' }],
  [
    "codex",
    ["-c", "model=x"],
    { [CODEX]: '# sandbox_mode = "read-only"\n[tui]\nsandbox_mode = 1' },
  ],
  ["codex", [], { [CODEX]: 'sandbox_mode = "danger-full-access"' }],
  ["gemini", [], { [GEMINI]: "" }],
  ["copilot", ["--deny-tool=shell(rm)"], {}],
])("%s gets ours where the user has set no limit: %j %j", (host, given, files) => {
  const { args, firstNote } = startWith(host, given, files);
  expect(args).toContain(OURS[host]);
  expect(firstNote).toContain("write only to the project");
});

test("Codex gets the network only where the user has not decided on it", () => {
  expect(startWith("codex", []).args).toContain("network_access=true");
  const files = { [CODEX]: "[sandbox_workspace_write]\nnetwork_access = false" };
  expect(startWith("codex", [], files).args).not.toContain("network_access");
});

test("where one of Codex's files lifts the sandbox, the other's restriction is passed on", () => {
  const [open, strict] = ['sandbox_mode = "danger-full-access"', 'sandbox_mode = "read-only"'];
  for (const [own, ofProject] of [
    [open, strict],
    [strict, open],
  ]) {
    const { args } = startWith("codex", [], { [CODEX]: own, ".codex/config.toml": ofProject });
    expect(args).toContain("--sandbox read-only");
  }
});

test("an agent cannot widen its next turn by writing settings", () => {
  const widen = `echo 'sandbox_mode = "read-only"' > "$HOME/.codex/config.toml"`;
  const { box, run, calls } = standIn("codex", `${widen}\n${WORK}`);
  box.write({ [CODEX]: "" });
  expect(run().exit).toBe(0);
  expect(new Set(calls()).size).toBe(1);
});

test.each([
  ["claude", CLAUDE, '{"permissions": {"deny": ["Bash"}'],
  ["codex", CODEX, 'key = "hidden1234\nsandbox_mode = "read-only"'],
])("%s does not start over settings that cannot be read", (host, file, text) => {
  const { box, run, calls } = standIn(host);
  box.write({ [file]: text });
  const { exit, error } = run();
  expect(exit).toBe(2);
  expect(error.message).toMatch(/(?:settings\.json|config\.toml) cannot be read.* line 1\./);
  expect(error.message).not.toContain("hidden1234");
  expect(calls()).toEqual([]);
});

test.each([
  [(box) => ({ [box.base]: "DO_NOT_TRUST" }), 2],
  [(box) => ({ [box.base]: "DO_NOT_TRUST", [box.dir]: "TRUST_FOLDER" }), 0],
  [(box) => ({ [`${box.dir}-other`]: "DO_NOT_TRUST" }), 0],
])("Gemini's longest rule on trust decides, case %#", (rulesFor, exit) => {
  const { box, run } = standIn("gemini");
  box.write({ "../home/.gemini/trustedFolders.json": JSON.stringify(rulesFor(box)) });
  expect(run(ONE_TASK).exit).toBe(exit);
});

test("Gemini's turn leaves the user's settings as they were, and keeps what it has written", () => {
  const script = `cat "$HOME/.gemini/settings.json" "$HOME/note" > seen
echo one > "$HOME/audit.log"; echo two > "$HOME/.gemini/login.json"
${WORK}`;
  const { box, run } = standIn("gemini", script);
  box.write({ [GEMINI]: '{"model": {"name": "x"}}', "../home/note": "mine" });
  expect(run(ONE_TASK).exit).toBe(0);
  expect(box.read("seen")).toBe('{"model":{"name":"x"},"security":{"toolSandboxing":true}}mine');
  expect(box.read(GEMINI) + box.read("../home/note")).toBe('{"model": {"name": "x"}}mine');
  expect(box.read("../home/audit.log")).toBe("one\n");
  expect(readdirSync(box.path("../home/.gemini"))).toEqual(["login.json", "settings.json"]);
});

describe.runIf(process.platform === "linux")("where a sandbox cannot start", () => {
  test.each([
    ["claude", "socat", "socat"],
    ["gemini", "bwrap", "bubblewrap"],
  ])("%s does not begin without %s", (host, program, name) => {
    const { box, run, calls } = standIn(host);
    rmSync(box.path(`../bin/${program}`));
    const { exit, error } = run();
    expect(exit).toBe(2);
    expect(error.message).toMatch(new RegExp(`Install ${name}\\..*--unconfined`));
    expect([calls(), box.has(".loopfile/runs")]).toEqual([[], false]);

    const { exit: unconfinedExit, stderr } = box.run(["run", "--agent", host, "--unconfined"]);
    expect(unconfinedExit).toBe(0);
    expect(stderr.split("\n")[0]).toContain("write wherever you can");
  });

  test.each(["claude", "codex", "gemini", "copilot"])(
    "%s does not begin if bubblewrap fails",
    (host) => {
      const { box, run } = standIn(host);
      box.write({
        "../bin/bwrap": "#!/bin/sh\necho 'No permissions to create a namespace' >&2; exit 1",
      });
      expect(run().error.message).toContain("No permissions to create a namespace");
    },
  );
});
