import { DISCOVERY, profileOf } from "../../checker/formats/profiles.ts";
import { FORMATS, type Format } from "../../checker/formats/registry.ts";
import { isReadOnly, type LoadedCase } from "./cases.ts";
import { LEVELS, type Level } from "./levels.ts";

/** Which cases to run. Without a level and a profile, that is every one. */
export interface Selection {
  /** None stands for all. To name a format is to claim its profile. */
  formats: readonly Format[];
  filter: string;
  readOnly: boolean;
  level?: Level | undefined;
  /** With a level, their cases are added to that level's. Without one, only theirs run. */
  profiles?: readonly string[];
  withAdapters?: boolean;
  withOptional?: boolean;
}

/** How much of each answer is compared. Nothing stands for all of it. */
export function levelOf({ level, profiles = [] }: Selection): Level | undefined {
  return level ?? (profiles.length > 0 ? "core" : undefined);
}

export function isSelected(each: LoadedCase, selection: Selection): boolean {
  const { formats, filter, readOnly, withOptional } = selection;
  if (formats.length > 0 && !formats.includes(each.format)) return false;
  if ((readOnly && !isReadOnly(each)) || !each.name.includes(filter)) return false;
  const level = levelOf(selection);
  if (!level) return true;
  if (LEVELS.indexOf(each.level) > LEVELS.indexOf(level)) return false;
  if (each.optional && !withOptional) return false;
  if (each.profiles.length === 0) return selection.level !== undefined;
  const claimed = claimedProfiles(selection);
  return each.profiles.every((profile) => claimed.includes(profile));
}

function claimedProfiles({ level, profiles = [], formats, withAdapters }: Selection): string[] {
  const adapters = FORMATS.filter(({ isImported }) => withAdapters && isImported);
  const ofFormats = [...formats, ...adapters.map(({ name }) => name)].flatMap(
    (format) => profileOf(format) ?? [],
  );
  return [...profiles, ...ofFormats, ...(level === "runtime" ? [DISCOVERY] : [])];
}
