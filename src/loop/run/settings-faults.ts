import { type Diagnostic, diagnostic } from "../../checker/base/diagnostic.ts";
import { didYouMean, nearest } from "../../checker/base/suggest.ts";
import { parseDuration } from "../../checker/base/time.ts";
import { listOf, quote } from "../../checker/base/words.ts";
import type { Fields } from "../../checker/formats/common/fields.ts";
import { Input } from "../../checker/formats/common/input.ts";
import { isMapping, type Mapping } from "../../checker/syntax/data.ts";
import { mismatches } from "../../checker/syntax/schema-check.ts";
import type { Source } from "../../checker/syntax/source.ts";
import { isSettings } from "../../generated/settings.js";
import { SETTABLE } from "./option-table.ts";

// What is wrong in .loopfile/settings.json beyond its schema, which allows any key and any text.

const RUN_KEYS = SETTABLE.map(({ key }) => key);

interface DefaultFault {
  key: string;
  /** Whether the key itself is wrong, and not its value. */
  isUnknown?: boolean;
  message: string;
  meant?: string | undefined;
}

/** The faults under `run`. An unknown key is one, since it may be a misspelt budget. */
export function faultsOfDefaults(run: Mapping): DefaultFault[] {
  return Object.entries(run).flatMap(([key, value]): DefaultFault[] => {
    const option = SETTABLE.find((each) => each.key === key);
    if (!option) {
      const meant = nearest(key, RUN_KEYS);
      return [
        {
          key,
          isUnknown: true,
          meant,
          message: `the key ${quote(key)} is unknown.${didYouMean(meant)}`,
        },
      ];
    }
    const wrong = (expected: string) =>
      `${quote(key)} is ${quote(value)}, but ${expected} is expected.`;
    if (option.kind === "duration" && parseDuration(String(value)) === undefined)
      return [{ key, message: wrong('a duration such as "90s", "10m" or "2h"') }];
    if (!option.choices || option.choices.includes(String(value))) return [];
    const meant = nearest(String(value), option.choices);
    return [{ key, meant, message: wrong(listOf(option.choices, "or")) + didYouMean(meant) }];
  });
}

/** Every fault of the file, each in its place. `known` are the keys that it may have at its top. */
export function faultsOfSettings(source: Source, known: readonly string[]): Diagnostic[] {
  const input = new Input({ source });
  const fields = input.readJson();
  const syntax = input.plan.diagnostics.map(
    (found): Diagnostic => ({ ...found, severity: "error" }),
  );
  if (!fields) return syntax;
  const wrongTypes = mismatches(isSettings, fields.document.value).map(({ path, message }) =>
    diagnostic("invalid-value", "error", message, fields.placeOf(...path)),
  );
  const unknown = Object.keys(fields.values).filter((key) => !known.includes(key));
  const { run } = fields.values;
  const defaults = isMapping(run) ? faultsOfDefaults(run) : [];
  return [
    ...syntax,
    ...wrongTypes,
    ...unknown.map((key) => unknownKey(fields, key, known)),
    ...defaults.map(({ key, isUnknown, message, meant }) => {
      const place = isUnknown ? placeOfKey(fields, "run", key) : fields.placeOf("run", key);
      return diagnostic("invalid-value", "error", `Under "run", ${message}`, place, mendTo(meant));
    }),
  ];
}

function unknownKey(fields: Fields, key: string, known: readonly string[]): Diagnostic {
  const meant = nearest(key, known);
  const advice = RUN_KEYS.includes(key) ? ' Put it under "run".' : didYouMean(meant);
  const message = `The key ${quote(key)} is not read.${advice}`;
  return diagnostic("near-miss-key", "warning", message, placeOfKey(fields, key), mendTo(meant));
}

function placeOfKey({ document, findings }: Fields, ...path: string[]) {
  const { key, value } = document.locate(path);
  return findings.source.place(key ?? value);
}

function mendTo(word: string | undefined) {
  return word === undefined ? {} : { suggestion: JSON.stringify(word) };
}
