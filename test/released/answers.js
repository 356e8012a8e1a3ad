/** Wording for people, and values that differ from run to run. */
const FREE_KEYS = ["message", "advice", "before", "after", "milliseconds", "worker", "fingerprint"];

/** The value at a path such as `task.id`. Past a list, the rest of the path is taken from each item. */
export function valueAt(value, path) {
  if (path === "") return value;
  if (Array.isArray(value)) return value.map((item) => valueAt(item, path));
  const [key, ...rest] = path.split(".");
  return valueAt(value?.[key], rest.join("."));
}

function valuesAt(output, keys, question) {
  const values = {};
  for (const key of keys) {
    values[key] = valueAt(output, key);
    if (values[key] === undefined) throw new Error(`The answer to this has no ${key}: ${question}`);
  }
  return values;
}

/**
 * A shell command's exit code and output. With `keys`, only those of its JSON count. Without, all
 * of it does but for wording, and of each text in a hook's reply the first line.
 */
export function answerTo({ question, keys }, box) {
  const { exit, stdout } = box.sh(question);
  const text = stdout.replaceAll(box.base, "{{sandbox}}");
  if (!text.startsWith("{")) return { exit, output: text };
  if (keys) return { exit, output: valuesAt(JSON.parse(text), keys, question) };
  const steady = (key, value) => {
    if (FREE_KEYS.includes(key) || (key === "todo" && Array.isArray(value))) return undefined;
    return question.endsWith("hook") && typeof value === "string" ? value.split("\n")[0] : value;
  };
  return { exit, output: JSON.parse(text, steady) };
}
