import { basename, dirname, sep } from "node:path";
import { isTemplate, NOTES_NAME } from "../checker/formats/recognise.ts";
import { pathFrom } from "../system/files.ts";
import { filesIn, PLAN_FILE } from "./folder-files.ts";
import { byContent, type FoundPlan, isCompanion, type Peek } from "./folder-reader.ts";

/** OpenSpec's finished changes, and spec-kit's reviews of a text, which are no work. */
const SETTLED_FOLDER = /(?:^|\/)(?:archive|checklists)\//;

/**
 * A usual place such as `specs/NAME/tasks.md` has a folder for each piece of work. These are the other plans
 * among those folders, whatever their names.
 */
export function plansBesidePlaces(found: readonly FoundPlan[], peek: Peek): FoundPlan[] {
  const taken = new Set(found.map(({ file }) => file));
  const parents = new Set(found.flatMap(parentOfPlace));
  return [...parents].flatMap((parent) =>
    filesIn(parent)
      .filter((file) => dirname(file) !== parent && PLAN_FILE.test(file) && !taken.has(file))
      .filter((file) => !NOTES_NAME.test(basename(file)) && !isCompanion(file))
      .filter((file) => !isSettled(pathFrom(parent, file)))
      .flatMap((file) => byContent(file, peek)),
  );
}

function isSettled(path: string): boolean {
  return SETTLED_FOLDER.test(path) || isTemplate(path);
}

/** For a plan in such a place: the folder that holds those folders. */
function parentOfPlace({ file, kind }: FoundPlan): string[] {
  const parent = dirname(dirname(file));
  const isInPlace = (place: string) => {
    const [above, name] = place.split("/*/");
    return name === basename(file) && parent.replaceAll(sep, "/").endsWith(`/${above}`);
  };
  return kind.places?.some(isInPlace) ? [parent] : [];
}
