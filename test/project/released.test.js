import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { answerTo, restore } from "../released/stored.js";
import { SURFACE_FILES, surfaceOf } from "../released/surface.js";
import { ROOT, sandbox } from "../support/index.js";
import { expectProgramToRun } from "../support/program.js";

const FOLDER = `${ROOT}/test/released`;
const releases = readdirSync(FOLDER).filter((name) => /^[0-9a-f]{7}$/.test(name));
const read = (release, name) => readFileSync(`${FOLDER}/${release}/${name}`, "utf8");

/** Answers that were wrong, by the start of their question: what comes first now, and the step that leads to the old one. */
const CORRECTED = {
  // The hook said "done" although task A had not been checked since B's work.
  "touch B; loopfile finish B": {
    first: { reason: "# Verify the work" },
    step: "loopfile verify --loop >&2; ",
  },
};

describe.each(releases)("what %s stored", (release) => {
  const scenarios = Object.entries(JSON.parse(read(release, "answers.json")));

  test.each(scenarios)("reads to the same answers: %s", (name, { prepare, answers }) => {
    const box = sandbox();
    restore(`${FOLDER}/${release}/${name}`, box);
    expect(box.sh(prepare).exit).toBe(0);
    for (const { question, ...recorded } of answers) {
      const [, fix] =
        Object.entries(CORRECTED).find(
          ([start]) => name === "armed-loop" && question.startsWith(start),
        ) ?? [];
      if (fix) expect(answerTo(question, box).output, question).toMatchObject(fix.first);
      const answer = answerTo((fix?.step ?? "") + question, box);
      expect(answer, question).toMatchObject(recorded);
      // An empty reply is the hook's way to allow a stop, so there a further key is a change.
      if (question.endsWith("hook")) expect(answer, question).toEqual(recorded);
    }
  });
});

test("commands, flags, exit codes, JSON keys, tools and codes have only grown", async () => {
  const offered = new Set(await surfaceOf(sandbox(SURFACE_FILES).commit()));
  const promised = releases.flatMap((release) =>
    read(release, "surface.txt").trimEnd().split("\n"),
  );
  expect(promised.length).toBeGreaterThan(1000);
  expect(promised.filter((fact) => !offered.has(fact))).toEqual([]);
});

test("a typed program that uses each export compiles and runs", () => {
  const box = sandbox({ "node_modules/.keep": "" });
  symlinkSync(ROOT, box.path("node_modules/loopfile"));
  expectProgramToRun(box);
});
