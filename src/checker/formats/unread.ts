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
import { isGuide } from "./recognise.ts";

const LIST_OF_WORK = /(?:tasks|stories|features|todos)"?\s*:|"passes"/i;

/**
 * For a file of a named folder that is not read as a plan: a doubt, if it seems to hold open work.
 */
export function unreadWorkIn(reading: Reading): Diagnostic | undefined {
  const { source, format, plan: read } = reading;
  const input = new Input({ source });
  if (read.summaryAt || read.status === "archived" || dismissesFile(source.text)) return undefined;
  const isRead =
    read.tasks.length > 0 && (!input.isYamlFile || format?.syntax === "yaml") && !isGuide(reading);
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

function openWorkInData(input: Input): Place | undefined {
  const { source, plan } = input;
  if (!/\b(?:status|passes|completed|done)"?\s*:/.test(source.text)) return undefined;
  const fields = input.isYamlFile ? input.readYaml() : input.readJson();
  // What does not parse may be a plan with a slip, or one that was cut off.
  if (!fields) return LIST_OF_WORK.test(source.text) ? plan.diagnostics[0] : undefined;
  reportUnreadLists(fields, []);
  return plan.doubts[0];
}

function openWorkIn(input: Input): Place | undefined {
  const { source, plan, frontmatter } = input;
  if (input.isYamlFile || syntaxOf(input) === "json") return openWorkInData(input);
  const stated =
    frontmatter &&
    statusLinesIn(source.text, frontmatter).find(
      (line) => !isClosed(statusIn(source.text, line)?.state ?? "done"),
    );
  if (stated) return source.place(stated);
  for (const block of input.markdown.blocks)
    if (block.kind === "paragraph") reportLostBoxes(input.findings, block, -1);
  reportOpenText(input, { offsets: [], tasksAreSections: false, howToAdd: "" });
  // Numbered sections that are work would have made it an outline.
  return plan.doubts.find(({ code }) => code !== "unread-section");
}
