import type { Span } from "../../checker/syntax/fault.ts";

// Vitest also takes its configuration from the key `test` of Vite's. The rest of that file belongs to the build.

const TEST_KEY = /(?<=[{,]\s*(?:\/\/.*\s*)*["']?)test["']?\s*:\s*\{/;

/** Where the object under the key `test` stands, without its braces. */
function testOptionsIn(text: string): Span | undefined {
  const key = TEST_KEY.exec(text);
  if (!key) return undefined;
  const start = key.index + key[0].length;
  let depth = 1;
  for (let end = start; end < text.length; end++) {
    if (text[end] === "{") depth++;
    if (text[end] === "}") depth--;
    if (depth === 0) return { start, end };
  }
  return undefined;
}

/** The present text with the options of the tests as they were. Nothing if those have not changed. */
export function restoreViteConfig(before: string, after: string): string | undefined {
  const old = testOptionsIn(before);
  const present = testOptionsIn(after);
  // Without a place for the old options, the whole file is put back.
  if (!present) return old && before;
  const options = old ? before.slice(old.start, old.end) : "";
  const restored = after.slice(0, present.start) + options + after.slice(present.end);
  return restored === after ? undefined : restored;
}
