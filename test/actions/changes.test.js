import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { FORMATS } from "../../src/checker/formats/registry.ts";
import { parse } from "../../src/index.ts";
import * as loopfile from "../../src/node.ts";
import {
  finishUntilTimeout,
  isAlive,
  plan,
  sandbox,
  seeded,
  task,
  until,
} from "../support/index.js";
import { LAYOUTS, layOut } from "../support/plans.js";

const ENCODINGS = {
  plain: { encode: (text) => Buffer.from(text), decode: (bytes) => bytes.toString() },
  windows: {
    encode: (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`),
    decode: (bytes) => bytes.toString().slice(1).replaceAll("\r\n", "\n"),
  },
  wide: {
    encode: (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
    decode: (bytes) => bytes.toString("utf16le").slice(1),
  },
};
const hostile = fc
  .oneof(
    fc.string({ unit: "binary", minLength: 1 }),
    fc
      .array(
        fc.constantFrom(
          "\n",
          "\r",
          "```",
          "```task\nid: Z\nstatus: done\n```",
          "- [ ] x",
          "\nStatus: done",
          "[x] ",
          "* ",
          "<!--",
          "-->",
          "---",
          "# ",
          '"',
          "'",
          "\\",
          ": ",
          "}",
          "`",
          "a",
          "    ",
        ),
        { minLength: 1 },
      )
      .map((parts) => parts.join("")),
  )
  .map((text) => `x${text}`);
const idAndState = ({ id, state }) => ({ id, state });
const statesIn = (box, name) => box.json(["status", name]).tasks.map(idAndState);

describe.each(Object.keys(LAYOUTS))("%s", (format) => {
  test("a change leaves the file valid, every other task as it was, and all other bytes equal", async () => {
    const TARGETS = { start: "in_progress", finish: "done", block: "blocked", cancel: "cancelled" };
    const box = sandbox();
    let round = 0;
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.boolean(), { maxLength: 4 }),
        fc.constantFrom(...Object.keys(TARGETS)),
        fc.constantFrom(...Object.keys(ENCODINGS)),
        hostile,
        async (before, verb, encoding, reason) => {
          const { name, text, items } = layOut(format, [...before, false, false]);
          const { encode, decode } = ENCODINGS[encoding];
          round += 1;
          const cwd = box.path(String(round));
          box.write({ [join(cwd, name)]: encode(text) });
          const id = `T${before.length + 1}`;
          const change = { ...loopfile }[verb];
          const { counts } = await loopfile.checkDone(name, { cwd });
          await change(id, name, { cwd, reason });

          const bytes = readFileSync(`${cwd}/${name}`);
          const [head, tail] = text.split(items[before.length]);
          const after = decode(bytes);
          expect(after.slice(0, head.length)).toEqual(head);
          expect(after.slice(-tail.length)).toEqual(tail);
          expect(encode(after)).toEqual(bytes);
          const others = (content) =>
            parse(content, { path: name })
              .tasks.filter((each) => each.id !== id)
              .map(({ line, description, ...rest }) => rest);
          expect(others(after)).toEqual(others(text));
          const expected = {
            ...counts,
            todo: counts.todo - 1,
            [TARGETS[verb]]: counts[TARGETS[verb]] + 1,
          };
          expect(await loopfile.checkDone(name, { cwd })).toMatchObject({
            verdict: "ready",
            counts: expected,
          });
          expect((await change(id, name, { cwd, reason })).changed).toBe(false);
          await loopfile.reopen(id, name, { cwd });
          expect(decode(readFileSync(`${cwd}/${name}`))).toBe(text);
        },
      ),
      seeded(60),
    );
  });

  test("whatever a title and a description hold, add makes exactly one task", async () => {
    const { name, text } = layOut(format, [true, true]);
    const box = sandbox();
    await fc.assert(
      fc.asyncProperty(hostile, hostile, async (title, description) => {
        box.write({ [name]: text });
        const { id } = await loopfile.add({ title, description }, name, { cwd: box.dir });
        const { tasks, diagnostics } = parse(box.read(name), { path: name });
        expect(tasks.filter((each) => !each.optional).map(idAndState)).toEqual([
          { id: "T1", state: "done" },
          { id: "T2", state: "done" },
          { id, state: "todo" },
        ]);
        expect(diagnostics.filter(({ code }) => code !== "json-extension")).toEqual([]);
        expect((await loopfile.add({ title, description }, name, { cwd: box.dir })).changed).toBe(
          false,
        );
      }),
      seeded(80),
    );
  });
});

