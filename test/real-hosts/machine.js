// A project beside a fresh home, in which one pinned host runs with nothing of this machine's.
import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, symlinkSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { plan, task } from "../support/plans.js";
import { CLI, PATIENCE_MS, Sandbox } from "../support/sandbox.js";
import { COPIES, PROGRAMS, SETUPS } from "./copies.js";
import { startModel } from "./model.js";

/** Both are removed when the test ends. */
export async function hostMachine(host, files, script) {
  if (String(Object.keys(networkInterfaces())) !== "lo")
    throw new Error("Not isolated. Run: npm run test:hosts");
  const box = new Sandbox({}, { base: mkdtempSync(join(COPIES, "run-")) });
  for (const folder of ["project", "home", "tmp", "bin"]) mkdirSync(join(box.base, folder));
  const model = await startModel(script);
  onTestFinished(() => {
    model.stop();
    box.remove();
  });
  const setup = SETUPS[host](model.url, box);
  // Neither loopfile nor any agent of this machine is on this path.
  for (const [name, program] of [
    [host, PROGRAMS[host]],
    ["node", process.execPath],
    ["npm", join(dirname(process.execPath), "npm")],
  ])
    symlinkSync(program, join(box.base, "bin", name));
  const own = {
    HOME: `${box.base}/home`,
    TMPDIR: `${box.base}/tmp`,
    PATH: `${box.base}/bin:/usr/bin:/bin:/usr/sbin`,
    SHELL: "/bin/bash",
  };
  box.env = {
    ...Object.fromEntries(
      Object.entries(box.env).filter(([name]) =>
        /^GIT_(?:AUTHOR|COMMITTER|CONFIG_NOSYSTEM)/.test(name),
      ),
    ),
    ...own,
    ...setup.env,
  };
  box.write(
    Object.fromEntries(
      Object.entries(setup.files ?? {}).map(([name, text]) => [`../home/${name}`, text]),
    ),
  );
  box.write(files).commit();

  /** Does not block, since the model answers from this process. */
  const call = (program, args, { cwd = ".", env, input, timeout = PATIENCE_MS } = {}) =>
    new Promise((done) => {
      const child = spawn(program, args, {
        cwd: box.path(cwd),
        env: { ...box.env, PWD: box.path(cwd), ...env },
        timeout,
      });
      const output = { stdout: "", stderr: "" };
      for (const name of ["stdout", "stderr"])
        child[name].on("data", (chunk) => (output[name] += chunk));
      child.stdin.end(input);
      child.on("close", (exit) => done({ exit, ...output }));
    });
  const loopfile = (args, options) => call(process.execPath, [CLI, ...args], options);
  const run = async (flags = [], options = {}) => {
    const { exit, stdout, stderr } = await loopfile(
      ["run", "--json", "--agent", host, ...flags],
      options,
    );
    return { exit, stderr, ...(stdout && JSON.parse(stdout)) };
  };
  return { box, model, call, loopfile, run };
}

/** A plan whose tasks are done once files of their names exist. */
export function planOf(count) {
  return {
    "plan.md": plan(
      ...Array.from({ length: count }, (_, nth) =>
        task(`T${nth + 1}`, "todo", `checks: test -f T${nth + 1}`),
      ),
    ),
  };
}
