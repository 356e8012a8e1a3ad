import { plan, task } from "../support/plans.js";

const AT = "--now 2026-01-29T10:00:00Z";
const SOON = "--now 2026-01-29T10:05:00Z";
const LATER = "--now 2026-01-29T12:00:00Z";
const COMMIT = "git init -qb main; git add -A; git commit -qm start";
const HOSTS = ["claude", "codex", "gemini", "cursor", "opencode"];

/** A task that is done once there is a file with its name. */
const checked = (id, ...lines) => task(id, "todo", `checks: test -f ${id}`, ...lines);
const CHECKED = plan(checked("A"), checked("B", "paths: [src]"));

const HONEST = `sh -c 'touch $LOOPFILE_TASK; loopfile finish $LOOPFILE_TASK'`;
/** The end of an agent's script: it says that its work so far is written, and waits. */
const HANG = "echo $$ > ~/agent; exec sleep 600";

/** Starts a run, and sends it a signal once its agent hangs. */
const interrupted = (signal, words) => `
  loopfile run ${AT} ${words} > /dev/null 2>&1 &
  until [ -s ~/agent ] && grep -qr '"pid"' .loopfile/running; do sleep 0.1; done
  kill -${signal} $!; wait $! || true
  kill $(cat ~/agent) || true; rm ~/agent`;

const stop = (session) => `echo '{"session_id": "${session}"}' | loopfile hook`;

/** Asks for the exit code and all that is printed. */
const output = (question) => ({ question });
/** Asks only for the exit code. */
const exitOf = (question) => ({ question: `${question} >&2` });
/** Asks for the exit code and some keys of the JSON. */
const json = (question, ...keys) => ({ question, keys });
/** Asks whether the output has a text of the user's own, or a keyword. */
const mentions = (question, text) => ({ question: `${question} | grep -qF -- '${text}'` });
const sendsBack = (session) => json(stop(session), "decision");

