// Writes docs/reference.md from the commands' definitions and the settings' schema; with --check, fails when it differs.
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const SOURCE = "node_modules/.cache/loopfile/commands.mjs";
const PAGE = "docs/reference.md";
const contents = ["catalogue", "command", "groups"]
  .map((name) => `export * from "./${name}.ts";`)
  .join("\n");
await build({
  stdin: { contents, resolveDir: "src/cli" },
  bundle: true,
  format: "esm",
  packages: "external",
  outfile: SOURCE,
});
const { catalogueOf, usageOf, GROUPS, COMMON_FLAGS, PLAN_FLAGS } = await import(`../${SOURCE}`);

const prose = (text) => text.replace(/[<*_|]/g, "\\$&");
const table = (head, rows) =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
const flagTable = (flags) =>
  table(
    ["Flag", "Does"],
    flags.map(([flag, help]) => [`\`--${flag}\``, prose(help)]),
  );
const SHARED = { ...COMMON_FLAGS, ...PLAN_FLAGS };

function sectionOf([name, command]) {
  const { summary, details, example, flags = {} } = command;
  const own = Object.entries(flags).filter(([flag, help]) => SHARED[flag] !== help);
  const shared = Object.keys(flags)
    .filter((flag) => SHARED[flag] === flags[flag])
    .map((flag) => `\`--${flag.split(" ")[0]}\``);
  return [
    `### ${name}`,
    `\`${usageOf(name, command)}\``,
    prose(`${summary}.${details ? ` ${details}` : ""}`) +
      (shared.length > 0 ? ` Shared flags: ${shared.join(", ")}.` : ""),
    own.length > 0 ? flagTable(own) : [],
    `\`\`\`sh\n${example}\n\`\`\``,
  ].flat();
}

const typeOf = ({ type, anyOf, items }) =>
  anyOf
    ?.filter((each) => each.type !== "null")
    .map(typeOf)
    .join(" or ") ?? (items ? `list of ${typeOf(items)}s` : type);
const settingsIn = ({ properties = {} }, prefix = "") =>
  Object.entries(properties).flatMap(([key, each]) => [
    [`\`${prefix}${key}\``, typeOf(each), prose(each.description)],
    ...settingsIn(each, `${prefix}${key}.`),
  ]);

const entries = await catalogueOf(GROUPS);
const titles = [...new Set(entries.map(({ title }) => title))];
const under = (title) => entries.filter((entry) => entry.title === title);
const link = ({ name, commands }) => `[${name}](#${commands[0][0].replace(" ", "-")})`;
const blocks = [
  "# Reference",
  "`npm run reference` writes this page from the definitions that `--help` and the editor's hints use. The [spec](../spec/commands.md) has the exit codes.",
  table(
    ["Group", "Commands"],
    titles.map((title) => [title, under(title).map(link).join(", ")]),
  ),
  "## Settings",
  "These are the keys of `.loopfile/settings.json`.",
  table(
    ["Key", "Type", "Meaning"],
    settingsIn(JSON.parse(readFileSync("schemas/settings.schema.json", "utf8"))),
  ),
  "## Shared flags",
  "Every command takes the first three. A flag that ends in … may be repeated.",
  flagTable(Object.entries(SHARED)),
  ...titles.flatMap((title) => [
    title === titles[0] ? `## ${title}` : `## ${title} commands`,
    ...under(title).flatMap(({ commands }) => commands.flatMap(sectionOf)),
  ]),
];
const page = `${blocks.join("\n\n")}\n`;
if (!process.argv.includes("--check")) writeFileSync(PAGE, page);
else if (readFileSync(PAGE, "utf8") !== page) {
  console.error(`${PAGE} is out of date. Run "npm run reference".`);
  process.exitCode = 1;
}
