import type { Diagnostic } from "../../../base/diagnostic.ts";
import type { Mapping } from "../../../syntax/data.ts";
import { TaskFile } from "../../common/task-file.ts";
import type { OwnBlock } from "./own-block.ts";

const CRITERIA = /^#+ +Acceptance Criteria.*\n(?<list>(?:(?!#+ ).*\n?)*)/im;

export class BacklogTask extends TaskFile {
  ownBlock: OwnBlock | undefined;
  /** It holds only in a project without priorities of its own. */
  priorityWarning: Diagnostic | undefined;

  override data(): Mapping {
    return { ...this.values, ...this.ownBlock?.fields?.values };
  }

  override description(): string {
    const body = this.#prose();
    const own =
      /(?:^|\n)#+ +Description *\n(?<prose>.*?)(?=\n## |$)/is.exec(body)?.groups?.prose ??
      body.replace(CRITERIA, "");
    return own.replace(/<!-- [A-Z_:]+ -->/g, "").trim();
  }

  criteria(): string[] {
    const section = CRITERIA.exec(this.#prose())?.groups?.list ?? "";
    return [...section.matchAll(/^[-*] \[.\] (?:#\d+ )?(?<text>.*\S)/gm)].map(
      ({ groups }) => groups?.text ?? "",
    );
  }

  /** The body without Loopfile's block. */
  #prose(): string {
    const { text } = this.findings.source;
    const { start, end } = this.ownBlock ?? { start: this.body, end: this.body };
    return (text.slice(this.body, start) + text.slice(end)).trim().replaceAll("\r\n", "\n");
  }
}
