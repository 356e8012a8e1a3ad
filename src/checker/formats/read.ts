import { disambiguateIds } from "../model/identity.ts";
import { holdUntilLinked } from "../model/links.ts";
import { sourceOf } from "../syntax/source.ts";
import { settleDoubts } from "./common/dismissals.ts";
import { FILE_START } from "./common/findings.ts";
import { Input } from "./common/input.ts";
import type { FormatDefinition, Reading, ReadOptions } from "./definition.ts";
import { detect, syntaxOf } from "./detect.ts";

const LOOKED_FOR =
  "a workplan (frontmatter and ```task fences), a checklist (- [ ] items), headings with a status or a number, JSON or YAML with a list of tasks, stories or features, and the state files";

const LIST_ITEM = /^(?:[-+*]|\d+[.)]) +\S/m;
const PLAIN_LIST =
  'This has a list, but nothing says which items are tasks. Give each task a box, as in "- [ ] Write the parser", or a numbered heading, as in "## Task 1: Write the parser".';

/** Reads one file in any format. It never throws: what is wrong is in the plan's diagnostics. */
export function read(
  path: string,
  content: string | Uint8Array,
  options: ReadOptions & { format?: FormatDefinition | null | undefined } = {},
): Reading & { input: Input } {
  const input = new Input(sourceOf(path, content));
  const { plan, source, isDecoded } = input;
  const format = options.format ?? (isDecoded ? detect(input) : null) ?? null;
  plan.format = format;
  if (isDecoded && !format) reportUnknownFormat(input);
  const layout = isDecoded ? format?.read(input, options) : undefined;
  disambiguateIds(plan.tasks);
  holdUntilLinked(plan);
  // JSON has no comments, and often only one line.
  if (format && format.syntax !== "json")
    settleDoubts(input, input.isYamlFile || format.syntax === "yaml");
  return { format, plan, source, input, layout };
}

function reportUnknownFormat(input: Input): void {
  const { text } = input.source;
  const syntax = syntaxOf(input);
  const report = (message: string) => input.findings.error("unknown-format", message, FILE_START);
  if (text.trim() === "") report("The file is empty, so it cannot be done. Write a plan in it.");
  else if (syntax === "markdown" && !input.isYamlFile && LIST_ITEM.test(text)) report(PLAIN_LIST);
  else if (syntax !== "json" || input.readJson())
    report(`This is no plan that Loopfile knows. It looked for ${LOOKED_FOR}. --format names one.`);
}
