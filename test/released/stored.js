import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const PLACEHOLDER = "{{sandbox}}";
/** Wording for people, and values that differ from run to run. */
const FREE_KEYS = ["message", "advice", "before", "after", "milliseconds", "worker", "fingerprint"];

/** Copies a sandbox's files, with `rename` and `rewrite` applied to each. */
function copy(from, to, rename, rewrite) {
  for (const name of readdirSync(from, { recursive: true })) {
    if (/^bin\/|(?:^|\/)\.git\//.test(name) || !statSync(join(from, name)).isFile()) continue;
    const target = join(to, rename(name));
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, rewrite(readFileSync(join(from, name), "utf8")));
  }
}

// A .gitignore is kept under another name, or git would leave out the files beside it.
export function keep(box, folder) {
  const rename = (name) => name.replace(/\.gitignore$/, "dot-gitignore");
  copy(box.base, folder, rename, (text) => text.replaceAll(box.base, PLACEHOLDER));
}

export function restore(folder, box) {
  const rename = (name) => name.replace(/dot-gitignore$/, ".gitignore");
  copy(folder, box.base, rename, (text) => text.replaceAll(PLACEHOLDER, box.base));
}

/** A command's exit code and output. Of the hook's replies, the first line counts. */
export function answerTo(question, box) {
  const { exit, stdout } = box.sh(question);
  const text = stdout.replaceAll(box.base, PLACEHOLDER);
  if (!text.startsWith("{")) return { exit, output: text };
  const steady = (key, value) => {
    if (FREE_KEYS.includes(key) || (key === "todo" && Array.isArray(value))) return undefined;
    return question.endsWith("hook") && typeof value === "string" ? value.split("\n")[0] : value;
  };
  return { exit, output: JSON.parse(text, steady) };
}
