import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileNameOf } from "../../checker/base/words.ts";
import { type Project, usesGit } from "../../store/root.ts";
import { attempt, pathFrom, readBytes, readIfPresent, statOf } from "../../system/files.ts";
import { git, MODE, readBlobs, tryGit } from "../../system/git.ts";

// The contents of the original files. Git has those that were committed, and is given the others.
// Outside git, copies lie beside the baseline.

/** By path from the project's root, each file's mode and content id, as `MODE ID`. */
export type Marks = Readonly<Record<string, string>>;

export function modeIn(mark: string): string {
  return mark.slice(0, mark.indexOf(" "));
}

function idIn(mark: string): string {
  return mark.slice(mark.indexOf(" ") + 1);
}

export function copiesFolderOf({ own }: Project): string {
  return join(own, "baselines", "originals");
}

function copyOf(project: Project, mark: string): string {
  return join(copiesFolderOf(project), fileNameOf(idIn(mark)));
}

/** Keeps the present contents of some files. If that fails, a later trial says that it lacks them. */
export function keepContents(project: Project, marks: Marks): void {
  const files = Object.entries(marks).filter(([, mark]) => modeIn(mark) !== MODE.link);
  if (files.length === 0) return;
  if (usesGit(project)) {
    attempt(() => keepInGit(project, files));
    return;
  }
  for (const [path, mark] of files) {
    const copy = copyOf(project, mark);
    if (statOf(copy)) continue;
    attempt(() => {
      mkdirSync(dirname(copy), { recursive: true });
      writeFileSync(copy, readBytes(join(project.root, path)));
    });
  }
}

function keepInGit({ root, git: repository }: Project, files: [string, string][]): void {
  const top = repository?.top ?? root;
  const input = files.map(([, mark]) => `${idIn(mark)}\n`).join("");
  const answers = git(top, ["cat-file", "--batch-check"], { input }).split("\n");
  const missing = files.filter((_, nth) => answers[nth]?.endsWith(" missing"));
  const paths = missing.map(([path]) => pathFrom(top, join(root, path)));
  const readable = paths.filter((path) => !/^"|[\r\n]/.test(path));
  if (readable.length > 0)
    git(top, ["hash-object", "-w", "--stdin-paths"], { input: `${readable.join("\n")}\n` });
}

/** A file as it was in the work tree, with git's filters and line ends. Nothing if no copy is left. */
export function readOriginal(project: Project, path: string, mark: string): Uint8Array | undefined {
  const { root, git: repository } = project;
  if (!repository || !usesGit(project)) return readIfPresent(copyOf(project, mark));
  if (modeIn(mark) === MODE.link) return readBlobs(root, [idIn(mark)])[0];
  const fromTop = pathFrom(repository.top, join(root, path));
  const { ok, bytes } = tryGit(repository.top, [
    "cat-file",
    "--filters",
    `--path=${fromTop}`,
    idIn(mark),
  ]);
  return ok ? bytes : undefined;
}
