import type { FormatDefinition } from "../definition.ts";
import { readJournal } from "./read.ts";

export const teamJournalFormat: FormatDefinition<"team-journal"> = {
  name: "team-journal",
  syntax: "jsonl",
  schema: "journal-entry",
  detect: () => true,
  read(input): undefined {
    readJournal(input);
  },
};
