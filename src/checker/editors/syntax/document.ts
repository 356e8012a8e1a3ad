import type { DataDocument } from "../../syntax/data.ts";
import { JsonDocument } from "../../syntax/json.ts";
import { YamlDocument } from "../../syntax/yaml.ts";
import type { DocumentEditor } from "./definition.ts";
import { JsonEditor } from "./json.ts";
import { YamlEditor } from "./yaml.ts";

export function documentEditor(document: DataDocument): DocumentEditor {
  if (document instanceof JsonDocument) return new JsonEditor(document);
  if (document instanceof YamlDocument) return new YamlEditor(document);
  throw new Error("The document is neither JSON nor YAML.");
}
