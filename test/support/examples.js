import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { SIGN, STATUS_LABEL } from "../../src/checker/formats/common/prose-status.ts";
import { ROOT } from "./sandbox.js";

export const PAGES = readdirSync(`${ROOT}/spec`, { recursive: true }).flatMap((name) =>
  name.endsWith(".md") ? readFileSync(`${ROOT}/spec/${name}`, "utf8") : [],
);

/** Each requirement, with its text up to the next one or the next heading. */
export const REQUIREMENTS = PAGES.flatMap((page) =>
  page.split(/^(?=(?:- )?\*\*\[[\w.-]+\]\*\*|#+ )/m),
).flatMap((text) => {
  const [, id, level, profile, kind] =
    /^(?:- )?\*\*\[([\w.-]+)\]\*\*(?: _(\w+)(?: ([\w-]+))?(, heuristic)?\._)?/.exec(text) ?? [];
  return id
    ? {
        id,
        // A profile's requirement asks for as much of the answer as Core does.
        level: profile ? "core" : level?.toLowerCase(),
        profile,
        isHeuristic: kind !== undefined,
        text,
        examples: examplesIn(text),
      }
    : [];
});

/** What the spec's patterns call SIGN and STATUS. */
const PARTS = { SIGN, STATUS: STATUS_LABEL };

/** The patterns at the end of each page, with the profiles of that page's requirements. */
export const PATTERNS = PAGES.flatMap((page) => {
  const own = REQUIREMENTS.find(({ text, profile }) => profile && page.includes(text))?.profile;
  // An outline is told from a guide only where plans are looked for.
  const profilesOf = (name) => (name.startsWith("PLAN_") ? ["discovery", own] : [own ?? []].flat());
  return [...page.matchAll(/^([A-Z_]+) +\/(.*)\/[gimu]*$/gm)].map(([, name, written]) => ({
    name,
    profiles: profilesOf(name),
    source: written.replace(/SIGN|STATUS/g, (part) => PARTS[part]),
  }));
});

function workplan(status, body) {
  return `---\nid: P\ntitle: Plan\nstatus: ${status}\n---\n${body}`;
}

function fence(keys) {
  return `\n\`\`\`task\n{${keys}}\n\`\`\`\n`;
}

/** The files that the texts of a row stand for, as the spec's README describes them. */
function filesOf(frame, texts) {
  const [text] = texts;
  if (frame.startsWith("`")) return { [frame.slice(1, -1)]: text };
  const plan = (path, content) => {
    const task = (status) => fence(`id: ${basename(path).split(".")[0]}, status: ${status}`);
    return (
      { OPEN: workplan("active", task("todo")), DONE: workplan("done", task("done")) }[content] ??
      content
    );
  };
  const finished = `\n# Plan\n\n## T1: Reader\n${fence("id: T1, status: done")}\n## Notes\n\n`;
  return {
    tasks: { "plan.md": workplan("active", texts.map(fence).join("")) },
    "tasks of a closed plan": { "plan.md": workplan("done", texts.map(fence).join("")) },
    frontmatter: { "plan.md": `---\n${text}\n---\n${fence("id: A, status: done")}` },
    "after a finished plan": { "plan.md": workplan("done", finished + text) },
    "after a ticked box": { "TODO.md": `- [x] T1 One\n\n${text}` },
    "queue state": { "workhorse-state.md": `---\n${text}\n---\n` },
    files: Object.fromEntries(
      texts.flatMap((path, nth) => (nth % 2 ? [] : [[path, plan(path, texts[nth + 1])]])),
    ),
  }[frame];
}

function spansOf(cell = "") {
  const signs = { "⏎": "\n", "␍": "\r", "⍽": "\u00a0", "␀": "\0", "∅": "", "\\|": "|" };
  return [...cell.matchAll(/(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/g)].map(([, , text]) =>
    text.replace(/^ (.*) $/, "$1").replace(/[⏎␍⍽␀∅]|\\\|/g, (sign) => signs[sign]),
  );
}

function examplesIn(text) {
  return [...text.matchAll(/^\| Example: .*\n.*\n(?:\|.*\n?)+/gm)].flatMap(([table]) => {
    const [head, , ...rows] = table
      .trim()
      .split("\n")
      .map((line) =>
        line
          .split(/(?<!\\)\|/)
          .slice(1, -1)
          .map((cell) => cell.trim()),
      );
    const frame = head[0].slice("Example: ".length);
    return rows.map((row) => {
      const column = (name) => spansOf(row[head.indexOf(name)]);
      const files = filesOf(frame, spansOf(row[0]));
      const given = column("Arguments")[0]?.split(" ") ?? [];
      const run = [
        "next",
        ...(frame === "files" ? [] : Object.keys(files)),
        ...given,
        ...(frame === "queue state" ? ["--now", "2026-01-29T10:00:00Z"] : []),
      ];
      const [title] = column("Title");
      const [format] = column("Format");
      const [exit] = column("Exit");
      return { row: row[0], files, run, answer: column("Answer"), title, format, exit };
    });
  });
}
