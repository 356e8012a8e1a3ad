// Runs the real Prettier and Biome, on their defaults, over the state that Loopfile keeps.
import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ROOT, sandbox } from "../support/index.js";

const BIN = `${ROOT}/node_modules/.bin`;
const BIOME = { check: `${BIN}/biome check`, write: `${BIN}/biome format --write` };
const SETUPS = {
  Prettier: { check: `${BIN}/prettier --check .`, write: `${BIN}/prettier --write .` },
  Biome: BIOME,
  "Biome with a configuration": { ...BIOME, files: { "biome.json": "{}\n" } },
};
const AGENT = "touch $LOOPFILE_TASK; loopfile finish $LOOPFILE_TASK --note '*a*'";

function project({ check, write, files }) {
  const userStories = ["A", "B", "C"].map((id) => ({
    id,
    title: id,
    passes: false,
    checks: [`test -f ${id}`, check],
  }));
  const box = sandbox({ ...files, "prd.json": JSON.stringify({ userStories }, null, 2) });
  expectToPass(box, write);
  return box.commit();
}

function expectToPass(box, script) {
  const { exit, stdout, stderr } = box.sh(script);
  expect(exit, stdout + stderr).toBe(0);
}

describe.each(Object.entries(SETUPS))("%s", (_, setup) => {
  test("passes as a loop's check, beside the live state, and in a clone", () => {
    const box = project(setup);
    expectToPass(box, "loopfile cancel C --reason Later; git add -A; git commit -qm Cancel");
    expect(box.run(["run", "--commit", "--", "sh", "-c", AGENT]).exit).toBe(0);
    expect(box.git("status", "--porcelain")).toBe("");
    // This leaves the copy of a schema. New plans have tests of their own.
    expectToPass(box, "loopfile init task-loop.json; rm task-loop.json");
    expectToPass(box, setup.check);
    expectToPass(box.commit().clone("clone"), setup.check);
  });

  test("passes as the check of jobs, and fails on a job's own unformatted file", () => {
    const box = project(setup);
    const careless = `[ $LOOPFILE_TASK != C ] || echo '{"a":1}' > bad.json; ${AGENT}`;
    box.run(["run", "--jobs", "2", "--", "sh", "-c", careless]);
    const passes = JSON.parse(box.read("prd.json")).userStories.map((story) => story.passes);
    expect(passes).toEqual([true, true, false]);
    expectToPass(box.clone("clone"), setup.check);
  });
});

test.each([
  ["Prettier", SETUPS.Prettier],
  ["Biome", SETUPS["Biome with a configuration"]],
])("%s passes the settings that Loopfile writes, and still checks them", (_, setup) => {
  const box = project(setup);
  expectToPass(box, `loopfile loop always on; ${setup.check}`);
  box.write({ ".loopfile/settings.json": '{"version":1}' });
  expect(box.sh(setup.check).exit).toBe(1);
});

test("a state folder from an earlier release gets the files, and keeps the user's own", () => {
  const box = project(SETUPS.Prettier);
  expectToPass(box, "loopfile start A");
  rmSync(box.path(".loopfile/.prettierrc.json"));
  box.write({ ".loopfile/receipts/biome.json": "{}\n" });
  expectToPass(box, "loopfile start A; touch A; loopfile finish A");
  expect(box.has(".loopfile/.prettierrc.json")).toBe(true);
  expect(box.read(".loopfile/receipts/biome.json")).toBe("{}\n");
});

test("two branches that each bring the first receipt merge", () => {
  const box = project(SETUPS.Prettier);
  const finish = (id) =>
    `git checkout -qb ${id} main; touch ${id}; loopfile finish ${id}; git add -A; git commit -qm ${id}`;
  expectToPass(box, `${finish("A")}; ${finish("C")}; git merge --no-edit refs/heads/A`);
});

test("jobs start beside the files that came with an acceptance, and commit them", () => {
  const box = project(SETUPS.Prettier);
  const accept = "loopfile accept C:cancelled --base HEAD~";
  expectToPass(
    box,
    `loopfile cancel C --reason Later; git add -A; git commit -qm Cancel; ${accept}`,
  );
  expect(box.git("status", "--porcelain", "-uall")).toContain("?? .loopfile/receipts/biome.json");
  const { exit, stderr } = box.run(["run", "--jobs", "2", "--", "sh", "-c", AGENT]);
  expect(exit, stderr).toBe(0);
  expect(box.git("status", "--porcelain")).toBe("");
});
