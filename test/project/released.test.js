import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { answerTo, valueAt } from "../released/answers.js";
import { CALLS, FILES } from "../released/calls.js";
import { documentedNames } from "../released/names.js";
import { restore } from "../released/stored.js";
import { ROOT, sandbox } from "../support/index.js";
import { expectProgramToRun } from "../support/program.js";
import { BUILD } from "../support/sandbox.js";

const FOLDER = `${ROOT}/test/released`;
const RELEASES = ["d04956d", "1bdf744"];
const read = (name) => readFileSync(`${FOLDER}/${name}`, "utf8");

/** The recorded questions whose answers have changed on purpose. The changelog has each step. */
function correct(recorded, box, release) {
  const { question } = recorded;
  // An agent that changes no file now has to say why.
  const finish = /(?: -- |'touch A; )loopfile finish (?:A|2|\$LOOPFILE_TASK)\b/;
  if (finish.test(question))
    return {
      ...recorded,
      question: question.replace(finish, "$& --reason None"),
    };
  // A changed test that no check runs is no longer named.
  if (question.endsWith(" | grep -qF -- 'test/a.test.js'"))
    return { ...recorded, question: question.replace("'test/a.test.js'", `'"ending": "done"'`) };
  if (release !== "d04956d" || !question.startsWith("touch B; loopfile finish B >&2; echo"))
    return recorded;
  // That release's hook said "done" here, although task A had not been checked since B's work. It now
  // asks for `verify` first, and gives the recorded answer after that.
  expect(answerTo(recorded, box).output).toMatchObject({ reason: "# Verify the work" });
  return { ...recorded, question: `loopfile verify --loop >&2; ${question}` };
}

test("every record is tested", () => {
  const entries = readdirSync(FOLDER, { withFileTypes: true });
  const records = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  expect(records.sort()).toEqual(RELEASES.toSorted());
});

describe.each(RELEASES)("what %s stored", (release) => {
  const scenarios = Object.entries(JSON.parse(read(`${release}/answers.json`)));

  test.each(scenarios)("reads to the same answers: %s", (name, { prepare = "", answers }) => {
    const box = sandbox();
    restore(`${FOLDER}/${release}/${name}`, box);
    expect(box.sh(prepare).exit).toBe(0);
    for (const each of answers) {
      const { question, keys, ...recorded } = correct(each, box, release);
      const answer = answerTo({ question, keys }, box);
      expect(answer, question).toMatchObject(recorded);
      // An empty reply is the hook's way to allow a stop, so there a further key is a change.
      if (question.endsWith("hook")) expect(answer, question).toEqual(recorded);
    }
  });
});

describe("what the latest release documents", () => {
  test("its commands, flags, settings, tools and codes are still there", async () => {
    const offered = new Set(await documentedNames());
    const promised = read("names.txt").trimEnd().split("\n");
    expect(promised.length).toBeGreaterThan(500);
    expect(promised.filter((fact) => !offered.has(fact))).toEqual([]);
  });

  test.each(Object.entries(CALLS))("its exit codes and JSON keys hold for %s", (_name, calls) => {
    const box = sandbox(FILES).commit();
    for (const { line, exit, keys } of calls) {
      const answer = box.json(line);
      expect(answer.exit, line).toBe(exit);
      const missing = keys.filter((key) => [valueAt(answer, key)].flat().includes(undefined));
      expect(missing, line).toEqual([]);
    }
  });

  test("a typed program that uses the library compiles and runs", () => {
    const box = sandbox({ "node_modules/.keep": "" });
    symlinkSync(BUILD, box.path("node_modules/loopfile"));
    expectProgramToRun(box);
  });
});
