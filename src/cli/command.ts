import { parseArgs } from "node:util";
import type { CheckOptions } from "../actions/types.ts";
import { usage } from "../checker/base/errors.ts";
import { didYouMean, nearest } from "../checker/base/suggest.ts";
import { parseDuration, parseTime } from "../checker/base/time.ts";
import { listOf, quote } from "../checker/base/words.ts";
import { formatNamed } from "../checker/formats/registry.ts";
import { type Call, callOf } from "../store/call.ts";
import { showOutput, watchSignals } from "./terminal.ts";

export interface Command {
  summary: string;
  /** Such as `ID [path]`, `[path…]` or `[path] -- COMMAND…`. The arguments are checked against it. */
  operands?: string;
  /** Help by flag. A key is `json`, `reason TEXT` for one with a value, or `check COMMAND…` for one that repeats. */
  flags?: Readonly<Record<string, string>>;
  details?: string;
  example: string;
  /** Gives the exit code. */
  run(args: Arguments): number | Promise<number>;
}

/** Commands that are loaded together. A name may stand for a family, as `team` does for `team send`. */
export interface Group {
  title: string;
  names: string[];
  load(): Promise<Readonly<Record<string, Command>>>;
}

export const COMMON_FLAGS = {
  json: "Print the result as JSON",
  "now TIME": "Use this time instead of the clock",
  help: "Show this help",
};
export const WORKER_FLAGS = {
  "worker NAME": "Act as this worker (or LOOPFILE_WORKER)",
  "remote NAME": "Share state through this git remote (or LOOPFILE_REMOTE)",
};
export const PLAN_FLAGS = {
  "format NAME": "Read as this format instead of detecting it",
  "tag NAME": "Read this Task Master tag",
  ...WORKER_FLAGS,
};
export const REPORTERS = ["text", "json", "github", "sarif", "gitlab", "markdown"] as const;
export const REPORTER_FLAG = { "reporter NAME": listOf(REPORTERS, "or") };
export const TIMEOUT_FLAG = { "timeout DURATION": "End a check after this long (10m)" };

/** A command line that has been checked against its command. */
export class Arguments {
  readonly operands: string[] = [];
  /** What follows `--`, for a command that takes another one. */
  readonly command: string[] = [];
  /** All of it, as it was typed. */
  readonly words: readonly string[];
  readonly #values = new Map<string, string[]>();

