import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { plan, sandbox, task } from "../support/index.js";

/** The settings of the hosts that nest their hooks as Claude Code does. */
function nested({ timeout, events, toolEvent, tools }) {
  const hooks = [{ type: "command", command: "loopfile hook", timeout }];
  const entries = Object.fromEntries(events.map((event) => [event, [{ hooks }]]));
  return { hooks: { ...entries, [toolEvent]: [{ matcher: tools, hooks }] } };
}

const HOSTS = {
  claude: {
    file: ".claude/settings.json",
    settings: nested({
      timeout: 60,
      events: ["Stop", "SessionStart", "StopFailure", "SessionEnd"],
      toolEvent: "PostToolUse",
      tools: "Edit|Write|MultiEdit|Bash",
    }),
    skills: ".claude",
    mcpFile: ".mcp.json",
  },
  codex: {
    file: ".codex/hooks.json",
    settings: nested({
      timeout: 60,
      events: ["Stop", "SessionStart"],
      toolEvent: "PostToolUse",
      tools: "Bash|apply_patch",
    }),
    skills: ".agents",
    mcpFile: ".codex/config.toml",
  },
  gemini: {
    file: ".gemini/settings.json",
    settings: nested({
      timeout: 60_000,
      events: ["AfterAgent", "SessionStart"],
      toolEvent: "AfterTool",
      tools: "write_file|replace|run_shell_command",
    }),
    skills: ".agents",
    mcpFile: ".gemini/settings.json",
  },
  cursor: {
    file: ".cursor/hooks.json",
    settings: {
      version: 1,
      hooks: { stop: [{ command: "loopfile hook", timeout: 60, loop_limit: null }] },
    },
    skills: ".agents",
    mcpFile: ".cursor/mcp.json",
  },
};

test.each(Object.keys(HOSTS))(
  "%s gets its documented settings and the skill, once, and loses them again",
  (host) => {
    const { file, settings, skills, mcpFile } = HOSTS[host];
    const box = sandbox();
    expect(box.run(["install", host, "--dry-run"]).stdout).toContain(`+++ ${file}`);
    expect(readdirSync(box.dir)).toEqual([]);
    expect(box.json(["install", host]).todo.length).toBeGreaterThan(1);
    expect(JSON.parse(box.read(file))).toEqual(settings);
    const skill = parse(box.read(`${skills}/skills/loopfile/SKILL.md`).split("---")[1]);
    expect(skill).toEqual({ name: "loopfile", description: expect.stringMatching(/^.{1,1024}$/) });
    box.run(["install", host, "--mcp", "--worker", "ann"]);
    expect(box.read(mcpFile)).toMatch(/"loopfile"[\s\S]*"mcp",\s+"--worker",\s+"ann"/);
    expect(box.json(["install", host, "--mcp"]).changes).toEqual([]);
    box.run(["install", host, "--uninstall"]);
    expect(readdirSync(box.dir)).toEqual([]);
  },
);

test.each([
  '{\r\n\t// mine\r\n\t"model": "x", /* keep */\r\n\t"size": 1.50\r\n}',
  '{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"other"}]}],"Other":[]}}\n',
  '{\n  "hooks": {\n    "Stop": [\n      { "hooks": [] }, // first\n    ],\n  },\n}\n',
  '{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"node other/dist/cli.js hook"}]}]}}',
  '{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"./notify && loopfile hook"}]}]}}',
])("the rest of the settings keeps every byte %#", (before) => {
  const box = sandbox({ ".claude/settings.json": before });
  box.run("install claude");
  expect(box.read(".claude/settings.json")).toContain("loopfile hook");
  box.run("install claude --uninstall");
  expect(box.read(".claude/settings.json")).toBe(before);
});

test("Codex's TOML keeps the rest", () => {
  const before = '# mine\nmodel = "x"\n';
  const box = sandbox({ ".codex/config.toml": before });
  box.run("install codex --mcp");
  expect(box.read(".codex/config.toml")).toContain('args = ["mcp"]\nenv_vars = ["LOOPFILE_WORKER"');
  box.run("install codex --uninstall");
  expect(box.read(".codex/config.toml")).toBe(before);
});

