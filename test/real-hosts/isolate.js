// Installs the pinned hosts, and runs their tests in a network namespace that has only loopback.
// Usage: node test/real-hosts/isolate.js [arguments for vitest]
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { COPIES, NETWORK_ADDRESS, VERSIONS } from "./copies.js";

const PATH = `${dirname(process.execPath)}:/usr/sbin:/usr/bin:/sbin:/bin`;
const { NO_COLOR, LOOPFILE_TEST_NO_SKIPS } = process.env;
const isolated = (words, stdio) =>
  spawnSync(
    "unshare",
    [
      "--net",
      ...(process.getuid?.() === 0 ? [] : ["--map-root-user"]),
      "sh",
      "-c",
      `ip link set lo up && ip address add ${NETWORK_ADDRESS}/32 dev lo && exec "$@"`,
      "sh",
      ...words,
    ],
    {
      stdio,
      env: { PATH, HOME: COPIES, LOOPFILE_TEST_HOSTS: COPIES, NO_COLOR, LOOPFILE_TEST_NO_SKIPS },
    },
  );

const trial = isolated(["true"], "pipe");
if (trial.status !== 0) {
  const cause = trial.error?.message ?? String(trial.stderr).trim();
  console.error(
    `The host tests did not run: they need Linux, unshare and ip to cut the hosts off from the network. ${cause}`,
  );
  process.exit(process.env.CI ? 1 : 0);
}

const manifestOf = (name) => join(COPIES, "node_modules", name, "package.json");
const isInstalled = ([name, version]) =>
  existsSync(manifestOf(name)) &&
  JSON.parse(readFileSync(manifestOf(name), "utf8")).version === version;
if (!Object.entries(VERSIONS).every(isInstalled)) {
  mkdirSync(COPIES, { recursive: true });
  writeFileSync(
    join(COPIES, "package.json"),
    JSON.stringify({ private: true, dependencies: VERSIONS }),
  );
  // No code of theirs runs before it is cut off from the network.
  const { status } = spawnSync(
    "npm",
    ["install", "--prefix", COPIES, "--ignore-scripts", "--no-audit", "--no-fund"],
    {
      stdio: "inherit",
    },
  );
  if (status !== 0) process.exit(1);
}
const vitest = [
  process.execPath,
  "node_modules/vitest/vitest.mjs",
  "run",
  "--project",
  "real-hosts",
  ...process.argv.slice(2),
];
process.exit(isolated(vitest, "inherit").status ?? 1);
