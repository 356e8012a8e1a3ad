import { readdirSync, readFileSync } from "node:fs";

/** The licences of the packages that a bundle's input files belong to, as one text. */
export function licencesOf(inputs) {
  const folders = new Set(
    inputs.flatMap((input) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []),
  );
  const licences = [...folders].sort().map((folder) => {
    const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    return `${name} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, "utf8") : ""}`;
  });
  return licences.join(`\n${"-".repeat(80)}\n`);
}
