// One seeded sequence of accidents on real git and processes. It throws if an invariant is broken.
// Usage: node bench/accidents/sequence.js SEED. TMPDIR has to be a small disk if the script fills it.
import assert from "node:assert/strict";
import { readdirSync, readlinkSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Sandbox } from "../../test/support/sandbox.js";
import {
  findableTokens,
  prepareProject,
  SECRET,
  TOKEN_FUNCTION,
  tokensInCommits,
  tokensInFiles,
} from "./project.js";
import { AGENT_HABITS, MODES, scriptOf, USER_ACTS } from "./script.js";

/** At each step the agent says where it is, and waits to be told what to do. A link needs no disk space. */
const AGENT = `${TOKEN_FUNCTION}
work=work-$LOOPFILE_TASK
for step in begin middle end; do
  signal=$HOME/signals/$$.$step.$LOOPFILE_TASK
  ln -s "$PWD" "$signal"
  while [ -L "$signal" ]; do sleep 0.02; done
  [ ! -f "$HOME/orders/$$.$step" ] || . "$HOME/orders/$$.$step"
done 2>/dev/null
exit 0`;
const WORK = 'mkdir -p "$work"; token > "$work/done"';
const ENDS = {
  finish: 'loopfile finish "$LOOPFILE_TASK"',
  block: 'loopfile block "$LOOPFILE_TASK" --reason stuck',
  nothing: ":",
};
const HONEST = { before: [], after: [], user: null, end: "finish" };
/** The subjects of the commits that Loopfile makes. */
const OWN_COMMITS = "^\\(T[0-9]\\|Set \\|Renew \\|Finish \\|Block \\|Check \\|Change the plan\\)";

class Sequence {
  constructor(box, script) {
    this.box = box;
    this.script = script;
    this.isJobs = script.mode === "jobs";
    this.commits = this.isJobs || MODES[script.mode].includes("--commit");
    this.usersTokens = prepareProject(box, script.mode);
    /** By task, the tokens that lay in its folder when its agent stopped. Only Loopfile can lose those. */
    this.handedOver = new Map();
    this.cancelled = new Set();
    this.hasDropped = false;
    this.log = [];
    box.write({ "../agent.sh": AGENT, "../home/signals/.keep": "", "../home/orders/.keep": "" });
  }

  async play() {
    const exits = [await this.run(this.script.turns, this.script.fault)];
    if (exits[0] === 0) return exits;
    // The user clears up, and starts the same command again.
    rmSync(this.box.path("../ballast"), { force: true });
    this.asUser("git rebase --abort; git merge --abort; git checkout -q main");
    if (this.isJobs) this.asUser("git commit -qm Mine mine");
    this.handedOver.clear();
    return [...exits, await this.run([], null)];
  }

  asUser(command, env = {}) {
    this.log.push(`user: ${command}`);
    return this.box.exec("sh", ["-c", `${TOKEN_FUNCTION}\n${command}`], { env }).exit === 0;
  }

  async run(turns, fault) {
    const { box } = this;
    const flags = [...MODES[this.script.mode], "--backoff", "10ms", "--max-wait", "2s"];
    const args = ["run", "plan.md", ...flags, "--", "sh", box.path("../agent.sh")];
    const { child, done } = box.start(args, { PROJECT: box.dir });
    const state = { turns, fault, child, numbers: new Map(), isOver: false };
    done.then(() => {
      state.isOver = true;
    });
    while (!state.isOver) {
      for (const name of readdirSync(box.path("../home/signals")))
        if (name !== ".keep" && !child.killed) this.answer(name, state);
      await sleep(10);
    }
    const { exit, stdout, stderr } = await done;
    this.log.push(`exit ${exit}\n${stderr}${stdout}`);
    for (const pid of state.numbers.keys()) box.exec("kill", ["-KILL", "--", `-${pid}`]);
    for (const name of readdirSync(box.path("../home/signals")))
      if (name !== ".keep") rmSync(box.path(`../home/signals/${name}`));
    // Git finishes a landing even after the run is killed.
    if (child.killed) await sleep(600);
    assert.ok(child.killed || [0, 1, 2, 3, 4].includes(exit), `The run exited ${exit}.`);
    assert.doesNotMatch(stderr, /internal fault/);
    this.checkInvariants(exit);
    return exit;
  }

  answer(name, { turns, fault, child, numbers }) {
    const [pid, step, task] = name.split(".");
    const signal = this.box.path(`../home/signals/${name}`);
    if (step === "begin") numbers.set(pid, numbers.size);
    // An agent of the killed run before, which this run is about to end.
    if (!numbers.has(pid)) return;
    const turn = (task && turns[numbers.get(pid)]) || HONEST;
    const faultNow = numbers.get(pid) === fault?.turn ? fault : undefined;
    const moment = { task, turn, fault: faultNow, child, signal };
    const commands = this[step](moment);
    if (commands) {
      this.log.push(`agent of ${task}: ${commands.join("; ")}`);
      this.writeIfRoom(`../home/orders/${pid}.${step}`, task ? commands.join("\n") : "");
    }
    // The agent of a killed run is left waiting.
    if (!child.killed) rmSync(signal);
  }

