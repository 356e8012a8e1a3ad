import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { plan, ROOT, sandbox, task } from "../support/index.js";

const read = (path) => readFileSync(`${ROOT}/${path}`, "utf8");
const NAME = "sub/a,b:c d.md";
const FORGED = plan(
  task("A", '"50%\\n::error::forged ##[error]forged"'),
  task("B", "Done"),
  task("C", "Done"),
);
const reported = (reporter) =>
  sandbox({ [NAME]: FORGED })
    .commit()
    .run(["validate", NAME.slice(4), "--reporter", reporter], {
      cwd: "sub",
      env: { GITHUB_ACTIONS: "true" },
    });

test("GitHub annotations are escaped, and count from the top of the repository", () => {
  const { exit, stdout } = reported("github");
  const lines = stdout.trimEnd().split("\n");
  expect(exit).toBe(1);
  expect(lines).toHaveLength(3);
  expect(lines[0]).toMatch(
    /^::error file=sub\/a%2Cb%3Ac d\.md,line=11,endLine=11,col=9,endColumn=\d+,title=unknown-status::The status "50%25/,
  );
  expect(lines[1]).toMatch(/^::warning /);
});

test.each(["text", "json", "github", "sarif", "gitlab"])(
  "text from a file cannot forge an annotation through %s",
  (reporter) => {
    expect(reported(reporter).stdout).not.toMatch(/^\s*::error::|##\[/m);
  },
);

test("nor can a check's output", () => {
  const box = sandbox({
    "plan.md": plan(task("A", "done", "checks: sh check.sh")),
    "check.sh": "printf '::error::forged\\n##[error]x\\r::error::y'; exit 1",
  });
  const { exit, stdout, stderr } = box.run("verify --reporter github", {
    env: { GITHUB_ACTIONS: "true" },
  });
  const runnerCommands = (stdout + stderr).match(/(?:^|\r)\s*::\w+|##\[/gm);
  expect(exit).toBe(1);
  expect(runnerCommands).toEqual(["::error"]);
});

test("the text of an annotation names its place, since GitHub keeps only ten as annotations", () => {
  const tasks = Array.from({ length: 14 }, (_, nth) => task(`T${nth}`, "dnoe"));
  const { stdout } = sandbox({ "plan.md": plan(...tasks) }).run("validate --reporter github");
  expect(stdout.match(/(?<=\(plan\.md:)\d+(?=:9\)$)/gm)).toEqual(stdout.match(/(?<=,line=)\d+/g));
  expect(stdout.trimEnd().split("\n")).toHaveLength(14);
});

test("SARIF has what code scanning requires", () => {
  const { $schema, version, runs } = JSON.parse(reported("sarif").stdout);
  const text = { text: expect.stringMatching(/./) };
  expect($schema).toBe("https://json.schemastore.org/sarif-2.1.0.json");
  expect(version).toBe("2.1.0");
  expect(runs[0].tool.driver.rules).toEqual(
    ["unknown-status", "status-spelling"].map((id) => ({
      id,
      shortDescription: text,
      fullDescription: text,
      help: text,
    })),
  );
  expect(runs[0].results[1]).toEqual({
    ruleId: "status-spelling",
    level: "warning",
    message: text,
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: "sub/a%2Cb%3Ac%20d.md" },
          region: { startLine: 18, startColumn: 9, endLine: 18, endColumn: 13 },
        },
      },
    ],
    partialFingerprints: { "loopfile/v1": expect.any(String) },
  });
});

test("SARIF doubles the braces of a message, which would be a placeholder", () => {
  const { stdout } = sandbox({ "plan.md": plan(task("A", '"{0}"')) }).run(
    "validate --reporter sarif",
  );
  expect(JSON.parse(stdout).runs[0].results[0].message.text).toContain(
    'The status "{{0}}" is unknown',
  );
});

test.skipIf(spawnSync("actionlint", ["-version"]).error)(
  "the project's own workflow passes actionlint",
  () =>
    expect(sandbox().exec("actionlint", [`${ROOT}/.github/workflows/test.yml`])).toMatchObject({
      exit: 0,
      stdout: "",
    }),
);

test("GitLab gets one item for each problem, with fingerprints that do not merge", () => {
  const items = JSON.parse(reported("gitlab").stdout);
  expect(items[0]).toEqual({
    description: expect.any(String),
    check_name: "unknown-status",
    fingerprint: expect.any(String),
    severity: "major",
    location: { path: NAME, lines: { begin: 11 } },
  });
  expect(new Set(items.map(({ fingerprint }) => fingerprint)).size).toBe(3);
});

