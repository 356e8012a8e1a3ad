import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { plan, ROOT, sandbox, task, until } from "../support/index.js";

const THREE = plan(
  task("A", "done"),
  task("B", "blocked", "blocking_reason: no key"),
  task("C", "todo", "depends_on: B"),
);

test("next prints the id alone, and everything else on standard error", () => {
  const box = sandbox({ "a.md": plan(task("A", "Todo")), "b.md": plan(task("B", "done")) });
  expect(box.run("next a.md")).toMatchObject({
    exit: 0,
    stdout: "A\n",
    stderr: expect.stringContaining("a.md:11:9: warning"),
  });
  expect(box.run("next b.md").stdout).toBe("WP\n");
  expect(box.run("next b.md a.md").stdout).toBe("a.md#A\n");
});

test("a plan comes from standard input, LOOPFILE_PLAN or a folder above, and reading writes nothing", () => {
  const box = sandbox({
    "plan.md": plan(task("A", "todo", "checks: touch ran")),
    "x.md": plan(task("X")),
    "src/deep/file": "",
    ".git/HEAD": "",
  });
  expect(box.run("next -", { input: plan(task("S")) }).stdout).toBe("S\n");
  expect(box.run("next", { env: { LOOPFILE_PLAN: "x.md" } }).stdout).toBe("X\n");
  expect(box.json("next", { cwd: "src/deep" }).task.path).toBe("../../plan.md");
  for (const line of ["validate", "status", "check-done --verified", "next --prompt"])
    box.run(line);
  expect(readdirSync(box.dir).sort()).toEqual([".git", "plan.md", "src", "x.md"]);
});

test("a diagnostic shows its place, its line and a mend", () => {
  const { exit, stdout } = sandbox({ "plan.md": plan(task("A", "dnoe")) }).run("validate");
  expect(exit).toBe(1);
  expect(stdout).toMatch(
    /^plan\.md:11:9: error \[unknown-status\] .*Did you mean "done"\?\n {3}11 │ status: dnoe\n {6}│ {9}\^{4}\n/,
  );
});

test("status shows the bar, the states and the chain to what is stuck", () => {
  const { exit, stdout } = sandbox({ "plan.md": THREE }).run("status");
  expect(exit).toBe(0);
  expect(stdout).toMatch(
    /█{10}░{20} 1\/3 done[\s\S]*C → B, which is blocked: no key[\s\S]*Blocked \(1\)/,
  );
});

test("status shows a state file that holds no tasks", () => {
  const box = sandbox({
    "ralph-loop.local.md": "---\niteration: 2\nmax_iterations: 9\n---\nGo on.\n",
  });
  expect(box.run("status ralph-loop.local.md")).toMatchObject({
    exit: 0,
    stdout: expect.stringContaining("iteration 2 of 9"),
  });
});

test("a title cannot break out of a Mermaid label", () => {
  const { stdout } = sandbox({
    "plan.md": plan(
      task("end", "todo", `title: '"] --> x <b>'`),
      task("B", "todo", "depends_on: end"),
    ),
  }).run("status --graph");
  expect(stdout).toContain(
    'p0t0["end: #34;#93; --#62; x #60;b#62;"]:::todo\n  p0t1["B"]:::todo\n  p0t0 --> p0t1',
  );
});

test("status --watch follows the plan, and ends when it is done", async () => {
  const box = sandbox({ "plan.md": plan(task("A")) });
  const { output, done } = box.start("status --watch");
  await until(() => output.stdout.includes("0/1 done"));
  box.run("finish A");
  expect(await done).toMatchObject({ exit: 0, stdout: expect.stringContaining("1/1 done") });
});

test("the prompt is whole, and does not grow with the plan", () => {
  const promptFor = (count) => {
    const others = Array.from({ length: count }, (_, n) => task(`T${n}`));
    return sandbox({
      "plan.md": plan(`${task("A", "todo", "checks: npm test")}Do it well.\n\n`, ...others),
      "AGENTS.md": "",
    }).run("next --prompt").stdout;
  };
  expect(promptFor(2000)).toBe(promptFor(1));
  expect(promptFor(1)).toMatch(
    /Do it well[\s\S]*AGENTS\.md[\s\S]*npm test[\s\S]*loopfile finish A plan\.md[\s\S]*loopfile block A/,
  );
});

test.each(['"a b"', '"$(touch pwned)"', '"-x"', `"it's"`])(
  "the prompt's command works for the id %s",
  (id) => {
    const box = sandbox({ "plan.md": plan(task(id)) });
    const prompt = box.run("next --prompt").stdout;
    box.sh(/^ +(?<command>loopfile finish .*)/m.exec(prompt).groups.command);
    expect(box.run("check-done").exit).toBe(0);
    expect(box.has("pwned")).toBe(false);
  },
);

test("control characters from a file never reach the terminal", () => {
  const box = sandbox({
    "plan.md": plan(task('"A\\e[2J"', "Todo", 'title: "\\e]0;x\\a \\x9b \\u202e"'), "\u001b[31m\n"),
  });
  for (const line of [
    "validate",
    "status",
    "status --graph",
    "check-done",
    "next",
    "next --prompt",
    "next --json",
    "finish \u001b",
  ]) {
    const { stdout, stderr } = box.run(line);
    expect(
      [...(stdout + stderr)].filter((each) => "\u001b\u0007\u009b\u202e".includes(each)),
      line,
    ).toEqual([]);
  }
});

