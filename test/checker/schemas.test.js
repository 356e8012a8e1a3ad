import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import Ajv from "ajv";
import { describe, expect, test } from "vitest";
import { getLanguageService } from "vscode-json-languageservice";
import { TextDocument } from "vscode-languageserver-textdocument";
import { parse } from "yaml";
import { isFormatterFile } from "../../src/store/formatter-files.ts";
import { plan, ROOT, sandbox, task } from "../support/index.js";

const read = (path) => readFileSync(`${ROOT}/${path}`, "utf8");
const names = readdirSync(`${ROOT}/schemas`).flatMap(
  (name) => /(.*)\.schema\.json$/.exec(name)?.[1] ?? [],
);
const schemaOf = (name) => JSON.parse(read(`schemas/${name}.schema.json`));
const faultsOf = (name, value) => {
  const ajv = new Ajv({ strict: true });
  return ajv.validate(schemaOf(name), value) ? [] : ajv.errors;
};

test.each(names)("%s is strict draft-07, without an address, and describes every field", (name) => {
  const schema = schemaOf(name);
  new Ajv({ strict: true }).compile(schema);
  expect(JSON.stringify(schema).match(/https?:[^"]*/g)).toEqual([
    "http://json-schema.org/draft-07/schema#",
  ]);
  expect(schema.$id).toBe(`urn:loopfile:1:${name}`);
  const bare = [];
  JSON.stringify(schema, (key, value) => {
    if (key === "properties")
      bare.push(...Object.keys(value).filter((field) => !value[field].description));
    return value;
  });
  expect(bare).toEqual([]);
});

test("stock Ajv takes the example plans, and refuses a wrong one", () => {
  const workplan = read("examples/plan.md");
  const tasks = [...workplan.matchAll(/```task\n([\s\S]*?)```/g)].map(([, yaml]) => parse(yaml));
  expect(tasks).toHaveLength(3);
  for (const each of tasks) expect(faultsOf("workplan-task", each), each.id).toEqual([]);
  expect(faultsOf("workplan-frontmatter", parse(workplan.split("---")[1]))).toEqual([]);
  expect(faultsOf("task-loop", JSON.parse(read("examples/task-loop.json")))).toEqual([]);
  expect(faultsOf("workplan-task", { ...tasks[0], status: "dnoe" })).not.toEqual([]);
});

test.each([
  ["task-loop", { version: 1, tasks: [{ id: "A", title: "a", status: "pendng" }] }, "pending"],
  ["workplan-task", { id: "A", status: "dnoe" }, "done"],
  ["workplan-frontmatter", { id: "A", title: "a", status: 1 }, "active"],
])("in %s, a wrong status gets one error that lists the words", (name, value, word) => {
  const ajv = new Ajv({ strict: true, allErrors: true });
  expect(ajv.validate(schemaOf(name), value)).toBe(false);
  expect(ajv.errors).toMatchObject([
    { keyword: "enum", params: { allowedValues: expect.arrayContaining([word]) } },
  ]);
});

test("the manual's one line for CI works with ajv-cli", () => {
  const line = /^npx ajv-cli (.*)/m.exec(read("docs/ci.md"))[1];
  const box = sandbox({
    ".taw/task-loop.json": read("examples/task-loop.json"),
    "node_modules/.keep": "",
  });
  symlinkSync(ROOT, box.path("node_modules/loopfile"));
  const validate = () => box.sh(`'${ROOT}/node_modules/.bin/ajv' ${line}`);
  expect(validate().exit).toBe(0);
  box.write({
    ".taw/task-loop.json": read("examples/task-loop.json").replace("pending", "pendng"),
  });
  expect(validate()).toMatchObject({ exit: 1, stderr: expect.stringContaining("in_progress") });
});

test("every file that the store writes fits its schema", () => {
  const box = sandbox({
    "plan.md": plan(
      task("A", "todo", "checks: exit 0"),
      task("B", "todo", "checks: exit 1", "paths: [src]"),
    ),
    "a.md": "- [ ] T1 x\n",
  }).commit();
  box.worktree("other");
  for (const line of [
    "finish A",
    "start B",
    "finish B",
    "block T1 a.md --reason x",
    "loop start",
    "loop always on",
    "team register --worker a",
  ])
    box.run(line);
  const kinds = {
    receipts: "receipt",
    states: "task-state",
    failures: "failure",
    history: "history",
    "baselines/files.json": "file-baseline",
    baselines: "baseline",
    leases: "leases",
    loop: "armed-loop",
    settings: "settings",
    journal: "journal-entry",
    runs: "run-event",
  };
  const files = readdirSync(box.path(".loopfile"), { recursive: true }).filter(
    (name) => /\.jsonl?$/.test(name) && !isFormatterFile(name),
  );
  expect(files.length).toBe(Object.keys(kinds).length);
  for (const file of files) {
    const kind = kinds[file] ?? kinds[/^\w+/.exec(file)[0]];
    expect(faultsOf(kind, JSON.parse(box.read(`.loopfile/${file}`))), file).toEqual([]);
  }
  expect(faultsOf("validation", box.json("validate"))).toEqual([]);
});

test("the catalogue keeps SchemaStore's rules, and claims no generic name", () => {
  const { schemas } = JSON.parse(read("schemas/catalog.json"));
  expect(schemas).not.toHaveLength(0);
  expect(schemas.map(({ name }) => name)).toEqual(
    schemas.map(({ name }) => name).sort((a, b) => a.localeCompare(b, "en")),
  );
  for (const { name, description, url, fileMatch, ...rest } of schemas) {
    expect(rest).toEqual({});
    for (const text of [name, description]) expect(text).not.toMatch(/schema|\n|[.,\s-]$/i);
    expect(names).toContain(/\.\/(.*)\.schema/.exec(url)[1]);
    for (const glob of fileMatch) expect(glob).toMatch(/^\*\*\/[^*]+\/[^*]+$|^forge-/);
  }
});

// The services keep what they parsed by address and version.
let version = 0;

/** `|` marks the cursor. */
function opened(uri, language, marked) {
  const document = TextDocument.create(uri, language, ++version, marked.replace("|", ""));
  return { document, position: document.positionAt(marked.indexOf("|")) };
}

describe("vscode-json-languageservice, with the settings that install vscode writes", () => {
  const use = (marked, file = ".taw/task-loop.json") => {
    const box = sandbox();
    box.run("install vscode");
    const service = getLanguageService({
      schemaRequestService: async (uri) => readFileSync(new URL(uri), "utf8"),
    });
    const entries = JSON.parse(box.read(".vscode/settings.json"))["json.schemas"];
    service.configure({
      validate: true,
      schemas: entries.map(({ fileMatch, url }) => ({ fileMatch, uri: `file://${box.path(url)}` })),
    });
    const { document, position } = opened(`file://${box.path(file)}`, "json", marked);
    const tree = service.parseJSONDocument(document);
    return {
      complete: async () => (await service.doComplete(document, position, tree)).items,
      hover: () => service.doHover(document, position, tree),
      errors: () => service.doValidation(document, tree),
    };
  };
  const withStatus = (status) =>
    `{"version": 1, "tasks": [{"id": "a", "title": "A", "status": ${status}}]}`;

  test("completes statuses, each with its meaning", async () => {
    const items = await use(withStatus("|")).complete();
    expect(JSON.stringify(items.find(({ label }) => label === '"skipped"'))).toContain(
      "Will not be done",
    );
  });
  test("offers a new task", async () => {
    expect(JSON.stringify(await use('{"version": 1, "tasks": [|]}').complete())).toContain(
      "What to do",
    );
    expect(JSON.stringify(await use('{"userStories": [|]}', "prd.json").complete())).toContain(
      "US-001",
    );
  });
  test("completes the keys of a task under a Task Master tag", async () => {
    expect(
      (await use('{"master": {"tasks": [{|}]}}', ".taskmaster/tasks/tasks.json").complete()).map(
        ({ label }) => label,
      ),
    ).toContain("testStrategy");
  });
  test("explains a key on hover", async () =>
    expect(JSON.stringify(await use('{"tasks": [{"pri|ority": 1}]}').hover())).toContain(
      "the larger first",
    ));
  test("marks a wrong status, and nothing in a right file", async () => {
    expect((await use(withStatus('"pased"')).errors())[0].message).toContain('"passed"');
    expect(await use(withStatus('"passed"')).errors()).toEqual([]);
  });
});

describe("yaml-language-server", () => {
  const use = (marked) => {
    const service = createRequire(import.meta.url)("yaml-language-server").getLanguageService({
      schemaRequestService: async (uri) => readFileSync(new URL(uri), "utf8"),
      workspaceContext: { resolveRelativePath: (path, base) => new URL(path, base).href },
    });
    service.configure({
      validate: true,
      hover: true,
      completion: true,
      schemas: [{ uri: `file://${ROOT}/schemas/workplan-task.schema.json`, fileMatch: ["*.yaml"] }],
    });
    const { document, position } = opened("file:///task.yaml", "yaml", marked);
    return {
      complete: async () => (await service.doComplete(document, position, false)).items,
      hover: () => service.doHover(document, position),
      errors: () => service.doValidation(document, false),
    };
  };

  test("completes keys, and statuses with their meanings", async () => {
    expect((await use("id: A\ndep|").complete()).map(({ label }) => label)).toContain("depends_on");
    expect(
      JSON.stringify(
        (await use("id: A\nstatus: |").complete()).find(({ label }) => label === "cancel"),
      ),
    ).toContain("Will not be done");
  });
  test("explains a key on hover", async () =>
    expect(JSON.stringify(await use("che|cks: x").hover())).toContain("Shell commands"));
  test("marks a wrong value, and nothing in a right file", async () => {
    expect((await use("id: A\nstatus: dnoe").errors()).map(({ message }) => message)).toEqual([
      expect.stringContaining('"done"'),
    ]);
    expect(await use("id: A\nstatus: done").errors()).toEqual([]);
  });
});
