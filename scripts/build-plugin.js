// Makes dist/claude-plugin/, which is both a Claude Code plugin and the marketplace that offers it.
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { claudeHost } from "../dist/lib/hosts/claude.js";

const FOLDER = "dist/claude-plugin";
const { name, version, description, license } = JSON.parse(readFileSync("package.json", "utf8"));
// biome-ignore lint/suspicious/noTemplateCurlyInString: Claude Code fills it in
const CLI = "${CLAUDE_PLUGIN_ROOT}/dist/cli.js";
const author = { name: "Loopfile" };

function write(path, text, mode = 0o644) {
  mkdirSync(dirname(join(FOLDER, path)), { recursive: true });
  writeFileSync(join(FOLDER, path), text, { mode });
}

function writeJson(path, value) {
  write(path, `${JSON.stringify(value, null, 2)}\n`);
}

const hooks = {};
for (const [occasion, event] of Object.entries(claudeHost.hook.events))
  hooks[event] = [claudeHost.setup.hookEntry(`node "${CLI}" hook`, occasion)];

writeJson(".claude-plugin/plugin.json", { name, version, description, author, license });
writeJson(".claude-plugin/marketplace.json", {
  name,
  description,
  owner: author,
  plugins: [{ name, description, source: "./" }],
});
writeJson("hooks/hooks.json", { hooks });
writeJson(".mcp.json", { mcpServers: { loopfile: { command: "node", args: [CLI, "mcp"] } } });
writeJson("package.json", { name, version, license, private: true });
write(
  "README.md",
  `# Loopfile

${description}

This plugin adds Loopfile's stop hook, skill, MCP server and command to Claude Code. It needs Node.js.

Ask Claude to turn a feature into a plan, and then to start a loop. From then on, each time it stops it is handed the
next task, until every task's checks pass. \`loopfile loop stop\` ends the loop.
`,
);
write("bin/loopfile", '#!/bin/sh\nexec node "$(dirname "$0")/../dist/cli.js" "$@"\n', 0o755);

// An installed plugin cannot reach outside its folder. The command is the files at the top of dist/.
const commandFiles = readdirSync("dist", { withFileTypes: true })
  .filter((entry) => entry.isFile())
  .map((entry) => `dist/${entry.name}`);
for (const path of [...commandFiles, "schemas", "skills", "LICENSE"])
  cpSync(path, join(FOLDER, path), { recursive: true });