test("a reporter also reports a failure to run", () => {
  const box = sandbox({ "plan.md": plan(task("A")) })
    .commit()
    .write({ "plan.md": plan(task("A", "dnoe")) });
  expect(box.run("guard --base HEAD --reporter github")).toMatchObject({
    exit: 2,
    stdout: expect.stringMatching(/^::error file=plan\.md,line=11/),
  });
  expect(JSON.parse(sandbox().run("validate --reporter gitlab").stdout)[0].check_name).toBe(
    "no-plan",
  );
});

describe("the action", () => {
  const action = parse(read("action.yml"));
  function runSteps(box, given, more = {}) {
    const inputOf = (expression) => {
      const { name } = /inputs\.(?<name>[\w-]+)/.exec(expression).groups;
      return given[name] ?? action.inputs[name].default;
    };
    return action.runs.steps
      .map(({ run, env = {} }) => {
        const values = Object.fromEntries(
          Object.entries(env).map(([name, expression]) => [name, inputOf(expression)]),
        );
        const runner = { GITHUB_ACTION_PATH: ROOT, GITHUB_STEP_SUMMARY: box.path("../summary") };
        return box.exec("bash", ["-eo", "pipefail", "-c", run], {
          env: { ...values, ...runner, ...more },
        });
      })
      .at(-1);
  }

  test("validates, and guards and verifies when it is asked to", () => {
    const paths = "my $(plans)/a.md\n";
    const box = sandbox({ "my $(plans)/a.md": plan(task("A"), task("B")) })
      .commit()
      .write({ "my $(plans)/a.md": plan(task("A", "Done", "checks: exit 1")) });
    const outcome = (inputs) => {
      const { exit, stdout } = runSteps(box, { paths, ...inputs });
      return { exit, codes: stdout.match(/(?<=title=)[\w-]+/g) };
    };
    expect(outcome({})).toEqual({ exit: 0, codes: ["status-spelling"] });
    expect(outcome({ strict: "true" })).toEqual({ exit: 1, codes: ["status-spelling"] });
    expect(outcome({ "guard-base": "HEAD", verify: "true" })).toEqual({
      exit: 1,
      codes: ["status-spelling", "weakened", "check-failed"],
    });
  });

  test("takes a strict guard and names to accept, and writes the audit to the job summary", () => {
    const box = sandbox({ "plan.md": plan(task("A"), task("B")) }).commit();
    box.sh("loopfile finish A; loopfile cancel B --reason Later");
    const exitWith = (inputs) => runSteps(box, { "guard-base": "HEAD", ...inputs }).exit;
    const strict = { "guard-strict": "true" };
    expect(exitWith({})).toBe(0);
    expect(exitWith(strict)).toBe(1);
    expect(exitWith({ ...strict, accept: "$(x)\nB:cancelled\n" })).toBe(0);
    expect(box.read("../summary")).toMatch(
      /^## Loopfile audit\n[\s\S]*\| A \| claimed \|[\s\S]*\| B \| cancelled \| Later/,
    );
  });

  test("takes globs for files and folders, and guards a plan that only the base has", () => {
    const box = sandbox({
      "pkg/a/plans/one.md": plan(task("A", "Done")),
      "pkg/b/plans/two.md": plan(task("B")),
      "pkg/node_modules/plans/other.md": plan(task("C", "dnoe")),
    }).commit();
    const outcome = (inputs) => {
      const { exit, stdout } = runSteps(box, inputs);
      return { exit, files: stdout.match(/(?<=file=)[^,]+/g) };
    };
    for (const paths of ["pkg/*/plans", "**/{one,other}.md\npkg/a/**/*.md"])
      expect(outcome({ paths })).toEqual({ exit: 0, files: ["pkg/a/plans/one.md"] });
    expect(outcome({ paths: "none/*.md" }).exit).toBe(1);
    box.git("rm", "--quiet", "pkg/b/plans/two.md");
    expect(outcome({ paths: "pkg/**/*.md", "guard-base": "HEAD" })).toEqual({
      exit: 1,
      files: ["pkg/a/plans/one.md", "pkg/b/plans/two.md"],
    });
  });

  describe("on a checkout of one commit", () => {
    const emptyCommits = (count) =>
      `for n in $(seq ${count}); do git commit -q --allow-empty -m "$n"; done`;

    /** The branch finishes A and goes on for a while. Meanwhile main gains a task. */
    function origin() {
      const box = sandbox({ "plan.md": plan(task("A"), task("B")) }).commit();
      box.sh(emptyCommits(90));
      const fork = box.git("rev-parse", "HEAD");
      box.sh(`git checkout -qb work; loopfile finish A; git commit -qam "Do A"; ${emptyCommits(12)}
        git checkout -q main; loopfile add Later; git commit -qam Add; git tag -am v1 v1`);
      return { box, fork, finish: box.git("rev-parse", "--short=7", "work~12") };
    }

    /** Does what actions/checkout does by default. */
    function checkOut(box, ref) {
      const runner = sandbox();
      const { exit, stderr } = runner.sh(`git init -q; git remote add origin "file://${box.dir}"
        git fetch -q --no-tags --depth=1 origin ${ref}; git checkout -q --detach FETCH_HEAD`);
      expect(exit, stderr).toBe(0);
      return runner;
    }

    const comparedWith = ({ exit, stdout }) => ({
      exit,
      base: /^Comparing with (?<base>\w+)/m.exec(stdout)?.groups.base,
    });

    test("fetches up to the merge base and no whole history, however the base is named", () => {
      const { box, fork, finish } = origin();
      const names = ["main", "origin/main", "v1", "HEAD~13", "0".repeat(40)];
      for (const name of [...names, box.git("rev-parse", "main")]) {
        const runner = checkOut(box, "work");
        const result = runSteps(runner, { "guard-base": name });
        expect(comparedWith(result), name).toEqual({ exit: 0, base: fork });
        expect(runner.read("../summary")).toContain(finish);
        expect(runner.git("rev-parse", "--is-shallow-repository")).toBe("true");
      }
    });

    test("compares a pull request with its base, unless it is told not to", () => {
      const { box, finish } = origin();
      const base = box.git("rev-parse", "main");
      const merge = (edit) =>
        box.sh(`git checkout -q --detach ${base}; git merge -q --no-commit work; ${edit}
          git commit -qam Merge; git update-ref refs/pull/1/merge HEAD; git checkout -q main`);
      const pullRequest = { GITHUB_BASE_REF: "main" };
      merge("true");
      box.sh("loopfile add Newer; git commit -qam Add");
      const sound = checkOut(box, "refs/pull/1/merge");
      expect(comparedWith(runSteps(sound, {}, pullRequest))).toEqual({ exit: 0, base });
      expect(sound.read("../summary")).toContain(finish);

      merge("git checkout -q work -- plan.md");
      const weakened = checkOut(box, "refs/pull/1/merge");
      expect(runSteps(weakened, { "guard-base": "none" }, pullRequest).exit).toBe(0);
      expect(runSteps(weakened, {}, pullRequest)).toMatchObject({
        exit: 1,
        stdout: expect.stringContaining("title=weakened"),
      });
    });

    test("copes with a commit that an earlier step has made", () => {
      const { box, fork } = origin();
      const runner = checkOut(box, "work").commit();
      const result = runSteps(runner, { "guard-base": "main" });
      expect(comparedWith(result)).toEqual({ exit: 0, base: fork });
    });

    test("passes a pull request that brings the first plan", () => {
      const box = sandbox({ "README.md": "Hello\n" }).commit();
      box.git("checkout", "-qb", "work");
      box.write({ "plan.md": plan(task("A")) }).commit();
      expect(runSteps(checkOut(box, "work"), {}, { GITHUB_BASE_REF: "main" }).exit).toBe(0);
    });

    test.each(["gone", "--all", "main:other", "a\n::warning::b"])(
      "fails on the base %j, and still validates",
      (name) => {
        const box = sandbox({ "plan.md": plan(task("A", "Done")) }).commit();
        const { exit, stdout } = runSteps(checkOut(box, "main"), { "guard-base": name });
        expect(exit).toBe(1);
        expect(stdout).toMatch(
          /^::warning file=.*\n::error::The base .* could not be fetched.*\n$/,
        );
      },
    );
  });

  test.skipIf(spawnSync("actionlint", ["-version"]).error)(
    "passes actionlint, in the manual's workflow",
    () => {
      const { workflow } = /```yaml\n(?<workflow>[\s\S]*?)```/.exec(read("docs/ci.md")).groups;
      const box = sandbox({
        ".github/workflows/plans.yml": workflow,
        "vendor/loopfile/action.yml": read("action.yml"),
      }).commit();
      expect(box.exec("actionlint", [])).toMatchObject({ exit: 0, stdout: "" });
      expect(
        box
          .write({ ".github/workflows/plans.yml": workflow.replace("strict", "strikt") })
          .exec("actionlint", []).exit,
      ).toBe(1);
    },
  );
});

test("the pre-commit hook takes plans, and leaves other files alone", () => {
  const [{ files, exclude, entry }] = parse(read(".pre-commit-hooks.yaml"));
  const isTaken = (path) =>
    new RegExp(files).test(path) && !new RegExp(exclude.replace("(?i)", ""), "i").test(path);
  const plans = [
    "plan.md",
    "workplans/a.md",
    ".taw/task-loop.json",
    "scripts/ralph/prd.json",
    "tasks/pending/a.md",
    "specs/1/tasks.md",
  ];
  expect(
    [...plans, "README.md", "workplans/README.md", ".vscode/tasks.json", "floorplan.md"].filter(
      isTaken,
    ),
  ).toEqual(plans);
  expect(sandbox({ "plan.md": plan(task("A", "dnoe")) }).sh(`${entry} plan.md`).exit).toBe(1);
});
