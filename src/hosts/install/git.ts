import { usage } from "../../checker/base/errors.ts";
import type { Call } from "../../store/call.ts";
import type { Project } from "../../store/root.ts";
import { projectOf } from "../../store/root.ts";
import { ownFolderAbove, targetsOf } from "../../store/targets.ts";
import { pathFrom } from "../../system/files.ts";
import { git, tryGit } from "../../system/git.ts";
import { programForPrompts } from "../../system/package-files.ts";
import type { PendingFiles } from "./pending-files.ts";

const ATTRIBUTES = ".gitattributes";
const OWN_LINE = /^.* merge=loopfile\r?\n/gm;

/**
 * A pattern that matches one path from the folder of the attributes file, whatever signs it holds.
 */
function patternOf(path: string, ending = ""): string {
  const pattern = `/${path.replace(/[*?[\\]/g, "\\$&")}${ending}`;
  return /[\s"]/.test(pattern) ? JSON.stringify(pattern) : pattern;
}

/**
 * Names the project's plans in `.gitattributes`, and unless this is a dry run, the driver in git's
 * settings.
 */
export function wireMergeDriver(
  files: PendingFiles,
  call: Call,
  uninstall: boolean,
  isDry: boolean,
): string[] {
  const project = projectOf(call);
  if (!project.git) throw usage("This project is no git repository.");
  const old = files.text(ATTRIBUTES) ?? "";
  const text = uninstall
    ? old.replace(OWN_LINE, "")
    : withPatterns(old, planPatterns(project, call));
  if (text !== old) files.set(ATTRIBUTES, text ? Buffer.from(text) : undefined);
  if (uninstall) {
    if (!isDry) tryGit(project.root, ["config", "--local", "--remove-section", "merge.loopfile"]);
    return [];
  }
  const driver = `${programForPrompts() ?? "loopfile"} merge-driver -- %O %A %B %P`;
  if (!isDry) git(project.root, ["config", "--local", "merge.loopfile.driver", driver]);
  return [
    `Commit ${ATTRIBUTES}. Git's settings are not cloned, so run this once in each clone, and again for a new plan.`,
  ];
}

/** A pattern for each plan, or for its format's folder. A plan with a file per task needs none. */
function planPatterns({ root }: Project, call: Call): string[] {
  const patterns = targetsOf([], call, "all")
    .filter(({ kind }) => !kind?.tree)
    .map(({ file, kind }) => {
      const folder = ownFolderAbove(file, kind);
      return folder
        ? patternOf(pathFrom(root, folder), "/**/*.md")
        : patternOf(pathFrom(root, file));
    });
  return [...new Set(patterns)];
}

/** The attributes with a line for each pattern that has none yet. */
function withPatterns(attributes: string, patterns: readonly string[]): string {
  const lineBreak = attributes.includes("\r\n") ? "\r\n" : "\n";
  const lines = patterns
    .map((pattern) => `${pattern} merge=loopfile${lineBreak}`)
    .filter((line) => !attributes.includes(line));
  if (lines.length === 0) return attributes;
  const endsMidLine = attributes !== "" && !attributes.endsWith("\n");
  return attributes + (endsMidLine ? lineBreak : "") + lines.join("");
}
