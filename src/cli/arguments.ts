import { parseArgs } from "node:util";
import type { CheckOptions } from "../actions/types.ts";
import { usage } from "../checker/base/errors.ts";
import { didYouMean, nearest } from "../checker/base/suggest.ts";
import { listOf, quote } from "../checker/base/words.ts";
import { formatNamed } from "../checker/formats/registry.ts";
import { type Call, callOf } from "../store/call.ts";
import { COMMON_FLAGS, REPORTERS, type Reporter, WORKER_FLAGS } from "./shared-syntax.ts";
import { watchSignals } from "./signals.ts";
import { type Flag, flagUsage, type Syntax } from "./syntax.ts";
import { showOutput } from "./terminal.ts";
import { parseNumber, wrongValue } from "./values.ts";

/** One use of a flag, as `parseArgs` gives it. */
interface FlagToken {
  name: string;
  /** As it was typed, with its dashes. */
  rawName: string;
  value: string | undefined;
  /** Whether the value was attached with `=`. */
  inlineValue: boolean | undefined;
}

/** A command line that has been checked against its command's syntax. */
export class Arguments {
  readonly operands: string[] = [];
  /** What follows `--`, for a command that takes another one. */
  readonly command: string[] = [];
  /** All of it, as it was typed. */
  readonly words: readonly string[];
  readonly #commandName: string;
  readonly #flags: ReadonlyMap<string, Flag>;
  readonly #values = new Map<string, string[]>();

  constructor(commandName: string, syntax: Syntax, words: readonly string[]) {
    this.words = words;
    this.#commandName = commandName;
    // Any caller may name itself with --worker, also where that changes nothing.
    const flags = { worker: WORKER_FLAGS.worker, ...syntax.flags, ...COMMON_FLAGS };
    this.#flags = new Map(Object.entries(flags));

    let positionals = this.operands;
    for (const token of tokensOf(words, this.#flags)) {
      if (token.kind === "option") this.#takeFlag(token);
      else if (token.kind === "positional") positionals.push(token.value);
      else if (syntax.trailingCommand) positionals = this.command;
    }
    if (!this.has("help")) this.#checkOperands(syntax);
  }

  has(name: string): boolean {
    return this.#values.has(name);
  }

  /** The values of a flag that repeats. */
  all(name: string): string[] {
    return this.#values.get(name) ?? [];
  }

  text(name: string): string | undefined {
    return this.all(name).at(-1);
  }

  /** Several texts at once, by the names of their flags. */
  texts<Name extends string>(...names: Name[]): Partial<Record<Name, string>> {
    const texts: Partial<Record<Name, string>> = {};
    for (const name of names) texts[name] = this.text(name);
    return texts;
  }

  required(name: string): string {
    const value = this.text(name);
    if (value === undefined) throw usage(`--${name} is missing. "--help" shows an example.`);
    if (value.trim() === "") throw usage(`--${name} is empty. "--help" shows an example.`);
    return value;
  }

  /** A count, an amount, or a duration or time in milliseconds, as the flag is declared. */
  number(name: string): number | undefined {
    const flag = this.#flags.get(name);
    const text = this.text(name);
    return flag && text !== undefined ? parseNumber(name, flag, text) : undefined;
  }

  /** An operand that the syntax requires. */
  operand(index: number): string {
    return this.operands[index] ?? "";
  }

  /** For a command that runs checks: they show their output, and end on Ctrl-C. */
  get checking(): CheckOptions {
    return { timeout: this.number("timeout"), signal: watchSignals(), onProgress: showOutput };
  }

  get reporter(): Reporter {
    const name = this.text("reporter");
    if (name === undefined) return this.has("json") ? "json" : "text";
    const reporter = REPORTERS.find((each) => each === name);
    if (!reporter) throw wrongValue("reporter", name, listOf(REPORTERS, "or"));
    return reporter;
  }

  get call(): Call {
    const now = this.number("now");
    return callOf({
      tag: this.#nonBlank("tag"),
      worker: this.#nonBlank("worker"),
      remote: this.#nonBlank("remote"),
      format: formatNamed(this.text("format"))?.name,
      verified: this.has("verified"),
      fresh: this.has("fresh"),
      now: now === undefined ? undefined : new Date(now),
    });
  }

  #nonBlank(name: string): string | undefined {
    return this.has(name) ? this.required(name) : undefined;
  }

  #takeFlag(token: FlagToken): void {
    const { name, rawName, value } = token;
    const flag = this.#flags.get(name);
    if (!flag) {
      const meant = nearest(name, this.#flags.keys());
      throw this.#misuse(`The flag ${rawName} is unknown.${didYouMean(meant && `--${meant}`)}`);
    }
    if (flag.kind === "switch" && value !== undefined)
      throw this.#misuse(`${rawName} takes no value.`);
    if (flag.kind !== "switch" && this.#lacksValue(token))
      throw this.#misuse(`${rawName} needs a value: ${flagUsage(name, flag)}.`);
    this.#values.set(name, [...this.all(name), value ?? ""]);
  }

  /** `parseArgs` takes any next word for the value, as in `--reason --json`. */
  #lacksValue({ value, inlineValue }: FlagToken): boolean {
    if (value === undefined) return true;
    if (inlineValue) return false;
    return value === "--" || (value.startsWith("--") && this.#flags.has(value.slice(2)));
  }

  #checkOperands({ operands: declared = [], trailingCommand }: Syntax): void {
    const firstAbsent = declared[this.operands.length];
    if (firstAbsent && !firstAbsent.optional) throw this.#misuse(`${firstAbsent.name} is missing.`);
    if (trailingCommand === "required" && this.command.length === 0)
      throw this.#misuse('The command to run is missing. Put it after "--".');
    const extra = this.operands[declared.length];
    if (extra !== undefined && !declared.at(-1)?.repeats)
      throw this.#misuse(
        `${quote(extra)} is one argument too many. Put text with spaces in quotes${trailingCommand ? ', and a command after "--"' : ""}.`,
      );
  }

  #misuse(problem: string): Error {
    return usage(`${problem} See "loopfile ${this.#commandName} --help".`);
  }
}

function tokensOf(words: readonly string[], flags: ReadonlyMap<string, Flag>) {
  const options: Record<string, { type: "boolean" | "string"; short?: string }> = {};
  for (const [name, { kind }] of flags)
    options[name] = { type: kind === "switch" ? "boolean" : "string" };
  options.help = { type: "boolean", short: "h" };
  return parseArgs({ args: [...words], options, strict: false, tokens: true }).tokens;
}
