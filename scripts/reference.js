// Writes docs/reference.md from the commands' definitions and the settings' schema; with --check, fails when it differs.
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const PAGE = "docs/reference.md";

/** Node 20 cannot import TypeScript, so the definitions are bundled first. */
async function importDefinitions() {
  const outfile = "node_modules/.cache/loopfile/commands.mjs";
  const modules = ["catalogue", "groups", "shared-syntax", "syntax"];
  const contents = modules.map((name) => `export * from "./${name}.ts";`).join("\n");
  await build({
    stdin: { contents, resolveDir: "src/cli" },
    bundle: true,
    format: "esm",
    packages: "external",
    outfile,
  });
  return import(`../${outfile}`);
}

const { catalogueOf, commandUsage, flagUsage, GROUPS, COMMON_FLAGS, PLAN_FLAGS } =
  await importDefinitions();
const SHARED_FLAGS = { ...COMMON_FLAGS, ...PLAN_FLAGS };

const code = (text) => `\`${text}\``;
const prose = (text) => text.replace(/[<*_|]/g, "\\$&");

function table(head, rows) {
  const rule = head.map(() => "---");
  return [head, rule, ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function flagTable(names, flags) {
  const rows = names.map((name) => [code(flagUsage(name, flags[name])), prose(flags[name].help)]);
  return table(["Flag", "Does"], rows);
}

function commandBlocks(command) {
  const { name, summary, details, example, flags = {} } = command;
  const shared = Object.keys(flags).filter((flag) => flags[flag] === SHARED_FLAGS[flag]);
  const own = Object.keys(flags).filter((flag) => !shared.includes(flag));

  const sentences = [prose(`${summary}.`)];
  if (details) sentences.push(prose(details));
  if (shared.length > 0)
    sentences.push(`Shared flags: ${shared.map((flag) => code(`--${flag}`)).join(", ")}.`);

  const blocks = [`### ${name}`, code(commandUsage(name, command)), sentences.join(" ")];
  if (own.length > 0) blocks.push(flagTable(own, flags));
  return [...blocks, `\`\`\`sh\n${example}\n\`\`\``];
}

function typeInWords({ type, anyOf, items }) {
  if (anyOf) {
    const branches = anyOf.filter((branch) => branch.type !== "null");
    return branches.map(typeInWords).join(" or ");
  }
  return items ? `list of ${typeInWords(items)}s` : type;
}

function settingRows({ properties = {} }, prefix = "") {
  return Object.entries(properties).flatMap(([key, schema]) => [
    [code(prefix + key), typeInWords(schema), prose(schema.description)],
    ...settingRows(schema, `${prefix}${key}.`),
  ]);
}

/** A family's link leads to its first command. */
function linkTo({ name, commands }) {
  return `[${name}](#${commands[0].name.replace(" ", "-")})`;
}

function pageOf(entries, settingsSchema) {
  const titles = [...new Set(entries.map(({ title }) => title))];
  const under = (title) => entries.filter((entry) => entry.title === title);
  const blocks = [
    "# Reference",
    "`npm run reference` writes this page from the definitions that `--help` and the editor's hints use. The [spec](../spec/commands.md) has the exit codes.",
    table(
      ["Group", "Commands"],
      titles.map((title) => [title, under(title).map(linkTo).join(", ")]),
    ),
    "## Settings",
    "These are the keys of `.loopfile/settings.json`.",
    table(["Key", "Type", "Meaning"], settingRows(settingsSchema)),
    "## Shared flags",
    "Every command takes the first three. A flag that ends in … may be repeated.",
    flagTable(Object.keys(SHARED_FLAGS), SHARED_FLAGS),
  ];
  for (const title of titles) {
    blocks.push(title === titles[0] ? `## ${title}` : `## ${title} commands`);
    for (const { commands } of under(title)) blocks.push(...commands.flatMap(commandBlocks));
  }
  return `${blocks.join("\n\n")}\n`;
}

const settingsSchema = JSON.parse(readFileSync("schemas/settings.schema.json", "utf8"));
const page = pageOf(await catalogueOf(GROUPS), settingsSchema);
if (!process.argv.includes("--check")) writeFileSync(PAGE, page);
else if (readFileSync(PAGE, "utf8") !== page) {
  console.error(`${PAGE} is out of date. Run "npm run reference".`);
  process.exitCode = 1;
}
