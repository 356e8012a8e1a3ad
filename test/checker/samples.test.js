import { cpSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ROOT, sandbox } from "../support/index.js";
import { OWN_SAMPLES, SAMPLES, sharedCopyOf } from "../support/samples.js";

const EXIT_OF_NEXT = { ready: 0, done: 1, invalid: 2, blocked: 3, waiting: 4 };

/** A report in the words of expected.tsv. */
function answerIn({ verdict, counts, task }, isByLine) {
  if (verdict === "invalid") return { verdict, total: "-", open: "-", next: "-" };
  let next = "-";
  if (task) next = isByLine ? `line ${task.line}` : task.id;
  const open = counts.todo + counts.in_progress + counts.blocked;
  return { verdict, total: String(counts.total), open: String(open), next };
}

describe.each(SAMPLES)("the $name samples", ({ folder, rows }) => {
  const copy = sharedCopyOf(folder);

  test("are listed", () => expect(rows.length).toBeGreaterThan(0));

  for (const { file, expected } of rows) {
    test(file, () => {
      const report = copy.box.json(["next", file]);
      expect(report.exit).toBe(EXIT_OF_NEXT[report.verdict]);
      if (report.verdict === "invalid") expect(report.diagnostics).not.toHaveLength(0);
      const answer = answerIn(report, expected.next.startsWith("line "));
      for (const [column, label] of Object.entries(expected)) {
        if (label === "not-done") expect(answer[column], column).not.toBe("done");
        else if (label !== "*") expect(answer[column], column).toBe(label);
      }
    });
  }
});

test("none of the project's own samples is missing", () => {
  const counts = Object.fromEntries(OWN_SAMPLES.map(({ name, rows }) => [name, rows.length]));
  expect(counts).toEqual({ native: 27, imported: 18, layouts: 14, typed: 24 });
});

test("the checkout has kept their encodings and line ends", () => {
  const bytesOf = (file) => readFileSync(`${ROOT}/test/samples/${file}`, "latin1");
  expect(bytesOf("native/crlf-and-bom.md")).toMatch(/^\xef\xbb\xbf---\r\n/);
  expect(bytesOf("imported/utf-16/feature_list.json")).toMatch(/^\xff\xfe/);
});

test("they are not found as the plan of the project that holds them", () => {
  const box = sandbox().commit();
  cpSync(`${ROOT}/test/samples`, box.path("test/samples"), { recursive: true });
  expect(box.json("check-done").diagnostics).toMatchObject([{ code: "no-plan" }]);
});
