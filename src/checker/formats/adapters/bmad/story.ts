import type { Place } from "../../../base/diagnostic.ts";
import type { TaskSource } from "../../../model/plan.ts";
import type { Mapping } from "../../../syntax/data.ts";
import type { Span } from "../../../syntax/fault.ts";
import type { Fields } from "../../common/fields.ts";
import type { ReadOptions } from "../../definition.ts";

export const SPRINT = ["development_status"];

/** One line of `development_status`. */
export class Story implements TaskSource {
  readonly sprint: Fields;
  readonly key: string;
  readonly hasFile: () => boolean;

  constructor(sprint: Fields, key: string, { readBeside }: ReadOptions) {
    this.sprint = sprint;
    this.key = key;
    this.hasFile = () => /^[\w.-]{1,200}$/.test(key) && readBeside?.(`${key}.md`) !== undefined;
  }

  get word(): string {
    return this.sprint.text(this.key) ?? "";
  }

  place(part?: "id" | "status" | number): Place {
    const { key, value } = this.sprint.document.locate([...SPRINT, this.key]);
    return this.sprint.findings.source.place(part === "status" ? value : (key ?? value));
  }

  description(): string {
    return this.hasFile() ? `The story is in ${this.key}.md, beside the plan.` : "";
  }

  extent(): Span {
    return this.sprint.document.extent([...SPRINT, this.key]);
  }

  data(): Mapping {
    return { status: this.word };
  }
}

export function titleOfStory(key: string): string {
  const words = key.replace(/^\d+-\d+[a-z]?-/i, "").replaceAll("-", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}
