import { shellWord } from "../checker/base/words.ts";
import { KEY_IN_ONE_LINE, PrivateKeyFilter } from "./private-keys.ts";

const MASK = "[masked]";
const SECRET_NAME =
  /secret|token(?!i[sz])|passw(?:or)?d|passphrase|credential|(?:api|private|access)[_-]?key|_key$|_pass$|authorization/i;
/**
 * Names such as `max_tokens` or `key_file` look secret, but usually are not. Their value decides.
 */
const OTHER_NAME =
  /tokens|secretar|(?:count|limit|length|size|budget|usage|type|name|file|dir|path|url|ttl|timeout|expir[a-z]+)$|(?:sort|primary|foreign|cache|partition|group|lookup|unique|row)_key$/i;
/** Keys whose shape their makers have made unmistakable. No shape reaches past the end of a line. */
const KEY_SHAPES = [
  KEY_IN_ONE_LINE,
  /\b(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[rs]k_(?:live|test)_|AIza)[\w-]{16,}/g,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g,
];
const SURE_SHAPES = [
  ...KEY_SHAPES,
  /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  /(?<=\bAuthorization: (?:Bearer|Basic) )\S+/gi,
  /(?<=\bBearer )(?=[a-z-]{0,99}[\d_.=]\w|(?:[a-z]+-){2})[\w.~+/=-]{8,}/gi,
  /(?<=:\/\/[^\s/:@]{0,100}:)[^\s/@]{1,200}(?=@)/g,
];
/**
 * File names and settings start like these keys, as `sk-learn-notes` and `npm_config_registry` do.
 */
const SUSPECT_SHAPE = /\b(?:npm_|sk-|hf_)[\w-]{16,}/g;
/**
 * Finds the name and the sign of `NAME=VALUE` or `"name": "value`, also with escaped quotes. It
 * leaves the value unread, since that may hold another assignment.
 */
const NAME_AND_SIGN =
  /\b(?<name>[\w.-]{1,60})(?:\\?["'])?(?:=(?!\\?["'])|%3D|[ \t]{0,40}[:=][ \t]{0,40}\\?["']| = (?=[\w+/=-]{8,200}\r?$)(?=\S*[\d/])|: (?=\S{8})(?=\S{0,99}\d))/gm;
/** Up to its closing quote, or else one word. A short start, as in `ab;cd`, does not end it. */
const VALUE =
  /(?<=["'])[^\s"'](?:(?!\\["'])[^\r\n"']){3,200}(?=\\?["'])|[^\s"'&]{1,3}(?:(?!\\["'])[^\s"',;&]){3,4096}/y;

/**
 * Whether a text is only words and short numbers, as a path or a setting is and a generated key is
 * not.
 */
function isOrdinary(text: string): boolean {
  const word =
    /^(?:[A-Z]?[a-z]{0,15}(?:[A-Z][a-z]{1,15}){0,2}\d{0,2}|[A-Z]{1,15}\d{0,2}|[a-z]\d\d?[a-z]|\d{1,9}[kKM]?)$/;
  return text.split(/[-_./:~)]+/).every((part) => word.test(part));
}

function isSecret(name: string, value: string): boolean {
  if (/^(?:true|false|null|none|undefined|\$\{?[A-Z_]+\}?|<[\w-]+>)[.)]?$/.test(value))
    return false;
  return SECRET_NAME.test(name) && !(OTHER_NAME.test(name) && isOrdinary(value));
}

/** The values of secret environment variables, longest first. One of several lines counts line by line. */
function secretValues(): string[] {
  const values: string[] = [];
  for (const [name, value = ""] of Object.entries(process.env)) {
    if (!isSecret(name, value)) continue;
    const lines = value.split(/\r?\n/);
    const isTelling = (line: string) =>
      lines.length === 1 || line.length >= 16 || !isOrdinary(line.trim());
    // The first and last lines of a private key have to stay, so that the key is still found.
    const isKeyEdge = (line: string) => lines.length > 1 && line.includes("PRIVATE KEY");
    values.push(...lines.filter((line) => line.length >= 6 && isTelling(line) && !isKeyEdge(line)));
  }
  return values.sort((a, b) => b.length - a.length);
}

function maskAssignments(text: string): string {
  let masked = "";
  let copied = 0;
  for (const found of text.matchAll(NAME_AND_SIGN)) {
    const name = found.groups?.name ?? "";
    const valueStart = found.index + found[0].length;
    if (valueStart <= copied || !SECRET_NAME.test(name)) continue;
    VALUE.lastIndex = valueStart;
    const [value] = VALUE.exec(text) ?? [];
    if (value === undefined || !isSecret(name, value)) continue;
    masked += text.slice(copied, valueStart) + MASK;
    copied = valueStart + value.length;
  }
  return masked + text.slice(copied);
}

/** Masks the secrets that lie within one line, in each line of a text. */
export function maskWithinLines(text: string): string {
  let masked = text;
  for (const value of [...secretValues(), ...SURE_SHAPES]) masked = masked.replaceAll(value, MASK);
  masked = masked.replace(SUSPECT_SHAPE, (found) => (isOrdinary(found) ? found : MASK));
  return maskAssignments(masked);
}

/**
 * Hides the values of secret environment variables, and text in the shape of a credential. It
 * cannot know them all. For output that comes in chunks, there is `MaskedOutput`.
 */
export function maskSecrets(text: string): string {
  return maskWithinLines(new PrivateKeyFilter().filter(text));
}

/**
 * A command line for a shell, with secrets masked, also one that follows a flag such as
 * `--api-key`.
 */
export function maskedCommand(words: readonly string[]): string {
  const isValue = (word: string, flag = "") =>
    /^--[\w-]+$/.test(flag) && !word.startsWith("-") && isSecret(flag, word);
  return words
    .map((word, nth) => shellWord(isValue(word, words[nth - 1]) ? MASK : maskSecrets(word)))
    .join(" ");
}

/** Whether a text holds a private key or a service's token. A password in an example is not enough. */
export function holdsCredential(text: string): boolean {
  if (KEY_SHAPES.some((shape) => text.search(shape) >= 0)) return true;
  return (text.match(SUSPECT_SHAPE) ?? []).some((found) => !isOrdinary(found));
}
