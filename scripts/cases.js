// Writes the conformance cases again as JSON. With --check, it only says whether they are current.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { parse } from "yaml";

const folder = new URL("../conformance/", import.meta.url);
const stale = [];
mkdirSync(new URL("json", folder), { recursive: true });
for (const name of readdirSync(folder).filter((each) => each.endsWith(".yaml"))) {
  const { format, profiles = [], cases } = parse(readFileSync(new URL(name, folder), "utf8"));
  // One case on each line keeps a diff readable, and ASCII survives any loader.
  const lines = cases.map((each) =>
    JSON.stringify(each).replace(
      /[^ -~]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
    ),
  );
  const text = `{"format":"${format}","profiles":${JSON.stringify(profiles)},"cases":[\n${lines.join(",\n")}\n]}\n`;
  const file = new URL(`json/${name.replace(/yaml$/, "json")}`, folder);
  if (existsSync(file) && readFileSync(file, "utf8") === text) continue;
  if (process.argv.includes("--check")) stale.push(name);
  else writeFileSync(file, text);
}
if (stale.length > 0) {
  console.error(`The JSON of ${stale.join(", ")} is out of date. Run "npm run cases".`);
  process.exitCode = 1;
}
