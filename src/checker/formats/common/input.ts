import type { FormatRules, Plan } from "../../model/plan.ts";
import type { Parsed } from "../../syntax/data.ts";
import { type Excerpt, excerptOf } from "../../syntax/excerpt.ts";
import type { Fault } from "../../syntax/fault.ts";
import { type Frontmatter, findFrontmatter } from "../../syntax/frontmatter.ts";
import { type JsonDocument, parseJson } from "../../syntax/json.ts";
import { type Markdown, scanMarkdown } from "../../syntax/markdown.ts";
import type { Source } from "../../syntax/source.ts";
import { parseYaml, type YamlDocument } from "../../syntax/yaml.ts";
import { Fields } from "./fields.ts";
import { FILE_START, Findings } from "./findings.ts";

/** Between two rules at the top of a file, these are tasks and not frontmatter. */
const TASK_LINE = /^[ \t]*(?:(?:[-+*]|\d+[.)]) +\[.?\] |```task)/m;

/**
 * Prose without these holds nothing that a reader looks for: no box, no status and no broken task.
 */
const NOTABLE = /[[\]\u2610\u2b1c\u23f3\udd32\u3010\uff3b]|\( \)|status/i;

/**
 * A file that is being read: its parses, which detection and the reader share, and what has been
 * found in it.
 */
export class Input {
  readonly source: Source;
  readonly findings: Findings;
  readonly plan: Plan;
  readonly isDecoded: boolean;
  readonly frontmatter: Frontmatter | undefined;
  #json: Parsed<JsonDocument> | undefined;
  #markdown: Markdown | undefined;

  constructor(
    { source, fault }: { source: Source; fault?: Fault | undefined },
    format: FormatRules | null = null,
  ) {
    this.source = source;
    this.findings = new Findings(source, format);
    this.plan = this.findings.plan;
    this.findings.faults([fault]);
    this.isDecoded = !fault;
    this.frontmatter = findFrontmatter(source.text);
  }

  /** The file's name in lower case. */
  get name(): string {
    return this.source.path.replace(/^.*[\\/]/s, "").toLowerCase();
  }

  get isYamlFile(): boolean {
    return /\.ya?ml$/.test(this.name);
  }

  /** The names of the folders in its path. */
  get folders(): string[] {
    return this.source.path.split(/[\\/]/).slice(0, -1);
  }

  /** Looks for the key as a line, so that broken frontmatter still shows its format. */
  hasHeadKey(key: string): boolean {
    return `\n${this.frontmatterText.slice(0, 20_000)}`.includes(`\n${key}:`);
  }

  get frontmatterText(): string {
    return this.frontmatter
      ? this.source.text.slice(this.frontmatter.start, this.frontmatter.end)
      : "";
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
      NOTABLE,
    );
    return this.#markdown;
  }

  get jsonValue(): unknown {
    return this.json.document?.value;
  }

  /** The JSON, with its faults reported. */
  readJson(): Fields<JsonDocument> | undefined {
    if (!this.isDecoded) return undefined;
    this.findings.faults(this.json.faults);
    return this.json.document && new Fields(this.findings, this.json.document);
  }

  /** A part of the file as YAML, with its faults reported. */
  readYaml(
    excerpt: Excerpt = excerptOf(this.source.text, { start: 0, end: this.source.text.length }),
  ): Fields<YamlDocument> | undefined {
    const { document, faults } = parseYaml(excerpt);
    this.findings.faults(faults);
    return document && new Fields(this.findings, document);
  }

  /**
   * The frontmatter, with its faults reported. `example` says what it should hold. `mend` must keep
   * every offset.
   */
  readFrontmatter(
    example: string,
    mend = (yaml: string) => yaml,
  ): Fields<YamlDocument> | undefined {
    const { frontmatter, source, findings } = this;
    if (!this.isDecoded) return undefined;
    if (!frontmatter) {
      const what = source.text.trim() === "" ? "is empty" : "does not open with frontmatter";
      const message = `The file ${what}. Start it with ${example} between two "---" lines.`;
      findings.error("missing-frontmatter", message, FILE_START);
    } else if (!frontmatter.closed) {
      const { opening } = frontmatter;
      const message =
        'The frontmatter never ends: the file is cut off, or its second "---" line is missing.';
      findings.error("unclosed-frontmatter", message, { start: opening, end: opening + 3 });
    } else {
      return this.readYaml({
        ...excerptOf(source.text, frontmatter),
        text: mend(this.frontmatterText),
      });
    }
    return undefined;
  }
}
