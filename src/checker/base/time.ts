const UNITS: Readonly<Record<string, number>> = {
  ms: 1,
  s: 1000,
  m: 60_000,
  h: 3_600_000,
  d: 86_400_000,
};
/** The zones that `date` prints, by their offsets. */
const ZONES = Object.entries({
  "-08": "pst",
  "-07": "pdt mst",
  "-06": "mdt cst",
  "-05": "cdt est",
  "-04": "edt",
  "+00": "utc gmt z wet",
  "+01": "cet bst west",
  "+02": "cest eet",
  "+03": "eest msk",
  "+0530": "ist",
  "+09": "jst kst",
  "+10": "aest",
  "+11": "aedt",
});
const MONTHS =
  "january february march april may june july august september october november december".split(
    " ",
  );
const WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split(" ");
const DATE_TIME =
  /^(?<year>\d{4})[-/]?(?<month>\d\d)[-/]?(?<day>\d\d)(?:[T _-]+(?<hour>\d\d?)[:-]?(?<minute>\d\d)(?:[:-]?(?<second>\d\d)(?<fraction>[.,]\d+)?)?)? *(?:Z|UTC|GMT)?(?:(?<offsetHours>[+-]\d\d):?(?<offsetMinutes>\d\d)?)?$/i;
/** Keeps a time plus a duration inside what a date can hold. */
const LONGEST_MS = 1e14;

/** `90s`, `10m`, `1h30m`, or a number of seconds. */
export function parseDuration(text: string): number | undefined {
  const part =
    /(?<amount>\d+(?:\.\d+)?) *(?<unit>ms|s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?)?|d(?:ays?)?|$) */y;
  let total = 0;
  do {
    const { amount, unit = "" } = part.exec(text)?.groups ?? {};
    if (amount === undefined) return undefined;
    total += Number(amount) * (UNITS[unit] ?? UNITS[unit[0] ?? "s"] ?? 0);
  } while (part.lastIndex < text.length);
  return total < LONGEST_MS ? Math.round(total) : undefined;
}

/**
 * A time as people, `date` and models write it. Engines differ in what they accept, so none is
 * asked to guess.
 */
export function parseTime(text: string): number | undefined {
  if (/^\d{10}(?:\.\d+|\d{3})?$/.test(text))
    return Math.round(Number(text) * (/^\d{13}/.test(text) ? 1 : 1000));
  const parts = (DATE_TIME.exec(text) ?? DATE_TIME.exec(fromWords(text) ?? ""))?.groups;
  if (!parts) return undefined;
  const { year, month, day, hour = "0", minute = "00", second = "00" } = parts;
  const { fraction = "", offsetHours = "+00", offsetMinutes = "00" } = parts;
  const clock = `${year}-${month}-${day}T${hour.padStart(2, "0")}:${minute}:${second}`;
  const time = Date.parse(`${clock}${fraction.replace(",", ".")}${offsetHours}:${offsetMinutes}`);
  if (Number.isNaN(time)) return undefined;
  // An engine may read February 30 as a day in March.
  return new Date(`${clock}Z`).toISOString().startsWith(clock) ? time : undefined;
}

/** What `date` prints, as ISO 8601. */
function fromWords(text: string): string | undefined {
  const withoutRemark = text.toLowerCase().replace(/\([^()]*\)$/, "");
  const found: Record<string, string> = {};
  for (const word of withoutRemark.match(/[^ ,]+/g) ?? []) {
    const parts = partsOf(word);
    if (!parts || Object.keys(parts).some((kind) => kind in found)) return undefined;
    Object.assign(found, parts);
  }
  const { year, month, day, clock, half, zone = "" } = found;
  const fullClock = clock && isoClock(clock, half);
  if (!year || !month || !day || !fullClock) return undefined;
  return `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}T${fullClock}${zone}`;
}

/** `half` is "am" or "pm". */
function isoClock(clock: string, half: string | undefined): string | undefined {
  const [writtenHour, minute, second = "00"] = clock.split(":");
  let hour = Number(writtenHour);
  if (half) {
    if (hour < 1 || hour > 12) return undefined;
    hour = (hour % 12) + (half === "pm" ? 12 : 0);
  }
  return `${String(hour).padStart(2, "0")}:${minute}:${second}`;
}

function partsOf(word: string): Record<string, string> | undefined {
  const isNamed = (name: string) => word === name || word === name.slice(0, 3);
  const zone = ZONES.find(([, names]) => names.split(" ").includes(word))?.[0];
  if (zone) return { zone };
  if (WEEKDAYS.some(isNamed)) return { weekday: word };
  if (MONTHS.some(isNamed)) return { month: String(MONTHS.findIndex(isNamed) + 1) };
  const patterns = [
    /^(?<day>\d\d?)$/,
    /^(?<year>\d{4})$/,
    /^(?<month>\d\d?)\/(?<day>\d\d?)\/(?<year>\d{4})$/,
    /^(?<clock>\d\d?:\d\d(?::\d\d)?)$/,
    /^(?<half>[ap]m)$/,
    /^(?:gmt|utc)?(?<zone>[+-]\d\d(?::?\d\d)?)$/,
  ];
  return patterns.map((pattern) => pattern.exec(word)?.groups).find(Boolean);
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
