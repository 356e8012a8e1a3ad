export const task = (id, status = "todo", ...lines) =>
  `## ${id}\n\n\`\`\`task\n${[`id: ${id}`, `status: ${status}`, ...lines].join("\n")}\n\`\`\`\n\n`;
export const plan = (...tasks) =>
  `---\nid: WP\ntitle: Plan\nstatus: active\n---\n\n${tasks.join("")}`;

/**
 * By format: a file's name, the text before the tasks, each task's text by number and whether it is done, what
 * joins them, and the text after. The layouts differ from task to task on purpose.
 */
export const LAYOUTS = {
  workplan: [
    "plan.md",
    "---\n# head\nid: WP\ntitle: 'Plan'\nstatus: active   # keep\n---\n\n",
    (n, done) => {
      const status = done ? "done" : "todo";
      return [
        `## T${n}: Größe\n\n\`\`\`task\nid: T${n}\nstatus: ${status} # why\nsize: 1.50\n\`\`\`\n`,
        `- item\n\n  ~~~task\n  status: "${status}"\n  id: T${n}\n  x:\n    - a: 1\n  ~~~\n`,
        `> \`\`\`task\n> id: T${n}\n> status: '${status}'\n> note: |\n>   text\n> \`\`\`\n`,
        `\`\`\`task\n{id: T${n}, status: ${status}}\n\`\`\`\n`,
      ][n % 4];
    },
    "\nProse.\n\n",
    "\n## Notes\n\nEnd.",
  ],
  "task-loop": [
    "task-loop.json",
    '{\n\t"version": 1.0, // v\n\t"tasks": [\n',
    (n, done) => {
      const keys = [
        `"id": "T${n}"`,
        '"title": "\\u00e4 \\"x\\""',
        `"status": "${done ? "passed" : "pending"}"`,
        `"passes": ${done}`,
        '"size": 1e3',
      ];
      return [
        `\t\t{${keys.join(",")}}`,
        `\t\t{\n\t\t\t${keys.join(",\n\t\t\t")} // last\n\t\t}`,
        `\t\t{ ${keys.join(", /* c */ ")}, }`,
      ][n % 3];
    },
    ",\n",
    "\n\t]\n}",
  ],
  stories: [
    "prd.json",
    '{"userStories":[',
    (n, done) => `{"id":"T${n}","title":"x","priority":1.0,"passes":${done}}`,
    ",",
    "]}",
  ],
  taskmaster: [
    "tasks.json",
    '{\n  "other": { "tasks": [{ "id": "T1", "status": "pending" }] },\n  "master": {\n    "tasks": [\n',
    (n, done) =>
      `      {\n        "id": "T${n}",\n        "status": "${done ? "done" : "pending"}",\n        "subtasks": []\n      }`,
    ",\n",
    "\n    ]\n  }\n}\n",
  ],
  outline: [
    "IMPLEMENTATION_PLAN.md",
    "# Plan\n\n",
    (n, done) =>
      `## T${n}: Größe\n\n${["**Status**:", "- Status:", "**Goal**: x\n**Status:**"][n % 3]} ${done ? "Complete" : "Not Started"}  `,
    "\n\n",
    "\n\n## Notes\n\nEnd.",
  ],
  "yaml-stories": [
    "PRD.yaml",
    "# head\ntasks:\n",
    (n, done) =>
      [`  - id: T${n}\n    completed: ${done} # why`, `  - {id: T${n}, completed: ${done}}`][n % 2],
    "\n",
    "\nname: 'x'",
  ],
  checklist: [
    "TODO.md",
    "# Plan\n\n",
    (n, done) => `${["-", "*", "1.", "> -"][n % 4]} [${done ? "x" : " "}] T${n} Größe  `,
    "\n\n",
    "\n\n## Future\n\n- [ ] Later",
  ],
};

export function layOut(format, states) {
  const [name, head, item, between, tail] = LAYOUTS[format];
  const items = states.map((done, index) => item(index + 1, done));
  return { name, items, text: head + items.join(between) + tail };
}
