import type { Place } from "../../../base/diagnostic.ts";
import type { TaskSource } from "../../../model/plan.ts";
import { normalWord } from "../../../model/state.ts";
import { isMapping, type Mapping } from "../../../syntax/data.ts";
import type { Span } from "../../../syntax/fault.ts";
import type { Source } from "../../../syntax/source.ts";

export const trimmed = (value: unknown) => (typeof value === "string" ? value.trim() : "");

/** One line of the export. */
export class Issue implements TaskSource {
  readonly source: Source;
  readonly line: Span;
  readonly values: Mapping;
  readonly id: string;
  readonly status: string;
  readonly type: string;
  isPassingWait = false;

  constructor(source: Source, line: Span, values: Mapping) {
    this.source = source;
    this.line = line;
    this.values = values;
    this.id = trimmed(values.id);
    this.status = normalWord(trimmed(values.status)) || "open";
    this.type = trimmed(values.issue_type).toLowerCase();
  }

  place(): Place {
    return this.source.place({ start: this.line.start, end: this.line.start + 1 });
  }

  description(): string {
    return [this.values.description, this.values.design].map(trimmed).filter(Boolean).join("\n\n");
  }

  extent(): Span {
    return this.line;
  }

  data(): Mapping {
    return this.values;
  }

  /** Its dependencies of some types. */
  links(...types: readonly string[]): Mapping[] {
    const { dependencies } = this.values;
    const all = Array.isArray(dependencies) ? dependencies.filter(isMapping) : [];
    return all.filter((link) => types.includes(trimmed(link.type).toLowerCase() || "blocks"));
  }

  /** The ids that it refers to by some types of dependency. */
  linked(...types: readonly string[]): string[] {
    return this.links(...types).map((link) => trimmed(link.depends_on_id));
  }
}
