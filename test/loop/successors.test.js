import { expect, test } from "vitest";
import { parse } from "../../src/index.ts";
import { sandbox } from "../support/index.js";

const OPEN = "- [ ] Export orders to CSV\n- [ ] Draw the legend\n";
const REWRITTEN = "- [x] Orders export as CSV\n- [ ] Draw the legend\n";
const FINISHED = "- [x] Orders export as CSV\n- [x] Draw the legend\n";
const WARNING = /is titled "Orders export as CSV", and was "Export orders to CSV"/;
const CHECKED = { ".loopfile/settings.json": '{ "checks": ["test -f ok"] }' };

/** An agent that writes these versions of the plan, one on each turn. */
function agentWriting(box, ...versions) {
  for (const [nth, text] of versions.entries()) box.write({ [`../version-${nth}`]: text });
  return ["sh", "-c", 'next=$(ls ../version-* | head -1); mv "$next" TODO.md; echo >> work'];
}

test("a run goes on past a rewritten item, and names it at the end", () => {
  const box = sandbox({ "TODO.md": OPEN, ok: "", ...CHECKED }).commit();
  const agent = agentWriting(box, REWRITTEN, FINISHED);
  expect(box.json(["run", "TODO.md", "--", ...agent])).toMatchObject({
    exit: 0,
    warnings: expect.arrayContaining([expect.stringMatching(WARNING)]),
  });
});

test("the warning outlasts the loop in which the item was rewritten", () => {
  const box = sandbox({ "TODO.md": OPEN }).commit();
  const agent = agentWriting(box, REWRITTEN, FINISHED);
  expect(box.run(["run", "TODO.md", "--max-iterations", "1", "--", ...agent]).exit).toBe(1);
  expect(box.json(["run", "TODO.md", "--", ...agent])).toMatchObject({
    exit: 0,
    warnings: expect.arrayContaining([expect.stringMatching(WARNING)]),
  });
});

test.each([
  ["deleted", "- [x] Draw the legend\n"],
  ["rewritten until nothing is left of it", "- [x] Sort as usual\n- [x] Draw the legend\n"],
])("a successor that is then %s weakens the plan", (_, last) => {
  const box = sandbox({ "TODO.md": OPEN }).commit();
  box.run("step TODO.md");
  box.write({ "TODO.md": "- [ ] Sort orders as usual\n- [ ] Draw the legend\n" });
  expect(box.run("step TODO.md").stdout).not.toContain("was removed");
  box.write({ "TODO.md": last });
  expect(box.json("check-done TODO.md").diagnostics).toMatchObject([{ code: "weakened" }]);
});

test("the successor of an item that was done before the loop is not trusted", () => {
  const box = sandbox({ "TODO.md": OPEN.replace("[ ]", "[x]"), ...CHECKED }).commit();
  box.run("step TODO.md");
  box.write({ "TODO.md": REWRITTEN });
  box.run("step TODO.md");
  const legend = parse(OPEN, { format: "checklist" }).tasks[1];
  expect(box.write({ ok: "" }).run(["finish", legend.id, "TODO.md"]).exit).toBe(0);
  expect(box.json("next TODO.md")).toMatchObject({
    action: "verify",
    task: { title: "Orders export as CSV" },
  });
});

test("audit gives a successor a row of its own, without the old item's receipt", () => {
  const box = sandbox({ "TODO.md": OPEN, ok: "", ...CHECKED });
  const [{ id }] = parse(OPEN, { format: "checklist" }).tasks;
  expect(box.run(["finish", id, "TODO.md"]).exit).toBe(0);
  box.commit().write({ "TODO.md": REWRITTEN });
  expect(box.json("audit TODO.md --base HEAD")).toMatchObject({
    exit: 0,
    tasks: [{ title: "Orders export as CSV", outcome: "claimed" }],
  });
});