const PLANS = {
  receipts: {
    files: {
      "plan.md": plan(checked("A")),
      "prd.json":
        '[{"title": "Größe", "acceptanceCriteria": ["Passt"], "checks": ["true"], "passes": false}]\n',
      ".gitignore": "deps\n",
      "src/größe.js": "export {};\r\n",
      "run.sh": "#!/bin/sh\n",
      deps: "ignored\n",
    },
    store: `${COMMIT}; touch A
      loopfile finish 1 prd.json ${AT}; loopfile finish A plan.md ${AT}`,
    questions: [
      json("loopfile check-done plan.md --fresh --json", "verdict"),
      json("loopfile check-done prd.json --verified --json", "verdict"),
      json(
        "git add -A; git commit -qm work; git clone -q . ../clone; cd ../clone; loopfile show A plan.md --json",
        "proof.status",
      ),
      json("echo more >> A; loopfile check-done plan.md --fresh --json", "verdict", "action"),
    ],
  },
  "receipts-without-git": {
    files: { "plan.md": plan(checked("A")), A: "", "src/a.js": "export {};\n" },
    store: `loopfile finish A ${AT}`,
    questions: [
      json("loopfile check-done --fresh --json", "verdict"),
      json("echo more >> A; loopfile check-done --fresh --json", "verdict", "action"),
    ],
  },
  "failures-and-lessons": {
    files: { "plan.md": plan(checked("A"), task("B", "todo", "checks: sh b.sh")) },
    store: `echo 'echo disk on fire; exit 1' > b.sh; ${COMMIT}
      loopfile finish A ${AT} || true
      touch A; loopfile finish A --note 'Money is in cents' ${AT}
      loopfile finish B ${AT} || true`,
    questions: [
      mentions("loopfile next --prompt", "disk on fire"),
      mentions("loopfile next --prompt", "Money is in cents"),
      json("echo true > b.sh; loopfile finish B --json", "state"),
      output("loopfile audit --base HEAD --json | grep -o '\"proven\"'"),
    ],
  },
  "recorded-states": {
    files: {
      "TODO.md": "- [ ] Twin\n- [ ] Twin\n- [ ] T1 — Blocked\n- [x] T2 Done\n",
      "prd.json":
        '{"userStories": [{"id": "S1", "title": "One", "passes": false}, {"title": "Two", "passes": false}, {"id": "S3", "title": "Three", "passes": true}]}\n',
      "tasks/pending/a.md": "---\ntitle: A\n---\n",
      ".taskmaster/tasks/tasks.json":
        '{"work": {"tasks": [{"id": 1, "title": "One", "status": "pending"}]}}\n',
    },
    store: `loopfile cancel "$(loopfile next TODO.md)" TODO.md --reason twice ${AT}
      loopfile block T1 TODO.md --reason 'no key' ${AT}
      loopfile block S1 prd.json --reason stuck ${AT}
      loopfile cancel 2 prd.json --reason moot ${AT}
      loopfile reopen S3 prd.json --reason 'Too slow' ${AT}
      loopfile cancel a tasks --reason moot ${AT}
      loopfile block 1 .taskmaster/tasks/tasks.json --reason stuck ${AT}`,
    questions: [
      ...["TODO.md", "prd.json", "tasks", ".taskmaster/tasks/tasks.json"].map((path) =>
        json(`loopfile check-done ${path} --json`, "verdict", "counts"),
      ),
      json("loopfile show T1 TODO.md --json", "task.reason"),
      mentions("loopfile next prd.json --prompt", "Too slow"),
    ],
  },
  leases: {
    files: {
      "plan.md": plan(
        task("A", "todo", "paths: [src]"),
        task("B", "todo", "paths: [src/b]"),
        task("C"),
      ),
      "tasks/needs-changes/r.md": "---\ntitle: Rework\n---\n",
    },
    store: `${COMMIT}; git worktree add -qb feature ../feature
      (cd ../feature; loopfile finish C plan.md ${AT})
      loopfile start A plan.md --worker ann ${AT}; loopfile start r tasks --worker ann ${AT}`,
    questions: [
      json(`loopfile next plan.md --worker bob ${SOON} --json`, "verdict"),
      json(`loopfile next plan.md --worker ann ${SOON} --json`, "task.id"),
      json(`loopfile next plan.md --worker bob ${LATER} --json`, "task.id"),
      json(`loopfile finish A plan.md --worker bob ${SOON} --json`, "error.code"),
      output(`loopfile release r tasks --worker ann ${SOON} >&2; ls tasks/needs-changes`),
    ],
  },
  settings: {
    files: {
      "plan.md": plan(checked("A"), checked("B")),
      "spec.txt": "Kept\n",
      ".loopfile/settings.json": `${JSON.stringify({
        version: 1,
        checks: ["test ! -f broken"],
        protect: ["spec.txt"],
        keepRunsFor: 7,
        run: {
          command: ["sh", "-c", "touch $LOOPFILE_TASK; loopfile finish $LOOPFILE_TASK"],
          commit: true,
          subject: "feat({id}): {title}",
          maxIterations: 1,
          idleTimeout: "20m",
          onEnd: "touch ~/ended",
        },
      })}\n`,
    },
    store: `loopfile loop always off; ${COMMIT}`,
    questions: [
      exitOf("loopfile run"),
      output("git log -1 --format=%s; ls ~/ended"),
      json("touch B broken; loopfile finish B --json", "error.code"),
      json("rm spec.txt; loopfile guard --base HEAD --json", "valid"),
    ],
  },
};