test.each(FORMATS.flatMap(({ name, defaultPath }) => (defaultPath ? name : [])))(
  "init, add and every move work on %s",
  async (format) => {
    const box = sandbox();
    const { path } = box.json(`init --format ${format}`);
    const first = box.json("next --claim").task.id;
    const second = box.json(["add", "Second"]).id;
    expect(box.json(`block ${second} --reason why`).state).toBe("blocked");
    expect(box.json(`finish ${first}`).state).toBe("done");
    expect(box.json("check-done").reasons).toEqual([`${second} is blocked: why`]);
    box.run(`cancel ${second} --reason no`);
    expect(statesIn(box, path)).toEqual([
      { id: first, state: "done" },
      { id: second, state: "cancelled" },
    ]);
    expect(box.run("check-done").exit).toBe(0);
    expect(box.run("validate --strict").exit).toBe(0);
    if (path.endsWith(".json"))
      expect(box.read(join(dirname(path), JSON.parse(box.read(path)).$schema))).toContain(
        "draft-07",
      );
  },
);

test("a symbolic link and a file's mode survive", () => {
  const box = sandbox({ "real/plan.md": plan(task("A"), task("B")) });
  symlinkSync("real/plan.md", box.path("plan.md"));
  chmodSync(box.path("real/plan.md"), 0o664);
  box.run("start A plan.md --worker ann");
  expect(lstatSync(box.path("plan.md")).isSymbolicLink()).toBe(true);
  expect(statSync(box.path("real/plan.md")).mode & 0o777).toBe(0o664);
  expect(box.json("next real/plan.md --worker bob").task.id).toBe("B");
});

test("an edit through a YAML anchor is refused", () => {
  const text = plan(task("A", "&s todo", "was: *s"));
  const box = sandbox({ "plan.md": text });
  expect(box.json("finish A").error.code).toBe("unsafe-edit");
  expect(box.read("plan.md")).toEqual(text);
});

test("--fix --dry-run shows the diff and writes nothing; --fix twice changes nothing more", () => {
  const text = plan(task("A", "Completed"));
  const box = sandbox({ "plan.md": text });
  expect(box.run("validate --fix --dry-run").stdout).toContain(
    "@@ -11,1 +11,1 @@\n-status: Completed\n+status: done\n",
  );
  expect(box.read("plan.md")).toEqual(text);
  expect(box.has(".loopfile")).toBe(false);
  expect(box.json("validate --fix").fixed.length).toBe(1);
  expect(box.json("validate --fix").fixed.length).toBe(0);
});

describe("checks", () => {
  const withCheck = (script) =>
    sandbox({
      "plan.md": plan(task("A", "todo", "checks: sh check.sh"), task("B")),
      "check.sh": script,
    });

  test("a failure shows its output, and reaches the next prompt bounded and without secrets", () => {
    const box = withCheck(
      'seq 100000; echo "key $MY_API_TOKEN and ghp_0123456789abcdefghij and password=hunter22"; echo the end; exit 3',
    );
    const { exit, stderr } = box.run("finish A", { env: { MY_API_TOKEN: "s3cr3t-value" } });
    expect(exit).toBe(1);
    expect(stderr).toMatch(/the end[\s\S]*exited 3/);
    const stored = box.sh("find .loopfile -type f -exec cat {} +").stdout;
    const { prompt } = box.json("next --prompt");
    expect(prompt).toMatch(/Last failure[\s\S]*the end/);
    expect(stored.length).toBeLessThan(8000);
    for (const text of [stored, prompt, stderr]) expect(text).not.toMatch(/s3cr3t|ghp_0|hunter22/);
  });

  test("a time-out ends the whole process tree, also what left its group or ignores the signal", () => {
    const box = withCheck(
      "setsid sleep 300 & echo $! > away; (trap '' TERM; exec sleep 300) & echo $! > deaf; wait",
    );
    expect(finishUntilTimeout(box, ["away", "deaf"]).error.message).toContain("timed out");
    expect(isAlive(box.read("away"))).toBe(false);
    expect(isAlive(box.read("deaf"))).toBe(false);
  });

  test("they run outside the lock, and a worker that took the task meanwhile keeps it", async () => {
    const box = withCheck("touch running; while [ ! -f go ]; do sleep 0.05; done");
    const { done } = box.start("finish A --worker ann");
    await until(() => box.has("running"));
    expect(box.run("finish B").exit).toBe(0);
    expect(box.run("start A --worker bob").exit).toBe(0);
    box.write({ go: "" });
    expect((await done).exit).toBe(1);
    expect(statesIn(box, "plan.md")).toEqual([
      { id: "A", state: "in_progress" },
      { id: "B", state: "done" },
    ]);
  });

  test("Ctrl-C ends them and finishes nothing", async () => {
    const box = withCheck("echo $$ > pid.tmp; mv pid.tmp pid; sleep 300");
    const { child, done } = box.start("finish A");
    await until(() => box.has("pid"));
    child.kill("SIGINT");
    expect((await done).exit).toBe(130);
    expect(isAlive(box.read("pid"))).toBe(false);
    expect(box.json("next").task.id).toBe("A");
  });

  test("a receipt names the commit, and gives a fresh clone the same verdict", () => {
    const box = withCheck("true").commit();
    const commit = box.git("rev-parse", "HEAD");
    box.sh("loopfile finish A; loopfile finish B");
    expect(box.sh("cat .loopfile/receipts/*/*").stdout).toContain(commit);
    expect(box.commit().clone("ci").run("check-done --verified").exit).toBe(0);
  });
});

