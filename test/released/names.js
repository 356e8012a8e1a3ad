// Lists the names that a build's user docs and help show, one fact a line.
import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { BUILD, CLI, Sandbox } from "../support/sandbox.js";

const GROUP_USAGE = /^Usage: loopfile[\w ]* COMMAND \[flags/;
const LISTED_COMMAND = /^ {2}(?<name>[a-z-]+) {2,}[A-Z]/gm;
const LISTED_FLAG = /^ {2}(?<flag>--[\w-]+)(?<value> [A-Z])?/gm;
const FIRST_CELL = /^\| `(?<name>[\w.$-]+)`/gm;

const read = (path) => readFileSync(`${BUILD}/${path}`, "utf8");
const namesIn = (text, pattern) => [...text.matchAll(pattern)].map(({ groups }) => groups.name);

/** A command with its flags, or all the commands of a group. */
function commandsUnder(words, box) {
  const help = box.run([...words, "--help"]).stdout;
  if (GROUP_USAGE.test(help)) {
    return namesIn(help, LISTED_COMMAND).flatMap((name) => commandsUnder([...words, name], box));
  }
  const command = `command ${words.join(" ")}`;
  const flags = [...help.matchAll(LISTED_FLAG)].map(({ groups: { flag, value } }) =>
    value ? `${command} ${flag} VALUE` : `${command} ${flag}`,
  );
  return [command, ...flags];
}

function settings() {
  const sections = read("docs/reference.md").split(/^## /m);
  const table = sections.find((section) => section.startsWith("Settings\n"));
  return namesIn(table, FIRST_CELL).map((key) => `setting ${key}`);
}

function codes() {
  return namesIn(read("spec/diagnostics.md"), FIRST_CELL).map((code) => `code ${code}`);
}

async function tools(box) {
  const client = new Client({ name: "test", version: "1" });
  const server = { command: process.execPath, args: [CLI, "mcp"], cwd: box.dir, env: box.env };
  await client.connect(new StdioClientTransport(server));
  const listing = await client.listTools();
  await client.close();
  return listing.tools.map(({ name }) => `tool ${name}`);
}

function programs() {
  const { bin } = JSON.parse(read("package.json"));
  return Object.keys(bin).map((name) => `program ${name}`);
}

export async function documentedNames() {
  const box = new Sandbox();
  try {
    const served = await tools(box);
    return [...programs(), ...commandsUnder([], box), ...settings(), ...served, ...codes()].sort();
  } finally {
    box.remove();
  }
}
