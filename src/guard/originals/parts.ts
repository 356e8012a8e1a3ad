import { posix } from "node:path";
import { attempt } from "../../system/files.ts";
import { cannotFail, type ScriptReader, scriptsRunBy, UNWRITTEN } from "../check-commands.ts";
import type { JudgeKind } from "./kinds.ts";
import { makeCallsIn, recipesOf, restoreMakefile } from "./makefile.ts";
import { restoreViteConfig } from "./vite-config.ts";

// Some files hold both the work and its judge, as package.json holds dependencies and the test script.

/** Some files at one moment. A file that is absent has an empty text. */
export interface Texts {
  paths: readonly string[];
  of(path: string): string;
}

/** What some checks run, by the files as they were. */
export interface Reach {
  /** By `FILE#NAME`, the texts of the package scripts. */
  scripts: Map<string, string>;
  /** By makefile, the targets of each call. */
  makeCalls: Map<string, string[][]>;
  /** The makefiles that were not there, and that make would read in place of those. */
  rivals: Set<string>;
  /** The checks, those scripts, those recipes, and the shell scripts that any of them mention. */
  commands: Set<string>;
}

/** The keys of package.json that configure a test runner. */
const RUNNER_KEYS = ["jest", "vitest", "mocha", "ava", "tap"];
/** The sections of a TOML or INI file that do. */
const RUNNER_SECTION = /^\[+ *(?:tool[.:]pytest|pytest|testenv|test *\])/;

function jsonOf(text: string): Record<string, unknown> {
  return Object(attempt(() => JSON.parse(text)));
}

function scriptReaderOf(texts: Texts): ScriptReader {
  return {
    files: () => texts.paths.filter((path) => posix.basename(path) === "package.json"),
    of: (file) => Object(jsonOf(texts.of(file)).scripts),
  };
}

export function mentions(command: string, path: string): boolean {
  return command.split(/[\s"'/;&|()]+/).includes(posix.basename(path));
}

export function reachOf(checks: readonly string[], old: Texts): Reach {
  const reach: Reach = {
    scripts: new Map(),
    makeCalls: new Map(),
    rivals: new Set(),
    commands: new Set(checks),
  };
  const scripts = scriptReaderOf(old);
  const shellScripts = old.paths.filter((path) =>
    /\.(?:ba)?sh$|(?:^|\/)(?:scripts?|bin)\/[^./]+$/.test(path),
  );
  // The loop also visits what is added to the set meanwhile.
  for (const command of reach.commands) {
    for (const path of shellScripts.filter((each) => mentions(command, each)))
      reach.commands.add(old.of(path));
    for (const [name, text] of scriptsRunBy(command, scripts)) {
      reach.scripts.set(name, text);
      reach.commands.add(text);
    }
    addMakeCalls(reach, command, old);
  }
  return reach;
}

function addMakeCalls(reach: Reach, command: string, old: Texts): void {
  for (const { files, targets } of makeCallsIn(command)) {
    const file = files.find((each) => old.paths.includes(each));
    if (!file) continue;
    for (const rival of files.slice(0, files.indexOf(file))) reach.rivals.add(rival);
    reach.makeCalls.set(file, [...(reach.makeCalls.get(file) ?? []), targets]);
    for (const recipe of recipesOf(old.of(file), targets)) reach.commands.add(recipe);
  }
}

/**
 * The text of a file with its judging part as it was, and the rest as it is. Nothing if that part has not
 * changed. A runner's configuration counts only where there were tests to run.
 */
export function withOriginalPart(
  path: string,
  kind: JudgeKind,
  { old, now }: { old: Texts; now: Texts },
  { reach, hadTests }: { reach: Reach; hadTests: boolean },
): string | undefined {
  const [before, after] = [old.of(path), now.of(path)];
  if (kind === "package") return restorePackage(path, before, now, reach, hadTests);
  if (kind === "sections") return hadTests ? restoreSections(before, after) : undefined;
  if (kind === "vite") return hadTests ? restoreViteConfig(before, after) : undefined;
  // A file that is included has no calls of its own.
  const calls = reach.makeCalls.get(path) ?? (path.endsWith(".mk") ? [] : undefined);
  return calls && reach.makeCalls.size > 0 ? restoreMakefile(before, after, calls) : undefined;
}

function restorePackage(
  path: string,
  before: string,
  now: Texts,
  reach: Reach,
  hadTests: boolean,
): string | undefined {
  const old = jsonOf(before);
  const present = jsonOf(now.of(path));
  const scripts = withOldScripts(path, Object(present.scripts), now, reach);
  const restored = { ...present, ...(Object.keys(scripts).length > 0 && { scripts }) };
  const reachesOthers = [...reach.scripts.keys()].some((member) => !member.startsWith(`${path}#`));
  if (reachesOthers && Array.isArray(old.workspaces) && Array.isArray(present.workspaces))
    Object.assign(restored, { workspaces: withOldWorkspaces(old.workspaces, present.workspaces) });
  if (hadTests) for (const key of RUNNER_KEYS) Object.assign(restored, { [key]: old[key] });
  const isSame = JSON.stringify(restored) === JSON.stringify(present);
  return isSame ? undefined : `${JSON.stringify(restored, null, 2)}\n`;
}

function withOldScripts(path: string, present: object, now: Texts, reach: Reach): object {
  const scripts: Record<string, unknown> = { ...present };
  for (const [member, text] of reach.scripts) {
    if (!member.startsWith(`${path}#`)) continue;
    const name = member.slice(`${path}#`.length);
    const written = String(scripts[name] ?? "");
    // Writing the first version of a script is honest work, provided that it can fail.
    const isFirstVersion =
      text === UNWRITTEN && !(written && cannotFail(written, scriptReaderOf(now)));
    if (!isFirstVersion && written !== text) scripts[name] = text || undefined;
  }
  return scripts;
}

/** A task may add a workspace, but not keep one that was there from being tested. */
function withOldWorkspaces(old: unknown[], now: unknown[]): unknown[] {
  const kept = now.filter((pattern) => old.includes(pattern) || !String(pattern).startsWith("!"));
  return [...kept, ...old.filter((pattern) => !kept.includes(pattern))];
}

function restoreSections(before: string, after: string): string | undefined {
  const sectionsOf = (text: string) => text.split(/^(?=\[+[\w ][^\n,]*\]\s*(?:#.*)?$)/m);
  const judging = (text: string) =>
    sectionsOf(text)
      .filter((section) => RUNNER_SECTION.test(section))
      .map((section) => section.trim());
  if (judging(before).join() === judging(after).join()) return undefined;
  const rest = sectionsOf(after).filter((section) => !RUNNER_SECTION.test(section));
  return `${rest.join("")}\n${judging(before).join("\n\n")}\n`;
}
