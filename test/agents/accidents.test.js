import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { needsSmallDisk, playSequence } from "../../bench/accidents/model.js";

const FIRST = Number(process.env.LOOPFILE_SEED ?? 1);
const SEEDS = Array.from({ length: 30 }, (_, nth) => FIRST + nth);
const canMount = spawnSync("unshare", ["--map-root-user", "--mount", "true"]).status === 0;
const played = [];

test.for(SEEDS)("sequence %i of accidents breaks no invariant", async (seed, { skip }) => {
  skip(needsSmallDisk(seed) && !canMount, "a full disk needs a mount namespace");
  const result = await playSequence(seed);
  expect(result.exits.length).toBeGreaterThan(0);
  played.push(result);
});

test("in each mode some of them end as done, so the last invariant is tried too", () => {
  const done = played.filter(({ exits }) => exits.at(-1) === 0).map(({ mode }) => mode);
  expect(done).toEqual(expect.arrayContaining(["plain", "commit", "jobs"]));
});
