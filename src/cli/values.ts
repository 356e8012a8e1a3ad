import { usage } from "../checker/base/errors.ts";
import { parseDuration, parseTime } from "../checker/base/time.ts";
import { quote } from "../checker/base/words.ts";
import type { Flag } from "./syntax.ts";

const AMOUNT = /^\$?(?<digits>\d*\.?\d+)(?<unit>[km]?)$/i;
const UNITS: Readonly<Record<string, number>> = { k: 1000, m: 1_000_000 };

/** A number above 0, perhaps with a dollar sign, or with k or M for thousands or millions. */
function parseAmount(text: string): number | undefined {
  const { digits, unit = "" } = AMOUNT.exec(text)?.groups ?? {};
  const amount = Number(digits) * (UNITS[unit.toLowerCase()] ?? 1);
  return amount > 0 ? amount : undefined;
}

function parseCount(text: string): number | undefined {
  return /^\d{1,9}$/.test(text) ? Number(text) : undefined;
}

export function wrongValue(name: string, text: string, expected: string): Error {
  return usage(`--${name} is ${quote(text)}, but ${expected} is expected.`);
}

/** Reads a flag's value as its kind says. Durations and times are in milliseconds. */
export function parseNumber(name: string, { kind, allowsZero }: Flag, text: string): number {
  const least = allowsZero ? 0 : 1;
  const atLeast = (value: number | undefined) =>
    value !== undefined && value >= least ? value : undefined;
  const refuse = (expected: string): never => {
    throw wrongValue(name, text, expected);
  };
  switch (kind) {
    case "count":
      return atLeast(parseCount(text)) ?? refuse(`a whole number from ${least}`);
    case "duration":
      return atLeast(parseDuration(text)) ?? refuse("a duration such as 90s, 10m or 2h");
    case "amount":
      return parseAmount(text) ?? refuse("a number such as 2.50, 500k or 2M");
    case "time":
      return parseTime(text) ?? refuse("a time such as 2026-01-29T10:00:00Z");
    default:
      throw new TypeError(`--${name} is not declared as a number.`);
  }
}
