import { readIfPlan } from "../../checker/formats/recognise.ts";
import { faultsOf } from "../../checker/model/decide.ts";

/** The part of a vfile that the plugin uses, so that its types need no other package. */
interface File {
  value: string | Uint8Array;
  path?: string | undefined;
  message(
    reason: string,
    options: { place: { start: Point; end: Point }; ruleId: string; source: string },
  ): { fatal?: boolean | null | undefined; expected?: string[] | undefined };
}

interface Point {
  line: number;
  column: number;
  offset: number;
}

/**
 * A remark plugin that reports a plan's diagnostics as vfile messages. It is silent on Markdown
 * that is no plan.
 */
export default function remarkLoopfile(): (tree: unknown, file: File) => undefined {
  return (_tree, file) => {
    const reading = readIfPlan(file.path ?? "-", file.value);
    if (!reading) return;
    const point = (line: number, column: number) => ({
      line,
      column,
      offset: reading.source.offset(line, column),
    });
    for (const found of faultsOf([reading.plan])) {
      const place = {
        start: point(found.line, found.column),
        end: point(found.endLine, found.endColumn),
      };
      const message = file.message(found.message, {
        place,
        ruleId: found.code,
        source: "loopfile",
      });
      message.fatal = found.severity === "error";
      const mend = found.fix ?? found.suggestion;
      if (mend !== undefined) message.expected = [mend];
    }
  };
}
