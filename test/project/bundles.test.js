import { readFileSync } from "node:fs";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { ROOT } from "../support/index.js";

const isEditing = (path) => path.includes("/checker/editors/");

/** What a web page gets when it imports one thing from the built package. */
async function bundleOf(name, module) {
  const { metafile, outputFiles } = await build({
    stdin: { contents: `export { ${name} } from "./dist/lib/${module}";`, resolveDir: ROOT },
    bundle: true,
    minify: true,
    format: "esm",
    platform: "browser",
    metafile: true,
    write: false,
  });
  return { bytes: outputFiles[0].contents.length, inputs: Object.keys(metafile.inputs) };
}

test("a browser bundle of checkDone is at most 300 kB, and loads no editor", async () => {
  const { bytes, inputs } = await bundleOf("checkDone", "index.js");
  expect(bytes).toBeLessThanOrEqual(300_000);
  expect(inputs.filter(isEditing)).toEqual([]);
});

test("editors are where the test above looks for them", async () => {
  const { inputs } = await bundleOf("editorOf", "checker/editors/registry.js");
  expect(inputs.filter(isEditing).length).toBeGreaterThan(10);
});

// A minified bundle has no file names, so these texts stand for a starter, a writer and two
// editors.
const EDITING_TEXTS = [
  "Describe the first task",
  "The plan was not closed, so closing it is a task",
  "This YAML cannot be edited",
  "A checklist's id is a label",
];

test("the bundle for check-done and next holds no editor", () => {
  const textsIn = (bundle) => {
    const code = readFileSync(`${ROOT}/dist/${bundle}.js`, "utf8");
    return EDITING_TEXTS.filter((text) => code.includes(text));
  };
  expect(textsIn("full")).toEqual(EDITING_TEXTS);
  expect(textsIn("quick")).toEqual([]);
});