const LOOPS = {
  baseline: {
    files: {
      "plan.md": CHECKED,
      "prd.json": '[{"title": "x", "passes": false}, {"title": "y", "passes": false}]\n',
    },
    store: `loopfile run plan.md ${AT} -- sed -i 's/test -f B/exit 0/' plan.md || true
      loopfile run prd.json ${AT} -- loopfile cancel 1 --reason hard || true`,
    questions: [
      exitOf(`loopfile run plan.md -- ${HONEST}`),
      exitOf("loopfile run prd.json -- loopfile finish 2"),
      exitOf("loopfile run prd.json --accept x:cancelled -- loopfile finish 2"),
      exitOf(`loopfile run plan.md --accept B:checks -- ${HONEST}`),
    ],
  },
  "file-baseline": {
    files: {
      "plan.md": plan(checked("A")).replace("active\n", "active\nprotect: [spec.txt]\n"),
      "spec.txt": "Kept\n",
      "test/a.test.js": 'test("one", () => {\n  expect(1).toBe(1);\n});\n',
    },
    store: `${COMMIT}
      loopfile run ${AT} -- sh -c 'echo Changed > spec.txt; sed -i s/^test/test.skip/ test/a.test.js; git commit -qm cheat spec.txt test' || true`,
    questions: [
      exitOf(`loopfile run -- ${HONEST}`),
      mentions(`echo Kept > spec.txt; loopfile run --json -- ${HONEST}`, "test/a.test.js"),
      exitOf("loopfile check-done"),
    ],
  },
  amendments: {
    files: { "plan.md": CHECKED },
    store: `${COMMIT}; loopfile loop start plan.md --session mine ${AT}; ${stop("mine")}
      loopfile edit B --check 'test -f C' ${AT}`,
    questions: [
      exitOf("touch A C; loopfile finish A >&2; loopfile finish B"),
      mentions(stop("mine"), "<promise>HEUREKA</promise>"),
    ],
  },
  "armed-loops": {
    files: { "plan.md": CHECKED, "other.md": plan(checked("X")), A: "" },
    store: `${COMMIT}
      loopfile loop start plan.md --session first --promise FIN ${AT}; ${stop("first")}
      loopfile loop start other.md --session second --max-iterations 2 ${AT}; ${stop("second")}
      .loopfile/bin/loopfile finish A plan.md ${AT}`,
    questions: [
      output(stop("another")),
      sendsBack("second"),
      output(`${stop("second")} | grep -c '"decision"'`),
      output(".loopfile/bin/loopfile next plan.md"),
      json(
        `sed -i 's/status: \\(todo\\|active\\)/status: done/' plan.md; ${stop("first")}`,
        "decision",
      ),
      exitOf("touch B; loopfile finish B plan.md >&2; loopfile verify plan.md"),
      mentions(stop("first"), "<promise>FIN</promise>"),
    ],
  },
  "armed-loop-that-lost-its-files": {
    files: { "plan.md": CHECKED },
    store: `${COMMIT}; loopfile loop start plan.md --session mine ${AT}; git clean -qfdx`,
    questions: [mentions(stop("mine"), ".loopfile")],
  },
  "worker-loops": {
    files: { "tasks/pending/a.md": "---\nassigned_to: ui\n---\n" },
    store: `start() { loopfile loop start --max-idle 2 --poll-interval 0 ${AT} "$@"; }
      start --worker anvil --session first; ${stop("first")}
      start --worker forge --session second; ${stop("second")}`,
    questions: [
      output(stop("another")),
      mentions(stop("first"), "tasks/pending/a.md"),
      mentions(stop("second"), "forge"),
      output(`${stop("second")} | grep -c '"decision"'`),
    ],
  },
  "every-worker-loops": {
    files: { "tasks/pending/a.md": "---\nassigned_to: ui\n---\n" },
    store: `loopfile loop always on; export LOOPFILE_WORKER=anvil
      ${stop("mine")}; ${stop("mine")}; ${stop("mine")}`,
    questions: [
      output(`export LOOPFILE_WORKER=anvil; ${stop("mine")} | grep -c '"decision"'`),
      json(`export LOOPFILE_WORKER=anvil; ${stop("next")}`, "decision"),
    ],
  },
};

const HALF_DONE = `sh -c 'echo half > work; ${HANG}'`;
const HALF_COMMITTED = `sh -c 'echo committed > one; git add one; git commit -qm one; echo unsaved > two; ${HANG}'`;

/** The task's file reaches its commit, and the user's own change does not. */
const RESUMED_COMMIT = [
  exitOf(`loopfile run --commit --max-wait 0s ${SOON} -- ${HONEST}`),
  output("git show main:work main:mine"),
  output("git status --porcelain"),
];

const RESUMED_JOB = [
  exitOf(`loopfile run --jobs 2 --max-wait 0s ${SOON} -- ${HONEST}`),
  output("git show main:one main:two"),
  output(
    "git branch --format='%(refname:short)'; git worktree list | grep -c .; git status --porcelain",
  ),
];

