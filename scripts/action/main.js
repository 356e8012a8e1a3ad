// The GitHub action. action.yml hands it the inputs as environment variables, so no shell reads them.
import { spawnSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { fetchBase } from "./history.js";
import { install } from "./install.js";
import { expandPaths } from "./paths.js";

const { env } = process;
const linesOf = (input = "") => input.split(/\r?\n/).filter((line) => line !== "");
const flagIf = (input, flag) => (input === "true" ? [flag] : []);

const folder = install(fileURLToPath(new URL("../..", import.meta.url)));
const picomatch = createRequire(join(folder, "package.json"))("picomatch/posix.js");

function fail(message) {
  console.log(`::error::${message.replace(/[%\r\n]|#(?=#\[)/g, encodeURIComponent)}`);
  process.exitCode = 1;
}

function loopfile(args, paths, output) {
  return spawnSync(process.execPath, [join(folder, "dist/cli.js"), ...args, "--", ...paths], {
    stdio: ["ignore", output, "inherit"],
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
  });
}

function check(args, paths) {
  const { status } = loopfile([...args, "--reporter=github"], paths, "inherit");
  if (status !== 0) process.exitCode = 1;
}

function audit(args, paths) {
  const { status, stdout } = loopfile(["audit", ...args, "--reporter=markdown"], paths, "pipe");
  console.log(stdout);
  if (env.GITHUB_STEP_SUMMARY) appendFileSync(env.GITHUB_STEP_SUMMARY, stdout);
  if (status === 1) fail("The audit has found a task that is weakened or has regressed.");
  else if (status !== 0) fail("The audit could not run.");
}

/**
 * A pull request's base is taken by its branch. The commit in the event can be older than the one
 * that GitHub merged the pull request into, and others' changes would then count as its own.
 */
function baseRevision() {
  if (env.GUARD_BASE === "none") return undefined;
  return env.GUARD_BASE || (env.GITHUB_BASE_REF && `origin/${env.GITHUB_BASE_REF}`);
}

function compareWith(revision) {
  let base;
  try {
    base = fetchBase(revision);
  } catch (error) {
    const advice = "Check out with fetch-depth: 0, or set guard-base to another commit or to none.";
    fail(`The base "${revision}" could not be fetched. ${advice}\n${error.message}`);
    return;
  }
  console.log(`Comparing with ${base}.`);
  const paths = expandPaths(linesOf(env.PLAN_PATHS), picomatch, base);
  const since = [`--base=${base}`, ...linesOf(env.ACCEPT).map((name) => `--accept=${name}`)];
  check(["guard", ...since, ...flagIf(env.GUARD_STRICT, "--strict")], paths);
  audit([...since, ...flagIf(env.VERIFY, "--verify")], paths);
  return base;
}

const paths = expandPaths(linesOf(env.PLAN_PATHS), picomatch);
check(["validate", ...flagIf(env.STRICT, "--strict")], paths);
const revision = baseRevision();
// The audit comes before verify, which changes receipts.
const base = revision && compareWith(revision);
if (env.VERIFY === "true") check(["verify", ...(base ? [`--base=${base}`] : [])], paths);
