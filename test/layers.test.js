import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { plan, ROOT, task } from "./support/index.js";

const LAYERS = [
  ["model"],
  ["syntax"],
  ["formats"],
  ["store"],
  ["loop", "queue", "team"],
  ["mcp", "lsp", "remark", "conformance", "index.ts", "node.ts"],
  ["cli"],
];
const top = (path) => path.split("/")[0];
const levelOf = (path) => LAYERS.findIndex((names) => names.includes(top(path)));
const files = readdirSync(`${ROOT}/src`, { recursive: true }).filter((name) => name.endsWith(".ts"));
const importsOf = (file) =>
  [...readFileSync(`${ROOT}/src/${file}`, "utf8").matchAll(/(?:from |import\()"([^"]+)"/g)].map(([, path]) => path);

test("imports point down the layers", () => {
  expect(files.filter((file) => levelOf(file) < 0)).toEqual([]);
  const upward = files.flatMap((file) => {
    const targets = importsOf(file).flatMap((path) =>
      path.startsWith(".") && !path.endsWith(".json") ? join(dirname(file), path) : [],
    );
    return targets
      .filter((target) => top(target) !== top(file) && levelOf(target) >= levelOf(file))
      .map((target) => `${file} → ${target}`);
  });
  expect(upward).toEqual([]);
});

test("the pure layers use neither Node nor the clock", () => {
  const isImpure = (file) =>
    importsOf(file).some((path) => path.startsWith("node:")) ||
    /\bprocess\.|\bBuffer\b|Date\.now|new Date\(\)/.test(readFileSync(`${ROOT}/src/${file}`, "utf8"));
  expect(files.filter((file) => levelOf(file) <= 2 && isImpure(file))).toEqual([]);
});

test("the built library runs with a browser's globals alone", async () => {
  const { outputFiles } = await build({
    entryPoints: [`${ROOT}/dist/lib/index.js`],
    bundle: true,
    platform: "browser",
    globalName: "loopfile",
    write: false,
  });
  const text = plan(task("A", "todo", "x: {a: 1}"));
  expect(
    runInNewContext(`${outputFiles[0].text}; loopfile.nextTask(text).id`, { text, TextDecoder, TextEncoder }),
  ).toBe("A");
});
