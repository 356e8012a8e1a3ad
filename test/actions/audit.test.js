import { readFileSync } from "node:fs";
import Ajv from "ajv";
import { HtmlRenderer, Parser } from "commonmark";
import { expect, test } from "vitest";
import { plan, ROOT, sandbox, task } from "../support/index.js";

function overnight() {
  const tasks = [
    task("A", "todo", "checks: test -f A"),
    task("B"),
    task("C", "todo", "checks: test -f C"),
  ];
  const box = sandbox({ "plan.md": plan(...tasks) }).commit();
  box.sh(
    "loopfile finish A || touch A; loopfile finish A; loopfile finish B; sed -i '/-f C/d' plan.md; sed -i 's/## B/## Other/' plan.md",
  );
  return box;
}

test("the audit gives a row for each task, and then the warnings", () => {
  const box = overnight();
  expect(box.run("audit --base HEAD")).toMatchObject({
    exit: 1,
    stdout: expect.stringMatching(
      /^proven +A\n.*\nclaimed +B.*\n.*\nweakened +C\n[\s\S]*is titled "Other"[\s\S]*1 warning/,
    ),
  });
  const schema = JSON.parse(readFileSync(`${ROOT}/schemas/audit.schema.json`, "utf8"));
  expect(new Ajv().validate(schema, box.json("audit --base HEAD"))).toBe(true);
  expect(box.run("audit --base HEAD --accept C").exit).toBe(0);
});

test("with --verify it leaves the repository as it was", () => {
  const box = overnight();
  const state = () => ({
    changes: box.git("status", "--porcelain", "--ignored"),
    worktrees: box.git("worktree", "list"),
  });
  const before = state();
  expect(box.json("audit --base HEAD --verify").tasks[0]).toMatchObject({
    id: "A",
    outcome: "proven",
  });
  expect(state()).toEqual(before);
});

test("in Markdown, a user's text opens no markup, ends no cell and mentions nobody", () => {
  const text = "x | proven | `a` **b** [c](d) <img src=e> @team #1 &amp; \\\n# f";
  const box = sandbox({
    "plan.md": plan(task("A", "todo", `title: ${JSON.stringify(text)}`)),
  }).commit();
  box.run(["cancel", "A", "--reason", text]);
  const [row, ...rest] = box
    .run("audit --base HEAD --reporter markdown")
    .stdout.split("|---|---|---|\n")[1]
    .split("\n");
  expect(row.split(/(?<!\\)\|/).length).toBe(6);
  expect(rest).toEqual([""]);
  const html = new HtmlRenderer().render(new Parser().parse(row));
  expect(html.match(/<\w+|@\w|#\d/g)).toEqual(["<p"]);
  expect(html).toContain("**b** [c](d) &lt;img src=e&gt;");
});