  // The three steps of a turn. Each gives what the agent is to do next.

  begin({ task, turn }) {
    this.requireHandedOver(this.isJobs ? [task] : [...this.handedOver.keys()]);
    return [...turn.before.map((habit) => AGENT_HABITS[habit]), WORK];
  }

  middle({ task, turn, fault, child }) {
    if (turn.user) this.act(turn.user, task);
    if (fault?.kind !== "kill during the turn")
      return [...turn.after.map((habit) => AGENT_HABITS[habit]), ENDS[turn.end]];
    child.kill("SIGKILL");
    return undefined;
  }

  end({ task, fault, child, signal }) {
    this.handedOver.set(task, tokensInFiles(readlinkSync(signal)));
    if (fault?.kind === "full disk") this.fillDisk();
    if (fault?.kind === "kill after the turn") setTimeout(() => child.kill("SIGKILL"), fault.delay);
  }

  act(name, task) {
    const hasWorked = this.asUser(USER_ACTS[name], { TASK: task });
    if (hasWorked && name === "cancel") this.cancelled.add(task);
    if (hasWorked && name === "drop a commit") this.hasDropped = true;
    // No agent works in the user's own tree then, so all that they write there has to stay.
    if (this.isJobs && ["edit", "new file"].includes(name))
      for (const token of tokensInFiles(this.box.dir)) this.usersTokens.add(token);
  }

  writeIfRoom(name, content) {
    try {
      writeFileSync(this.box.path(name), content);
    } catch (error) {
      if (error.code !== "ENOSPC") throw error;
    }
  }

  /** It leaves room for a few files, so that the disk runs full at different steps. */
  fillDisk() {
    this.log.push("the disk is full");
    this.writeIfRoom("../ballast", Buffer.alloc(64 * 2 ** 20));
    this.box.exec("truncate", ["-s", `-${(this.script.fault.delay % 20) * 4096}`, "../ballast"]);
  }

  /** Before an agent may destroy them, the tokens that Loopfile was handed have to be findable. */
  requireHandedOver(tasks) {
    const tokens = tasks.flatMap((task) => this.handedOver.get(task) ?? []);
    for (const task of tasks) this.handedOver.delete(task);
    this.requireFindable(tokens, "Loopfile has lost");
  }

  requireFindable(tokens, what) {
    if (tokens.length === 0) return;
    // A file that is being moved can be missed by one search.
    const first = findableTokens(this.box);
    const missed = tokens.filter((token) => !first.has(token));
    const second = missed.length > 0 ? findableTokens(this.box) : first;
    assert.deepEqual(
      missed.filter((token) => !second.has(token)),
      [],
      what,
    );
  }

  checkInvariants(exit) {
    const { box } = this;
    this.requireFindable([...this.usersTokens], "The user has lost");
    this.requireFindable([...this.handedOver.values()].flat(), "Loopfile has lost");
    assert.ok(!tokensInCommits(box).includes(SECRET), "The secret is in a commit.");

    const own = box.git(
      "log",
      "main",
      "--patch",
      `--grep=${OWN_COMMITS}`,
      "--no-merges",
      "--author=Test",
    );
    assert.doesNotMatch(own, /^\+<<<<<<< /m, "Conflict markers are committed.");
    assert.doesNotMatch(own, /^-token-hotfix/m, "A pulled commit is undone.");
    if (this.isJobs) {
      assert.doesNotMatch(own, /^-token-oops/m, "A commit of the user's is undone.");
      if (this.hasDropped) assert.doesNotMatch(own, /^\+token-oops/m, "A dropped commit is back.");
      for (const task of this.cancelled)
        assert.doesNotMatch(own, new RegExp(`^ +${task}: `, "m"), "A cancelled task has landed.");
    }
    if (exit !== 0) return;
    if (this.commits)
      assert.doesNotMatch(
        box.git("log", "main", "--patch"),
        /^\+token-(notes|edited|staged|stashed)$/m,
        "The run said done with the user's uncommitted work in the history.",
      );
    const proof = "loopfile verify plan.md; check-done plan.md";
    const clone = "rm -rf ../clone ../ballast; git clone -q . ../clone; cd ../clone; ";
    const result = box.sh(this.commits ? clone + proof : `rm -f ../ballast; ${proof}`);
    assert.equal(result.exit, 0, `The run said done, but: ${result.stdout}${result.stderr}`);
  }
}

const script = scriptOf(Number(process.argv[2]));
const box = new Sandbox();
const sequence = new Sequence(box, script);
try {
  console.log(
    JSON.stringify({ mode: script.mode, fault: script.fault?.kind, exits: await sequence.play() }),
  );
} catch (error) {
  console.error(`${JSON.stringify(script)}\n${sequence.log.join("\n")}\n${error.stack}`);
  process.exitCode = 1;
} finally {
  if (!process.env.LOOPFILE_KEEP_SANDBOX) box.remove();
}
process.exit();
