import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { FORMAT_NAMES, FORMATS } from "../../src/checker/formats/registry.ts";
import { HOSTS } from "../../src/hosts/registry.ts";
import { loadCases } from "../../src/serve/conformance/cases.ts";
import { ROOT, sandbox } from "../support/index.js";

const read = (path) => readFileSync(`${ROOT}/${path}`, "utf8");
const cases = loadCases(`${ROOT}/conformance`);
const catalogue = JSON.parse(read("schemas/catalog.json")).schemas;
const [preCommit] = parse(read(".pre-commit-hooks.yaml"));

/** A path for each of a format's usual places. */
function usualPaths({ places = [], tree, ownsFolder, folderName }) {
  const inTree = (place) => tree.taskFolders.map((folder) => `${place}/${folder}/a.md`);
  const paths = places.flatMap((place) => (tree ? inTree(place) : place.replace("*", "a")));
  return ownsFolder ? [...paths, `${folderName}/a.md`] : paths;
}

describe.each(FORMATS)("the format $name", (format) => {
  const { name, schema = name, syntax, places = [], names = [] } = format;

  test("has a folder, conformance cases and a place in the spec", () => {
    const folder = format.isImported ? `adapters/${name}` : name;
    expect(existsSync(`${ROOT}/src/checker/formats/${folder}/format.ts`)).toBe(true);
    expect(new Set(cases.map((each) => each.format))).toContain(name);
    expect(
      read(format.isImported ? "spec/adapters/README.md" : "spec/reading.md").split("\n## ")[0],
    ).toContain(name);
  });

  test("is taken by the pattern in .pre-commit-hooks.yaml, in each usual place", () =>
    expect(usualPaths(format).filter((path) => !new RegExp(preCommit.files).test(path))).toEqual(
      [],
    ));

  test("is in schemas/catalog.json if it is JSON, under its own places only", () => {
    // A YAML format that shares the schema of a JSON one has no entry of its own.
    const entry = catalogue.find(
      ({ url }) => url === `./${syntax === "yaml" ? name : schema}.schema.json`,
    );
    expect(entry !== undefined).toBe(syntax === "json");
    const own = [...places.map((place) => `**/${place}`), ...names];
    expect(entry?.fileMatch.filter((glob) => !own.includes(glob)) ?? []).toEqual([]);
  });
});

test.each(FORMATS.filter(({ defaultPath }) => defaultPath))(
  "the starter of $name is detected as that",
  ({ name }) => {
    const box = sandbox();
    const { path } = box.json(["init", "--format", name]);
    expect(box.json(["next", path]).plans).toEqual([{ path, format: name, verdict: "ready" }]);
  },
);

test("the help names every format and every host", () => {
  const box = sandbox();
  const missing = (names, { stdout, stderr }) =>
    names.filter((name) => !(stdout + stderr).includes(name));
  const starters = FORMATS.flatMap(({ name, defaultPath }) => (defaultPath ? name : []));
  const hosts = (part) => HOSTS.flatMap((host) => (host[part] ? host.name : []));
  expect(missing(starters, box.run("init --help"))).toEqual([]);
  expect(missing(FORMAT_NAMES, box.run("next --format none"))).toEqual([]);
  expect(missing(hosts("setup"), box.run("install --help"))).toEqual([]);
  expect(missing(hosts("agent"), box.run("run --help"))).toEqual([]);
  expect(missing(hosts("agent"), box.run("schema settings"))).toEqual([]);
});

test("the package has one version on npm and on Deno", () =>
  expect(JSON.parse(read("deno.json")).version).toBe(JSON.parse(read("package.json")).version));
