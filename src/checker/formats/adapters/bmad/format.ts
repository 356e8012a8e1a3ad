import type { FormatDefinition, ListLayout } from "../../definition.ts";
import { readSprint } from "./read.ts";

const PLACES = ["_bmad-output/implementation-artifacts", "docs/sprint-artifacts"];

export const bmadFormat: FormatDefinition<"bmad", ListLayout> = {
  name: "bmad",
  syntax: "yaml",
  isImported: true,
  isFallback: true,
  speaksForFolder: true,
  names: ["sprint-status.yaml", "sprint-status.yml"],
  places: ["sprint-status.yaml", ...PLACES.map((folder) => `${folder}/sprint-status.yaml`)],
  whereTasksGo: 'A story is a line such as "1-1-read-the-file: backlog" under development_status.',
  detect: ({ name, isYamlFile, source }) =>
    (isYamlFile || name === "-") && /^development_status[ \t]*:/m.test(source.text),
  confirmsHint: () => true,
  read: readSprint,
};
