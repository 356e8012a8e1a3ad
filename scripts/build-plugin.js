// Makes dist/claude-plugin/, which is both a Claude Code plugin and the marketplace that offers it.
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { claudeHost } from "../dist/lib/hosts/claude.js";

const FOLDER = "dist/claude-plugin";
const { name, version, description, license } = JSON.parse(readFileSync("package.json", "utf8"));
// biome-ignore lint/suspicious/noTemplateCurlyInString: Claude Code fills it in
const CLI = "${CLAUDE_PLUGIN_ROOT}/dist/cli.js";
const author = { name: "Loopfile" };
const hooks = Object.entries(claudeHost.hook.events).map(([occasion, event]) => [
  event,
  [claudeHost.setup.hookEntry(`node "${CLI}" hook`, occasion)],
]);

const files = {
  ".claude-plugin/plugin.json": { name, version, description, author, license },
  ".claude-plugin/marketplace.json": {
    name,
    description,
    owner: author,
    plugins: [{ name, description, source: "./" }],
  },
  "hooks/hooks.json": { hooks: Object.fromEntries(hooks) },
  ".mcp.json": { mcpServers: { loopfile: { command: "node", args: [CLI, "mcp"] } } },
  "package.json": { name, version, license, private: true },
  "bin/loopfile": '#!/bin/sh\nexec node "$(dirname "$0")/../dist/cli.js" "$@"\n',
};
const built = readdirSync("dist", { withFileTypes: true }).flatMap((entry) =>
  entry.isFile() ? `dist/${entry.name}` : [],
);
for (const [path, content] of Object.entries(files)) {
  mkdirSync(dirname(join(FOLDER, path)), { recursive: true });
  const isScript = typeof content === "string";
  writeFileSync(join(FOLDER, path), isScript ? content : `${JSON.stringify(content, null, 2)}\n`, {
    mode: isScript ? 0o755 : 0o644,
  });
}
// An installed plugin cannot reach outside its folder.
for (const path of [...built, "schemas", "skills", "LICENSE"])
  cpSync(path, join(FOLDER, path), { recursive: true });
