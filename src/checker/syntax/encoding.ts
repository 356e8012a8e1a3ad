import type { Fault } from "./fault.ts";

export type Encoding = "utf-8" | "utf-8-bom" | "utf-16le" | "utf-16be";

export interface Decoded {
  /** Without the byte order mark. */
  text: string;
  encoding: Encoding;
  fault?: Fault;
}

export function decode(content: string | Uint8Array): Decoded {
  const decoded = typeof content === "string" ? withoutMark(content) : decodeBytes(content);
  const zero = decoded.text.indexOf("\0");
  if (zero < 0) return decoded;
  const message =
    "The file holds a NUL byte: it is binary, damaged, or UTF-16 without a byte order mark. Save it as UTF-8.";
  return { ...decoded, fault: { code: "encoding", message, start: zero, end: zero + 1 } };
}

function withoutMark(text: string): Decoded {
  return text.startsWith("\ufeff")
    ? { text: text.slice(1), encoding: "utf-8-bom" }
    : { text, encoding: "utf-8" };
}

function decodeBytes(bytes: Uint8Array): Decoded {
  let encoding: Encoding = "utf-8";
  if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) encoding = "utf-8-bom";
  if (bytes[0] === 0xff && bytes[1] === 0xfe) encoding = "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) encoding = "utf-16be";
  const label = encoding === "utf-8-bom" ? "utf-8" : encoding;
  try {
    return { text: new TextDecoder(label, { fatal: true }).decode(bytes), encoding };
  } catch {
    const text = new TextDecoder(label).decode(bytes);
    const start = Math.max(0, text.indexOf("\ufffd"));
    const message = `The bytes here are not ${label.toUpperCase()}: the file is cut off, or in another encoding such as Windows-1252. Save it as UTF-8.`;
    return { text, encoding, fault: { code: "encoding", message, start, end: start + 1 } };
  }
}

export function encode(text: string, encoding: Encoding): Uint8Array {
  const marked = encoding === "utf-8" ? text : `\ufeff${text}`;
  if (encoding === "utf-8" || encoding === "utf-8-bom") return new TextEncoder().encode(marked);
  const view = new DataView(new ArrayBuffer(marked.length * 2));
  for (let at = 0; at < marked.length; at++)
    view.setUint16(at * 2, marked.charCodeAt(at), encoding === "utf-16le");
  return new Uint8Array(view.buffer);
}