  constructor(name: string, command: Command, args: readonly string[]) {
    this.words = args;
    // Any caller may name itself, also where that changes nothing.
    const declared = Object.keys({ "worker NAME": "", ...command.flags, ...COMMON_FLAGS }).map(
      (key) => key.split(" ") as [string, string | undefined],
    );
    const flags = new Map(declared);
    const [own = "", tail] = (command.operands ?? "").split(/\[?-- /);
    const wrong = (what: string) => usage(`${what} See "loopfile ${name} --help".`);
    let isPastFlags = false;
    for (const token of tokensOf(args, flags)) {
      if (token.kind === "option-terminator") isPastFlags = true;
      if (token.kind === "positional")
        (isPastFlags && tail ? this.command : this.operands).push(token.value);
      if (token.kind !== "option") continue;
      const placeholder = flags.get(token.name);
      if (!flags.has(token.name)) {
        const meant = nearest(token.name, flags.keys());
        throw wrong(`The flag ${token.rawName} is unknown.${didYouMean(meant && `--${meant}`)}`);
      }
      if (!placeholder && token.value !== undefined)
        throw wrong(`${token.rawName} takes no value.`);
      const swallowsFlag =
        !token.inlineValue &&
        (token.value === "--" || flags.has(token.value?.replace(/^--|.*/s, "") ?? ""));
      if (placeholder && (token.value === undefined || swallowsFlag))
        throw wrong(`${token.rawName} needs a value: ${token.rawName} ${placeholder}.`);
      this.#values.set(token.name, [...this.all(token.name), token.value ?? ""]);
    }
    if (this.has("help")) return;
    const words = own.split(" ").filter(Boolean);
    const missing = words.filter((word) => !word.startsWith("["))[this.operands.length];
    if (missing) throw wrong(`${missing.replace("…", "")} is missing.`);
    if (tail && !tail.endsWith("]") && this.command.length === 0)
      throw wrong('The command to run is missing. Put it after "--".');
    if (!own.includes("…") && this.operands.length > words.length)
      throw wrong(
        `${quote(this.operands[words.length])} is one argument too many. Put text with spaces in quotes.`,
      );
  }

  has(name: string): boolean {
    return this.#values.has(name);
  }

  all(name: string): string[] {
    return this.#values.get(name) ?? [];
  }

  text(name: string): string | undefined {
    return this.all(name).at(-1);
  }

  /** Several texts at once, by the names of their flags. */
  texts<Name extends string>(...names: Name[]): Partial<Record<Name, string>> {
    return Object.fromEntries(names.map((name) => [name, this.text(name)])) as Partial<
      Record<Name, string>
    >;
  }

  /** For a command that runs checks: they show their output, and end on Ctrl-C. */
  get checking(): CheckOptions {
    return { timeout: this.duration("timeout"), signal: watchSignals(), onProgress: showOutput };
  }

  required(name: string): string {
    const value = this.text(name);
    if (value === undefined || value.trim() === "")
      throw usage(
        `--${name} is ${value === undefined ? "missing" : "empty"}. "--help" shows an example.`,
      );
    return value;
  }

  operand(nth: number): string {
    return this.operands[nth] ?? "";
  }

  /** In milliseconds. */
  duration(name: string, least = 1): number | undefined {
    return this.#parsed(name, "a duration such as 90s, 10m or 2h", (text) => {
      const ms = parseDuration(text);
      return ms !== undefined && ms >= least ? ms : undefined;
    });
  }

  count(name: string, least = 1): number | undefined {
    return this.#parsed(name, `a whole number from ${least}`, (text) =>
      /^\d{1,9}$/.test(text) && Number(text) >= least ? Number(text) : undefined,
    );
  }

  /** A number above 0, perhaps with a dollar sign, or with k or M for thousands or millions. */
  amount(name: string): number | undefined {
    return this.#parsed(name, "a number such as 2.50, 500k or 2M", (text) => {
      const [, digits, unit = ""] = /^\$?(\d*\.?\d+)([km]?)$/i.exec(text) ?? [];
      return Number(digits) * 1000 ** ["", "k", "m"].indexOf(unit.toLowerCase()) || undefined;
    });
  }

  get reporter(): (typeof REPORTERS)[number] {
    const named = this.#parsed("reporter", listOf(REPORTERS, "or"), (text) =>
      REPORTERS.find((each) => each === text),
    );
    return named ?? (this.has("json") ? "json" : "text");
  }

  get call(): Call {
    const now = this.#parsed("now", "a time such as 2026-01-29T10:00:00Z", parseTime);
    const [tag, worker, remote] = ["tag", "worker", "remote"].map((name) =>
      this.has(name) ? this.required(name) : undefined,
    );
    const format = formatNamed(this.text("format"))?.name;
    const clock = now === undefined ? undefined : new Date(now);
    return callOf({
      format,
      tag,
      worker,
      remote,
      verified: this.has("verified"),
      fresh: this.has("fresh"),
      now: clock,
    });
  }

  #parsed<Value>(
    name: string,
    expected: string,
    parse: (text: string) => Value | undefined,
  ): Value | undefined {
    const text = this.text(name);
    const value = text === undefined ? undefined : parse(text);
    if (text !== undefined && value === undefined)
      throw usage(`--${name} is ${quote(text)}, but ${expected} is expected.`);
    return value;
  }
}

function tokensOf(args: readonly string[], flags: ReadonlyMap<string, string | undefined>) {
  const options = Object.fromEntries(
    [...flags].map(([name, value]) => [
      name,
      { type: value ? ("string" as const) : ("boolean" as const) },
    ]),
  );
  const help = { type: "boolean", short: "h" } as const;
  return parseArgs({ args: [...args], options: { ...options, help }, strict: false, tokens: true })
    .tokens;
}
