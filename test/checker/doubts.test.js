import { expect, test } from "vitest";
import { checkDone, validate } from "../../src/index.ts";
import { CLI, sandbox } from "../support/index.js";

const OPEN = "- [ ] T1 One\n\n## Phase 2: Writer [PENDING]\n";
const stop = (box) =>
  JSON.parse(
    box.run("hook", {
      input: JSON.stringify({ hook_event_name: "Stop", session_id: "a", cwd: box.path(".") }),
    }).stdout,
  );

test("a doubt quotes its line, says how to mend it, and names a comment that dismisses it", () => {
  const text = OPEN.replace("[ ]", "[x]");
  const [{ message }] = validate(text).diagnostics;
  expect(message).toMatch(/^"## Phase 2: Writer \[PENDING\]": .* Add a "- \[ \] …" item/);
  expect(checkDone(text.replace("##", `${/<!--.*-->/.exec(message)[0]}\n##`)).verdict).toBe("done");
});

test("run shows a doubt once, asks the agent to settle it, and is not done while it stands", () => {
  const box = sandbox({
    "TODO.md": OPEN,
    "agent.sh": 'cat > "$HOME/prompt"; touch one; loopfile finish T1; true',
  });
  const { exit, stdout, stderr } = box.run("run -- sh agent.sh");
  expect(exit).toBe(2);
  expect((stdout + stderr).match(/Warning: TODO.md:3/g).length).toBe(1);
  expect(box.read("../home/prompt")).toMatch(/^# Settle the plan.*Writer \[PENDING\]/s);
});

test("run names a doubt that its agent dismissed", () => {
  const box = sandbox({
    "TODO.md": OPEN,
    "agent.sh": "echo '<!-- loopfile: ignore-file -->' >> TODO.md; touch one; loopfile finish T1",
  });
  expect(box.json("run -- sh agent.sh")).toMatchObject({
    ending: "done",
    warnings: [expect.stringContaining("Writer [PENDING]")],
  });
});

test("run on a folder is not done while a file in it is not read", () => {
  const box = sandbox({ "plans/a.md": "- [ ] T1 One\n", "plans/b.md": "## Task 1: Two\n" });
  expect(
    box.json(["run", "plans", "--", "sh", "-c", "touch one; loopfile finish T1 plans/a.md"]),
  ).toMatchObject({
    ending: "invalid",
    diagnostics: [{ code: "unread-file" }],
  });
});

test("the hook passes a plan's warnings on", () => {
  const box = sandbox({ "TODO.md": OPEN });
  box.run("loop start");
  expect(stop(box).reason).toMatch(/^# Task T1.*## Warnings about the plan\n\n- TODO.md:3/s);
});

test("the hook reads a plan once for its look", () => {
  const counter = `const fs = require("fs"), open = fs.openSync;
    let opens = 0;
    fs.openSync = (path, ...rest) => ((opens += String(path).endsWith("TODO.md")), open(path, ...rest));
    process.on("exit", () => fs.writeSync(2, String(opens)));`;
  const box = sandbox({ "TODO.md": OPEN, "../home/count.cjs": counter });
  box.commit();
  box.run("loop start");
  const input = JSON.stringify({ hook_event_name: "Stop", session_id: "a", cwd: box.path(".") });
  expect(
    box.exec(process.execPath, ["--require", box.path("../home/count.cjs"), CLI, "hook"], { input })
      .stderr,
  ).toBe("1");
});
