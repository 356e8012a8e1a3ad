/** A value as a message shows it: quoted, on one line, and short. */
export function quote(value: unknown): string {
  if (typeof value === "object" && value !== null)
    return Array.isArray(value) ? "a list" : "a mapping";
  return typeof value === "string" ? JSON.stringify(clip(value, 80)) : String(value);
}

export function clip(text: string, length: number): string {
  return text.length <= length
    ? text
    : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

export function byteLength(text: string): number {
  return new TextEncoder().encode(text).length;
}

export function oneLine(text: string): string {
  return text.replace(/[\s\u0085]+/g, " ").trim();
}

/** "a, b or c", cut short when there are many. */
export function listOf(items: readonly string[], last: "and" | "or" = "and", most = 12): string {
  if (items.length > most)
    return `${items.slice(0, most).join(", ")} ${last} ${items.length - most} more`;
  return items.length < 2
    ? items.join("")
    : `${items.slice(0, -1).join(", ")} ${last} ${items.at(-1)}`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The first words of a text in lower case, joined by hyphens. Letters of any script stay. */
export function slug(text: string, words: number, length = 40): string {
  const lower = text.slice(0, 2000).toLowerCase();
  // Unicode classes take a millisecond to compile, which ASCII text need not pay.
  const ascii = /^[\t -~]*$/.test(lower);
  const parts = lower.match(ascii ? /[a-z0-9]+/g : /[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const joined = parts.slice(0, words).join("-");
  return (joined.length > length ? [...joined].slice(0, length).join("") : joined).replace(
    /-$/,
    "",
  );
}

/** 32-bit FNV-1a over UTF-16 units, as eight hex digits. For names, not for proof. */
export function shortHash(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

let isForWindows = false;

/** This layer cannot ask which system it runs on, so it is told. */
export function quoteForWindows(): void {
  isForWindows = true;
}

/** One word for the system's shell. */
export function shellWord(text: string): string {
  return isForWindows ? windowsWord(text) : posixWord(text);
}

const ENCODED = /^hex:(?<units>(?:[\da-f]{4})+)$/;

/**
 * An agent there may use cmd.exe, PowerShell or bash. What no quotes keep as text in all three is
 * encoded.
 */
function windowsWord(text: string): string {
  if (ENCODED.test(text) || /["$`%!&|<>^\r\n\u201c-\u201e]|\\(?:\\|$)/.test(text))
    return `hex:${text.replace(/./gs, (unit) => unit.charCodeAt(0).toString(16).padStart(4, "0"))}`;
  return /^[\w+:./-][\w+:./#~=-]*$/.test(text) ? text : `"${text}"`;
}

/** Undoes the encoding of a word for Windows. */
export function decodeWord(word: string): string {
  return (
    ENCODED.exec(word)?.groups?.units?.replace(/.{4}/g, (unit) =>
      String.fromCharCode(Number.parseInt(unit, 16)),
    ) ?? word
  );
}

export function posixWord(text: string): string {
  return /^[\w@%+:,./-][\w@%+:,./#~=-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export function withoutColours(text: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with one
  return text.replace(/\u001b\[[\d;?]*[A-Za-z]/g, "");
}

export function sentence(text: string): string {
  return /[.?!]$/.test(text) ? text : `${text}.`;
}

/** A file name for any text: readable, safe everywhere, and distinct also where case is ignored. */
export function fileNameOf(text: string): string {
  const readable = text
    .replace(/[^A-Za-z0-9]+/g, "-")
    .toLowerCase()
    .slice(0, 40)
    .replace(/^-|-$/g, "");
  return readable ? `${readable}-${shortHash(text)}` : shortHash(text);
}
