import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { applyEntry } from "../../src/checker/formats/team-journal/rules.ts";
import { Team } from "../../src/checker/formats/team-journal/team.ts";
import { overlap } from "../../src/checker/model/claims.ts";
import { plan, sandbox, seeded, task } from "../support/index.js";

test("no order of claims, releases and transfers lets two workers overlap, or refuses a free path", () => {
  const worker = fc.constantFrom("a", "b", "c");
  const path = fc.constantFrom(".", "src", "src/api", "src/api2", "src/api/x", "src/api/y", "docs");
  const step = fc.record({
    worker,
    to: worker,
    path,
    paths: fc.array(path, { minLength: 1, maxLength: 2 }),
    type: fc.constantFrom("claim", "claim", "release", "transfer"),
  });
  fc.assert(
    fc.property(fc.array(step, { maxLength: 30, size: "max" }), (steps) => {
      const team = new Team();
      for (const name of "abc") applyEntry(team, { type: "register", worker: name });
      for (const entry of steps) {
        const before = [...team.claims.owners];
        const isFree = entry.paths.every((each) =>
          before.every(([held, owner]) => owner === entry.worker || !overlap(each, held)),
        );
        let isRefused = false;
        try {
          applyEntry(team, entry);
        } catch (error) {
          expect(error.kind).toBe("refused");
          isRefused = true;
          expect([...team.claims.owners]).toEqual(before);
        }
        if (entry.type === "claim") expect(isRefused).toBe(!isFree);
        const after = [...team.claims.owners];
        expect(
          after.filter(([one, owner]) =>
            after.some(([other, rival]) => owner !== rival && overlap(one, other)),
          ),
        ).toEqual([]);
      }
    }),
    seeded(500),
  );
});

test("a refusal names who is in the way, and an open question shows in status", () => {
  const box = sandbox({ "plan.md": plan(task("A"), task("B")) });
  box.sh(
    "for w in ann bob; do loopfile team register --worker $w; done; loopfile team claim src --worker ann; loopfile start A --worker ann; loopfile team ask 'Which port?' --worker ann",
  );
  expect(box.run("team claim src/x --worker bob")).toMatchObject({
    exit: 1,
    stderr: expect.stringContaining("ann holds src"),
  });
  expect(box.run("status").stdout).toContain("A waits for an answer to Q-1 from ann: Which port?");
  expect(box.json("finish A --worker ann").error.code).toBe("open-question");
  box.run("team answer Q-1 8080");
  expect(box.run("next --prompt --worker ann").stdout).toContain("Which port? Answer: 8080");
});

test("context comes in pages, and a changed context ends a cursor", () => {
  const box = sandbox();
  box.run("team init --objective Ship --constraint One --constraint Two");
  const { items, nextCursor } = box.json("team context --limit 2");
  const secondPage = box.json(`team context --cursor ${nextCursor}`);
  expect(items.map(({ text }) => text)).toEqual(["Ship", "One"]);
  expect(secondPage.items.map(({ text }) => text)).toEqual(["Two"]);
  box.run("team init --objective Other");
  expect(box.run(`team context --cursor ${nextCursor}`).exit).toBe(2);
});

test("a body may have 256 KiB and no more", () => {
  const send = (input) => sandbox().json("team send - --to task --id m", { input });
  expect(send("x".repeat(262_144)).changed).toBe(true);
  expect(send("é".repeat(131_073)).error.code).toBe("too-large");
});

test("an artifact is reused only while its input is unchanged", () => {
  const box = sandbox({ out: "built", in: "one" });
  box.run("team put out --input in");
  expect(box.run("team reuse out --input in").exit).toBe(0);
  expect(box.write({ in: "two" }).run("team reuse out --input in").exit).toBe(1);
});

test("check works as a pre-commit hook", () => {
  const box = sandbox({ "src/a": "", "docs/a": "" })
    .commit()
    .write({ ".git/hooks/pre-commit": "#!/bin/sh\nloopfile team check --worker ann" });
  box.sh("loopfile team register --worker ann; loopfile team claim src --worker ann");
  expect(box.sh("echo 1 > src/a; git commit -qam inside").exit).toBe(0);
  expect(box.sh("git mv docs/a src/b; git commit -qm outside")).toMatchObject({
    exit: 1,
    stderr: expect.stringContaining("docs/a"),
  });
});

