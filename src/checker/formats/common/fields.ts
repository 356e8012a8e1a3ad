import type { Code } from "../../base/codes.ts";
import type { Mend, Place, Severity } from "../../base/diagnostic.ts";
import { didYouMean, nearest } from "../../base/suggest.ts";
import { quote } from "../../base/words.ts";
import { NONE } from "../../model/plan.ts";
import {
  type DataDocument,
  isMapping,
  type Mapping,
  type Path,
  valueAt,
} from "../../syntax/data.ts";
import type { Span } from "../../syntax/fault.ts";
import type { Mismatch } from "../../syntax/schema-check.ts";
import { mismatches, type Validator } from "../../syntax/schema-check.ts";
import type { Findings } from "./findings.ts";

/** Misspelt keys, by the key that each stands for. */
type Slips = Map<string, string>;

const MOST_CACHED_KEYS = 1000;

/**
 * The keys that a mapping may have. Plans repeat their unknown keys for each task, so suggestions
 * are cached.
 */
export class KnownKeys {
  readonly #keys: readonly string[];
  readonly #meant = new Map<string, string | null>();

  /** `harmless` keys are close to a known one, but in common use with another meaning. */
  constructor(keys: readonly string[], harmless: readonly string[] = []) {
    this.#keys = keys;
    for (const key of [...keys, ...harmless]) this.#meant.set(key, null);
  }

  /** The keys of a mapping that are close to a known one which it lacks. */
  slipsIn(values: Mapping): Slips | undefined {
    let slips: Slips | undefined;
    for (const key in values) {
      let meant = this.#meant.get(key);
      if (meant === undefined) meant = this.#guess(key);
      if (meant === null || (values[meant] ?? null) !== null) continue;
      slips ??= new Map();
      slips.set(meant, key);
    }
    return slips;
  }

  #guess(key: string): string | null {
    const meant = nearest(key, this.#keys) ?? null;
    if (this.#meant.size < MOST_CACHED_KEYS) this.#meant.set(key, meant);
    return meant;
  }
}

const TOP: Path = [];
const isText = (value: unknown): value is string =>
  typeof value === "string" && value.trim() !== "";

/**
 * One mapping of a file. Its readers take what they can, and `check` reports what they could not.
 */
export class Fields<Document extends DataDocument = DataDocument> {
  readonly findings: Findings;
  readonly document: Document;
  readonly path: Path;
  readonly values: Mapping;
  /** Keys that have a diagnostic already, so that the schema need not add a vaguer one. */
  #reported: Set<string | number> | undefined;

  constructor(
    findings: Findings,
    document: Document,
    path: Path = TOP,
    value: unknown = valueAt(document.value, path),
  ) {
    this.findings = findings;
    this.document = document;
    this.path = path;
    this.values = isMapping(value) ? value : {};
  }

  span(...below: Path): Span {
    return this.document.locate([...this.path, ...below]).value;
  }

  placeOf(...below: Path): Place {
    return this.findings.source.place(this.span(...below));
  }

  report(key: string, code: Code, severity: Severity, message: string, mend?: Mend): void {
    this.skipSchemaCheck(key);
    this.findings.report(code, severity, message, this.span(key), mend);
  }

  /** Keeps the schema from reporting on a key. */
  skipSchemaCheck(key: string): void {
    this.#reported ??= new Set();
    this.#reported.add(key);
  }

  /** `word` in the quotes that the value at `key` has now. */
  quotedLike(key: string, word: string): string {
    const mark = this.findings.source.text[this.span(key).start];
    return mark === '"' || mark === "'" ? mark + word + mark : word;
  }

  /** Text, or a number as it is written. Null when absent or blank. */
  text(key: string): string | null {
    const value = this.values[key];
    if (typeof value === "number") return this.document.spelling([...this.path, key], value);
    return typeof value === "string" ? value.trim() || null : null;
  }

  /** A list of texts, or one text. */
  texts(key: string): readonly string[] {
    const value = this.values[key];
    if (value === undefined || value === null) return NONE;
    if (Array.isArray(value)) return value.every(isText) ? value : value.filter(isText);
    return isText(value) ? [value] : NONE;
  }

  /** Reports what fails the schema, and misspelt keys. Gives the misspellings. */
  check(isValid: Validator, known?: KnownKeys, value: unknown = this.values): Slips | undefined {
    const slips = known?.slipsIn(this.values);
    if (!slips && isValid(value)) return undefined;
    for (const mismatch of mismatches(isValid, value)) this.#reportMismatch(mismatch, slips);
    for (const [meant, key] of slips ?? [])
      this.#reportSlip("near-miss-key", "warning", "The key", key, meant);
    return slips;
  }

  /** A misspelling that explains a missing key is reported with it, and taken out of `slips`. */
  #reportMismatch({ path, missing, message }: Mismatch, slips: Slips | undefined): void {
    const { findings } = this;
    if (this.#reported?.has(path[0] ?? missing ?? "")) return;
    const slip = missing && path.length === 0 ? slips?.get(missing) : undefined;
    if (missing && slip) {
      slips?.delete(missing);
      const lead = `The key ${quote(missing)} is missing, and`;
      this.#reportSlip("missing-key", findings.severity, lead, slip, missing);
    } else {
      const code = missing ? "missing-key" : "invalid-value";
      findings.report(code, findings.severity, message, this.span(...path));
    }
  }

  #reportSlip(code: Code, severity: Severity, lead: string, key: string, meant: string): void {
    const span = this.document.locate([...this.path, key]).key ?? this.span(key);
    const suggestion = this.findings.source.text.slice(span.start, span.end).replace(key, meant);
    this.findings.report(
      code,
      severity,
      `${lead} ${quote(key)} is not read.${didYouMean(meant)}`,
      span,
      {
        suggestion,
      },
    );
  }
}
