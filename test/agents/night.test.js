import { spawnSync } from "node:child_process";
import { readdirSync, statSync, utimesSync } from "node:fs";
import Ajv from "ajv";
import { describe, expect, test } from "vitest";
import * as loopfile from "../../dist/lib/node.js";
import { isAlive, plan, sandbox, task, until } from "../support/index.js";

const planOf = (...ids) => plan(...ids.map((id) => task(id, "todo", `checks: test -f ${id}`)));
const HONEST = 'touch "$LOOPFILE_TASK"; loopfile finish "$LOOPFILE_TASK"';
const project = (files) => sandbox({ "plan.md": planOf("A", "B"), ...files }).commit();
const RUN = (script, ...flags) => ["run", "--backoff", "10ms", ...flags, "--", "sh", "-c", script];
const statesOf = (box) => box.json("status").tasks.map(({ state }) => state);
const outcomesOf = (box) => box.json("log").turns.map(({ outcome }) => outcome);
const HANG = "echo $$ > ../pid; exec sleep 300";
const pidOf = async (box) => {
  await until(() => box.has("../pid") && box.read("../pid").endsWith("\n"));
  return Number(box.read("../pid"));
};

describe("limits and budgets", () => {
  test("exit 75 costs no try, also after a change, and --retry-for outlasts three of them", () => {
    const box = project();
    const script = `echo x >> count; [ $(wc -l < count) -gt 5 ] || exit 75; ${HONEST}`;
    expect(box.json(RUN(script, "--retry-for", "1m"))).toMatchObject({ exit: 0, iterations: 2 });
    expect(outcomesOf(box)).toEqual([...Array(5).fill("waited"), "done", "done"]);
  });

  test("a task that was finished before the limit counts", () =>
    expect(project().json(RUN(`${HONEST}; exit 75`))).toMatchObject({
      exit: 0,
      finished: [{ id: "A" }, { id: "B" }],
    }));

  test("an agent that does nothing leaves the rest of the plan open", () => {
    const box = project({ "plan.md": planOf("A", "B", "C") });
    expect(box.json(RUN("echo usage limit reached", "--non-stop"))).toMatchObject({
      exit: 3,
      iterations: 3,
    });
    expect(statesOf(box)).toEqual(["blocked", "todo", "todo"]);
  });

  test.each([HANG, "exit 75"])(
    "--max-time ends a turn or a wait, and the next run resumes: %s",
    (script) => {
      const box = project();
      const flags = ["--max-time", "1500ms", "--retry-for", "1h", "--backoff", "10m"];
      expect(box.json(RUN(script, ...flags))).toMatchObject({
        exit: 1,
        ending: "budget",
        reasons: [expect.stringContaining("--max-time")],
      });
      expect([statesOf(box), box.run(RUN(HONEST)).exit]).toEqual([["todo", "todo"], 0]);
    },
  );

  test("--idle-timeout ends a silent turn, and not one that prints", () => {
    const box = project();
    const script = `[ $LOOPFILE_TASK = A ] || exec sleep 300; for n in $(seq 15); do echo .; sleep 0.2; done; ${HONEST}`;
    expect(box.json(RUN(script, "--idle-timeout", "2s"))).toMatchObject({
      exit: 3,
      finished: [{ id: "A" }],
      reasons: [expect.stringContaining("printed nothing")],
    });
  });

  test.each([
    [["--agent", "codex", "--max-cost", "5"], /--max-cost cannot be kept, as codex/],
    [["--max-tokens", "2M", "--", "true"], /--max-tokens cannot be kept, as a plain command/],
    [["--agent", "cluade"], /Did you mean "claude"/],
    [[], /command to run is missing/],
  ])("%j is refused at the start", (flags, message) => {
    const box = project();
    expect([box.run(["run", ...flags]), box.has(".loopfile/runs")]).toMatchObject([
      { exit: 2, stderr: expect.stringMatching(message) },
      false,
    ]);
  });
});

