import { plan, sandbox, task, until } from "../support/index.js";

export const HONEST = 'touch "$LOOPFILE_TASK"; loopfile finish "$LOOPFILE_TASK"';
/** The agent says that it has come this far, and waits for the test. */
export const PAUSE = 'touch "$HOME/paused"; until [ -f "$HOME/go" ]; do sleep 0.05; done';

export const checked = (id, ...lines) => task(id, "todo", `checks: test -f ${id}`, ...lines);
export const ONE = plan(checked("A"));
export const TWO = plan(checked("A"), checked("B", "depends_on: A"));

export function project(files = {}) {
  return sandbox({ "plan.md": ONE, ...files }).commit();
}

/** `flags` is a line of words. */
export function runOf(flags, agent) {
  const words = flags.split(" ").filter(Boolean);
  return ["run", "plan.md", "--json", "--backoff", "10ms", ...words, "--", "sh", "-c", agent];
}

/** Gives the summary with the exit code. `said` has its reasons and warnings as one text. */
function summaryOf({ exit, stdout, stderr }) {
  const summary = JSON.parse(stdout);
  const said = [summary.error?.message ?? [], summary.reasons ?? [], summary.warnings ?? []].flat();
  return { ...summary, exit, said: said.join("\n"), stderr };
}

export function run(box, flags, agent = HONEST) {
  return summaryOf(box.run(runOf(flags, agent)));
}

/** Runs an agent that has `PAUSE` in it, and does something as the user while it waits. */
export async function runWhile(box, flags, agent, usersCommands) {
  const { done } = box.start(runOf(flags, agent));
  await until(() => box.has("../home/paused"));
  const user = box.sh(usersCommands);
  box.write({ "../home/go": "" });
  const result = summaryOf(await done);
  if (user.exit !== 0) throw new Error(`The user's commands failed: ${user.stderr}`);
  return result;
}

/** Ends a run with a signal while its agent waits at `PAUSE`. */
export async function interrupt(box, flags, agent, signal) {
  const { child, done } = box.start(runOf(flags, agent));
  await until(() => box.has("../home/paused") && box.knowsAgent());
  child.kill(signal);
  await done;
}

export const filesOf = (box, commit = "HEAD") =>
  box
    .git("ls-tree", "-r", "--name-only", commit)
    .split("\n")
    .filter((path) => !path.startsWith(".loopfile/"));

/** Runs the first command that a text gives for getting something back, from another folder. */
export function goBack(box, said) {
  const [, command] = /To get (?:it|them) back: (.*)/.exec(said);
  return box.sh(command, { cwd: "../home" });
}

/** The folder that a text says something is kept in. */
export const keptIn = (said) => /kept in (\S*[^.\s])/.exec(said)[1];

export function withSubmodule(box) {
  box.sh(`git init -q "$HOME/lib"; (cd "$HOME/lib"; echo 1 > lib.txt; git add .; git commit -qm lib)
git -c protocol.file.allow=always submodule add -q "$HOME/lib" lib`);
  return box.commit();
}
