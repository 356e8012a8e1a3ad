import { isClosed, stateOfWord } from "../../../model/state.ts";
import { isMapping } from "../../../syntax/data.ts";
import { sourceOf } from "../../../syntax/source.ts";
import { Input } from "../../common/input.ts";

export const STORY_LIST = "stories.yaml";
/** Beside the list. */
export const STORY_FOLDER = "stories";

/**
 * The ids in BMAD's `stories.yaml`, or nothing if it is broken. Other tools have a file of that name
 * too, but not as a list of items with an id, a title and no status.
 */
export function storyIdsIn(text: string): string[] | undefined {
  const items = new Input(sourceOf(STORY_LIST, text)).readYaml()?.document.value;
  if (items === undefined) return /^- +id:/m.test(text) ? undefined : [];
  if (!Array.isArray(items)) return [];
  return items
    .filter(isMapping)
    .filter((item) => "id" in item && "title" in item && !("status" in item))
    .map(({ id }) => String(id));
}

/** By the frontmatter of the story's own file. */
export function isFinishedStory(text: string): boolean {
  const status = new Input(sourceOf("story.md", text))
    .readFrontmatter("its status")
    ?.text("status");
  return isClosed(stateOfWord(status ?? "") ?? "todo");
}