test.skipIf(process.platform !== "linux")(
  "colour is for a terminal, unless NO_COLOR is set",
  (context) => {
    const box = sandbox({ "plan.md": THREE });
    const inTerminal = (env) =>
      box.exec("script", ["-qec", "loopfile status", "/dev/null"], {
        env: { TERM: "xterm", ...env },
      });
    if (inTerminal().exit === null) context.skip("there is no script command");
    const COLOUR = "\u001b[";
    expect(inTerminal().stdout).toContain(COLOUR);
    expect(inTerminal({ NO_COLOR: "1" }).stdout).not.toContain(COLOUR);
    expect(box.run("status").stdout).not.toContain(COLOUR);
  },
);

test("a closed pipe is no error", () => {
  const box = sandbox({
    "plan.md": plan(...Array.from({ length: 9000 }, (_, n) => task(`T${n}`))),
  });
  expect(box.sh("set -o pipefail; loopfile status --all | head -1")).toMatchObject({
    exit: 0,
    stderr: "",
  });
});

test.skipIf(process.platform !== "linux")(
  "a result that cannot be written is an internal fault, and never done or ready",
  () => {
    expect(sandbox({ "plan.md": plan(task("A")) }).sh("check-done > /dev/full").exit).toBe(70);
  },
);

test.each([
  ["nxet", /Did you mean "next"/],
  ["next --promt", /Did you mean "--prompt"/],
  ["next plna.md", /Did you mean "plan.md"/],
  ["next --format wrkplan", /Did you mean "workplan"/],
  ["next --now soon", /"soon"/],
  ["next /dev/zero", /32 MiB/],
  ["next --worker", /needs a value/],
  ["block A --reason --worker", /needs a value/],
  ["finish", /ID is missing/],
  ["finish a", /Did you mean "A"/],
  ["add two words here", /one argument too many/],
  ["start A -", /Standard input/],
  ["run plan.md", /after "--"/],
  ["queue evnt", /Did you mean "queue event"/],
  ["schema tasks-loop", /Did you mean "task-loop"/],
])("%s is a clear error with exit 2", (line, message) => {
  const { exit, stderr } = sandbox({ "plan.md": plan(task("A")) }).run(line);
  expect(exit).toBe(2);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n +at /);
});

test("init names the folder in which checks will run, if that is another", () => {
  const box = sandbox({ "try/.keep": "" }).commit();
  expect(box.run("init", { cwd: "try" }).stdout).toContain(`Checks run in ${box.dir},`);
  expect(box.run("init").stdout).not.toContain("Checks run in");
});

describe("help", () => {
  const listedIn = (text) =>
    [...text.matchAll(/^ {2}(?<name>[a-z-]+) {2,}[A-Z]/gm)].map(({ groups }) => groups.name);

  test("every command has --json and an example", () => {
    const box = sandbox();
    const commands = listedIn(box.run("--help").stdout).flatMap((name) =>
      ["loop", "queue", "team"].includes(name)
        ? listedIn(box.run([name, "--help"]).stdout).map((sub) => `${name} ${sub}`)
        : name,
    );
    expect(commands.length).toBeGreaterThan(45);
    for (const name of commands)
      expect(box.run(`${name} --help`), name).toMatchObject({
        exit: 0,
        stdout: expect.stringMatching(new RegExp(`--json[\\s\\S]*Example\\n.*loopfile ${name}`)),
      });
  });

  test("the six commands that a newcomer needs come first, and none stands twice", () => {
    const names = listedIn(sandbox().run("--help").stdout);
    expect(names.slice(0, 6).join(" ")).toBe("init add next finish check-done run");
    expect(names).toEqual([...new Set(names)]);
  });

  test("schema prints the published file", () => {
    const box = sandbox();
    const published = readdirSync(`${ROOT}/schemas`).filter((file) =>
      file.endsWith(".schema.json"),
    );
    const names = box.json("schema").schemas;
    expect(names.map((name) => `${name}.schema.json`)).toEqual(published.sort());
    expect(JSON.parse(box.run("schema task-loop").stdout).title).toBe("Task loop");
    for (const name of names)
      expect(box.run(["schema", name]).stdout, name).toBe(
        readFileSync(`${ROOT}/schemas/${name}.schema.json`, "utf8"),
      );
  });
});

test("a linked folder is read, and a loop of links ends", () => {
  const box = sandbox({
    "tasks/completed/a.md": "---\n---\n",
    "tasks/pending/.keep": "",
    "epic/x.md": "---\n---\n",
    "more/b.md": plan(task("B")),
    "workplans/.keep": "",
  });
  box.sh(
    "ln -s ../../epic tasks/pending/epic; ln -s . epic/again; ln -s ../more workplans/more; ln -s . more/again",
  );
  expect(box.run("next tasks").stdout).toBe("x\n");
  expect(box.run("next workplans").stdout).toBe("B\n");
});

test("a verdict comes with the first few diagnostics, and validate with all", () => {
  const box = sandbox({
    "plan.md": plan(
      ...Array.from({ length: 30 }, (_, n) => task(`T${n}`, n < 29 ? "Todo" : "tood")),
    ),
  });
  expect(box.run("next").stderr).toMatch(/^plan\.md:\d+:9: error[\s\S]*And 20 more/);
  expect(box.run("validate").stdout.match(/^plan\.md:/gm).length).toBe(30);
});

test("every command takes --worker", () =>
  expect(sandbox().run("queue add x --state q.md --worker ann").exit).toBe(0));

test("a task file that is a link to nothing makes the tree invalid", () => {
  const box = sandbox({ "tasks/completed/a.md": "---\n---\n" });
  box.sh("ln -s nowhere tasks/completed/b.md");
  expect(box.run("check-done")).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining("b.md: it does not exist"),
  });
});