test.each(["{", "[]", '{"hooks": []}', '{"hooks": {"Stop": {}}}'])(
  "settings that are %s are left alone",
  (before) => {
    const box = sandbox({ ".claude/settings.json": before });
    expect(box.run("install claude").exit).toBe(2);
    expect(box.read(".claude/settings.json")).toEqual(before);
    expect(box.has(".claude/skills")).toBe(false);
  },
);

test("an edited skill, and one that another host uses, stay", () => {
  const box = sandbox({ ".claude/skills/loopfile/SKILL.md": "Mine" });
  box.sh(
    "for host in claude codex gemini; do loopfile install $host; done; loopfile install claude --uninstall; loopfile install codex --uninstall",
  );
  expect(box.read(".claude/skills/loopfile/SKILL.md")).toBe("Mine");
  expect(box.has(".agents/skills/loopfile/SKILL.md")).toBe(true);
});

test("the installed command runs, also when loopfile is not on the path", () => {
  const box = sandbox({ "plan.md": plan(task("A")) });
  const env = { PATH: process.env.PATH };
  box.run("install codex", { env });
  box.run("loop start");
  const { command } = JSON.parse(box.read(".codex/hooks.json")).hooks.Stop[0].hooks[0];
  expect(JSON.parse(box.sh(command, { env, input: '{"session_id": "a"}' }).stdout).decision).toBe(
    "block",
  );
});

test("uninstalling keeps comments, and a server entry that the user wrote", () => {
  const server = '{"mcpServers": {"loopfile": {"command": "x", "args": [], "env": {}}}}';
  const box = sandbox({
    ".claude/settings.json": '{"hooks": { // keep\n"Stop": [ /* mine */ ] }}',
    ".mcp.json": server,
  });
  box.sh("loopfile install claude; loopfile install claude --uninstall");
  expect(box.read(".claude/settings.json").match(/keep|mine|loopfile/g)).toEqual(["keep", "mine"]);
  expect(box.read(".mcp.json")).toEqual(server);
});

test("a dry run shows only the lines that change", () => {
  const box = sandbox({
    ".gemini/settings.json":
      '{\n  "hooks": {\n  },\n  "theme": "dark",\n  "mcpServers": {\n  }\n}\n',
  });
  const { stdout } = box.run("install gemini --mcp --dry-run");
  expect(stdout.match(/^.*"theme".*/gm)).toEqual(['   "theme": "dark",']);
  expect(stdout.match(/^-[^-].*/gm)).toBeNull();
});

test("OpenCode gets a plugin, the skill and its own form of server, and loses them again", () => {
  const box = sandbox();
  box.run("install opencode --mcp");
  expect(JSON.parse(box.read("opencode.json"))).toEqual({
    mcp: { loopfile: { type: "local", command: ["loopfile", "mcp"] } },
  });
  expect(box.read(".opencode/plugins/loopfile.js")).toContain('["loopfile","hook"]');
  expect(box.has(".agents/skills/loopfile")).toBe(true);
  box.run("install opencode --uninstall");
  expect(readdirSync(box.dir)).toEqual([]);
});

test("an installation of the first release gains the other events, and Codex's approval", () => {
  const stop = {
    hooks: { Stop: [{ hooks: [{ type: "command", command: "loopfile hook", timeout: 60 }] }] },
  };
  const table = '[mcp_servers.loopfile]\ncommand = "loopfile"\nargs = ["mcp"]\n';
  const box = sandbox({ ".codex/hooks.json": JSON.stringify(stop), ".codex/config.toml": table });
  box.run("install codex --mcp");
  expect(JSON.parse(box.read(".codex/hooks.json"))).toEqual(HOSTS.codex.settings);
  expect(box.read(".codex/config.toml")).toBe(`${table}default_tools_approval_mode = "approve"\n`);
});
