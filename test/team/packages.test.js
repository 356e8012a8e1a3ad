import { expect, test } from "vitest";
import { sandbox } from "../support/index.js";

const IN_PACKAGE = { cwd: "packages/api" };
const monorepo = () =>
  sandbox({ "packages/api/.loopfile/settings.json": '{ "version": 1 }' }).commit();

test("in a package, a claim counts from the package", () => {
  const box = monorepo();
  for (const line of [
    "register --worker ann",
    "register --worker bob",
    "claim db --worker ann",
    "claim web --worker bob",
  ])
    box.run(`team ${line}`, IN_PACKAGE);
  box.write({ "packages/api/db/a.sql": "" });
  expect(box.json("team check --worker ann", IN_PACKAGE)).toMatchObject({ exit: 0, outside: [] });
  box.write({ "db/a.sql": "", "packages/api/web/a.js": "" });
  expect(box.json("team check --worker ann", IN_PACKAGE).outside).toEqual([
    { path: "db/a.sql", owner: null },
    { path: "packages/api/web/a.js", owner: "bob" },
  ]);
});

test("a child's work in a package is integrated under the claim's short form", () => {
  const script = `set -e
    cd packages/api
    loopfile team register --worker ann
    loopfile team delegate "Write the migration" --id child --worker ann
    git worktree add -q ../../../child
    (
      cd ../../../child/packages/api && export LOOPFILE_WORKER=child
      loopfile team register && loopfile team claim db
      mkdir db && touch db/001.sql && git add db && git commit -m "Add the migration"
    )
    loopfile team integrate child --worker ann -- test -f packages/api/db/001.sql`;
  const box = monorepo();
  const { exit, stderr } = box.sh(script);
  expect(exit, stderr).toBe(0);
  expect(box.has("packages/api/db/001.sql")).toBe(true);
});
