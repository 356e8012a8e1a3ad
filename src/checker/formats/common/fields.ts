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
import { mismatches, type Validator } from "../../syntax/schema-check.ts";
import type { Findings } from "./findings.ts";

/** The keys that a mapping may have. Plans repeat their unknown keys for each task, so suggestions are cached. */
export class KnownKeys {
  readonly #keys: readonly string[];
  readonly #meant = new Map<string, string | null>();

  /** `harmless` keys are close to a known one, but in common use with another meaning. */
  constructor(keys: readonly string[], harmless: readonly string[] = []) {
    this.#keys = keys;
    for (const key of [...keys, ...harmless]) this.#meant.set(key, null);
  }

  meantBy(key: string): string | null {
    let meant = this.#meant.get(key);
    if (meant === undefined) {
      meant = nearest(key, this.#keys) ?? null;
      if (this.#meant.size < 1000) this.#meant.set(key, meant);
    }
    return meant;
  }
}

const TOP: Path = [];
const isText = (value: unknown): value is string =>
  typeof value === "string" && value.trim() !== "";

/** One mapping of a file. Its readers take what they can, and `check` reports what they could not. */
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

  /** Reports what fails the schema, and misspelt keys. Gives the misspellings, by the key that each stands for. */
  check(
    isValid: Validator,
    known?: KnownKeys,
    value: unknown = this.values,
  ): Map<string, string> | undefined {
    const { findings, values } = this;
    let slips: Map<string, string> | undefined;
    for (const key in known ? values : undefined) {
      const meant = known?.meantBy(key);
      if (meant && (values[meant] ?? null) === null) slips = (slips ?? new Map()).set(meant, key);
    }
    if (!slips && isValid(value)) return undefined;
    for (const { path, missing, message } of mismatches(isValid, value)) {
      if (this.#reported?.has(path[0] ?? missing ?? "")) continue;
      const slip = missing && path.length === 0 ? slips?.get(missing) : undefined;
      if (missing && slip) {
        slips?.delete(missing);
        this.#reportSlip(
          "missing-key",
          findings.severity,
          `The key ${quote(missing)} is missing, and`,
          slip,
          missing,
        );
      } else {
        findings.report(
          missing ? "missing-key" : "invalid-value",
          findings.severity,
          message,
          this.span(...path),
        );
      }
    }
    if (slips)
      for (const [meant, key] of slips)
        this.#reportSlip("near-miss-key", "warning", "The key", key, meant);
    return slips;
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
