// Edits plans that the real Prettier or Biome has formatted, and asks it again after each edit.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { format, getFileInfo } from "prettier";
import { describe, expect, test } from "vitest";
import { plan, ROOT, sandbox, task } from "../support/index.js";

const LONG = "node --test test/a-folder-with-a-long-name/and-a-file-with-a-long-name.test.js";
const PROSE = 'Mend **all** of *.js, _one_ a_b, 2 * 3 & "it\'s" `a*b` <b> [c] | #4 C:\\d';
const ALL = ["title", "description", "checks", "dependsOn"];

const json = (value) => JSON.stringify(value, null, 2);
const two = (make) => ["T1", "T2"].map(make);
const taskFile = (id, more = "") => `---\nid: ${id}\ntitle: Do it\n${more}---\n`;

/** By format: the path of the plan, its files, and the fields that its tasks can be given. */
const PLANS = {
  workplan: ["plan.md", { "plan.md": plan(...two((id) => task(id))) }, ALL],
  "task-loop": [
    "task-loop.json",
    {
      "task-loop.json": json({
        version: 1,
        tasks: two((id) => ({ id, title: "Do it", status: "pending", passes: false })),
      }),
    },
    ALL,
  ],
  "stories on one line each": [
    "prd.json",
    {
      "prd.json": JSON.stringify({
        userStories: two((id) => ({ id, title: "Do it", priority: 1, passes: false })),
      }),
    },
    ALL,
  ],
  taskmaster: [
    "tasks.json",
    {
      "tasks.json": json({
        master: {
          tasks: [1, 2].map((id) => ({
            id,
            title: "Do it",
            status: "pending",
            dependencies: [],
            subtasks: [],
          })),
        },
      }),
    },
    ALL,
    ["1", "2", "3", "4"],
  ],
  "yaml-stories": [
    "PRD.yaml",
    {
      "PRD.yaml": `tasks:\n${two((id) => `  - id: ${id}\n    title: Do it\n    completed: false\n    checks: ["true"]\n`).join("")}`,
    },
    ALL,
  ],
  checklist: ["TODO.md", { "TODO.md": "# Plan\n\n- [ ] T1 Do it\n- [ ] T2 Do it\n" }, ["title"]],
  outline: [
    "IMPLEMENTATION_PLAN.md",
    {
      "IMPLEMENTATION_PLAN.md": `# Plan\n\n${two((id) => `## ${id}: Do it\n\n**Status**: Not Started\n\n`).join("")}`,
    },
    ["title", "description"],
  ],
  "task-folders": [
    "tasks",
    Object.fromEntries(two((id) => [`tasks/pending/${id}.md`, taskFile(id, 'checks: ["true"]\n')])),
    ALL,
  ],
  "backlog-md": [
    "backlog",
    {
      "backlog/config.yml": "project_name: A\nstatuses: [To Do, In Progress, Done]\n",
      "backlog/tasks/task-1 - a.md": taskFile("TASK-1", "status: To Do\ndependencies: []\n"),
      "backlog/tasks/task-2 - b.md": taskFile("TASK-2", "status: To Do\ndependencies: []\n"),
    },
    ALL,
    ["TASK-1", "TASK-2", "TASK-3", "TASK-4"],
  ],
  bmad: [
    "sprint-status.yaml",
    {
      "sprint-status.yaml":
        "development_status:\n  epic-1: backlog\n  1-1-one: ready-for-dev\n  1-2-two: ready-for-dev\n",
    },
    [],
    ["1-1-one", "1-2-two"],
  ],
};

