import { cpSync, existsSync, readFileSync } from "node:fs";
import { afterAll, beforeAll } from "vitest";
import { ROOT, Sandbox } from "./sandbox.js";

const OWN = `${ROOT}/test/samples`;
/** Plans from public repositories are kept beside the project, and not in it. */
const OUTSIDE = `${ROOT}/../shared/samples`;

function sampleSet(parent, name) {
  const folder = `${parent}/${name}`;
  const [_header, ...lines] = readFileSync(`${folder}/expected.tsv`, "utf8").trim().split("\n");
  const rows = lines.map((line) => {
    const [file, verdict, total, open, next] = line.split("\t");
    return { file, expected: { verdict, total, open, next } };
  });
  return { name, folder, rows };
}

export const OWN_SAMPLES = ["native", "imported", "layouts", "typed"].map((name) =>
  sampleSet(OWN, name),
);
const OUTSIDE_NAMES = existsSync(OUTSIDE) ? ["real", "public"] : [];
export const SAMPLES = [...OWN_SAMPLES, ...OUTSIDE_NAMES.map((name) => sampleSet(OUTSIDE, name))];

/** A sandbox with a copy of a folder, for all the tests of a group. */
export function sharedCopyOf(folder) {
  const copy = { box: undefined };
  beforeAll(() => {
    copy.box = new Sandbox();
    cpSync(folder, copy.box.dir, { recursive: true });
  });
  afterAll(() => copy.box.remove());
  return copy;
}
