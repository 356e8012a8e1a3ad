import { mkdirSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { holdsPackages } from "../../snapshot/file-kinds.ts";
import { namesAt } from "../../snapshot/ignored-files.ts";
import { attempt, isInside, pathFrom } from "../../system/files.ts";
import { entryAt } from "../../system/git-paths.ts";

// Installed packages and the environment may lead back to the user's own sources, as an editable install
// and a workspace do. A check in a copy would then pass on files that the copy lacks.

/** Scripts and lists of folders are small. */
const LARGEST_POINTER_BYTES = 256 * 1024;
/** The variables that name the Python environment in use. */
const ACTIVE_ENVIRONMENTS = ["VIRTUAL_ENV", "CONDA_PREFIX"];

/** Makes what leads to a work tree lead to a copy of it. */
export class WaysHome {
  readonly #top: string;
  readonly #copy: string;
  /** The work tree's path, but not as the start of a neighbour's name. */
  readonly #mention: RegExp;

  constructor(top: string, copy: string) {
    this.#top = top;
    this.#copy = copy;
    this.#mention = new RegExp(`${top.replace(/[^\w/]/g, "\\$&")}(?=$|[/\\\\\\s"':;])`, "g");
  }

  /** Puts into the copy those links and files of a borrowed folder that lead home. Gives their paths. */
  redirectIn(folder: string): string[] {
    const top = this.#top;
    if (!holdsPackages(top, folder)) return [];
    const first = pathsIn(top, folder);
    const second = first.flatMap((path) => pathsIn(top, path));
    // A package may lie in the folder of its scope, and a program in that of the programs.
    const links = [...first, ...second].filter((path) => this.#redirectLink(path));
    if (!entryAt(top, `${folder}/pyvenv.cfg`)) return links;
    const installed = sitePackagesOf(top, folder).flatMap((path) => pathsIn(top, path));
    // An installer that finds the project installed from elsewhere would remove the user's record of it.
    const origins = installed.map((path) => `${path}/direct_url.json`);
    const files = [...second, ...installed, ...origins].filter((path) => this.#redirectFile(path));
    return [...links, ...files];
  }

  /** The variables that a check needs in the copy. */
  environment(): Record<string, string> {
    const env: Record<string, string> = {};
    for (const [name, value = ""] of Object.entries(process.env))
      if (value.search(this.#mention) >= 0) env[name] = this.#redirected(value);
    // An environment outside the project is not copied, but Python looks at PYTHONPATH first.
    const sources = ACTIVE_ENVIRONMENTS.flatMap((name) => this.#sourcesIn(process.env[name]));
    const pythonPath = env.PYTHONPATH ?? process.env.PYTHONPATH;
    if (sources.length > 0) env.PYTHONPATH = [pythonPath || [], sources].flat().join(delimiter);
    return env;
  }

  /** The folders of the copy that stand for those which a Python environment imports from the work tree. */
  #sourcesIn(environment: string | undefined): string[] {
    if (!environment || isInside(this.#top, environment)) return [];
    return sitePackagesOf(environment, ".")
      .flatMap((path) => pathsIn(environment, path))
      .filter((path) => path.endsWith(".pth"))
      .flatMap((path) => textAt(environment, path)?.split(/\r?\n/) ?? [])
      .filter((line) => line.search(this.#mention) === 0)
      .map((line) => this.#redirected(line));
  }

  #redirected(text: string): string {
    return text.replace(this.#mention, () => this.#copy);
  }

  #redirectLink(path: string): boolean {
    if (!entryAt(this.#top, path)?.isSymbolicLink()) return false;
    const link = join(this.#top, path);
    const target = resolve(dirname(link), readlinkSync(link));
    if (!isInside(this.#top, target)) return false;
    const inCopy = join(this.#copy, pathFrom(this.#top, target));
    return this.#put(path, (file) => symlinkSync(inCopy, file, "junction"));
  }

  #redirectFile(path: string): boolean {
    const text = textAt(this.#top, path);
    if (!text || text.search(this.#mention) < 0) return false;
    const options = { mode: entryAt(this.#top, path)?.mode, flag: "wx" };
    return this.#put(path, (file) => writeFileSync(file, this.#redirected(text), options));
  }

  #put(path: string, make: (file: string) => void): boolean {
    const file = join(this.#copy, path);
    const isMade = attempt(() => {
      mkdirSync(dirname(file), { recursive: true });
      make(file);
      return true;
    });
    return isMade === true;
  }
}

/** What lies in a folder. A link is not followed. */
function pathsIn(top: string, folder: string): string[] {
  if (!entryAt(top, folder)?.isDirectory()) return [];
  return namesAt(top, folder).map((name) => `${folder}/${name}`);
}

function sitePackagesOf(top: string, environment: string): string[] {
  const libraries = pathsIn(top, environment).filter((path) => /\/lib(?:64)?$/i.test(path));
  const versions = libraries.flatMap((path) => pathsIn(top, path));
  return [...libraries, ...versions]
    .filter((path) => entryAt(top, path)?.isDirectory())
    .map((path) => `${path}/site-packages`);
}

function textAt(top: string, path: string): string | undefined {
  const stats = entryAt(top, path);
  if (!stats?.isFile() || stats.size > LARGEST_POINTER_BYTES) return undefined;
  const text = attempt(() => readFileSync(join(top, path), "utf8"));
  return text?.includes("\0") ? undefined : text;
}
