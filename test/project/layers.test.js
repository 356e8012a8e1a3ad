import { readdirSync, readFileSync } from "node:fs";
import { sep } from "node:path";
import { dirname, join } from "node:path/posix";
import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { FORMAT_NAMES } from "../../src/checker/formats/registry.ts";
import { HOSTS } from "../../src/hosts/registry.ts";
import { plan, ROOT, task } from "../support/index.js";

/** Each may import only from those before it. The names in one entry may not import each other. */
const LAYERS = [
  ["checker/base"],
  ["checker/model"],
  ["checker/syntax"],
  ["generated"],
  ["checker/formats"],
  ["checker/editors"],
  ["checker"],
  ["system"],
  ["store"],
  ["guard", "snapshot"],
  ["actions"],
  ["merge"],
  ["team", "hosts"],
  ["loop"],
  ["queue"],
  ["run.ts", "library"],
  ["serve", "index.ts", "node.ts"],
  ["cli"],
];
/** The innermost layer that holds a path. */
const layerOf = (path) => LAYERS.flat().find((name) => `${path}/`.startsWith(`${name}/`));
const levelOf = (path) => LAYERS.findIndex((names) => names.includes(layerOf(path)));
const files = readdirSync(`${ROOT}/src`, { recursive: true })
  .filter((name) => name.endsWith(".ts"))
  .map((name) => name.replaceAll(sep, "/"));
const textOf = (file) => readFileSync(`${ROOT}/src/${file}`, "utf8");
const importsOf = (file) =>
  [...textOf(file).matchAll(/(?:from |import\()"([^"]+)"/g)].map(([, path]) => path);
const targetsOf = (file) =>
  importsOf(file).flatMap((path) => (path.startsWith(".") ? join(dirname(file), path) : []));
const matching = (pattern) => files.filter((file) => pattern.test(textOf(file)));

test("imports point down the layers", () => {
  expect(files.filter((file) => levelOf(file) < 0)).toEqual([]);
  const upward = files.flatMap((file) =>
    targetsOf(file)
      .filter((target) => layerOf(target) !== layerOf(file) && levelOf(target) >= levelOf(file))
      .map((target) => `${file} → ${target}`),
  );
  expect(upward).toEqual([]);
});

test("no import, not even of a type, leads in a circle", () => {
  const left = new Set(files);
  // A file that imports none of those that are left lies on no circle. What remains in the end
  // does.
  let sizeBefore = 0;
  while (left.size !== sizeBefore) {
    sizeBefore = left.size;
    for (const file of left)
      if (!targetsOf(file).some((target) => left.has(target))) left.delete(file);
  }
  expect([...left]).toEqual([]);
});

test("system/ knows nothing of plans, and alone starts processes", () => {
  const foreign = files.flatMap((file) => (layerOf(file) === "system" ? targetsOf(file) : []));
  expect(foreign.filter((target) => !["system", "checker/base"].includes(layerOf(target)))).toEqual(
    [],
  );
  // OpenCode's file holds the text of a plugin, which runs in that host.
  expect(matching(/node:child_process/)).toEqual([
    "hosts/opencode.ts",
    "system/processes.ts",
    "system/run-sync.ts",
  ]);
});

test("no code outside formats/ or hosts/ spells the name of a format or a host", () => {
  const spelling = (names) => matching(new RegExp(`"(?:${names.join("|")})"`));
  // The queue's file has a key that is called "queue" too, and the command line a family of
  // commands.
  expect(spelling(FORMAT_NAMES).filter((file) => layerOf(file) !== "checker/formats")).toEqual([
    "cli/groups.ts",
    "queue/write.ts",
  ]);
  for (const { name } of HOSTS)
    expect(matching(new RegExp(`name(?::| ===) "${name}"`))).toEqual([`hosts/${name}.ts`]);
});

test("the checker and the loop machine use neither Node nor the clock", () => {
  const isImpure = (file) =>
    importsOf(file).some((path) => path.startsWith("node:")) ||
    /\bprocess\.|\bBuffer\b|Date\.now|new Date\(\)/.test(textOf(file));
  expect(files.filter((file) => levelOf(file) <= levelOf("checker") && isImpure(file))).toEqual([]);
  const machine = files.filter((file) => file.startsWith("loop/machine/"));
  const isAllowed = (target) => machine.includes(target) || layerOf(target) === "checker/model";
  expect(machine).toContain("loop/machine/advance.ts");
  expect(machine.filter(isImpure)).toEqual([]);
  expect(machine.flatMap(targetsOf).filter((target) => !isAllowed(target))).toEqual([]);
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
    runInNewContext(`${outputFiles[0].text}; loopfile.nextTask(text).id`, {
      text,
      TextDecoder,
      TextEncoder,
    }),
  ).toBe("A");
});

// Patterns spell other characters as escapes. One of them as it is doubles the time that a bundle
// takes to read.
test.each(["quick", "hook", "full"])("the %s bundle is ASCII", (name) =>
  expect(readFileSync(`${ROOT}/dist/${name}.js`, "utf8").match(/.{0,20}[^\0-~]/g)).toBe(null),
);