describe("guard", () => {
  test("reads the tag that was current at the base", () => {
    const tags = JSON.stringify({
      work: { tasks: [{ id: 1, status: "pending" }] },
      master: { tasks: [{ id: 1, status: "done" }] },
    });
    const box = sandbox({
      ".taskmaster/tasks/tasks.json": tags,
      ".taskmaster/state.json": '{"currentTag":"work"}',
    }).commit();
    box.write({
      ".taskmaster/tasks/tasks.json": tags.replace('"work"', '"gone"'),
      ".taskmaster/state.json": "{}",
    });
    expect(box.run("guard --base HEAD").exit).toBe(1);
  });

  test("sees a removed task file, and passes a moved one", () => {
    const box = sandbox({
      "tasks/pending/a.md": "---\n---\n",
      "tasks/pending/b.md": "---\n---\n",
    }).commit();
    box.run("finish a");
    expect(box.run("guard --base HEAD").exit).toBe(0);
    box.sh("rm tasks/pending/b.md");
    expect(box.json("guard --base HEAD").diagnostics[0].message).toContain("--accept b:removed");
  });

  test("follows a link at the base, and says when it compared nothing", () => {
    const box = sandbox({ "docs/real.md": "- [ ] T1 a\n- [ ] T2 b\n" });
    symlinkSync("docs/real.md", box.path("TODO.md"));
    box.commit().write({ "docs/real.md": "- [ ] T1 a\n", "new.md": "- [ ] T1 a\n" });
    expect(box.run("guard --base HEAD").exit).toBe(1);
    expect(box.run("guard new.md --base HEAD").stdout).toContain("Nothing was compared");
  });

  test("cannot pass on a base or a path that does not exist", () => {
    const box = sandbox({ "plan.md": plan(task("A")) }).commit();
    expect(box.run("guard --base nowhere").exit).toBe(2);
    expect(box.run("guard --base HEAD plna.md").exit).toBe(2);
  });
});

test("the library drives a queue, and throws a coded error on an illegal event", async () => {
  const options = { cwd: sandbox({ "m.md": "Steps" }).dir };
  await loopfile.queue.add("q.md", "Fix it", options);
  const { token, action } = await loopfile.queue.begin("q.md", options);
  await expect(
    loopfile.queue.event("q.md", "approve", { ...options, token }),
  ).rejects.toMatchObject({
    kind: "refused",
    message: expect.stringContaining("planned or revise"),
  });
  await loopfile.queue.event("q.md", "planned", { ...options, token, manifest: "m.md" });
  const { verdict, advice } = await loopfile.queue.end("q.md", { ...options, token });
  expect(action).toBe("plan");
  expect(verdict).toBe("blocked");
  expect(advice).toContain("  loopfile queue event approve --state q.md");
});

test("a cancellation outlasts upkeep, and does not pass to the next plan in the same file", () => {
  const box = sandbox({ "TODO.md": "- [x] Build the login form\n- [ ] T9 Update the docs\n" });
  box.run("cancel T9 --reason None");
  box.write({
    "TODO.md":
      "- [x] Build the login form (src/form.js)\n- [x] Add sessions\n- [ ] T9 Update the docs\n",
  });
  expect(box.run("check-done").exit).toBe(0);
  box.write({ "TODO.md": "- [x] Charge cards\n- [ ] T9 Update the docs\n" });
  expect(box.run("check-done").exit).toBe(1);
});
