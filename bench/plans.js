// Half-done dependency chains in each format, with prose between the tasks.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const PROSE =
  "Keep the public interface as it is, cover the change with a test, and note anything surprising in the log.";
const range = (count) => Array.from({ length: count }, (_, index) => index + 1);
const json = (value) => JSON.stringify(value, null, 2);

/** What users and `add` write beyond flat keys: a quoted check with an escape, a multi-line check and a nested key. */
const checksOf = (n) => `checks:
  - "grep -q \\"step ${n}\\" CHANGELOG.md"
  - |
    npm run build
    npm test -- step-${n}
meta:
  owner: team-${n % 7}
`;

function workplanOf(moreKeys) {
  const section = (n, done) =>
    `## T-${n}: Step ${n}\n\n\`\`\`task\nid: T-${n}\nstatus: ${n <= done ? "done" : "todo"}\npriority: medium\n${n > 1 ? `depends_on: [T-${n - 1}]\n` : ""}${moreKeys(n)}\`\`\`\n\n${PROSE}\n\n- Write the code\n- Add a test\n- Update the docs\n\n`;
  return (count, done) =>
    `---\nid: WP-1\ntitle: Benchmark\nstatus: active\n---\n\n${range(count)
      .map((n) => section(n, done))
      .join("")}`;
}

/** By kind of plan: the file's name, and its text for `count` tasks of which `done` are done. */
export const PLANS = {
  workplan: ["plan.md", workplanOf(checksOf)],
  "flat workplan": ["plan.md", workplanOf(() => "")],
  "task-loop": [
    "task-loop.json",
    (count, done) =>
      json({
        version: 1,
        tasks: range(count).map((n) => ({
          id: `T-${n}`,
          title: `Step ${n}`,
          status: n <= done ? "passed" : "pending",
          depends_on: n > 1 ? [`T-${n - 1}`] : [],
          notes: PROSE,
        })),
      }),
  ],
  stories: [
    "prd.json",
    (count, done) =>
      json({
        userStories: range(count).map((n) => ({
          id: `T-${n}`,
          title: `Step ${n}`,
          description: PROSE,
          passes: n <= done,
          dependsOn: n > 1 ? [`T-${n - 1}`] : [],
        })),
      }),
  ],
  taskmaster: [
    "tasks.json",
    (count, done) =>
      json({
        master: {
          tasks: range(count).map((n) => ({
            id: n,
            title: `Step ${n}`,
            details: PROSE,
            status: n <= done ? "done" : "pending",
            dependencies: n > 1 ? [n - 1] : [],
          })),
        },
      }),
  ],
  checklist: [
    "TODO.md",
    (count, done) =>
      range(count)
        .map((n) => `- [${n <= done ? "x" : " "}] Do step ${n} of the plan\n  ${PROSE}\n`)
        .join(""),
  ],
};

export function write(folder, path, text) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
  return path;
}

export function writeTaskTree(folder, count) {
  for (const n of range(count)) {
    write(
      folder,
      `tasks/${n <= count / 2 ? "completed" : "pending"}/T-${n}.md`,
      `---\nid: T-${n}\ntitle: Step ${n}\n${n > 1 ? `depends_on: [T-${n - 1}]\n` : ""}---\n\n${PROSE}\n`,
    );
  }
}

/** Eight workers that claim, write, acknowledge and release in turns. */
export function writeJournal(folder, count) {
  const entries = range(count).map((n) => {
    const round = Math.floor((n - 1) / 8);
    const nth = (n - 1) % 8;
    const paths = [`src/w${nth}/${Math.floor((round - 1) / 4)}`];
    const steps = [
      { type: "release", paths },
      { type: "claim", paths },
      {
        type: "send",
        id: `m-${round}-${nth}`,
        to: `w${nth}`,
        body: PROSE,
        refs: [],
        actionable: false,
      },
      { type: "ack", id: `m-${round - 1}-${nth}` },
    ];
    const rest =
      round === 0 ? { type: "register", path: folder, branch: null, base: null } : steps[round % 4];
    return JSON.stringify({
      version: 1,
      at: "2026-01-01T00:00:00.000Z",
      worker: `w${nth}`,
      ...rest,
    });
  });
  write(folder, ".loopfile/journal.jsonl", `${entries.join("\n")}\n`);
}