function commandsFor(fields, [first, second, third, fourth] = ["T1", "T2", "T3", "T4"]) {
  const ifHas = (field, ...items) => (fields.includes(field) ? items : []);
  return [
    ...ifHas(
      "title",
      [
        ...["add", PROSE, "--id", third],
        ...ifHas("description", "--description", `${PROSE}\n\n\n* item\n\n${LONG} ${LONG}`),
        ...ifHas("checks", "--check", "true", "--check", 'echo "a"'),
        ...ifHas("dependsOn", "--depends-on", first),
      ],
      ["add", 'Say "hello"', "--id", fourth, ...ifHas("dependsOn", "--before", third)],
      ["edit", second, "--title", `${PROSE} ${LONG}`],
    ),
    ...ifHas(
      "description",
      ["edit", second, "--description", PROSE],
      ["edit", second, "--clear", "description"],
    ),
    ...ifHas(
      "checks",
      ["edit", second, "--check", 'echo "b"'],
      ["edit", second, "--append", "--check", LONG],
      ["edit", second, "--append", "--check", "exit 0"],
      ["edit", second, "--remove", "--check", LONG],
    ),
    ...ifHas("dependsOn", ["edit", second, "--depends-on", first]),
    ["start", first],
    ["block", first, "--reason", PROSE],
    ["reopen", first],
    ["finish", first, "--note", PROSE],
    ["reopen", first, "--reason", PROSE],
    ["cancel", second, "--reason", PROSE],
  ];
}

/** Each formats the files below a folder in place. */
const FORMATTERS = {
  async prettier(box, folder) {
    for (const name of Object.keys(filesIn(box.path(folder)))) {
      const filepath = join(box.path(folder), name);
      if ((await getFileInfo(filepath)).inferredParser)
        box.write({ [filepath]: await format(box.read(filepath), { filepath }) });
    }
  },
  biome(box, folder) {
    const biome = `${ROOT}/node_modules/.bin/biome`;
    // On its defaults Biome takes frontmatter for Markdown, and changes what its lists mean.
    box.write({ "../biome.json": json({ markdown: { parser: { frontmatter: true } } }) });
    const { exit, stderr } = box.exec(biome, ["format", "--write", "."], { cwd: folder });
    expect(exit, stderr).toBe(0);
  },
};

function filesIn(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((name) =>
    /\.(?:md|json|ya?ml)$/.test(name),
  );
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name), "utf8")]));
}

/** Keeps a copy of `path` after each command, and has the formatter look at all copies at once. */
async function expectFormattedAfterEach(box, formatter, steps) {
  for (const [nth, { args, path }] of steps.entries()) {
    const { exit, stderr } = box.run([...args, path]);
    expect(exit, `${args.join(" ")}: ${stderr}`).toBe(0);
    cpSync(box.path(path), box.path(`../steps/${nth} ${args[0]}/${path}`), { recursive: true });
  }
  const written = filesIn(box.path("../steps"));
  await FORMATTERS[formatter](box, "../steps");
  for (const [name, formatted] of Object.entries(filesIn(box.path("../steps"))))
    expect(written[name], name).toBe(formatted);
}

describe.each(Object.keys(FORMATTERS))("%s", (formatter) => {
  test.each(Object.keys(PLANS))("has nothing to change after any edit of: %s", async (name) => {
    const [path, files, fields, ids] = PLANS[name];
    const box = sandbox(files);
    await FORMATTERS[formatter](box, ".");
    const steps = commandsFor(fields, ids).map((args) => ({ args, path }));
    await expectFormattedAfterEach(box, formatter, steps);
  });

  test("has nothing to change in a plan that init or convert writes", async () => {
    const tasks = [
      { id: "A", title: PROSE, description: PROSE, status: "pending", checks: ['echo "a"'] },
      { id: "B", title: "B", status: "pending", depends_on: ["A"], checks: [LONG, "true"] },
    ];
    const box = sandbox({ "old/task-loop.json": json({ version: 1, tasks }) });
    if (formatter === "biome") box.write({ "biome.json": "{}\n" });
    const starters = ["plan.md", "task-loop.json", "prd.json", "tasks.json", "TODO.md", "tasks"];
    await expectFormattedAfterEach(box, formatter, [
      ...starters.flatMap((path) => [
        { args: ["init"], path },
        { args: ["add", "First"], path },
      ]),
      ...["new.md", "new.json"].map((path) => ({ args: ["convert", "old/task-loop.json"], path })),
    ]);
  });
});
