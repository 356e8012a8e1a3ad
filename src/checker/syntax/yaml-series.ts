import type { Mapping } from "./data.ts";
import { parseQuickYaml } from "./yaml-quick.ts";
import { Template } from "./yaml-template.ts";

/** A template costs as much to make as about this many documents cost to read by lines. */
const MISSES_FOR_TEMPLATE = 24;
/** Each template that does not fit a document costs a little. */
const MOST_TEMPLATES = 8;
/** Keeps a template's pattern small, and a document that fits it far from every limit. */
const LONGEST_DOCUMENT = 2000;

/**
 * Reads many small YAML documents, such as the tasks of one plan. Most are laid out alike, so now and
 * then one becomes a template, which reads its like with one match in place of one for each line.
 */
export class YamlSeries {
  private readonly templates: Template[] = [];
  private misses = 0;

  /** Gives what `parseQuickYaml` gives, to which a property test holds it. */
  parse(text: string): Mapping | undefined {
    if (text.length > LONGEST_DOCUMENT) return parseQuickYaml(text);
    const { templates } = this;
    for (let nth = 0; nth < templates.length; nth++) {
      const value = (templates[nth] as Template).read(text);
      if (value) return value;
    }
    this.misses++;
    if (this.misses % MISSES_FOR_TEMPLATE === 0 && templates.length < MOST_TEMPLATES) {
      const template = Template.of(text);
      if (template) templates.push(template);
    }
    return parseQuickYaml(text);
  }
}
