import type { Mapping } from "./data.ts";
import { parseQuickYaml } from "./yaml-quick.ts";
import { Template } from "./yaml-template.ts";

/** A template costs about as much to make as this many documents cost to read by lines. */
const MISSES_FOR_FIRST_TEMPLATE = 24;
/**
 * Each further one has to wait this many times longer, so that a plan with no usual layout pays for
 * few.
 */
const BACKOFF = 4;
const MOST_TEMPLATES = 4;
/** Keeps a template's pattern small, and a document that fits it far from every limit. */
const LONGEST_DOCUMENT = 2000;

/**
 * Reads many small YAML documents, such as the tasks of one plan. Most are laid out alike, so now
 * and then one becomes a template, which reads its like with one match in place of one for each
 * line.
 */
export class YamlSeries {
  private readonly templates: Template[] = [];
  private misses = 0;
  private missesForNext = MISSES_FOR_FIRST_TEMPLATE;

  /** Gives what `parseQuickYaml` gives, to which a property test holds it. */
  parse(text: string): Mapping | undefined {
    if (text.length > LONGEST_DOCUMENT) return parseQuickYaml(text);
    const { templates } = this;
    for (let nth = 0; nth < templates.length; nth++) {
      const value = (templates[nth] as Template).read(text);
      if (value) return value;
    }
    this.misses++;
    if (this.misses >= this.missesForNext && templates.length < MOST_TEMPLATES) this.learn(text);
    return parseQuickYaml(text);
  }

  private learn(text: string): void {
    const template = Template.of(text);
    if (!template) return;
    this.templates.push(template);
    this.missesForNext *= BACKOFF;
  }
}
