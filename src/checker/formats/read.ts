import { disambiguateIds } from "../model/identity.ts";
import { holdUntilLinked } from "../model/links.ts";
import { sourceOf } from "../syntax/source.ts";
import { settleDoubts } from "./common/dismissals.ts";
import { FILE_START } from "./common/findings.ts";
import { Input } from "./common/input.ts";
import type { FormatDefinition, Reading, ReadOptions } from "./definition.ts";
import { detect, syntaxOf } from "./detect.ts";

const LOOKED_FOR =
  "a workplan (frontmatter and ```task fences), a checklist (- [ ] items), headings with a status, JSON or YAML with a list of tasks, stories or features, and the state files";

/** Reads one file in any format. It never throws: what is wrong is in the plan's diagnostics. */
export function read(
  path: string,
  content: string | Uint8Array,
  options: ReadOptions & { format?: FormatDefinition | null | undefined } = {},
): Reading & { input: Input } {
  const input = new Input(sourceOf(path, content));
  const { findings, plan, source, isDecoded } = input;
  const format = options.format ?? (isDecoded ? detect(input) : null) ?? null;
  plan.format = format;
  if (isDecoded && !format) {
    if (source.text.trim() === "") {
      findings.error(
        "unknown-format",
        "The file is empty, so it cannot be done. Write a plan in it.",
        FILE_START,
      );
    } else if (syntaxOf(input) !== "json" || input.readJson()) {
      const message = `This is no plan that Loopfile knows. It looked for ${LOOKED_FOR}. --format names one.`;
      findings.error("unknown-format", message, FILE_START);
    }
  }
  const layout = isDecoded ? format?.read(input, options) : undefined;
  disambiguateIds(plan.tasks);
  holdUntilLinked(plan);
  // JSON has no comments, and often only one line.
  if (format && format.syntax !== "json")
    settleDoubts(input, input.isYamlFile || format.syntax === "yaml");
  return { format, plan, source, input, layout };
}
