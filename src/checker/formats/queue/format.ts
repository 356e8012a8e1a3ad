import type { FormatDefinition } from "../definition.ts";
import { readQueue } from "./read.ts";

export const queueFormat: FormatDefinition<"queue"> = {
  name: "queue",
  syntax: "markdown",
  names: ["workhorse-state.md"],
  places: ["workhorse-state.md"],
  detect: (input) =>
    input.hasHeadKey("active_task") || (input.hasHeadKey("queue") && !input.hasHeadKey("id")),
  confirmsHint: () => true,
  read(input): undefined {
    readQueue(input);
  },
};