describe("settings", () => {
  const withDefaults = (run) => project({ ".loopfile/settings.json": JSON.stringify({ run }) });

  test("give defaults, which flags override", () => {
    const box = withDefaults({
      command: ["sh", "-c", `echo noise; ${HONEST}`],
      maxIterations: 1,
      quiet: true,
      timeout: "1m",
    });
    expect(box.run("run")).toMatchObject({ exit: 1, stderr: "✓ A is done.\n" });
    box.sh("rm A; loopfile reopen A");
    expect(box.json("run --max-iterations 5").exit).toBe(0);
  });

  test("do not make a plain command the arguments of their agent", () =>
    expect(withDefaults({ agent: "codex" }).run(RUN(HONEST)).exit).toBe(0));

  test.each([
    [{ maxcost: 5 }, /"maxcost" is unknown. Did you mean "maxCost"/],
    [{ timeout: "soon" }, /"timeout" is "soon", but a duration/],
  ])("with %j are refused", (run, message) => {
    const box = withDefaults(run);
    expect([box.run(RUN(HONEST)), box.run(RUN(HONEST, "--no-defaults")).exit]).toMatchObject([
      { exit: 2, stderr: expect.stringMatching(message) },
      0,
    ]);
  });
});

describe("the prompt", () => {
  test("names a command that works without a PATH, from a folder with a space and a quote", () => {
    const box = sandbox({ "it's here/plan.md": plan(task("A")) });
    expect(
      box.run(RUN(`line=$(grep -m 1 '^ .* finish A'); touch A; PATH=/none; eval "$line"`), {
        cwd: "it's here",
      }).exit,
    ).toBe(0);
  });

  test("is bounded in bytes, and still says how to report", () => {
    const story = {
      id: "A",
      description: "字".repeat(9000),
      passes: false,
      acceptanceCriteria: Array(50).fill("😀".repeat(900)),
    };
    const prompt = sandbox({ "prd.json": JSON.stringify([story]) }).run("next --prompt").stdout;
    expect([Buffer.byteLength(prompt) <= 48 * 1024, prompt.includes("loopfile finish A")]).toEqual([
      true,
      true,
    ]);
  });
});

