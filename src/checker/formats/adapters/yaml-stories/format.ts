import type { FormatDefinition, ListLayout } from "../../definition.ts";
import { LIST_KEYS } from "../stories/items.ts";
import { isKnownByTitle, readStories } from "../stories/read.ts";

const KEYS = [...LIST_KEYS, "todos"];
const LIST = new RegExp(`^["']?(?:${KEYS.join("|")})["']?[ \\t]*:`, "m");
/**
 * Ansible and many other tools have a list of tasks too, but none whose items say whether they are
 * done.
 */
const STATE =
  /^[ \t-]+(?:completed|parallel_group|passes|status):|[{,] *(?:completed|passes|status):/m;

export const yamlStoriesFormat: FormatDefinition<"yaml-stories", ListLayout> = {
  name: "yaml-stories",
  syntax: "yaml",
  schema: "stories",
  isImported: true,
  isFallback: true,
  goesByTitle: isKnownByTitle,
  names: ["prd.yaml", "prd.yml"],
  places: ["PRD.yaml", "prd.yaml", ".cursor/plans/*.plan.md"],
  detect(input) {
    if (!input.isYamlFile && input.frontmatter)
      return /^todos:\s*(?:#.*[\r\n]\s*){0,1000}(?:-|\[\s*\{)/m.test(input.frontmatterText);
    return (
      (input.isYamlFile || input.name === "-") &&
      LIST.test(input.source.text) &&
      STATE.test(input.source.text)
    );
  },
  read(input) {
    const isHead = input.frontmatter && !input.isYamlFile;
    return readStories(isHead ? input.readFrontmatter("todos") : input.readYaml(), KEYS);
  },
};
