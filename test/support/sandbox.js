import { execFileSync, spawn, spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../..");
/** LOOPFILE_TEST_BUILD names another checkout's build, such as a release that is being recorded. */
export const BUILD = resolve(process.env.LOOPFILE_TEST_BUILD ?? ROOT);
export const CLI = join(BUILD, "dist/cli.js");

// The package's own script would start Node before each run.
export const DENO = [`${ROOT}/node_modules/deno/deno`, `${ROOT}/node_modules/.bin/deno`].find(
  existsSync,
);

/**
 * How long a test waits for one command or one event, on however busy a machine. It is less than
 * the `sleep 300` that stands for a hang, so that waiting for that to end is a failure.
 */
export const PATIENCE_MS = 280_000;

const inherited = Object.entries(process.env).filter(
  ([name]) =>
    !/^(?:LOOPFILE_|GIT_|CLAUDE_|CODEX_|COPILOT_|GITHUB_|NO_COLOR|NODE_EXTRA_CA_CERTS)/.test(name),
);
const IDENTITY = {
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@invalid",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@invalid",
};

/** A folder with a home of its own, in which the built commands run as real processes. */
export class Sandbox {
  constructor(files = {}, parent = undefined, name = "project") {
    this.base = parent?.base ?? realpathSync(mkdtempSync(join(tmpdir(), "loopfile-test-")));
    this.dir = join(this.base, name);
    const bin = join(this.base, "bin");
    this.env = {
      ...Object.fromEntries(inherited),
      ...IDENTITY,
      HOME: join(this.base, "home"),
      GIT_CONFIG_NOSYSTEM: "1",
      PATH: bin + delimiter + process.env.PATH,
    };
    if (parent) return;
    for (const folder of [this.dir, bin, this.env.HOME]) mkdirSync(folder);
    symlinkSync(CLI, join(bin, "loopfile"));
    symlinkSync(join(BUILD, "dist/check-done.js"), join(bin, "check-done"));
    this.write(files);
  }

  path(name) {
    return resolve(this.dir, name);
  }

  write(files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), content, {
        mode: String(content).startsWith("#!") ? 0o755 : 0o644,
      });
    }
    return this;
  }

  read(name) {
    return readFileSync(this.path(name), "utf8");
  }

  has(name) {
    return existsSync(this.path(name));
  }

  exec(program, args, { env, cwd = ".", ...options } = {}) {
    const result = spawnSync(program, args, {
      cwd: this.path(cwd),
      env: { ...this.env, ...env },
      encoding: "utf8",
      timeout: PATIENCE_MS,
      maxBuffer: 2 ** 28,
      ...options,
    });
    // Without an exit code, a command that hangs would pass for one that fails.
    if (result.error?.code === "ETIMEDOUT" && options.timeout === undefined) {
      throw new Error(`This did not end: ${program} ${args.join(" ")}\n${result.stderr}`);
    }
    return { exit: result.status, stdout: result.stdout, stderr: result.stderr };
  }

  /** `args` is a list, or a line of words without spaces in them. */
  run(args, options) {
    return this.exec(process.execPath, [CLI, ...wordsOf(args)], options);
  }

  json(args, options) {
    const words = wordsOf(args);
    const endOfFlags = words.includes("--") ? words.indexOf("--") : words.length;
    const { exit, stdout } = this.run(words.toSpliced(endOfFlags, 0, "--json"), options);
    return { exit, ...JSON.parse(stdout) };
  }

  sh(script, options) {
    return this.exec("bash", ["-ec", script], options);
  }

  start(args, env = {}) {
    const child = spawn(process.execPath, [CLI, ...wordsOf(args)], {
      cwd: this.dir,
      env: { ...this.env, ...env },
    });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"])
      child[name].on("data", (chunk) => (output[name] += chunk));
    return {
      child,
      output,
      done: new Promise((done) => child.on("close", (exit) => done({ exit, ...output }))),
    };
  }

  /** Whether a run has noted its agent's process. An agent can be at work a moment before that. */
  knowsAgent() {
    const folder = ".loopfile/running";
    return (
      this.has(folder) &&
      readdirSync(this.path(folder)).some((name) =>
        this.read(`${folder}/${name}`).includes('"pid"'),
      )
    );
  }

  git(...args) {
    return execFileSync("git", args, {
      cwd: this.dir,
      env: this.env,
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  }

  commit() {
    if (!this.has(".git")) this.git("init", "--quiet", "--initial-branch", "main");
    this.git("add", "--all");
    this.git("commit", "--quiet", "--allow-empty", "--message", "Change");
    return this;
  }

  worktree(name) {
    this.git("worktree", "add", "--quiet", "-b", name, `../${name}`);
    return new Sandbox({}, this, name);
  }

  /** A clone of a bare copy of this repository, which is made on the first call. */
  clone(name) {
    if (!this.has("../origin.git")) this.git("clone", "--quiet", "--bare", ".", "../origin.git");
    this.git("clone", "--quiet", "../origin.git", `../${name}`);
    return new Sandbox({}, this, name);
  }

  remove() {
    rmSync(this.base, { recursive: true, force: true });
  }
}

function wordsOf(args) {
  return typeof args === "string" ? args.split(" ") : args;
}

export async function until(isMet) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!isMet()) {
    if (Date.now() > deadline) throw new Error(`This never came true: ${isMet}`);
    await new Promise((done) => setTimeout(done, 20));
  }
}

export function isAlive(pid) {
  const state = spawnSync("ps", ["-o", "stat=", "-p", String(pid).trim()], { encoding: "utf8" });
  if (state.error)
    return (
      existsSync(`/proc/${Number(pid)}`) &&
      !/\) Z/.test(readFileSync(`/proc/${Number(pid)}/stat`, "utf8"))
    );
  return /^[^Z]/.test(state.stdout.trim());
}
