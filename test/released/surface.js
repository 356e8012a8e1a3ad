import { readdirSync, readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { plan, task } from "../support/plans.js";
import { BUILD, CLI } from "../support/sandbox.js";

const read = (path) => readFileSync(`${BUILD}/${path}`, "utf8");
const listedIn = (help) => [...help.matchAll(/^ {2}([a-z-]+) {2,}[A-Z]/gm)].map(([, name]) => name);

/** In this order, each of these succeeds or gives a typical refusal. */
const SESSION = `schema; init new.md; add Two new.md; add Three new.md; status plan.md --graph; validate plan.md --fix
  next plan.md --prompt
  next missing.md; check-done plan.md; start A plan.md --worker ann; finish A plan.md; release A plan.md --force
  block A plan.md --reason x; status plan.md; reopen A plan.md; cancel C plan.md --reason x; guard plan.md --base HEAD
  reopen C plan.md; loop start plan.md; loop status; loop stop; loop always on; loop start tasks --worker ann; loop stop
  install claude --dry-run; queue add x --state q.md; queue event planned --manifest new.md --state q.md
  queue status --state q.md; queue begin --state q.md; queue reset --state q.md; queue end --state q.md
  team init --objective x; team register --worker ann; team register --worker bob; team claim a b --worker ann
  team transfer a --to bob --worker ann; team check --worker ann; team release --worker ann; team join g --worker ann
  team send x --to ann --id m; team inbox --worker ann; team ack m --worker ann; team ask x --worker ann
  team answer Q-1 x; team questions --all; team note x; team context; team put new.md; team reuse new.md
  team delegate x --id kid --worker ann; team children; team dismiss kid; team status working --worker ann
  team propose steps.json --task plan.md#B --worker ann; finish A plan.md; verify plan.md
  run new.md --json -- loopfile finish T-01; conformance --filter task-loop/comment --json -- loopfile`;

export const SURFACE_FILES = {
  "plan.md": plan(task("A", "Todo"), task("B"), task("C", "todo", "depends_on: A")),
  "tasks/pending/a.md": "---\n---\n",
  "steps.json": '[{"id": "S", "title": "Step"}]',
};

/** Every key in a JSON value, as a path such as `.task.id` or `.plans[].path`. */
function keysIn(value, path = "") {
  if (typeof value !== "object" || value === null) return [];
  if (Array.isArray(value)) return value.flatMap((item) => keysIn(item, `${path}[]`));
  return Object.entries(value).flatMap(([key, member]) => [`${path}.${key}`, ...keysIn(member, `${path}.${key}`)]);
}

/** Every key that a JSON Schema describes, in the same notation. */
function keysOf(schema, path = "") {
  const named = { ...schema.properties, ...schema.definitions };
  return [
    ...Object.entries(named).flatMap(([key, member]) => [`${path}.${key}`, ...keysOf(member, `${path}.${key}`)]),
    ...(schema.anyOf ?? []).flatMap((branch) => keysOf(branch, path)),
    ...(schema.items ? keysOf(schema.items, `${path}[]`) : []),
  ];
}

function commands(box) {
  const helpOf = (name) => box.run(`${name} --help`.trim()).stdout;
  const describe = (name) => {
    const help = helpOf(name);
    if (/^Usage: loopfile[\w ]* COMMAND \[flags/.test(help))
      return listedIn(help).flatMap((member) => describe(`${name} ${member}`.trim()));
    const flags = [...help.matchAll(/^ {2}(--[\w-]+)( [A-Z])?/gm)];
    return [`command ${name}`, ...flags.map(([, flag, value]) => `flag ${name} ${flag}${value ? " VALUE" : ""}`)];
  };
  return describe("");
}

function outputs(box) {
  return SESSION.split(/[;\n] */).flatMap((line) => {
    const { exit, stdout } = box.run(line.includes("--json") ? line : `${line} --json`);
    const name = /^(?:(?:loop|queue|team) )?\S+/.exec(line)[0];
    return [`exit ${exit} of ${line}`, ...keysIn(JSON.parse(stdout)).map((key) => `output ${name} ${key}`)];
  });
}

async function tools(box) {
  const client = new Client({ name: "test", version: "1" });
  const server = { command: process.execPath, args: [CLI, "mcp"], cwd: box.dir, env: box.env };
  await client.connect(new StdioClientTransport(server));
  const { tools } = await client.listTools();
  await client.close();
  return tools.flatMap(({ name, inputSchema, outputSchema, annotations }) => [
    `tool ${name} ${annotations.readOnlyHint ? "only reads" : "writes"}`,
    ...keysOf(inputSchema).map((key) => `tool ${name} takes ${key}`),
    ...keysOf(outputSchema).map((key) => `tool ${name} gives ${key}`),
  ]);
}

async function exported() {
  const { exports, bin } = JSON.parse(read("package.json"));
  const names = Object.keys(bin).map((name) => `program ${name}`);
  for (const [entry, { default: file }] of Object.entries(exports))
    for (const name of file ? Object.keys(await import(`${BUILD}/${file}`)) : [""])
      names.push(`export ${entry} ${name}`.trim());
  return names;
}

/** All that a program may rely on, one fact a line. `box` is a git repository with SURFACE_FILES. */
export async function surfaceOf(box) {
  const schemas = readdirSync(`${BUILD}/schemas`).filter((name) => name.endsWith(".schema.json"));
  const facts = [
    ...commands(box),
    ...outputs(box),
    ...(await tools(box)),
    ...(await exported()),
    ...schemas.flatMap((name) => keysOf(JSON.parse(read(`schemas/${name}`))).map((key) => `schema ${name} ${key}`)),
    ...[...read("spec/diagnostics.md").matchAll(/^\| `([\w-]+)`/gm)].map(([, code]) => `code ${code}`),
  ];
  return [...new Set(facts)].sort();
}