describe("integrate", () => {
  function family(files) {
    const parent = sandbox({ "db/schema": "old\n", "plan.md": plan(task("A")) }).commit();
    parent.run("team delegate Migrate --id kid --worker ann");
    const child = parent.worktree("kid");
    child.sh("loopfile team register --worker kid; loopfile team claim db --worker kid");
    child.write(files).commit();
    return parent;
  }
  const snapshot = (box) => ({
    head: box.git("rev-parse", "HEAD"),
    changes: box.git("status", "--porcelain"),
    worktrees: box.git("worktree", "list"),
  });

  test("validates the combined tree, and then moves the caller's branch", () => {
    const box = family({ "db/schema": "new\n" }).write({ mine: "" }).commit();
    expect(
      box.json([
        "team",
        "integrate",
        "kid",
        "--worker",
        "ann",
        "--",
        "sh",
        "-c",
        "grep -q new db/schema && test -f mine",
      ]).exit,
    ).toBe(0);
    expect(box.read("db/schema")).toBe("new\n");
    expect(box.json("team children").items[0].acceptance).toBe("current");
    box.run("team init --objective Changed");
    expect(box.json("team children").items[0].acceptance).toBe("void");
  });

  test("more commits void an acceptance, and a deleted branch can be integrated again", () => {
    const box = family({ "db/schema": "new\n" });
    const integrate = () => box.run("team integrate kid --worker ann -- true").exit;
    integrate();
    box.sh("cd ../kid; echo more > db/schema; git commit -qam More");
    expect(box.run("finish A --worker ann").exit).toBe(1);
    expect(integrate()).toBe(0);
    box.sh(
      "git worktree remove --force ../kid; git branch -d kid; loopfile team init --objective Changed",
    );
    expect(integrate()).toBe(0);
    expect(box.run("finish A --worker ann").exit).toBe(0);
  });

  test.each([
    ["check-failed", { "db/schema": "new\n" }, {}, "false"],
    ["merge-conflict", { "db/schema": "new\n" }, { "db/schema": "mine\n" }, "true"],
    ["outside-claims", { "src/x": "" }, {}, "true"],
    ["outside-claims", { "plan.md": plan(task("Other")) }, {}, "true"],
  ])("%s leaves the caller's tree untouched", (code, theirs, mine, command) => {
    const box = family(theirs).write(mine).commit().write({ unsaved: "" });
    const before = snapshot(box);
    expect(box.json(`team integrate kid --worker ann -- ${command}`)).toMatchObject({
      exit: 1,
      error: { code },
    });
    expect(snapshot(box)).toEqual(before);
    expect(box.json("finish A --worker ann").error.code).toBe("child-not-accepted");
  });
});

describe("a remote", () => {
  const env = { LOOPFILE_REMOTE: "origin" };
  const clones = () => {
    const box = sandbox({ "plan.md": plan(task("A")), file: "bytes" }).commit();
    return [box.clone("one"), box.clone("two")];
  };

  test("carries leases, mail and artifacts, and touches no branch", () => {
    const [one, two] = clones();
    const refs = two.git("for-each-ref");
    one.sh(
      "loopfile start A --worker ann; loopfile team send Hi --to task --id m --worker ann; loopfile team put file",
      { env },
    );
    two.sh('cp "$(loopfile team reuse file)" ../copy', { env });
    expect(two.json("next --claim --worker bob", { env }).verdict).toBe("waiting");
    expect(two.json("team inbox --worker bob", { env }).items[0].body).toBe("Hi");
    expect(two.read("../copy")).toBe("bytes");
    expect(two.git("for-each-ref")).toEqual(refs);
    expect(two.git("status", "--porcelain")).toBe("");
    expect(two.json("next").verdict).toBe("ready");
  });

  test("a child in another clone is accepted only once it has pushed a branch", () => {
    const [parent, child] = clones();
    const integrate = () =>
      parent.run("team integrate kid --worker ann -- test -f db", { env }).exit;
    parent.run("team delegate Migrate --id kid --worker ann", { env });
    child.sh(
      "loopfile team register --worker kid; loopfile team claim db --worker kid; touch db; git add db; git commit -qm Add",
      { env },
    );
    expect(parent.json("team integrate kid --worker ann -- true", { env }).error.code).toBe(
      "wrong-base",
    );
    child.sh("git checkout -qb kid; loopfile team register --worker kid; git push -q origin kid", {
      env,
    });
    expect(integrate()).toBe(0);
    expect(parent.has("db")).toBe(true);
  });

  test.each([
    ["is gone", "mv ../origin.git ../moved"],
    [
      "declines the push",
      "printf '#!/bin/sh\\nexit 1' > ../origin.git/hooks/pre-receive; chmod +x ../origin.git/hooks/pre-receive",
    ],
  ])("that %s refuses the claim, with no local one in its place", (_name, script) => {
    const [one] = clones();
    one.sh(script);
    expect(one.run("next --claim", { env })).toMatchObject({
      exit: 2,
      stdout: "",
      stderr: expect.stringContaining('remote "origin"'),
    });
    expect(one.git("status", "--porcelain")).toBe("");
    expect(one.has(".loopfile/leases.json")).toBe(false);
  });
});

test("a folder is no input, and an endless path no claim", () => {
  const box = sandbox({ "src/a": "" });
  box.run("team register --worker ann");
  expect(box.run("team put src/a --input src").exit).toBe(2);
  expect(box.json(`team claim ${"a/".repeat(5000)} --worker ann`).error.code).toBe("bad-path");
});
