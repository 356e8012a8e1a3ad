// A global install from git, which is how pre-commit installs a hook, runs this without the dev dependencies.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

if (
  process.env.npm_config_global &&
  !process.env.npm_config_install_links &&
  process.cwd().includes("git-clone")
) {
  console.error(
    "npm would link to a clone that it then deletes. Install again with --install-links.",
  );
  process.exit(1);
}
if (!existsSync("node_modules/esbuild")) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^npm_config_(?:global|prefix|location)/i.test(name),
    ),
  );
  execSync("npm ci --ignore-scripts --include=dev --no-audit --no-fund", {
    env,
    stdio: ["ignore", 2, 2],
  });
}
await import("./build.js");