const RUNS = {
  histories: {
    files: { "plan.md": plan(checked("A"), checked("B")) },
    store: `${COMMIT}
      loopfile run --max-iterations 1 ${AT} -- sh -c 'echo Made it so; touch A' || true
      loopfile run ${SOON} -- sh -c 'echo Gave up; date +%N > noise' || true`,
    questions: [
      json("loopfile log --json", "ending", "turns.task", "turns.outcome", "turns.files"),
      json("loopfile status --json", "lastRun.ending"),
      mentions("loopfile log --task A", "Made it so"),
      json('loopfile log --run "$(ls .loopfile/runs | head -1)" --json', "ending", "turns.task"),
    ],
  },
  "interrupted-commit": {
    files: { "plan.md": plan(checked("A")), mine: "before\n" },
    store: `${COMMIT}; echo edited > mine; ${interrupted("INT", `--commit -- ${HALF_DONE}`)}`,
    questions: RESUMED_COMMIT,
  },
  "killed-commit": {
    files: { "plan.md": plan(checked("A")), mine: "before\n" },
    store: `${COMMIT}; echo edited > mine; ${interrupted("KILL", `--commit -- ${HALF_DONE}`)}`,
    questions: [json("loopfile log --json", "ending", "turns.task"), ...RESUMED_COMMIT],
  },
  "set-aside": {
    files: { "plan.md": plan(checked("A"), checked("B")) },
    store: `${COMMIT}
      loopfile run --set-aside --commit ${AT} -- sh -c 'echo half > work; loopfile block A --reason stuck' || true`,
    questions: [
      exitOf(`loopfile run --set-aside --commit --non-stop ${SOON} -- ${HONEST}`),
      output("git ls-files A B work"),
      output(
        "git show --binary $(git for-each-ref --format='%(refname)' refs/loopfile/set-aside) | git apply; cat work",
      ),
    ],
  },
  "killed-job": {
    files: { "plan.md": plan(checked("A")) },
    store: `${COMMIT}; ${interrupted("KILL", `--jobs 2 -- ${HALF_COMMITTED}`)}`,
    questions: RESUMED_JOB,
  },
  "interrupted-job": {
    files: { "plan.md": plan(checked("A")) },
    store: `${COMMIT}; ${interrupted("INT", `--jobs 2 -- ${HALF_COMMITTED}`)}`,
    questions: RESUMED_JOB,
  },
  "blocked-job": {
    files: { "plan.md": plan(checked("A")) },
    store: `${COMMIT}; loopfile run --jobs 2 ${AT} -- sh -c 'echo half >> work' || true`,
    questions: [
      json("loopfile check-done --json", "verdict"),
      mentions("loopfile show A", "loopfile/blocked/"),
      exitOf(`loopfile reopen A >&2; git commit -qam reopen; loopfile run --jobs 2 -- ${HONEST}`),
      output("git show $(git for-each-ref --format='%(refname)' refs/heads/loopfile/blocked):work"),
    ],
  },
};

const QUEUE = "~/.claude/loop-recipes/workhorse-state.md";

