import * as validators from "../../../generated/journal-entry.js";
import { LoopfileError } from "../../base/errors.ts";
import { plural, quote } from "../../base/words.ts";
import { viewOnly } from "../../model/plan.ts";
import { isMapping } from "../../syntax/data.ts";
import type { Span } from "../../syntax/fault.ts";
import { mismatches, type Validator } from "../../syntax/schema-check.ts";
import { nextLine } from "../../syntax/source.ts";
import type { Findings } from "../common/findings.ts";
import type { Input } from "../common/input.ts";
import { applyEntry } from "./rules.ts";
import type { JournalEntry } from "./schema.ts";
import { Team } from "./team.ts";

const VALIDATORS = new Map<unknown, Validator>(
  Object.entries(validators).map(([name, isValid]) => [name.slice(2).toLowerCase(), isValid]),
);
VALIDATORS.delete("journalentry");

/** What is wrong with the shape of an entry, if anything. */
export function entryFault(entry: unknown): string | undefined {
  const isValid = isMapping(entry) ? VALIDATORS.get(entry.type) : undefined;
  if (!isValid)
    return `The entry's type is ${quote(isMapping(entry) ? entry.type : undefined)}, which is unknown.`;
  return mismatches(isValid, entry)[0]?.message;
}

/** Adds a journal up, entry by entry. */
export function readJournal({ source: { text }, findings, plan }: Input): Team {
  const team = new Team();
  for (let start = 0, next = 0; start < text.length; start = next) {
    next = nextLine(text, start);
    const line = text.slice(start, next);
    const span = { start, end: start + line.trimEnd().length };
    if (span.end > start) readLine(team, line, span, findings);
  }
  plan.summaryAt = () => viewOnly(viewOf(team));
  return team;
}

function readLine(team: Team, line: string, span: Span, findings: Findings): void {
  let entry: unknown;
  try {
    entry = JSON.parse(line);
  } catch {
    reportBrokenLine(line, span, findings);
    return;
  }
  const fault = entryFault(entry);
  if (fault) {
    reportBadEntry(entry, fault, span, findings);
    return;
  }
  try {
    applyEntry(team, entry as JournalEntry);
  } catch (error) {
    if (!(error instanceof LoopfileError)) throw error;
    findings.error("illegal-entry", error.message, span);
  }
}

function reportBrokenLine(line: string, span: Span, findings: Findings): void {
  if (line.endsWith("\n")) {
    const message = "This line is not JSON. Each line holds one entry; mend or remove it.";
    findings.error("json-syntax", message, span);
  } else {
    const message = "The last line was cut off, so it does not count. The next write drops it.";
    findings.warn("torn-line", message, span);
  }
}

function reportBadEntry(entry: unknown, fault: string, span: Span, findings: Findings): void {
  if (isMapping(entry) && Number(entry.version) > 1) {
    const message = `The entry is version ${quote(entry.version)}, and this Loopfile reads version 1. Upgrade Loopfile.`;
    findings.error("unsupported-version", message, span);
  } else {
    findings.error("invalid-value", fault, span);
  }
}

function viewOf(team: Team): string[] {
  const workers = [...team.workers.values()].map(({ name, status, workspace }) => {
    const claims = team.claims.of(name);
    return `${name}: ${status}${workspace?.branch ? ` on ${workspace.branch}` : ""}${claims.length > 0 ? `, holds ${claims.join(", ")}` : ""}`;
  });
  const objective = `Objective: ${team.context?.objective ?? "none"}`;
  return [objective, ...workers, plural(team.openQuestions().length, "open question")];
}
