import { join } from "node:path";
import { createTwoFilesPatch } from "diff";
import { clip } from "../../checker/base/words.ts";
import type { Review } from "../../store/review-schema.ts";
import type { Project } from "../../store/root.ts";
import { attempt, readBytes, textOf } from "../../system/files.ts";
import { maskSecrets } from "../../system/secrets.ts";
import type { Change } from "./record.ts";
import { keepContents, readOriginal } from "./stored.ts";

export const LONGEST_DIFF = 20_000;
/** Comparing two large files that have little in common would take minutes. */
const MOST_EDITS = 2000;

/** For a review: some changes, with their diff. It also keeps their present contents. */
export function evidenceOf(
  project: Project,
  changes: readonly Change[],
): Pick<Review, "files" | "diff"> {
  const files = changes.map(({ path, before, after }) => ({ path, before, after }));
  const present = files.flatMap(({ path, after }) => (after ? [[path, after]] : []));
  keepContents(project, Object.fromEntries(present));
  const diff = files.map((change) => diffOf(project, change)).join("");
  return { files, diff: clip(maskSecrets(diff), LONGEST_DIFF) };
}

function diffOf(project: Project, { path, before, after }: Change): string {
  const old = before ? readOriginal(project, path, before) : new Uint8Array();
  const now = after ? attempt(() => readBytes(join(project.root, path))) : new Uint8Array();
  const isText = old && now && !old.includes(0) && !now.includes(0);
  const options = { context: 3, maxEditLength: MOST_EDITS };
  const patch = isText
    ? createTwoFilesPatch(`a/${path}`, `b/${path}`, textOf(old), textOf(now), "", "", options)
    : undefined;
  if (patch === undefined) return `${path} has changed, and cannot be shown.\n`;
  return patch.replace(/^=+\n/, "").replace(/^((?:---|\+\+\+) .*)\t$/gm, "$1");
}