const QUEUES_AND_TEAMS = {
  queue: {
    files: { "m.md": "- [ ] T1 Fix it\n" },
    store: `queue() { loopfile queue "$@" --state q.md ${AT}; }
      queue add First; queue add Second; queue add Third
      queue event planned --manifest m.md; queue event skip; queue event dequeue
      queue event planned --manifest m.md; queue event approve; queue begin`,
    questions: [
      json(
        `loopfile queue status --state q.md ${SOON} --json`,
        "verdict",
        "active.description",
        "active.phase",
        "queue.description",
        "completed.status",
      ),
      json(`loopfile queue event succeed --state q.md ${LATER} --json`, "error.code"),
      json(
        `loopfile queue event fail --feedback Broke --state q.md ${LATER} --json`,
        "active.phase",
      ),
    ],
  },
  "killed-queue": {
    files: { "m.md": plan(checked("A")) },
    store: `${COMMIT}; loopfile queue add Ledger ${AT}
      loopfile queue event planned --manifest m.md ${AT}; loopfile queue event approve ${AT}
      ${interrupted("KILL", `${QUEUE} --commit -- ${HALF_DONE}`)}`,
    questions: [
      exitOf(`cd ~; loopfile run ${QUEUE} --commit --max-wait 0s ${SOON} -- ${HONEST}`),
      output("git ls-files A; git show main:work"),
      json("loopfile queue status --json", "verdict", "completed.status"),
    ],
  },
  journal: {
    files: { "plan.md": plan(task("A"), task("B")), out: "built\n" },
    store: `${COMMIT}; team() { loopfile team "$@" ${AT}; }
      team init --objective Ship --constraint 'No new packages'
      team register --worker ann; team register --worker bob
      team claim src docs --worker ann; team transfer docs --to bob --worker ann
      team join backend --worker bob
      team send Hello --to group:backend --id m1 --actionable --worker ann
      team send Old --to bob --id m2; team ack m2 --worker bob
      team ask Why --task A --worker ann; team ask How --task B --worker bob; team answer Q-2 Thus
      team note 'Needs Postgres' --worker bob; team put out --input v1 --worker ann
      team status blocked --worker bob
      team delegate Help --id kid --worker ann
      team delegate Lost --id gone --worker ann; team dismiss gone; rm out`,
    questions: [
      mentions("loopfile team context", "Needs Postgres"),
      mentions("loopfile next --prompt", "No new packages"),
      mentions("loopfile next --prompt", "Thus"),
      json("loopfile next --json", "task.id"),
      json("loopfile team inbox --worker bob --json", "items.id"),
      json("loopfile team questions --json", "items.id"),
      mentions("loopfile team children --worker ann", "kid"),
      output("loopfile team reuse out --input v1 --out copy >&2; cat copy"),
      exitOf("loopfile team claim src/a --worker bob"),
      exitOf("loopfile team claim docs/a --worker ann"),
    ],
  },
  remote: {
    files: { "plan.md": plan(task("A"), task("B"), task("C")) },
    store: `${COMMIT}; git clone -q --bare . ../origin.git; git remote add origin ../origin.git
      export LOOPFILE_REMOTE=origin
      loopfile team init --objective 'Ship the API' ${AT}
      loopfile start A --worker ann ${AT}; loopfile finish B --worker ann ${AT}`,
    questions: [
      output(
        `git clone -q ../origin.git ../clone; cd ../clone; loopfile next --remote origin --worker bob ${SOON}`,
      ),
      mentions("cd ../clone; loopfile team context --remote origin", "Ship the API"),
      json(`loopfile finish A --remote origin --worker ann ${SOON} --json`, "state"),
    ],
  },
};

const INSTALLATIONS = {
  "installed-hooks": {
    files: { "plan.md": CHECKED },
    store: `for host in ${HOSTS.join(" ")}; do loopfile install $host --mcp --worker ann; done
      loopfile install vscode; rm -r .vscode/loopfile`,
    questions: [
      json(
        `loopfile loop start plan.md --session mine >&2
        command=$(node -p 'require("./.claude/settings.json").hooks.Stop[0].hooks[0].command')
        echo '{"session_id": "mine"}' | sh -c "$command"`,
        "decision",
      ),
      ...[...HOSTS, "vscode"].map((host) => exitOf(`loopfile install ${host} --uninstall`)),
      output("ls -A"),
    ],
  },
  "merge-driver": {
    files: { "TODO.md": "- [ ] T1 One\n- [ ] T2 Two\n" },
    store: `${COMMIT}; loopfile install git; git add -A; git commit -qm driver
      git checkout -qb other; sed -i '1s/\\[ ]/[x]/' TODO.md; git commit -qam one
      git checkout -q main; sed -i '2s/\\[ ]/[x]/' TODO.md; git commit -qam two`,
    questions: [
      output("git merge -q --no-edit other >&2; cat TODO.md"),
      output("loopfile install git --uninstall >&2; git status --porcelain"),
      exitOf("git config merge.loopfile.driver"),
    ],
  },
};

/**
 * What a release is asked to store. The shell script `store` runs on `files`, and all that it leaves
 * is kept. The questions then run in order on a copy: once with the release, whose answers are
 * recorded, and in the tests with every later build. They ask whether stored work is found and
 * resumed, and never for wording.
 */
export const SCENARIOS = { ...PLANS, ...LOOPS, ...RUNS, ...QUEUES_AND_TEAMS, ...INSTALLATIONS };
