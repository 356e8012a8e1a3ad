import type { Parsed } from "../syntax/data.ts";
import { excerptOf } from "../syntax/excerpt.ts";
import { type Frontmatter, findFrontmatter } from "../syntax/frontmatter.ts";
import { type JsonDocument, parseJson } from "../syntax/json.ts";
import { type Markdown, scanMarkdown } from "../syntax/markdown.ts";
import type { Source } from "../syntax/source.ts";
import { parseYaml, type YamlDocument } from "../syntax/yaml.ts";
import { FILE_START, type Findings } from "./findings.ts";

/** Between two rules at the top of a file, these are tasks and not frontmatter. */
const TASK_LINE = /^[ \t]*(?:(?:[-+*]|\d+[.)]) +\[.?\] |```task)/m;

/** A file with its parses, each made at most once, so that detection costs the reader nothing. */
export class Input {
  readonly source: Source;
  readonly frontmatter: Frontmatter | undefined;
  #json: Parsed<JsonDocument> | undefined;
  #markdown: Markdown | undefined;

  constructor(source: Source) {
    this.source = source;
    this.frontmatter = findFrontmatter(source.text);
  }

  /** The file's name in lower case. */
  get name(): string {
    return this.source.path.replace(/^.*[\\/]/s, "").toLowerCase();
  }

  get frontmatterText(): string {
    return this.frontmatter ? this.source.text.slice(this.frontmatter.start, this.frontmatter.end) : "";
  }

  get json(): Parsed<JsonDocument> {
    this.#json ??= parseJson(this.source.text);
    return this.#json;
  }

  get markdown(): Markdown {
    const { frontmatter } = this;
    this.#markdown ??= scanMarkdown(
      this.source.text,
      frontmatter?.closed && !TASK_LINE.test(this.frontmatterText) ? frontmatter.body : 0,
    );
    return this.#markdown;
  }

  /** The JSON, with its faults reported. */
  readJson(findings: Findings): JsonDocument | undefined {
    findings.faults(this.json.faults);
    return this.json.document;
  }

  /** The frontmatter, with its faults reported. `example` says what it should hold. */
  readFrontmatter(findings: Findings, example: string): YamlDocument | undefined {
    const { frontmatter, source } = this;
    if (!frontmatter) {
      const what = source.text.trim() === "" ? "is empty" : "does not open with frontmatter";
      findings.error(
        "missing-frontmatter",
        `The file ${what}. Start it with ${example} between two "---" lines.`,
        FILE_START,
      );
    } else if (!frontmatter.closed) {
      const { opening } = frontmatter;
      const message = 'The frontmatter never ends: the file is cut off, or its second "---" line is missing.';
      findings.error("unclosed-frontmatter", message, { start: opening, end: opening + 3 });
    } else {
      const { document, faults } = parseYaml(excerptOf(source.text, frontmatter));
      findings.faults(faults);
      return document;
    }
    return undefined;
  }
}
