import fc from "fast-check";
import { findNodeAtLocation, parseTree } from "jsonc-parser";
import { expect, test } from "vitest";
import { parse as parseWithYaml } from "yaml";
import { JsonEditor } from "../../src/checker/editors/syntax/json.ts";
import { renderYamlLines } from "../../src/checker/editors/syntax/yaml-render.ts";
import { parseJson } from "../../src/checker/syntax/json.ts";
import { Source } from "../../src/checker/syntax/source.ts";
import { seeded } from "../support/index.js";

test("any text that is written into YAML reads back as itself, in YAML 1.1 too", () => {
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.string(),
    fc.constantFrom("no", "1e3", "E0", "a: b", "- a", "~", "2026-01-29", "a #b"),
  );
  fc.assert(
    fc.property(text, fc.array(text), (title, checks) => {
      const value = { title, checks, list: [{ id: title }] };
      for (const version of ["1.1", "1.2"])
        expect(parseWithYaml(renderYamlLines(value), { version })).toEqual(value);
    }),
    seeded(500),
  );
});

const objects = fc
  .dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 }), { minKeys: 1, noNullPrototype: true })
  .filter((value) => !JSON.stringify(value).includes("__proto__"));
const written = fc
  .tuple(objects, fc.constantFrom("", " ", "\t"))
  .map(([value, indent]) => JSON.stringify(value, null, indent));

test("JSON ranges are those of jsonc-parser", () => {
  fc.assert(
    fc.property(written, (text) => {
      const { document } = parseJson(text);
      const tree = parseTree(text);
      const visit = (value, path) => {
        expect(document.locate(path).value.start).toBe(findNodeAtLocation(tree, path).offset);
        if (typeof value !== "object" || value === null) return;
        for (const [key, member] of Array.isArray(value) ? value.entries() : Object.entries(value))
          visit(member, [...path, key]);
      };
      visit(document.value, []);
    }),
    seeded(500),
  );
});

test("a JSON key that is added and removed again leaves the same bytes", () => {
  fc.assert(
    fc.property(written, fc.string({ unit: "binary" }), (text, value) => {
      const edit = (old, to) =>
        new Source("", old).edited(
          new JsonEditor(parseJson(old).document).update([], { "added key": to }),
        );
      const added = edit(text, value);
      expect(JSON.parse(added)).toEqual({ ...JSON.parse(text), "added key": value });
      expect(edit(added, undefined)).toBe(text);
    }),
    seeded(500),
  );
});
