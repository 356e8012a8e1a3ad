import { type Diagnostic, diagnostic, type Place } from "../base/diagnostic.ts";
import { quote } from "../base/words.ts";
import { isClosed } from "../model/state.ts";
import { reportLostBoxes } from "./adapters/checklist/lost-boxes.ts";
import { dismissesFile } from "./common/dismissals.ts";
import { Input } from "./common/input.ts";
import { reportUnreadLists } from "./common/json-rules.ts";
import { reportOpenText } from "./common/open-text.ts";
import { statusIn, statusLinesIn } from "./common/prose-status.ts";
import type { Reading } from "./definition.ts";
import { syntaxOf } from "./detect.ts";

const PLAN_NAME = /plan|task|todo|roadmap|stor(?:y|ies)|backlog|phase|sprint/;
/**
 * What spec-kit, Kiro and OpenSpec keep beside a tasks.md. It explains the work, and that file
 * tracks it.
 */
const COMPANIONS =
  /^(?:plan|spec|design|research|proposal|requirements|quickstart|data-model)\.md$/;

/**
 * For a file of a named folder that is not read as a plan: a doubt, if it seems to hold open work.
 */
export function unreadWorkIn(
  { source, format, plan: read }: Reading,
  isBesideTasks: boolean,
): Diagnostic | undefined {
  const input = new Input({ source });
  if (
    (isBesideTasks && COMPANIONS.test(input.name)) ||
    read.summaryAt ||
    dismissesFile(source.text)
  )
    return undefined;
  const isRead = read.tasks.length > 0 && (!input.isYamlFile || format?.syntax === "yaml");
  const open = read.tasks.find(({ state, optional }) => !isClosed(state) && !optional);
  const place = isRead ? (open?.source.place() ?? read.doubts[0]) : openWorkIn(input);
  if (!place) return undefined;
  const { path, line, column, endLine, endColumn } = place;
  const comment = input.isYamlFile ? "# loopfile: ignore-file" : "<!-- loopfile: ignore-file -->";
  const way =
    syntaxOf(input) === "markdown"
      ? ` If it is no open work, put ${comment} in it, on a line of its own.`
      : "";
  const message = `${quote(source.line(line).trim())}: This file looks like a plan with open work, but is not read with its folder. Move the work into the plan, or the file out of the folder.${way}`;
  return diagnostic("unread-file", "warning", message, { path, line, column, endLine, endColumn });
}

function openWorkIn(input: Input): Place | undefined {
  const { source, plan, frontmatter, name } = input;
  if (input.isYamlFile || syntaxOf(input) === "json") {
    const mayHoldWork = /\b(?:status|passes|completed|done)"?\s*:/.test(source.text);
    if (!mayHoldWork) return undefined;
    const fields = input.isYamlFile ? input.readYaml() : input.readJson();
    if (fields) reportUnreadLists(fields, []);
    return plan.doubts[0];
  }
  const stated =
    frontmatter &&
    statusLinesIn(source.text, frontmatter).find(
      (line) => !isClosed(statusIn(source.text, line)?.state ?? "done"),
    );
  if (stated) return source.place(stated);
  for (const block of input.markdown.blocks)
    if (block.kind === "paragraph") reportLostBoxes(input.findings, block, -1);
  reportOpenText(input, { offsets: [], tasksAreSections: false, howToAdd: "" });
  // Guides have steps and designs have phases, so those count only in a file that is named like a
  // plan.
  const isSign = ({ code, line }: Diagnostic) =>
    code !== "unread-section" || PLAN_NAME.test(name) || /^\W*task/i.test(source.line(line));
  return plan.doubts.find(isSign);
}
