const UNITS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
/** Names that `date` prints and JavaScript does not know. */
const ZONES: Readonly<Record<string, string>> = {
  WET: "+0000",
  WEST: "+0100",
  BST: "+0100",
  CET: "+0100",
  CEST: "+0200",
  EET: "+0200",
  EEST: "+0300",
  MSK: "+0300",
  IST: "+0530",
  JST: "+0900",
  KST: "+0900",
  AEST: "+1000",
  AEDT: "+1100",
};
const DATE_TIME =
  /^(\d{4})[-/]?(\d\d)[-/]?(\d\d)(?:[T _-]+(\d\d?)[:-]?(\d\d)(?:[:-]?(\d\d)([.,]\d+)?)?)? *(?:Z|UTC|GMT)?(?:([+-]\d\d):?(\d\d)?)?$/i;
/** Keeps a time plus a duration inside what a date can hold. */
const LONGEST_MS = 1e14;

/** `90s`, `10m`, `1h30m`, or a number of seconds. */
export function parseDuration(text: string): number | undefined {
  const part = /(\d+(?:\.\d+)?) *(ms|s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?)?|d(?:ays?)?|$) */y;
  let total = 0;
  do {
    const [, amount, unit = ""] = part.exec(text) ?? [];
    if (amount === undefined) return undefined;
    total += Number(amount) * (UNITS[unit] ?? UNITS[unit[0] ?? "s"] ?? 0);
  } while (part.lastIndex < text.length);
  return total < LONGEST_MS ? Math.round(total) : undefined;
}

/** A time as people, `date` and models write it. Without a zone it is UTC, so that all machines agree. */
export function parseTime(text: string): number | undefined {
  let time = Number.NaN;
  const parts = DATE_TIME.exec(text);
  if (/^\d{10}(?:\.\d+|\d{3})?$/.test(text)) {
    time = Number(text) * (/^\d{13}/.test(text) ? 1 : 1000);
  } else if (parts) {
    const [, year, month, day, hour = "0", minute = "00", second = "00", fraction = "", zone = "+00"] = parts;
    const clock = `${hour.padStart(2, "0")}:${minute}:${second}${fraction.replace(",", ".")}`;
    time = Date.parse(`${year}-${month}-${day}T${clock}${zone}:${parts[9] ?? "00"}`);
  } else if (/\b\d{4}\b/.test(text) && /\d:\d\d/.test(text)) {
    const zoned = text.replace(/\b[A-Z]{3,4}\b/, (name) => (name in ZONES ? `GMT${ZONES[name]}` : name));
    time = Date.parse(/\b(?:UTC|GMT|[ECMP][SD]T)\b|[+-]\d{4}/.test(zoned) ? zoned : `${zoned} UTC`);
  }
  return Math.abs(time) < LONGEST_MS ? Math.round(time) : undefined;
}

export function formatDuration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (ms < 9950) return `${Number((ms / 1000).toFixed(1))}s`;
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60
    ? `${minutes}m${seconds % 60 ? ` ${seconds % 60}s` : ""}`
    : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

export function timestamp(time: number): string {
  return new Date(time).toISOString().replace(".000Z", "Z");
}