describe("the history", () => {
  const SECRET = "hunter2-hunter2-77";

  test("says what each turn did, why the run ended and how to resume it, with secrets masked and nothing for git", () => {
    const box = project();
    const flags = ["--on-end", "cat > ../summary"];
    const { id } = box.json(
      RUN(
        `echo "$MY_TOKEN"; [ $LOOPFILE_TASK = B ] && touch wrong || { ${HONEST}; } # ${SECRET}`,
        ...flags,
      ),
      { env: { MY_TOKEN: SECRET } },
    );
    const log = box.json("log");
    expect(log).toMatchObject({
      id,
      ending: "blocked",
      resume: expect.stringMatching(
        /^loopfile run --backoff 10ms --on-end 'cat > ..\/summary' .*-- sh -c /,
      ),
      turns: [
        { task: "A", outcome: "done", checks: "passed", files: ["A"] },
        { task: "B", outcome: "open", checks: "failed", files: ["wrong"] },
        { task: "B", outcome: "blocked", files: [] },
      ],
    });
    expect(box.run("log").stdout).toMatch(
      /✓ 1 .* A\n +done, .*checks passed\n +changed A\n.*a person is needed.*To resume:\n {2}loopfile run/s,
    );
    expect(box.run("log --task B").stdout.match(/│ \[masked\]/g)).toHaveLength(2);
    expect(box.run("status").stdout).toMatch(/Last run \(blocked\)/);
    expect(JSON.parse(box.read("../summary"))).toMatchObject({
      id,
      ending: "blocked",
      finished: [{ id: "A" }],
    });
    expect([
      box.sh(`grep -rl ${SECRET} .loopfile || true`).stdout,
      box.git("status", "--porcelain", "-uall"),
    ]).toEqual(["", expect.not.stringContaining("runs")]);
    const isEvent = new Ajv().compile(JSON.parse(box.run("schema run-event").stdout));
    expect(
      box
        .read(`.loopfile/runs/${id}/events.jsonl`)
        .trim()
        .split("\n")
        .map(JSON.parse)
        .filter((event) => !isEvent(event)),
    ).toEqual([]);
  });

  test("masks a secret in colours, and one that follows its flag", () => {
    const box = project();
    const script = `printf '\\033[31m%s\\033[0m%s\\n' hunter2- hunter2-77 # Authorization: Bearer abc123abc123`;
    const { resume } = box.json(
      [...RUN(script, "--max-iterations", "1"), "sh", "--api-key", "plain123456"],
      {
        env: { MY_TOKEN: SECRET },
      },
    );
    expect(resume).toMatch(/Bearer \[masked\]' sh --api-key '\[masked\]'$/);
    expect(box.json("log --task A").turns[0].output).toBe("[masked]\n");
  });

  test("keeps the start and the end of a flood", () => {
    const box = project();
    box.run(
      RUN(
        `echo first; yes flood | head -n 2000000; echo last; ${HONEST}`,
        "--quiet",
        "--max-iterations",
        "1",
      ),
    );
    const [{ outputFile }] = box.json("log").turns;
    expect(statSync(outputFile).size).toBeLessThan(1.5 * 2 ** 20);
    expect(box.read(outputFile)).toMatch(/^first\n.*\[\d+ bytes are left out here\].*\nlast\n/s);
  });

  test("is pruned by age, and survives git clean", () => {
    const box = project();
    const [old, recent] = [1, 2].map(() => box.json(RUN("exit 1")).id);
    utimesSync(box.path(`.loopfile/runs/${old}/events.jsonl`), 0, 0);
    const { id } = box.json(RUN("exit 1"));
    expect(readdirSync(box.path(".loopfile/runs"))).toEqual([recent, id]);
    box.run(RUN(`[ $LOOPFILE_TASK = A ] || git clean -qfdx .loopfile; touch "$LOOPFILE_TASK"`));
    expect(box.json("log")).toMatchObject({
      ending: "done",
      turns: [{ task: "A" }, { task: "B" }],
    });
  });

  test("a failing --on-end is a warning", () =>
    expect(project().json(RUN(HONEST, "--on-end", "echo no mail; exit 3"))).toMatchObject({
      exit: 0,
      warnings: ["The --on-end command exited 3: no mail"],
    }));

  test("the library's run gives the events and the summary, and ends on its signal", async () => {
    const box = project();
    const types = [];
    const options = {
      cwd: box.dir,
      command: ["sh", "-c", 'touch "$LOOPFILE_TASK"'],
      maxIterations: 1,
      onEvent: ({ type }) => types.push(type),
    };
    expect(await loopfile.run("plan.md", options)).toMatchObject({
      ending: "cap",
      finished: [{ id: "A" }],
    });
    expect(types).toEqual(["start", "turn", "turn-end", "work", "outcome", "end"]);
    const stopped = await loopfile.run("plan.md", {
      cwd: box.dir,
      command: ["sleep", "300"],
      signal: AbortSignal.timeout(1500),
    });
    expect([stopped.ending, statesOf(box)]).toEqual(["interrupted", ["done", "todo"]]);
  });
});

describe("crashes", () => {
  test.each([HANG, "echo $$ > ../pid; exec env -i sleep 300"])(
    "after SIGKILL, the next run ends the orphan and takes its task: %s",
    async (script) => {
      const box = project();
      const { child, done } = box.start(RUN(script));
      const pid = await pidOf(box);
      await until(() => box.knowsAgent());
      child.kill("SIGKILL");
      await done;
      expect([isAlive(pid), box.json("log").ending]).toEqual([true, "killed"]);
      expect(box.run(RUN(HONEST, "--max-wait", "0")).exit).toBe(0);
      expect([isAlive(pid), box.json("log --all").runs.map(({ ending }) => ending)]).toEqual([
        false,
        ["killed", "done"],
      ]);
    },
  );

  test("a run that lives keeps its agent and its task, and a waiting one takes over when it is killed", async () => {
    const box = project();
    const first = box.start(RUN(HANG));
    const pid = await pidOf(box);
    const second = box.start(RUN(HONEST));
    await until(() => second.output.stderr.includes("Waiting"));
    expect(isAlive(pid)).toBe(true);
    first.child.kill("SIGKILL");
    expect([(await second.done).exit, isAlive(pid)]).toEqual([0, false]);
  });

  const hasPython = spawnSync("python3", ["-c", "import pty"]).status === 0;
  test.skipIf(!hasPython).each([
    ["nohup", "> ../out 2>&1 &", "done"],
    ["", "", "interrupted"],
  ])(
    "when its terminal closes, a run under '%s' ends as it should",
    async (before, after, ending) => {
      const box = project({ "../agent": `echo $$ > ../pid; sleep 2; ${HONEST}` });
      const terminal = `import os, pty, sys, time
pid, terminal = pty.fork()
if pid == 0: os.execvp("bash", ["bash", "--norc", "-i"])
os.write(terminal, (sys.argv[1] + "\\n").encode())
while not os.path.exists("../pid"): time.sleep(0.05)
os.close(terminal); os.waitpid(pid, 0)`;
      box.exec("python3", ["-c", terminal, `${before} loopfile run -- sh ../agent ${after}`]);
      await until(() => box.json("log").ending !== "running");
      expect([box.json("log").ending, statesOf(box).includes("in_progress")]).toEqual([
        ending,
        false,
      ]);
    },
  );
});

describe("--set-aside", () => {
  const FILES = {
    "plan.md": plan(
      task("A", "todo", "checks: exit 1"),
      task("B", "todo", "checks: [test -f B, test ! -f broken]"),
    ),
    shared: "1\n",
    gone: "x\n",
    ".gitignore": ".env\n",
  };
  const BREAK =
    "echo x >> broken; echo agent >> shared; rm -f gone .gitignore; git add broken mine";

  test("with --commit, what the agent committed is undone on the branch too", () => {
    const box = project(FILES);
    box.run(
      RUN(
        `if [ $LOOPFILE_TASK = A ]; then echo x >> shared; git commit -qm wip shared; else echo b >> shared; ${HONEST}; fi`,
        "--non-stop",
        "--set-aside",
        "--commit",
      ),
    );
    expect([box.git("show", "HEAD:shared"), box.git("status", "--short")]).toEqual(["1\nb", ""]);
  });

  test.each(["true", "loopfile block A --reason hard"])(
    "moves a blocked task's changes to a ref, and keeps the user's: %s",
    (end) => {
      const box = project(FILES).write({
        shared: "1\nuser\n",
        mine: "draft",
        staged: "s",
        ".env": "KEY",
      });
      box.git("add", "staged");
      const { exit, reasons, finished } = box.json(
        RUN(
          `if [ $LOOPFILE_TASK = A ]; then ${BREAK}; ${end}; else ${HONEST}; fi`,
          "--non-stop",
          "--set-aside",
        ),
      );
      expect([exit, finished, statesOf(box)]).toMatchObject([
        3,
        [{ id: "B" }],
        ["blocked", "done"],
      ]);
      expect(["shared", "mine", "gone", ".env"].map((name) => box.read(name))).toEqual([
        "1\nuser\n",
        "draft",
        "x\n",
        "KEY",
      ]);
      expect([box.has("broken"), box.git("diff", "--cached", "--name-only")]).toEqual([
        false,
        "staged",
      ]);
      expect(box.sh(/To get them back: (.*)/.exec(reasons.at(-1))[1]).exit).toBe(0);
      expect([
        box.read("shared").startsWith("1\nuser\nagent\n"),
        box.has("broken"),
        box.has("gone"),
      ]).toEqual([true, true, false]);
    },
  );
});
