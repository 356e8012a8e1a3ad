import { usage } from "../../checker/base/errors.ts";
import type { Call } from "../../store/call.ts";
import { projectOf } from "../../store/root.ts";
import { ownFolderAbove, targetsOf } from "../../store/targets.ts";
import { pathFrom } from "../../system/files.ts";
import { git, tryGit } from "../../system/git.ts";
import { programForPrompts } from "../../system/package-files.ts";
import type { PendingFiles } from "./pending-files.ts";

const ATTRIBUTES = ".gitattributes";
const OWN_LINE = /^.* merge=loopfile\r?\n/gm;

/** A pattern that matches one path from the folder of the attributes file, whatever signs it holds. */
function patternOf(path: string, ending = ""): string {
  const pattern = `/${path.replace(/[*?[\\]/g, "\\$&")}${ending}`;
  return /[\s"]/.test(pattern) ? JSON.stringify(pattern) : pattern;
}

/** Names the project's plans in `.gitattributes`, and unless this is a dry run, the driver in git's settings. */
export function wireMergeDriver(
  files: PendingFiles,
  call: Call,
  uninstall: boolean,
  isDry: boolean,
): string[] {
  const project = projectOf(call);
  if (!project.git) throw usage("This project is no git repository.");
  const old = files.text(ATTRIBUTES) ?? "";
  const patterns = (uninstall ? [] : targetsOf([], call, "all")).flatMap(({ file, kind }) => {
    const folder = ownFolderAbove(file, kind);
    return kind?.tree
      ? []
      : patternOf(pathFrom(project.root, folder ?? file), folder ? "/**/*.md" : "");
  });
  const lineBreak = old.includes("\r\n") ? "\r\n" : "\n";
  const lines = [...new Set(patterns)]
    .map((pattern) => `${pattern} merge=loopfile${lineBreak}`)
    .filter((line) => !old.includes(line));
  const text = uninstall
    ? old.replace(OWN_LINE, "")
    : old + (lines.length > 0 && /[^\n]$/.test(old) ? lineBreak : "") + lines.join("");
  if (text !== old) files.set(ATTRIBUTES, text ? Buffer.from(text) : undefined);
  const driver = `${programForPrompts() ?? "loopfile"} merge-driver -- %O %A %B %P`;
  if (!isDry && uninstall)
    tryGit(project.root, ["config", "--local", "--remove-section", "merge.loopfile"]);
  if (!isDry && !uninstall)
    git(project.root, ["config", "--local", "merge.loopfile.driver", driver]);
  return uninstall
    ? []
    : [
        `Commit ${ATTRIBUTES}. Git's settings are not cloned, so run this once in each clone, and again for a new plan.`,
      ];
}
